import { Agent, box, circle, Goal, Navigate, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { ARRIVED, centreOf, linesWhere, navigationWorld, openLines } from './support.ts';

describe.each([
  ['solids', [circle({ radius: 5, layer: 2 }), Solid()]],
  ['agents', [circle({ radius: 5, layer: 2, mask: 1 }), Agent()]],
])('%s that settle', (_, parts) => {
  async function crowdIn(lines: string[], goal, count: number, placeOf, goalParts = []) {
    const { world, draw } = await navigationWorld();
    draw(lines);
    const walker = Navigate({ speed: 120, settle: true });
    const rows = Array.from({ length: count }, (_, i) =>
      world.rowOf(world.spawn(Transform(placeOf(i)), ...parts, walker)),
    );
    world.spawn(Transform(goal), Goal(), ...goalParts);
    const [{ state }, { x, y }] = [world.columns(Navigate), world.columns(Transform)];
    const walking = () => rows.filter((row) => state[row] !== ARRIVED).length;
    while (world.tick < 2400 && walking() > 0) world.step(20);
    return {
      walking: walking(),
      leftmost: Math.min(...rows.map((row) => x[row])),
      furthest: Math.max(...rows.map((row) => Math.hypot(x[row] - goal.x, y[row] - goal.y))),
    };
  }

  test('300 go through a gap of two cells, and all rest within twice the radius of their packed disc', async () => {
    const lines = linesWhere(60, 25, (x, y) => x === 20 && y !== 12 && y !== 13);
    const placeOf = (i) => ({ x: 90 + (i % 15) * 13, y: 70 + Math.floor(i / 15) * 13 });
    const { walking, furthest } = await crowdIn(lines, centreOf(42, 12), 300, placeOf);
    expect(walking).toBe(0);
    expect(furthest).toBeLessThan(2 * 91);
  });

  test('those that pass the crowd on the other side of a thin wall go on around it', async () => {
    const lines = linesWhere(40, 25, (x, y) => x === 20 && y < 20);
    const goal = centreOf(21, 10);
    const { walking, leftmost } = await crowdIn(lines, goal, 120, (i) => ({
      x: 270 + (i % 4) * 12,
      y: 10 + (i >> 2) * 11,
    }));
    expect([walking, leftmost > 21 * 16]).toEqual([0, true]);
  });

  test('in a blind corridor they stop as a queue', async () => {
    const lines = linesWhere(40, 3, (_, y) => y !== 1);
    expect((await crowdIn(lines, centreOf(39, 1), 25, (i) => centreOf(i, 1))).walking).toBe(0);
  });

  test('a crowd comes to rest around a goal that is solid', async () => {
    const placeOf = (i) => ({ x: 10 + (i % 6) * 12, y: 120 + Math.floor(i / 6) * 12 });
    const tower = [circle({ radius: 8 }), Solid(), Static()];
    expect((await crowdIn(openLines(20), centreOf(12, 10), 40, placeOf, tower)).walking).toBe(0);
  });

  test('one stops on touching a large goal', async () => {
    const { world, draw, stateOf } = await navigationWorld();
    draw(openLines(20));
    world.spawn(Transform(centreOf(10, 10)), Goal(), box({ width: 120, height: 120 }), Solid(), Static());
    const walker = world.spawn(Transform({ x: 9, y: 140 }), ...parts, Navigate({ settle: true }));
    world.step(90);
    expect([stateOf(walker), world.get(walker, Velocity).x]).toEqual([ARRIVED, 0]);
    expect(world.get(walker, Transform).x).toBeCloseTo(168 - 60 - 5, 0);
  });
});
