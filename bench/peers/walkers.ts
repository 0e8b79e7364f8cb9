// The walkers and the walls of a `horde` at one moment, as plain arrays, so that a peer gets exactly the same crowd.
import { Collider, Static, Transform, Velocity, type World } from 'shoal-engine';
import { TILE, Walker } from '../../examples/scenes/horde.ts';

export interface Walkers {
  count: number;
  dt: number;
  x: Float32Array;
  y: Float32Array;
  vx: Float32Array;
  vy: Float32Array;
  radius: Float32Array;
  /** The centres of the wall tiles. */
  walls: { x: number; y: number }[];
  tile: number;
}

export function walkersOf(world: World): Walkers {
  const [{ x, y }, velocity] = [world.columns(Transform), world.columns(Velocity)];
  const walls = Array.from(world.query({ all: [Static] }), (row) => ({ x: x[row], y: y[row] }));
  const rows = [...world.query({ all: [Walker] })];
  const copy = (column: Float32Array): Float32Array => Float32Array.from(rows, (row) => column[row]);
  const radius = copy(world.columns(Collider).radius);
  const moving = { x: copy(x), y: copy(y), vx: copy(velocity.x), vy: copy(velocity.y) };
  return { count: rows.length, dt: world.dt, ...moving, radius, walls, tile: TILE };
}
