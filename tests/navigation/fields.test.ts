import { childOf, defineSystem, Goal, navigation, tilemap, Transform } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { cellsOf, centreOf, navigationWorld, openLines, randomLines, randomOf, TILE } from './support.ts';
import { reachable, shortestWays } from './twin.ts';

describe('distances', () => {
  test('on open ground they are within 3% of the straight line, wherever the goal is in its cell', async () => {
    const { world, paths, draw } = await navigationWorld();
    const random = randomOf(1);
    for (let run = 0; run < 20; run++) {
      draw(openLines(64));
      const goal = { x: (32 + random()) * TILE, y: (32 + random()) * TILE };
      world.spawn(Transform(goal), Goal());
      world.step();
      let worst = 0;
      for (let i = 0; i < 1000; i++) {
        const [angle, length] = [random() * 7, 1 + random() ** 3 * 30 * TILE];
        const found = paths.distance(world, 0, goal.x + Math.cos(angle) * length, goal.y + Math.sin(angle) * length);
        worst = Math.max(worst, Math.abs(found / length - 1));
      }
      expect(worst).toBeLessThan(0.03);
    }
  });

  test('among random walls they follow the shortest way, and are infinite where there is none', async () => {
    const { world, paths, draw } = await navigationWorld();
    let [cutOff, worstFar, worstNear] = [0, 0, 0];
    for (let seed = 1; seed <= 16; seed++) {
      const [lines, random] = [randomLines(seed, 24, 0.05 + (seed % 8) * 0.05), randomOf(seed)];
      const points = cellsOf(lines, /\./).map(([x, y]) => [x + 0.01 + 0.98 * random(), y + 0.01 + 0.98 * random()]);
      const goals = Array.from({ length: 1 + (seed % 3) }, () => points[Math.floor(random() * points.length)]);
      draw(lines);
      for (const [x, y] of goals) world.spawn(Transform({ x: x * TILE, y: y * TILE }), Goal());
      world.step();
      const shortest = shortestWays(lines, goals);
      for (const point of points) {
        const [found, exact] = [paths.distance(world, 0, point[0] * TILE, point[1] * TILE) / TILE, shortest(point)];
        expect(found === Infinity, `seed ${seed} at ${point}`).toBe(exact === Infinity);
        if (exact === Infinity) cutOff++;
        else if (exact >= 8) worstFar = Math.max(worstFar, Math.abs(found / exact - 1));
        else worstNear = Math.max(worstNear, Math.abs(found - exact));
      }
    }
    expect(cutOff).toBeGreaterThan(100);
    expect(worstFar).toBeLessThan(0.05);
    expect(worstNear).toBeLessThan(0.3);
  });

  test('a cell counts by its cost, also in a diagonal line', async () => {
    const { world, paths, draw } = await navigationWorld();
    draw(['G...55....']);
    world.step();
    expect(paths.distance(world, 0, 9.5 * TILE, 8) / TILE).toBeCloseTo(17, 0);
    draw(['G..B', '..B.', '.B..', 'B...']);
    world.step();
    expect(paths.distance(world, 0, 3.5 * TILE, 3.5 * TILE) / TILE).toBeGreaterThan(40);
  });

  test('a field with a clearance reaches just the places that a square of that size can slide to', async () => {
    const { world, paths, draw } = await navigationWorld({ clearance: [TILE / 2, TILE, 1.2 * TILE] });
    for (let seed = 1; seed <= 12; seed++) {
      const lines = randomLines(seed, 24, 0.08);
      lines.splice(11, 3, ...lines.slice(11, 14).map((text) => `${text.slice(0, 11)}...${text.slice(14)}`));
      draw(lines);
      for (const field of [0, 1, 2]) world.spawn(Transform(centreOf(12, 12)), Goal({ field }));
      world.step();
      for (const span of [1, 2, 3]) {
        const hasWay = ([x, y]) =>
          paths.distance(world, span - 1, (x + span / 2) * TILE, (y + span / 2) * TILE) < Infinity;
        expect(cellsOf(lines, /./).filter(hasWay).map(String).sort()).toEqual(
          [...reachable(lines, [12, 12], span).keys()].sort(),
        );
      }
    }
  });

  test('a goal can be a child, in a wall, or outside the map', async () => {
    const { world, paths, draw } = await navigationWorld({ fields: 3 });
    draw(['......#...']);
    const carrier = world.spawn(Transform(centreOf(2, 0)));
    world.spawn(Transform({ x: TILE }), Goal(), childOf(carrier));
    world.spawn(Transform(centreOf(6, 0)), Goal({ field: 1 }));
    world.spawn(Transform(centreOf(-9, 0)), Goal({ field: 2 }));
    world.step();
    const cellsFrom = (field, column) => paths.distance(world, field, centreOf(column, 0).x, 8) / TILE;
    expect([cellsFrom(0, 3), cellsFrom(1, 5), cellsFrom(1, 7), cellsFrom(2, 1)]).toEqual([0, 1, 1, 1.5]);
  });

  test('a parallel system reads the same distances', async () => {
    const seen = [];
    const run = (rows, _, tick) => void seen.push(paths.distance(tick, 0, 100, 8));
    const { world, paths, draw } = await navigationWorld(
      {},
      { systems: [defineSystem({ name: 'look', with: [Goal], run })] },
    );
    draw(['G.......']);
    world.step();
    expect(seen).toEqual([paths.distance(world, 0, 100, 8)]);
    expect(seen[0]).toBeLessThan(100);
  });
});

