// How well the crowd of `horde` or `throng` behaves. A solver can buy speed with these, so they stand beside its time.
import { Collider, Transform, type World } from 'shoal-engine';
import { Walker, WALKER, WALL } from './horde.ts';

export interface Quality {
  /** The sum over overlapping walkers of depth ÷ (sum of radii), divided by the number of walkers. */
  softness: number;
  /** Overlapping pairs for each walker. */
  pairs: number;
  /** How far a walker really gets in two ticks, as a mean, in world units a second. */
  speed: number;
  /** The share of walkers whose move opposes their last. */
  reversals: number;
  /** How many have their centre inside a wall. */
  buried: number;
}

const REVERSED = -0.01;

function placesOf(world: World): Map<number, [number, number]> {
  const { x, y } = world.columns(Transform);
  return new Map(Array.from(world.query({ all: [Walker] }), (row) => [world.entityAt(row), [x[row], y[row]]]));
}

function overlapsOf(world: World): Pick<Quality, 'softness' | 'pairs' | 'buried'> {
  const [{ x, y }, { radius }] = [world.columns(Transform), world.columns(Collider)];
  const rows = [...world.query({ all: [Walker] })];
  const near = new Uint32Array(1024);
  let [depths, pairs, buried] = [0, 0, 0];
  for (const row of rows) {
    const at = { x: x[row], y: y[row] };
    if (world.overlap({ ...at, mask: WALL }).length > 0) buried++;
    for (const other of near.subarray(0, world.within(row, radius[row], WALKER, near))) {
      const depth = 1 - Math.hypot(x[other] - at.x, y[other] - at.y) / (radius[row] + radius[other]);
      if (other > row && depth > 0) [depths, pairs] = [depths + depth, pairs + 1];
    }
  }
  return { softness: depths / rows.length, pairs: pairs / rows.length, buried };
}

/** Steps the world twice. */
export function qualityOf(world: World): Quality {
  const before = placesOf(world);
  world.step();
  const between = placesOf(world);
  world.step();
  let [count, distance, reversals] = [0, 0, 0];
  for (const [entity, [x2, y2]] of placesOf(world)) {
    if (!before.has(entity)) continue;
    const [[x0, y0], [x1, y1]] = [before.get(entity)!, between.get(entity)!];
    count++;
    distance += Math.hypot(x2 - x0, y2 - y0);
    if ((x1 - x0) * (x2 - x1) + (y1 - y0) * (y2 - y1) < REVERSED) reversals++;
  }
  return { ...overlapsOf(world), speed: distance / count / (2 * world.dt), reversals: reversals / count };
}
