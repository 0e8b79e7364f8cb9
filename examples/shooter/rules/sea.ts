// The stage: its size, what meets what, what is drawn over what, and the scenery. The camera stays put while the
// layers of scenery slide past it, each at its own speed.
import {
  Confine,
  defineComponent,
  defineSystem,
  Replicated,
  ScrollingBackground,
  Sprite,
  Transform,
  Velocity,
  type World,
} from 'shoal-engine';
import { PICTURES } from '../pictures.ts';

export const WIDTH = 1920;
export const HEIGHT = 1080;
export const TAU = 2 * Math.PI;
/** Ticks in a second. */
export const SECOND = 60;

/** Collision layers. */
export const Layer = { ship: 1, missile: 2, pulse: 4, foe: 8, fish: 16, venom: 32, gift: 64 };

/** Values of `zIndex`. */
export const Depth = { scenery: -20, fish: 0, boss: 10, foe: 20, spark: 30, ship: 40, venom: 50, foreground: 60 };

/** Destroys an entity once it is out of sight. Enemies line up far to the right, so that edge is a field. */
export const Passing = defineComponent('Passing', { maxX: 3 * WIDTH });

const MARGIN = 300;

export const leave = defineSystem({
  name: 'leave',
  reads: { at: Transform, passing: Passing },
  run(rows, { at: { x, y }, passing }, tick) {
    for (const row of rows) {
      const gone = x[row] < -MARGIN / 2 || x[row] > passing.maxX[row] || y[row] < -MARGIN || y[row] > HEIGHT + MARGIN;
      if (gone) tick.commands.destroy(tick.entityAt(row));
    }
  },
});

const LAYERS = [
  { frame: 'water', speed: 12, zIndex: Depth.scenery },
  { frame: 'farRidge', speed: 36, zIndex: Depth.scenery + 1 },
  { frame: 'reef', speed: 95, zIndex: Depth.scenery + 2 },
  { frame: 'nearRocks', speed: 230, zIndex: Depth.foreground },
] as const;

export function spawnSea(world: World): void {
  for (const { frame, speed, zIndex } of LAYERS) {
    const onTheFloor = Transform({ x: WIDTH / 2, y: HEIGHT - PICTURES[frame].height / 2 });
    world.spawn(onTheFloor, Sprite({ frame, zIndex }), ScrollingBackground({ speed, fill: false }), Replicated());
  }
}

/** Specks that drift past, the larger the faster. They are not worth sending to a client. */
export function spawnSnow(world: World): void {
  for (let i = 0; i < 160; i++) {
    const nearness = world.random() * world.random();
    world.spawn(
      Transform({ x: world.random() * WIDTH, y: world.random() * HEIGHT }),
      Velocity({ x: -30 - 260 * nearness, y: 4 + 14 * world.random() }),
      Sprite({ frame: 'glow', width: 7 + 16 * nearness, tint: 0x9fe4ff, alpha: 0.5, additive: true, zIndex: -1 }),
      Confine.wrap(),
    );
  }
}
