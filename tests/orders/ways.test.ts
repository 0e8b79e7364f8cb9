import { MoveTo, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { ARRIVED, centreOf, linesWhere, LOST, openLines, randomLines, randomOf, TILE } from '../navigation/support.ts';
import { WALKING } from '../navigation/support.ts';
import { distance, KINDS, ordersWorld, randomBoxes } from './support.ts';
import { costsTo } from './twin.ts';

const SIDE = 100;

describe('on random maps, each way is within 10% of the cheapest, and just those with no way are lost', () => {
  test.each([
    ['points among rocks', 0, (random) => randomBoxes(random, SIDE, 70, 10)],
    ['circles among scattered walls', 5, () => randomLines(7, SIDE, 0.3)],
    ['circles among rocks and mud', 4, (random) => randomBoxes(random, SIDE, 80, 12, '###2359')],
    ['circles that are two cells wide', 13, (random) => randomBoxes(random, SIDE, 60, 9)],
    ['circles that are three cells wide', 20, (random) => randomBoxes(random, SIDE, 45, 9)],
  ])('%s', async (name, radius, makeLines) => {
    const { world, draw, finish, at, stateOf } = await ordersWorld({ side: SIDE });
    const [span, random] = [Math.max(1, Math.ceil((2 * radius) / TILE)), randomOf(977 * name.length)];
    const lines = makeLines(random);
    draw(lines);
    const { costAt } = costsTo(lines, [0, 0], span);
    const middleOf = ([x, y]) => ({ x: (x + span / 2) * TILE, y: (y + span / 2) * TILE });
    const openCell = (around, reach) => {
      const cell = around.map((value) => Math.floor(value + (2 * random() - 1) * reach));
      return costAt(...cell) < Infinity ? cell : openCell(around, reach);
    };
    const trips = [0, 1, 2, 3].flatMap(() => {
      const goal = openCell([SIDE / 2, SIDE / 2], SIDE / 2);
      const twin = costsTo(lines, goal, span);
      return Array.from({ length: 45 }, (_, i) => {
        const start = openCell(goal, [15, 45, SIDE][i % 3]);
        const [from, to] = [middleOf(start), middleOf(goal)];
        const unit = world.spawn(Transform(from), MoveTo({ ...to, speed: 120 }), ...KINDS.movers(radius));
        return { unit, row: world.rowOf(unit), to, least: twin.from(...start), cost: 0, ...from };
      });
    });

    const { x, y } = world.columns(Transform);
    const cellOf = (a, b) => Math.floor((a + b) / 2 / TILE - (span - 1) / 2);
    const addCosts = () => {
      for (const trip of trips) {
        const rate = costAt(cellOf(trip.x, x[trip.row]), cellOf(trip.y, y[trip.row]));
        // A wide circle can round a corner that its square would touch.
        trip.cost += ((span > 1 ? 1 : rate) * Math.hypot(x[trip.row] - trip.x, y[trip.row] - trip.y)) / TILE;
        [trip.x, trip.y] = [x[trip.row], y[trip.row]];
      }
    };
    finish(
      trips.map(({ unit }) => unit),
      3000,
      addCosts,
    );
    for (const { unit, to, least, cost } of trips) {
      expect(stateOf(unit)).toBe(least < Infinity ? ARRIVED : LOST);
      expect(cost).toBeLessThanOrEqual(least < Infinity ? 1.1 * least : 0);
      if (least < Infinity) expect(distance(at(unit), to)).toBeLessThanOrEqual(Math.max(radius, 0.1));
    }
    expect(trips.filter(({ least }) => least > 50 && least < Infinity).length).toBeGreaterThan(10);
  });
});

test('on open ground a unit sets off in the first tick, straight at its place and at its speed', async () => {
  const { world, draw } = await ordersWorld({ side: SIDE });
  draw(openLines(SIDE));
  const random = randomOf(3);
  const anywhere = () => ({ x: 8 + random() * 1580, y: 8 + random() * 1580 });
  const trips = Array.from({ length: 200 }, () => [anywhere(), anywhere()]);
  const units = trips.map(([from, to]) => world.spawn(Transform(from), MoveTo({ ...to, speed: 90 })));
  world.step();
  trips.forEach(([from, to], i) => {
    const [x, y] = [to.x - from.x, to.y - from.y].map((part) => expect.closeTo((90 * part) / distance(from, to), 1));
    expect(world.get(units[i], Velocity)).toMatchObject({ x, y });
  });
});

test('headings turn smoothly around rocks, and keep the unit clear of them', async () => {
  const { world, map, draw, finish, at } = await ordersWorld({ side: SIDE });
  draw(linesWhere(SIDE, 40, (x, y) => x % 30 > 20 && (x % 60 > 30 ? y > 12 : y < 27)));
  const unit = world.spawn(Transform(centreOf(1, 5)), MoveTo({ ...centreOf(98, 5), speed: 60 }), ...KINDS.movers(6));
  const turns = [];
  let last;
  finish([unit], 3000, () => {
    const { x, y } = world.get(unit, Velocity);
    if (last && (x || y)) turns.push(Math.abs(Math.atan2(last.x * y - last.y * x, last.x * x + last.y * y)));
    last = { x, y };
    expect(map.nearestWall(world, at(unit).x, at(unit).y, 5)).toBe(null);
  });
  expect(distance(at(unit), centreOf(98, 5))).toBeLessThan(1);
  expect(Math.max(...turns)).toBeLessThan((20 * Math.PI) / 180);
});

test('a new order never starts the wrong way, even when thousands are given at once', async () => {
  const { world, draw } = await ordersWorld({ side: SIDE, capacity: 20_001 });
  // The place lies to the right, but the only way out is to the left.
  draw(linesWhere(SIDE, 9, (x, y) => (x === 60 && y > 1 && y < 7) || (x > 40 && x <= 60 && (y === 2 || y === 6))));
  const units = world.spawnMany(20_000, Transform(centreOf(50, 4)), MoveTo(centreOf(59, 4)));
  world.step(9);
  const [{ x }, order] = [world.columns(Velocity), world.columns(MoveTo)];
  const rows = Array.from(units, (unit) => world.rowOf(unit));
  expect(rows.every((row) => x[row] > 99)).toBe(true);
  for (const row of rows) order.x[row] = centreOf(99, 4).x;
  for (let tick = 0; tick < 4; tick++) {
    world.step();
    expect(rows.every((row) => x[row] <= 0 && order.state[row] === WALKING)).toBe(true);
  }
  expect(rows.every((row) => x[row] < -90)).toBe(true);
});

test('each unit takes the nearest gap that it fits, with more sizes at once than there are graphs', async () => {
  const { world, draw, finish, at, stateOf } = await ordersWorld({ side: 80 });
  const gaps = Array.from({ length: 10 }, (_, i) => [1 + (i * (i + 3)) / 2, i + 1]);
  draw(linesWhere(40, 80, (x, y) => x === 20 && !gaps.some(([top, cells]) => y >= top && y < top + cells)));
  const units = Array.from({ length: 11 }, (_, i) => {
    const radius = 8 * i + 7;
    return world.spawn(
      Transform({ x: 100, y: 24 + radius }),
      MoveTo({ x: 540, y: 24, speed: 400 }),
      ...KINDS.movers(radius),
    );
  });
  const taken = [];
  finish(units, 600, () =>
    units.forEach((unit, i) => {
      const { x, y } = at(unit);
      if (x > 20 * TILE) taken[i] ??= gaps.findLast(([top]) => y > top * TILE)[1];
    }),
  );
  expect(taken).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(units.map(stateOf)).toEqual([...Array(10).fill(ARRIVED), LOST]);
});

test('on a map away from the origin, whose cells are not square, units keep clear of the walls and arrive', async () => {
  const { world, map, draw, finish, at } = await ordersWorld({ side: SIDE });
  for (const [tileWidth, tileHeight] of [
    [16, 4],
    [5, 12],
  ]) {
    draw(linesWhere(SIDE, SIDE, (x, y) => x % 30 === 20 && (x === 50 ? y > 12 : y < 87)));
    const state = world.simulation.get(map.feature);
    const cells = state.grid.planes.map((plane) => plane.cells.slice());
    state.replace(state.entity, { ...state.shape, x: -700, y: 333, tileWidth, tileHeight }, state.art, cells);
    const [from, to] = [5, 95].map((cell) => ({ x: map.centerX(world, cell, 50), y: map.centerY(world, cell, 50) }));
    const unit = world.spawn(Transform(from), MoveTo({ ...to, speed: 400 }), ...KINDS.movers(7));
    finish([unit], 700, () => expect(map.nearestWall(world, at(unit).x, at(unit).y, 6)).toBe(null));
    expect(distance(at(unit), to)).toBeLessThan(1);
  }
});

test('units follow walls that change on the way, wherever in a sector the gaps lie', async () => {
  const { world, map, draw, finish, at, stateOf } = await ordersWorld({ side: SIDE });
  const random = randomOf(11);
  for (const column of [31, 32, 33, 50, 64]) {
    draw(openLines(SIDE, 70));
    const unit = world.spawn(
      Transform(centreOf(20, 9)),
      MoveTo({ ...centreOf(90, 9), speed: 300 }),
      ...KINDS.movers(12),
    );
    const setWall = (from, to, isWall) => {
      for (let y = from; y < to; y++) map.setWall(world, column, y, isWall);
    };
    world.step(10);
    setWall(0, 70, true);
    world.step(4);
    expect([stateOf(unit), world.get(unit, Velocity).x]).toEqual([LOST, 0]);
    const gap = 30 + Math.floor(random() * 4);
    setWall(gap, gap + 1, false);
    world.step(4);
    expect(stateOf(unit)).toBe(LOST);
    setWall(gap + 1, gap + 2, false);
    world.step(4);
    finish([unit], 600, () => expect(map.nearestWall(world, at(unit).x, at(unit).y, 10)).toBe(null));
    expect(distance(at(unit), centreOf(90, 9))).toBeLessThan(2);
  }
});

test('a unit never walks into a wall that is put up just ahead of it, whichever tick that happens in', async () => {
  const { world, map, draw, finish, at } = await ordersWorld();
  for (let delay = 1; delay <= 4; delay++) {
    draw(openLines(20, 5));
    const from = { x: 150 - 5 * delay, y: 40 };
    const unit = world.spawn(Transform(from), MoveTo({ ...centreOf(18, 2), speed: 300 }), ...KINDS.movers(4));
    world.step(delay);
    map.setWall(world, 10, 2, true);
    finish([unit], 100, () => expect(map.nearestWall(world, at(unit).x, at(unit).y, 2)).toBe(null));
    expect(distance(at(unit), centreOf(18, 2))).toBeLessThan(1);
  }
});