describe('updates', () => {
  test('on 512 × 512 a change takes effect within 15 ticks, whenever it comes, and the old field serves meanwhile', async () => {
    const { world, map, paths, draw, step } = await navigationWorld({}, { side: 512 });
    draw(openLines(512));
    const goal = world.spawn(Transform(centreOf(256, 256)), Goal());
    const inCorner = () => paths.distance(world, 0, 8, 8);
    let nudges = 0;
    const nudge = () => world.set(goal, Transform, { x: 4000 + nudges++ });
    world.step();
    const waits = [];
    for (let delay = 0; delay < 8; delay++) {
      step(delay, nudge);
      const isShut = delay % 2 === 0;
      for (const [x, y] of [
        [0, 1],
        [1, 0],
      ])
        map.setWall(world, x, y, isShut);
      let ticks = 0;
      for (; (inCorner() === Infinity) !== isShut && ticks < 99; ticks++) step(1, nudge);
      waits.push(ticks);
    }
    expect(Math.max(...waits)).toBeLessThanOrEqual(15);
    expect(Math.min(...waits)).toBeGreaterThan(3);
  });

  test('a field that loses its goals, or its map, has no way', async () => {
    const { world, map, paths, draw } = await navigationWorld();
    for (const remove of [(goal) => world.destroy(goal), () => world.destroy(map.entity(world))]) {
      const [goal] = draw(['G...']);
      world.step();
      expect(paths.distance(world, 0, 40, 8)).toBe(32);
      remove(goal);
      world.step();
      expect(paths.distance(world, 0, 40, 8)).toBe(Infinity);
    }
  });
});

test('bad options and arguments are refused by name', async () => {
  const map = tilemap();
  expect(() => navigation({})).toThrow(shoalError('INVALID_ARGUMENT', /what tilemap returns/));
  expect(() => navigation(map, { field: 2 })).toThrow(shoalError('INVALID_ARGUMENT', /no option "field"/));
  expect(() => navigation(map, { fields: 0 })).toThrow(shoalError('INVALID_ARGUMENT', /"fields"/));
  expect(() => navigation(map, { fields: 1, clearance: [1, 2] })).toThrow(
    shoalError('INVALID_ARGUMENT', /"clearance"/),
  );
  expect(() => navigation(map, { clearance: [-1] })).toThrow(shoalError('INVALID_ARGUMENT', /"clearance"/));
  const { world, paths } = await navigationWorld({ fields: 2 });
  expect(() => paths.distance(world, 2, 0, 0)).toThrow(shoalError('INVALID_ARGUMENT', /field.*0 to 1/));
  expect(() => paths.distance(world, 0, NaN, 0)).toThrow(shoalError('INVALID_ARGUMENT', /x must/));
  expect(() => paths.distance(0, 0, 0, 0)).toThrow(shoalError('INVALID_ARGUMENT', /a world or a tick/));
  world.spawn(Goal({ field: 2 }));
  expect(() => world.step()).toThrow(shoalError('INVALID_VALUE', /Goal.field.* is 2.*Raise "fields"/));
});
