import fc from 'fast-check';
import { box, circle, defineSerialSystem, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { worldOf } from '../support/worlds.ts';

/** Each axis of each kind of game, with the axis across it. */
export const FRAMES = [
  { dimensions: 2, along: 'x', across: 'y' },
  { dimensions: 2, along: 'y', across: 'x' },
  { dimensions: 3, along: 'z', across: 'x' },
];
const SIDES = { x: 'width', y: 'height', z: 'depth' };

export const between = (min, max) => fc.integer({ min: 0, max: 10_000 }).map((i) => min + ((max - min) * i) / 10_000);
export const logBetween = (min, max) => between(Math.log(min), Math.log(max)).map(Math.exp);
export const some = (fields, minLength, maxLength) =>
  fc.array(fc.record(fields), { minLength, maxLength, size: 'max' });
export const shapeOf = (isRound, half, options = {}) =>
  isRound
    ? circle({ radius: half, ...options })
    : box({ width: 2 * half, height: 2 * half, depth: 2 * half, ...options });

/** A small world that is laid out in a frame: every vector is `[along, across]`. `each` runs before every movement. */
export async function yardIn({ dimensions, along, across }, { systems = [], game, ...options } = {}) {
  const vector = ([a, b = 0]) => ({ [along]: a, [across]: b });
  const pair = (values) => [values[along], values[across]];
  const drive = defineSerialSystem({ name: 'drive', run: () => yard.each() });
  const world = await worldOf(
    { ...game, dimensions, systems: [drive, ...systems] },
    { capacity: 1024, maxContacts: 20_000, ...options },
  );
  const slab = ([length, breadth], more = {}) =>
    box({ width: 1000, height: 1000, depth: 1000, [SIDES[along]]: length, [SIDES[across]]: breadth, ...more });
  const yard = {
    world,
    vector,
    slab,
    each: () => {},
    clear() {
      yard.each = () => {};
      world.reset();
    },
    wall: (at, size, solid = {}) => world.spawn(Transform(vector(at)), slab(size), Static(), Solid(solid)),
    body: (at, speed, shape, solid = {}) =>
      world.spawn(Transform(vector(at)), Velocity(vector(speed)), shape, Solid(solid)),
    at: (entity) => pair(world.get(entity, Transform)),
    speed: (entity) => pair(world.get(entity, Velocity)),
    hold: (entity, speed) => world.set(entity, Velocity, vector(speed)),
    /** Four walls around the square from 0 to `side`. */
    pen(side, thickness) {
      for (const middle of [-thickness / 2, side + thickness / 2]) {
        yard.wall([middle, side / 2], [thickness, side + 2 * thickness]);
        yard.wall([side / 2, middle], [side + 2 * thickness, thickness]);
      }
    },
    pull(gravity) {
      const velocity = world.columns(Velocity)[along];
      for (const row of world.query({ all: [Velocity] })) velocity[row] += gravity * world.dt;
    },
    energy() {
      const [{ x, y, z }, { mass }] = [world.columns(Velocity), world.columns(Solid)];
      const rows = [...world.query({ all: [Velocity, Solid] })];
      return rows.reduce((sum, row) => sum + (mass[row] * (x[row] ** 2 + y[row] ** 2 + z[row] ** 2)) / 2, 0);
    },
  };
  return yard;
}

/** Checks a property of a record, in a yard that is cleared for each case. `SEED` picks other cases. */
export function forAll(yard, fields, numRuns, check) {
  const property = fc.property(fc.noBias(fc.record(fields)), (values) => {
    yard.clear();
    check(values);
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 11), numRuns, endOnFailure: true });
}
