import { box, circle, Goal, Navigate, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import {
  ARRIVED,
  cellsOf,
  centreOf,
  LOST,
  navigationWorld,
  openLines,
  randomLines,
  randomOf,
  TILE,
  WALKING,
} from './support.ts';
import { reachable } from './twin.ts';

const cellOf = (world, walker) => {
  const { x, y } = world.get(walker, Transform);
  return [Math.floor(x / TILE), Math.floor(y / TILE)];
};

function withGoal(lines: string[]) {
  const middle = lines.length >> 1;
  return lines.map((text, line) => {
    if (Math.abs(line - middle) > 1) return text;
    return `${text.slice(0, middle - 1)}.${line === middle ? 'G' : '.'}.${text.slice(middle + 2)}`;
  });
}

test('headings are smooth: on open ground each is within 8 degrees of the goal, and 2 on average', async () => {
  const { world, draw } = await navigationWorld();
  draw(withGoal(openLines(64)));
  const goal = centreOf(32, 32);
  const angles = Array.from({ length: 360 }, (_, i) => (i * Math.PI) / 180);
  const walkers = angles.map((angle, i) => {
    const far = (8 + (i % 20)) * TILE;
    const at = { x: goal.x - Math.cos(angle) * far, y: goal.y - Math.sin(angle) * far };
    return world.spawn(Transform(at), Navigate({ speed: 90, agility: 1 }));
  });
  world.step();
  const errors = walkers.map((walker, i) => {
    const { x, y } = world.get(walker, Velocity);
    expect(Math.hypot(x, y)).toBeCloseTo(90, 2);
    return (Math.acos(Math.min((x * Math.cos(angles[i]) + y * Math.sin(angles[i])) / 90, 1)) * 180) / Math.PI;
  });
  expect(Math.max(...errors)).toBeLessThan(8);
  expect(errors.reduce((a, b) => a + b) / 360).toBeLessThan(2);
});

describe('on random maps, all that have a way arrive and the rest are lost', () => {
  // Walkers meet walls and not each other.
  const alone = { layer: 2, mask: 1 };
  test.each([
    ['points', 1, 0, []],
    ['points, in mud', 1, 0.4, []],
    ['circles', 1, 0, [circle({ radius: 5, ...alone }), Solid()]],
    ['circles, in mud', 1, 0.3, [circle({ radius: 7, ...alone }), Solid()]],
    ['boxes', 1, 0, [box({ width: 13, height: 13, ...alone }), Solid()]],
    ['wide circles', 2, 0, [circle({ radius: 13, ...alone }), Solid()]],
    ['wide boxes', 3, 0, [box({ width: 40, height: 40, ...alone }), Solid()]],
  ])('%s', async (_, span, mud, parts) => {
    const { world, draw, stateOf } = await navigationWorld({ clearance: (span * TILE) / 2 });
    for (let seed = 1; seed <= 6; seed++) {
      const [lines, random] = [withGoal(randomLines(seed, 20, (seed * 0.06) / span ** 2, mud)), randomOf(seed)];
      draw(lines);
      const starts = cellsOf(lines, /[^#]/).filter((cell) => reachable(lines, cell, span).has(`${cell}`));
      const jitter = () => (parts.length > 0 ? 0 : random() * 0.98 - 0.49);
      const walkers = starts.map(([x, y]) => {
        const at = { x: (x + span / 2 + jitter()) * TILE, y: (y + span / 2 + jitter()) * TILE };
        return world.spawn(Transform(at), Navigate({ speed: 150, settle: true }), ...parts);
      });
      const { x, y } = world.columns(Transform);
      const rows = walkers.map((walker) => world.rowOf(walker));
      const { state } = world.columns(Navigate);
      const isInWall = (row) => lines[Math.floor(y[row] / TILE)][Math.floor(x[row] / TILE)] === '#';
      for (let tick = 0; tick < 450 && rows.some((row) => state[row] === WALKING); tick++) {
        world.step();
        expect(rows.some(isInWall)).toBe(false);
      }
      const ways = reachable(lines, [10, 10], span);
      const wrong = walkers.filter((walker, i) => stateOf(walker) !== (ways.has(`${starts[i]}`) ? ARRIVED : LOST));
      expect(
        wrong
          .map((walker) => world.get(walker, Transform))
          .map(({ x, y }) => [x / TILE, y / TILE])
          .slice(0, 3),
        lines.join('\n'),
      ).toEqual([]);
    }
  });
});

describe('choosing a way', () => {
  async function trail(lines: string[], options = {}) {
    const { world, draw, step, stateOf } = await navigationWorld(options);
    draw(lines);
    const walker = world.spawn(Transform(centreOf(...cellsOf(lines, /S/)[0])), Navigate({ speed: 120 }));
    const letters = new Set();
    step(300, () => letters.add(lines[cellOf(world, walker)[1]]?.[cellOf(world, walker)[0]]));
    return { letters: [...letters].join(''), state: stateOf(walker), velocity: world.get(walker, Velocity) };
  }

  test('nobody cuts between two walls that touch at a corner: with no other way, it stands still and is lost', async () => {
    expect(await trail(['S.#.', '.#..', '#..G'])).toMatchObject({
      letters: 'S',
      state: LOST,
      velocity: { x: 0, y: 0 },
    });
  });

  test('a barricade or mud straight ahead is walked around', async () => {
    for (const obstacle of ['B', '3', '#']) {
      expect(await trail(['.........', `S...${obstacle}...G`, '.........'])).toMatchObject({
        letters: 'S.G',
        state: ARRIVED,
      });
    }
  });

  test('a barricade is broken when the way around is longer than its cost', async () => {
    const detour = (length) => ['S.9.G', ...Array(length).fill('..#..'), '.....'];
    expect((await trail(detour(2))).letters).toBe('S.G');
    expect((await trail(detour(9))).letters).toBe('S.9G');
  });

  test('wide walkers pass a narrow gap by, and take the wide one', async () => {
    const lines = ['.....#.....', '.S...n...G.', '.....#.....', '.....#.....', '.....w.....', '.....w.....'];
    expect((await trail(lines)).letters).toBe('S.nG');
    expect((await trail(lines, { clearance: 12 })).letters).toBe('S.wG');
  });
});

test('one that is in a wall leaves by the nearest side, and one outside the map comes back', async () => {
  const { world, draw, step, stateOf } = await navigationWorld();
  draw(['.#.......', '.#.#####.', '.#.#####.', '.#.#####.', '.#.#####.', '.#......G']);
  const places = [
    [1.2, 2.5],
    [1.8, 2.5],
    [5.5, 2.6],
    [14, -3],
  ];
  const walkers = places.map(([x, y]) => world.spawn(Transform({ x: x * TILE, y: y * TILE }), Navigate()));
  step(240);
  expect(walkers.map(stateOf)).toEqual([LOST, ARRIVED, ARRIVED, ARRIVED]);
  expect(cellOf(world, walkers[0])[0]).toBe(0);
});

test('a lone walker comes to rest on its goal, and follows when it moves', async () => {
  const { world, draw, step } = await navigationWorld();
  draw(openLines(12));
  const [goal, walker] = [world.spawn(Goal()), world.spawn(Transform({ x: 9, y: 9 }), Navigate({ speed: 200 }))];
  for (const to of [
    { x: 150, y: 33 },
    { x: 20, y: 170 },
  ]) {
    world.set(goal, Transform, to);
    step(90);
    expect(world.get(walker, Transform)).toMatchObject({ x: expect.closeTo(to.x, 2), y: expect.closeTo(to.y, 2) });
  }
});

test('a group settles around its goal without jitter, and sets off again only when that goal moves', async () => {
  const { world, draw, step, stateOf } = await navigationWorld();
  draw(openLines(60, 30));
  const goals = [centreOf(20, 15), centreOf(59, 0)].map((at) => world.spawn(Transform(at), Goal()));
  const walkers = Array.from({ length: 200 }, (_, i) => {
    const at = Transform({ x: 10 + (i % 10) * 14, y: 100 + Math.floor(i / 10) * 14 });
    return world.spawn(at, circle({ radius: 4 }), Solid(), Navigate({ speed: 80, settle: true }));
  });
  const places = () => walkers.map((walker) => world.get(walker, Transform));
  const furthest = (others) => Math.max(...places().map(({ x, y }, i) => Math.hypot(x - others(i).x, y - others(i).y)));
  step(420);
  expect(new Set(walkers.map(stateOf))).toEqual(new Set([ARRIVED]));
  expect(furthest(() => centreOf(20, 15))).toBeLessThan(170);

  const settled = places();
  world.set(goals[1], Transform, centreOf(59, 29));
  step(60);
  expect(furthest((i) => settled[i])).toBeLessThan(0.05);

  world.set(goals[0], Transform, centreOf(30, 15));
  step(3);
  expect(new Set(walkers.map(stateOf))).toEqual(new Set([WALKING]));
});

test('one that settles stops on touching a solid goal', async () => {
  const { world, draw, step, stateOf } = await navigationWorld();
  draw(openLines(20));
  world.spawn(Transform(centreOf(10, 10)), Goal(), circle({ radius: 50 }), Solid(), Static());
  const walker = world.spawn(Transform({ x: 9, y: 30 }), circle({ radius: 4 }), Solid(), Navigate({ settle: true }));
  step(150);
  expect([stateOf(walker), world.get(walker, Velocity).x]).toEqual([ARRIVED, 0]);
});

test('rows side by side follow their own fields, and a field that does not exist is reported', async () => {
  const { world, draw } = await navigationWorld({ fields: 3 });
  draw(openLines(20, 1));
  for (const field of [0, 1]) world.spawn(Transform(centreOf(19 * field, 0)), Goal({ field }));
  const walkers = [0, 1, 2, 1, 0].map((field) => world.spawn(Transform(centreOf(10, 0)), Navigate({ field })));
  world.step();
  expect(walkers.map((walker) => Math.sign(world.get(walker, Velocity).x))).toEqual([-1, 1, 0, 1, -1]);
  world.spawn(Navigate({ field: 3 }));
  expect(() => world.step()).toThrow(shoalError('INVALID_VALUE', /Navigate.field.* is 3/));
});

test('a solid in the wall around a map comes out on the inside, and reaches its goal', async () => {
  const { world, draw, step, stateOf } = await navigationWorld();
  draw(['#######', '#.....#', '#..G..#', '#.....#', '#######']);
  const walkers = [
    { x: 3, y: 40 },
    { x: 50, y: 78 },
  ].map((at) => world.spawn(Transform(at), circle({ radius: 3 }), Solid(), Navigate({ settle: true })));
  step(90);
  expect(walkers.map(stateOf)).toEqual([ARRIVED, ARRIVED]);
});

test('one that has settled sets off again when it is put elsewhere', async () => {
  const { world, draw, step } = await navigationWorld();
  draw(['.......G']);
  const walker = world.spawn(Transform(centreOf(6, 0)), Navigate({ settle: true }));
  step(30);
  world.teleport(walker, centreOf(0, 0));
  step(90);
  expect(world.get(walker, Transform).x).toBeGreaterThan(centreOf(6, 0).x);
});
