import { MoveTo, orders, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { ARRIVED, centreOf, linesWhere, openLines, randomOf } from '../navigation/support.ts';
import { shoalError } from '../support/worlds.ts';
import { distance, KINDS, ordersWorld, randomBoxes } from './support.ts';
import { costsTo } from './twin.ts';

const scatter = (world, random, count: number, parts = KINDS.agents()) =>
  Array.from({ length: count }, () =>
    world.spawn(Transform({ x: 20 + random() * 170, y: 100 + random() * 200 }), ...parts),
  );
const pairsOf = (items) => items.flatMap((a, i) => items.slice(0, i).map((b) => [a, b]));

test('the block lies around its middle, with its files abreast of its facing and a short last rank centred', async () => {
  const { world, army, draw } = await ordersWorld();
  draw(openLines(40));
  const units = scatter(world, randomOf(1), 7);
  army.march(world, units, { x: 300, y: 400, facing: Math.PI / 2, files: 3, spacing: 20, speed: 45 });
  const given = units.map((unit) => world.get(unit, MoveTo));
  const places = given.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`).sort();
  expect(places).toEqual(['280 400', '280 420', '300 380', '300 400', '300 420', '320 400', '320 420']);
  expect(new Set(given.map(({ speed }) => speed))).toEqual(new Set([45]));

  army.march(world, Uint32Array.from(units.slice(0, 4)), { x: 300, y: 400 });
  const square = units.slice(0, 4).map((unit) => world.get(unit, MoveTo));
  for (const order of square)
    expect([distance(order, { x: 300, y: 400 }), order.speed]).toEqual([expect.closeTo(7.07, 1), 45]);
});

test('few paths cross: under a fifth as many as when places are given out at random', async () => {
  const { world, army, draw, at } = await ordersWorld();
  const side = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
  const crossings = (paths) =>
    pairsOf(paths).filter(([[a, b], [c, d]]) => side(a, b, c) !== side(a, b, d) && side(c, d, a) !== side(c, d, b))
      .length;
  for (const facing of [undefined, 0.5, 2, Math.PI]) {
    draw(openLines(64));
    const units = scatter(world, randomOf(9), 100);
    army.march(world, units, { x: 700, y: 400, facing, spacing: 18 });
    const places = units.map((unit) => world.get(unit, MoveTo));
    const given = crossings(units.map((unit, i) => [at(unit), places[i]]));
    expect(given).toBeLessThan(crossings(units.map((unit, i) => [at(unit), places[(i + 37) % 100]])) / 5);
  }
});

test('among rocks, every unit gets a place of its own on open ground, with a way to the others', async () => {
  const { world, map, army, draw } = await ordersWorld();
  for (let seed = 1; seed <= 8; seed++) {
    const random = randomOf(31 * seed);
    const lines = randomBoxes(random, 40, 22, 6);
    draw(lines);
    const units = scatter(world, random, 60);
    const middle = { x: 100 + random() * 540, y: 100 + random() * 440 };
    army.march(world, units, { ...middle, facing: random() * 6, spacing: 11 });
    const places = units.map((unit) => world.get(unit, MoveTo));
    const { from } = costsTo(lines, [places[0].x >> 4, places[0].y >> 4]);
    for (const { x, y } of places) {
      expect([map.nearestWall(world, x, y, 3.99), from(x >> 4, y >> 4) < 30]).toEqual([null, true]);
      expect(Math.min(x, y, 640 - x, 640 - y)).toBeGreaterThan(3.99);
    }
    expect(Math.min(...pairsOf(places).map(([a, b]) => distance(a, b)))).toBeGreaterThan(10.99);
  }
});

test('a corridor stretches a block far beyond its edges, with no place given twice or left out', async () => {
  const { world, army, draw } = await ordersWorld();
  draw(linesWhere(60, 9, (x, y) => y !== 4));
  const units = scatter(world, randomOf(3), 49);
  const middle = centreOf(30, 4);
  for (const facing of [0, Math.PI / 2]) {
    army.march(world, units, { ...middle, facing, spacing: 16 });
    const places = units.map((unit) => world.get(unit, MoveTo)).sort((a, b) => a.x - b.x);
    expect(places.map(({ x, y }) => ({ x, y }))).toEqual(units.map((_, i) => centreOf(6 + i, 4)));
  }
});

test.each(['agents', 'solids'])('a regiment of %s narrows to pass a gate, and forms up beyond it', async (kind) => {
  const { world, army, draw, finish, at, stateOf } = await ordersWorld();
  draw(linesWhere(50, 25, (x, y) => x === 16 && y !== 5 && y !== 6));
  const units = scatter(world, randomOf(2), 120, KINDS[kind]());
  army.march(world, units, { ...centreOf(36, 14), facing: 0, files: 15, speed: 120 });
  finish(units, 1500);
  for (const unit of units) {
    expect(stateOf(unit)).toBe(ARRIVED);
    expect(distance(at(unit), world.get(unit, MoveTo))).toBeLessThanOrEqual(4);
  }
});

test('dead and repeated units are passed over, and bad arguments change nothing', async () => {
  const { world, army, draw } = await ordersWorld();
  draw(openLines(20));
  const [unit, dead] = scatter(world, randomOf(1), 2);
  world.destroy(dead);
  const to = { x: 100, y: 90 };
  for (const [options, message] of [
    [{ x: 1 }, /"y"/],
    [{ ...to, files: 0 }, /"files"/],
    [{ ...to, spacing: 0 }, /"spacing"/],
    [{ ...to, speed: -1 }, /"speed"/],
    [{ ...to, facing: NaN }, /"facing"/],
    [{ ...to, ranks: 2 }, /no option "ranks"/],
  ]) {
    expect(() => army.march(world, [unit], options)).toThrow(shoalError('INVALID_ARGUMENT', message));
  }
  expect(() => army.march(world, unit, to)).toThrow(shoalError('INVALID_ARGUMENT', /list of entities/));
  expect(() => army.march(world, [unit, 'a'], to)).toThrow(shoalError('INVALID_ARGUMENT', /an entity/));
  const rows = world.query({ all: [Transform] });
  expect(() => army.march(world, rows, to)).toThrow(shoalError('INVALID_ARGUMENT', /entityAt/));
  expect(() => orders()).toThrow(shoalError('INVALID_ARGUMENT', /tilemap/));
  expect(world.has(unit, MoveTo)).toBe(false);
  army.march(world, [], to);
  army.march(world, [unit, dead, unit], to);
  expect(world.get(unit, MoveTo)).toMatchObject(to);
});
