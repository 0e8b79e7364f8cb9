// What the standard scenes share. They are headless, so that tests, benchmarks and the stress page all build the same
// worlds. Random numbers come from `world.random()`, and so from the world's seed.
import {
  box,
  circle,
  Transform,
  Velocity,
  type Bounds,
  type ColliderOptions,
  type GameOptions,
  type Part,
  type World,
} from 'shoal-engine';

/** A scene at one size: pass `game` to `defineGame`, and `limits` to `createWorld` or `play`. */
export interface SceneSetup {
  game: GameOptions;
  limits: { capacity: number; maxContacts?: number };
}

export interface Scene {
  /** What it is made of, and what it exposes. */
  description: string;
  build(entities: number): SceneSetup;
}

/** World units between neighbours, on average. */
export const SPACING = 16;
export const TOP_SPEED = 60;

export function squareFor(entities: number): Bounds {
  const side = SPACING * Math.sqrt(entities);
  return { minX: 0, minY: 0, maxX: side, maxY: side };
}

export function uniform(world: World, low: number, high: number): number {
  return low + world.random() * (high - low);
}

/** A uniform position within the bounds, and a uniform velocity. */
export function scattered(world: World, { minX, minY, minZ, maxX, maxY, maxZ }: Bounds): Part[] {
  const speed = (): number => uniform(world, -TOP_SPEED, TOP_SPEED);
  const deep = minZ !== undefined && maxZ !== undefined;
  return [
    Transform({
      x: uniform(world, minX, maxX),
      y: uniform(world, minY, maxY),
      z: deep ? uniform(world, minZ, maxZ) : 0,
    }),
    Velocity({ x: speed(), y: speed(), z: deep ? speed() : 0 }),
  ];
}

/** Even rows are round, with a radius of 2 to 6. Odd rows are boxes, with each half-extent 2 to 6. */
export function swarmShape(world: World, row: number, scale = 1, dimensions = 2, options?: ColliderOptions): Part {
  const half = (): number => uniform(world, 2, 6) * scale;
  if (row % 2 === 0) return circle({ radius: half(), ...options });
  return box({ width: 2 * half(), height: 2 * half(), depth: dimensions === 3 ? 2 * half() : 0, ...options });
}
