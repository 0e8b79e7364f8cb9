import { Agent, box, MoveTo, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { ARRIVED, centreOf, linesWhere, LOST, openLines, randomOf, TILE, WALKING } from '../navigation/support.ts';
import { distance, KINDS, ordersWorld, randomBoxes } from './support.ts';
import { costsTo } from './twin.ts';

test('a place in a wall or off the map is reached at the nearest point where the unit fits', async () => {
  const { world, draw, finish, at, stateOf } = await ordersWorld();
  const random = randomOf(5);
  const lines = randomBoxes(random, 48, 22, 9).map((line, y) => (y === 0 ? '.'.repeat(48) : line));
  draw(lines);
  const { costAt, from } = costsTo(lines, [0, 0]);
  const fits = (x, y) => [-3, 3].every((dx) => [-3, 3].every((dy) => costAt((x + dx) >> 4, (y + dy) >> 4) < Infinity));
  const spots = [];
  for (let y = 0; y < 48 * TILE; y += 2) for (let x = 0; x < 48 * TILE; x += 2) if (fits(x, y)) spots.push({ x, y });
  const trips = Array.from({ length: 200 }, () => ({ x: -40 + random() * 850, y: -40 + random() * 850 }))
    .filter(({ x, y }) => costAt(x >> 4, y >> 4) === Infinity)
    .slice(0, 30)
    .map((to) => ({
      to,
      unit: world.spawn(Transform(centreOf(0, 0)), MoveTo({ ...to, speed: 400 }), ...KINDS.movers(3)),
    }));
  finish(
    trips.map(({ unit }) => unit),
    600,
  );
  let checked = 0;
  for (const { to, unit } of trips) {
    const squared = ({ x, y }) => (x - to.x) ** 2 + (y - to.y) ** 2;
    const nearest = spots.reduce((a, b) => (squared(b) < squared(a) ? b : a));
    if (from(nearest.x >> 4, nearest.y >> 4) === Infinity) continue;
    expect(stateOf(unit)).toBe(ARRIVED);
    expect(Math.abs(distance(at(unit), to) - distance(nearest, to))).toBeLessThan(3);
    checked++;
  }
  expect(checked).toBeGreaterThan(20);
});

test('a place in a thin wall is reached from the side that the unit can get to, but a closed room is not', async () => {
  const { world, draw, finish, at, stateOf } = await ordersWorld();
  draw(['....#....']);
  const units = [4.9, 6].map((x) => world.spawn(Transform(centreOf(0, 0)), MoveTo({ x: x * TILE, y: 8 })));
  finish(units, 100);
  expect(units.map(stateOf)).toEqual([ARRIVED, LOST]);
  expect(units.map((unit) => Math.round(at(unit).x))).toEqual([4 * TILE, 8]);
});

describe.each(['agents', 'solids'])('%s', (kind) => {
  const PLACE = centreOf(20, 12);

  test.each([2, 12, 120])('%i with one place come to rest around it, and stay still', async (count) => {
    const { world, draw, finish, at, stateOf } = await ordersWorld();
    draw(openLines(40, 25));
    const random = randomOf(count);
    const units = Array.from({ length: count }, () =>
      world.spawn(Transform({ x: 10 + random() * 150, y: 10 + random() * 380 }), ...KINDS[kind](), MoveTo(PLACE)),
    );
    finish(units, 1500);
    world.step(120);
    finish(units, 300);
    world.step(30);
    const rests = units.map(at);
    const packedRadius = 4 * Math.sqrt(count / 0.907);
    expect(Math.max(...rests.map((rest) => distance(rest, PLACE)))).toBeLessThan(2 * packedRadius);
    world.step(100);
    expect(new Set(units.map(stateOf))).toEqual(new Set([ARRIVED]));
    expect(Math.max(...units.map((unit, i) => distance(at(unit), rests[i])))).toBeLessThan(0.5);
  });

  test('a unit stops beside what has taken its place, and moves in when that has gone', async () => {
    const { world, draw, finish, at, stateOf } = await ordersWorld();
    const others = [
      [4, [...KINDS[kind](), Velocity()]],
      [40, [box({ width: 80, height: 80 }), Solid(), Static()]],
    ];
    for (const [size, parts] of others) {
      draw(openLines(40, 25));
      const other = world.spawn(Transform(PLACE), ...parts);
      const unit = world.spawn(Transform(centreOf(5, 12)), ...KINDS[kind](), MoveTo({ ...PLACE, speed: 60 }));
      finish([unit], 600);
      expect(stateOf(unit)).toBe(ARRIVED);
      expect(distance(at(unit), PLACE)).toBeLessThan(size + 6);
      world.destroy(other);
      world.step(100);
      expect(distance(at(unit), PLACE)).toBeLessThan(1);
    }
  });

  test('a unit that is pushed off its place goes back', async () => {
    const { world, draw, finish, at, stateOf } = await ordersWorld();
    draw(openLines(40, 25));
    const unit = world.spawn(Transform(PLACE), ...KINDS[kind](), MoveTo({ ...PLACE, speed: 30 }));
    world.step();
    expect(stateOf(unit)).toBe(ARRIVED);
    const heavy = kind === 'agents' ? Agent({ mass: 1000 }) : Solid({ mass: 1000 });
    world.spawn(Transform({ x: PLACE.x - 60, y: PLACE.y + 2 }), ...KINDS[kind](20), heavy, Velocity({ x: 100 }));
    let furthest = 0;
    for (let tick = 0; tick < 50; tick++, world.step()) furthest = Math.max(furthest, distance(at(unit), PLACE));
    finish([unit], 400);
    expect(furthest).toBeGreaterThan(12);
    expect([stateOf(unit), distance(at(unit), PLACE) <= 4]).toEqual([ARRIVED, true]);
  });

  test('two units that meet head on get past each other', async () => {
    const { world, draw, finish, stateOf } = await ordersWorld();
    draw(openLines(40, 25));
    const ends = [centreOf(5, 12), centreOf(15, 12)];
    const units = [0, 1].map((i) => world.spawn(Transform(ends[i]), ...KINDS[kind](), MoveTo(ends[1 - i])));
    finish(units, 400);
    expect(units.map(stateOf)).toEqual([ARRIVED, ARRIVED]);
  });

  test('units that wait at a blocked gate have not arrived', async () => {
    const { world, draw, stateOf } = await ordersWorld();
    draw(linesWhere(40, 25, (x, y) => x === 10 && y !== 12));
    world.spawn(Transform(centreOf(10, 12)), box({ width: 16, height: 16 }), Solid(), Static());
    world.spawn(Transform(PLACE), ...KINDS[kind](), MoveTo(PLACE));
    const units = [10, 11, 12, 13].map((y) => world.spawn(Transform(centreOf(7, y)), ...KINDS[kind](), MoveTo(PLACE)));
    world.step(400);
    expect(new Set(units.map(stateOf))).toEqual(new Set([WALKING]));
  });
});

test('a speed of 0 makes a unit stand and keep its order, and the fields can be written as columns', async () => {
  const { world, draw, finish, at, stateOf } = await ordersWorld();
  draw(openLines(20));
  const unit = world.spawn(Transform(centreOf(1, 1)), ...KINDS.agents(), MoveTo(centreOf(18, 1)));
  const [order, row] = [world.columns(MoveTo), world.rowOf(unit)];
  world.step(5);
  order.speed[row] = 0;
  const stop = at(unit);
  world.step(100);
  expect([at(unit), stateOf(unit), world.get(unit, Velocity).x]).toEqual([stop, WALKING, 0]);
  [order.speed[row], order.y[row]] = [200, 200];
  finish([unit], 200);
  expect(distance(at(unit), { x: centreOf(18, 1).x, y: 200 })).toBeLessThan(1);
  order.x[row] = NaN;
  world.step(2);
  expect([stateOf(unit), world.get(unit, Velocity).x]).toEqual([LOST, 0]);
});

test('a unit is lost without a map, leaves a wall by the nearest side, and finds its way again when it is moved', async () => {
  const { world, map, draw, finish, at, stateOf } = await ordersWorld();
  const early = world.spawn(MoveTo({ x: 50, y: 50 }));
  world.step();
  expect(stateOf(early)).toBe(LOST);
  map.create(world, { width: 8, height: 8, tileSize: TILE });
  world.step(60);
  expect(stateOf(early)).toBe(ARRIVED);

  draw(['.##......', '.##.###..', '.##......']);
  const units = [1.4, 2.6].map((x) => world.spawn(Transform({ x: x * TILE, y: 24 }), MoveTo(centreOf(8, 1))));
  finish(units, 200);
  expect(units.map(stateOf)).toEqual([LOST, ARRIVED]);
  for (const unit of units) world.teleport(unit, centreOf(3, 1));
  finish(units, 200, () => expect(map.isWall(world, at(units[0]).x >> 4, at(units[0]).y >> 4)).toBe(false));
  expect(units.map((unit) => Math.round(distance(at(unit), centreOf(8, 1))))).toEqual([0, 0]);
});
