import { Goal, Navigate, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { ARRIVED, centreOf, linesWhere, navigationWorld, openLines, TILE, WALKING } from './support.ts';

/** A field of this size takes several ticks to work out. */
async function largeMap() {
  const made = await navigationWorld({}, { side: 200 });
  made.draw(openLines(200));
  made.world.step();
  return { ...made, walker: made.world.spawn(Transform(centreOf(100, 100)), Navigate({ agility: 1 })) };
}

test.each([1, 3, 9])('a goal in the middle of %i wall cells across is reached at their side', async (side) => {
  const { world, draw, stateOf } = await navigationWorld();
  draw(linesWhere(21, 21, (x, y) => Math.max(Math.abs(x - 10), Math.abs(y - 10)) < side / 2));
  world.spawn(Transform(centreOf(10, 10)), Goal());
  const walker = world.spawn(Transform(centreOf(0, 10)), Navigate({ speed: 200 }));
  world.step(90);
  expect(stateOf(walker)).toBe(ARRIVED);
  expect(world.get(walker, Transform).x / TILE).toBeCloseTo(10.5 - side / 2, 0);
});

test('nobody is lost while the first goal of a field is worked out', async () => {
  const { world, step, stateOf, walker } = await largeMap();
  world.spawn(Transform(centreOf(199, 100)), Goal());
  const speeds = [];
  step(15, () => {
    expect(stateOf(walker)).toBe(WALKING);
    speeds.push(Math.round(world.get(walker, Velocity).x));
  });
  expect([speeds[0], speeds[14]]).toEqual([0, 100]);
});

test('when the only goal goes and another comes elsewhere, walkers wait for the new way, also after a load', async () => {
  const { world, step, stateOf, walker } = await largeMap();
  const goal = world.spawn(Transform(centreOf(0, 100)), Goal());
  step(15);
  expect(world.get(walker, Velocity).x).toBeLessThan(-99);
  world.load(world.save());
  world.destroy(goal);
  world.spawn(Transform(centreOf(199, 100)), Goal());
  step(15, () => {
    expect(stateOf(walker)).toBe(WALKING);
    expect(world.get(walker, Velocity).x).toBeGreaterThanOrEqual(0);
  });
  expect(world.get(walker, Velocity).x).toBeGreaterThan(99);
});

test('a goal that is made again in every tick, a little further on, is still followed', async () => {
  const { world, step, walker } = await largeMap();
  let goal = world.spawn(Transform(centreOf(150, 100)), Goal());
  step(20, () => {
    world.destroy(goal);
    goal = world.spawn(Transform(centreOf(150 + world.tick, 100)), Goal());
  });
  expect(world.get(walker, Velocity).x).toBeGreaterThan(99);
});

test.each([Navigate, Goal])(
  'a snapshot in which a field does not exist is refused, and the world goes on',
  async (component) => {
    const { world, draw } = await navigationWorld({ fields: 2 });
    draw(['...G']);
    const row = world.rowOf(world.spawn(component()));
    for (const bad of [2, -1, 1e9]) {
      world.columns(component).field[row] = bad;
      const snapshot = world.save();
      world.columns(component).field[row] = 0;
      expect(() => world.load(snapshot)).toThrow(shoalError('BAD_SNAPSHOT', new RegExp(`${component.name}.field`)));
      world.step();
    }
  },
);

test('a game with fewer fields than the walkers of a snapshot use is told to have more', async () => {
  const [many, few] = [await navigationWorld({ fields: 3 }), await navigationWorld()];
  many.world.spawn(Navigate({ field: 2 }));
  expect(() => few.world.load(many.world.save())).toThrow(shoalError('GAME_MISMATCH', /Raise "fields"/));
});
