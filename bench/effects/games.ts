// The games of the suite `effects`. A worker is told which one to serve by its name.
import { defineComponent, defineGame, defineSerialSystem, defineSystem, Flash, flashes } from 'shoal-engine';
import { HealthBar, healthBars, Label, LabelNumber, labels, Lifetime, lifetimes, Minimap } from 'shoal-engine';
import { MinimapDot, minimaps, particles, ScreenTransform, SortByY, Sprite, Transform, ySorting } from 'shoal-engine';
import { AmbientLight, Confine, decals, dissolve, Light, lights, Material, materials } from 'shoal-engine';
import { teamColors, tilemap, Velocity } from 'shoal-engine';
import type { Game, Part, Plugin, System, World } from 'shoal-engine';
import { scenes } from '../../examples/scenes/index.ts';

export const SIDE = 720;
export const BURSTS = 100;
export const SPARK = { count: 100, seconds: 50 / 60, speed: 100, size: 2, maxBursts: 8192 };
export const ALIVE = BURSTS * SPARK.count * 50;
export const FONT_SIZE = 6;
/** In pixels. A thousand lights cover the canvas ten times over. */
export const LIGHT_RADIUS = 40;
export const STAMPS_A_TICK = 10;

export interface Recipe {
  entities: number;
  effect: 'none' | 'particles' | 'numbers' | 'material' | 'lights' | 'decals' | keyof typeof WORN;
  /** How many lights or stamps. With no lights, the game does not list their plugin. */
  count?: number;
}

const Health = defineComponent('Health', { points: 50 });
/** What every sprite has for one of the effects that are packed with it. */
const WORN = {
  'sorting by y': [ySorting, SortByY()],
  flashes: [flashes, Flash({ seconds: 1000 })],
  fades: [lifetimes, Lifetime({ seconds: 1000, fade: 2000 })],
  'health bars': [healthBars(Health, 'points'), Health(), HealthBar({ width: 8, height: 1, above: 4 })],
  minimap: [minimaps, MinimapDot({ size: 1 })],
} satisfies Record<string, [Plugin, ...Part[]]>;
export const PACKED_EFFECTS = Object.keys(WORN) as (keyof typeof WORN)[];

/** The `swarm` scene with a sprite on every entity, and all of it in view. */
function swarm(
  entities: number,
  plugins: Plugin[],
  systems: System[],
  parts: Part[],
  more?: (world: World) => void,
): Game {
  const { game } = scenes.swarm.build(Math.max(entities, 1));
  const { maxX, maxY } = game.bounds!;
  return defineGame({
    ...game,
    plugins,
    systems: [...(game.systems ?? []), ...systems],
    setup(world, params) {
      if (entities > 0) game.setup?.(world, params);
      for (const row of world.query()) world.add(world.entityAt(row), Sprite(), ...parts);
      more?.(world);
      if (!plugins.includes(minimaps)) return;
      const map = Minimap({ x: maxX / 2, y: maxY / 2, zoom: 180 / maxX });
      world.spawn(ScreenTransform({ x: 100, y: 100 }), Sprite({ width: 200 }), map);
    },
  });
}

function sparkling(entities: number): Game {
  const { maxX } = scenes.swarm.build(Math.max(entities, 1)).game.bounds!;
  const fx = particles({ spark: SPARK });
  const options = { scale: maxX / SIDE };
  const fire = defineSerialSystem({
    name: 'fire',
    run(world) {
      for (let i = 0; i < BURSTS; i++) fx.burst(world, 'spark', world.random() * maxX, world.random() * maxX, options);
    },
  });
  return swarm(entities, [fx], [fire], []);
}

function shaded(entities: number): Game {
  const vary = defineSystem({
    name: 'vary',
    writes: { material: Material },
    run(rows, { material: { a, b, c, d } }, tick) {
      for (const row of rows) {
        a[row] = (row + tick.number) % 2;
        b[row] = c[row] = d[row] = ((row + tick.number) % 64) / 256;
      }
    },
  });
  return swarm(entities, [materials({ unit: [teamColors([0xff0000, 0x0000ff]), dissolve()] })], [vary], [Material()]);
}

/** The swarm on a floor, among walls that it does not meet, under moving lights that cast shadows. */
function lit(entities: number, count: number): Game {
  const map = tilemap({ mask: 0 });
  const side = scenes.swarm.build(entities).game.bounds!.maxX;
  return swarm(entities, count > 0 ? [map, lights({ map, wallDepth: 0 })] : [map], [], [], (world) => {
    map.create(world, { width: 64, height: 64, tileSize: side / 64 });
    for (let cell = 0; cell < 64 * 64; cell += 23) map.setWall(world, cell % 64, cell >> 6, true);
    world.spawn(Transform({ x: side / 2, y: side / 2 }), Sprite({ width: side, tint: 0x404040, zIndex: -2 }));
    if (count > 0) world.spawn(AmbientLight({ intensity: 0 }));
    const pixel = side / SIDE;
    const light = Light({ radius: LIGHT_RADIUS * pixel, softness: 2 * pixel });
    for (let i = 0; i < count; i++) {
      const { x, y } = placeOf(i, count);
      world.spawn(Transform({ x: x * pixel, y: y * pixel }), Velocity({ x: 20 * pixel }), Confine.bounce(), light);
    }
  });
}

function stamped(count: number): Game {
  const marks = decals({ spot: { size: 3, alpha: 0.1 } });
  const stamp = (world: World, stamps: number): void => {
    for (let i = 0; i < stamps; i++) marks.stamp(world, 'spot', world.random() * SIDE, world.random() * SIDE);
  };
  return defineGame({
    bounds: { minX: 0, minY: 0, maxX: SIDE, maxY: SIDE },
    plugins: [marks],
    systems: [defineSerialSystem({ name: 'stamp', run: (world) => stamp(world, STAMPS_A_TICK) })],
    setup: (world) => stamp(world, count),
  });
}

export const numberAt = (index: number, tick: number): number => 100 + ((index * 7 + tick) % 900);
export const placeOf = (index: number, count: number): { x: number; y: number } => {
  const across = Math.ceil(Math.sqrt(count));
  return { x: (((index % across) + 0.5) * SIDE) / across, y: ((Math.floor(index / across) + 0.5) * SIDE) / across };
};

function numbers(entities: number): Game {
  const count = defineSystem({
    name: 'count',
    writes: { number: LabelNumber },
    run(rows, { number }, tick) {
      for (const row of rows) number.value[row] = numberAt(row, tick.number);
    },
  });
  return defineGame({
    bounds: { minX: 0, minY: 0, maxX: SIDE, maxY: SIDE },
    plugins: [labels({ maxGlyphs: 3 * entities })],
    systems: [count],
    setup(world) {
      for (let i = 0; i < entities; i++) {
        world.spawn(Transform(placeOf(i, entities)), Label({ size: FONT_SIZE }), LabelNumber());
      }
    },
  });
}

export function gameOf({ entities, effect, count = 0 }: Recipe): Game {
  if (effect === 'material') return shaded(entities);
  if (effect === 'lights') return lit(entities, count);
  if (effect === 'decals') return stamped(count);
  if (effect === 'none') return swarm(entities, [], [], []);
  if (effect === 'particles') return sparkling(entities);
  if (effect === 'numbers') return numbers(entities);
  const [plugin, ...parts] = WORN[effect];
  return swarm(entities, [plugin], [], parts);
}
