// The enemies of the waves. The engine's patterns move them, so the only rule here is that some of them spit.
import {
  Animation,
  atan2,
  circle,
  cos,
  defineComponent,
  definePrefab,
  defineSerialSystem,
  intField,
  NO_ENTITY,
  Pattern,
  Replicated,
  sin,
  Sprite,
  Transform,
  Velocity,
  type Entity,
  type Part,
  type World,
} from 'shoal-engine';
import { Flinching, Harm, Health, Remains } from './combat.ts';
import { noise } from './match.ts';
import { Depth, Layer, Passing, SECOND, TAU, WIDTH } from './sea.ts';
import { Craft } from './ship.ts';

/** Every `period` ticks it spits `count` drops at the nearest craft, `spread` radians apart. */
export const Spitter = defineComponent('Spitter', {
  period: intField(2 * SECOND),
  wait: intField(SECOND / 2),
  count: intField(1),
  spread: 0.2,
  speed: 400,
});

/** What hurts to touch, and stops missiles. */
export const armour = (radius: number, offsetX = 0, offsetY = 0): Part[] => [
  circle({ radius, offsetX, offsetY, layer: Layer.foe, mask: Layer.ship | Layer.missile | Layer.pulse }),
  Harm({ points: 34 }),
];

/** Armour that can be shot. */
export const flesh = (radius: number, points: number, tint: number): Part[] => [
  ...armour(radius),
  Health({ points }),
  Remains({ score: 100 * points, tint, size: radius }),
  Flinching(),
];

/** Patterns move along the rotation, so an animal is turned to face left, and flipped to stay upright. */
const swimmer = (frame: string, fps: number): Part[] => [
  Transform({ rotation: Math.PI, scaleY: -1 }),
  Sprite({ frame, zIndex: Depth.foe }),
  Animation({ fps }),
  Passing(),
  Replicated(),
];

export const Dart = definePrefab('Dart', {
  parts: [...swimmer('dart', 22), ...flesh(30, 1, 0xff7a45), Pattern.linear({ speed: 560 })],
});

export const Jelly = definePrefab('Jelly', {
  parts: [
    ...swimmer('jelly', 9),
    ...flesh(40, 2, 0xff5fd2),
    Sprite({ anchorX: 0.73 }),
    Pattern.sine({ speed: 260, amplitude: 140, frequency: 0.35 }),
  ],
});

export const Manta = definePrefab('Manta', {
  parts: [
    ...swimmer('manta', 11),
    ...flesh(46, 4, 0xa98bff),
    Sprite({ anchorX: 0.6 }),
    Pattern.zigzag({ speed: 240, amplitude: 150, frequency: 0.4 }),
    Spitter(),
  ],
});

/** Spawn it with `Pattern.follow`. */
export const Angler = definePrefab('Angler', { parts: [...swimmer('angler', 12), ...flesh(42, 5, 0xb6ff4d)] });

export const Urchin = definePrefab('Urchin', {
  parts: [
    ...swimmer('urchin', 0),
    ...flesh(48, 16, 0xff4d6d),
    Velocity({ x: -150, spin: 0.7 }),
    Spitter({ count: 10, spread: TAU / 10, speed: 270, period: 2.5 * SECOND }),
  ],
});

const Venom = definePrefab('Venom', {
  parts: [
    Sprite({ frame: 'venom', zIndex: Depth.venom }),
    circle({ radius: 10, layer: Layer.venom, mask: Layer.ship | Layer.pulse }),
    Health(),
    Harm({ points: 25 }),
    Remains({ tint: 0xff5a3c, size: 8 }),
    Passing({ maxX: WIDTH + 100 }),
    Replicated(),
  ],
});

/** `NO_ENTITY` if no craft is in the water. */
export function nearestCraft(world: World, from: Entity): Entity {
  let [nearest, least] = [NO_ENTITY, Infinity];
  for (const row of world.query({ all: [Craft] })) {
    const distance = world.distanceTo(from, world.entityAt(row));
    if (distance < least) [nearest, least] = [world.entityAt(row), distance];
  }
  return nearest;
}

export const spit = defineSerialSystem({
  name: 'spit',
  run(world) {
    const { period, wait, count, spread, speed } = world.columns(Spitter);
    for (const row of world.query({ all: [Spitter] })) {
      const { x, y } = world.worldPosition(world.entityAt(row));
      if (x > WIDTH || --wait[row] > 0) continue;
      wait[row] = period[row];
      const craft = nearestCraft(world, world.entityAt(row));
      if (craft === NO_ENTITY) continue;
      const target = world.worldPosition(craft);
      const first = atan2(target.y - y, target.x - x) - (spread[row] * (count[row] - 1)) / 2;
      for (let i = 0; i < count[row]; i++) {
        const [dx, dy] = [cos(first + i * spread[row]), sin(first + i * spread[row])];
        const velocity = Velocity({ x: speed[row] * dx, y: speed[row] * dy });
        world.spawn(Venom(Transform({ x: x + 40 * dx, y: y + 40 * dy }), velocity));
      }
      world.emit(noise('spit'));
    }
  },
});
