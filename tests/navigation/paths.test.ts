import { expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { cellsOf, centreOf, navigationWorld, openLines, randomLines, randomOf, TILE } from './support.ts';
import { reachable, sees, shortestWays } from './twin.ts';

const inWorld = ([x, y]) => ({ x: x * TILE, y: y * TILE });
const inCells = ({ x, y }) => [x / TILE, y / TILE];

test('line of sight agrees with testing every wall, for points and for wide walkers', async () => {
  const { world, paths, draw } = await navigationWorld();
  const [lines, random] = [randomLines(3, 40, 0.03), randomOf(5)];
  draw(lines);
  const answers = Array.from({ length: 3000 }, (_, i) => {
    const [a, b] = [0, 1].map(() => [2 + random() * 36, 2 + random() * 36]);
    if (i % 10 < 2) b[i % 10] = a[i % 10];
    const radius = [0, 0.3, 0.8, 1.4][Math.floor(random() * 4)];
    expect(paths.lineOfSight(world, inWorld(a), inWorld(b), { radius: radius * TILE })).toBe(sees(lines, a, b, radius));
    return sees(lines, a, b, radius);
  });
  expect(answers.filter(Boolean).length).toBeGreaterThan(500);
  expect(answers.filter(Boolean).length).toBeLessThan(2500);
});

test('sight does not pass between two walls that touch at a corner, and the outside of the map hides nothing', async () => {
  const { world, paths, draw } = await navigationWorld();
  draw(['.#.', '#.#', '.#.']);
  for (const [x, y] of [
    [0, 0],
    [2, 0],
    [0, 2],
    [2, 2],
  ]) {
    expect(paths.lineOfSight(world, centreOf(x, y), centreOf(1, 1))).toBe(false);
    expect(paths.lineOfSight(world, centreOf(1, 1), centreOf(x, y))).toBe(false);
  }
  expect(paths.lineOfSight(world, { x: -1e9, y: -5 }, { x: 4, y: 4 })).toBe(true);
});

test('a path exists just where there is a way, keeps its radius from the walls, and is not much longer than need be', async () => {
  const { world, paths, draw } = await navigationWorld();
  let [walked, least, refused] = [0, 0, 0];
  for (let seed = 1; seed <= 12; seed++) {
    const [span, radius] = seed % 2 ? [1, 0.3] : [2, 0.8];
    const [lines, random] = [randomLines(seed, 24, (0.03 * seed) / span ** 2), randomOf(seed)];
    draw(lines);
    const cells = cellsOf(lines, /\./).filter((cell) => reachable(lines, cell, span).has(`${cell}`));
    const pick = () => cells[Math.floor(random() * cells.length)];
    const middleOf = ([x, y]) => [x + span / 2, y + span / 2];
    const goal = pick();
    const [ways, shortest] = [reachable(lines, goal, span), shortestWays(lines, [middleOf(goal)])];
    for (const start of Array.from({ length: 30 }, pick)) {
      const path = paths.findPath(world, inWorld(middleOf(start)), inWorld(middleOf(goal)), { radius: radius * TILE });
      expect(path !== null).toBe(ways.has(`${start}`));
      if (!path) refused++;
      if (!path) continue;
      const points = [middleOf(start), ...path.map(inCells)];
      expect(points.at(-1)).toEqual(middleOf(goal));
      points.slice(1).forEach((point, i) => {
        expect(sees(lines, points[i], point, radius - 1e-6)).toBe(true);
        if (span === 1) walked += Math.hypot(point[0] - points[i][0], point[1] - points[i][1]);
      });
      if (span === 1) least += shortest(points[0]);
    }
  }
  expect(refused).toBeGreaterThan(0);
  // The shortest way is a point's, which scrapes every corner.
  expect(walked / least).toBeLessThan(1.25);
});

test('a path is one straight line over open ground, and goes around mud', async () => {
  const { world, paths, draw } = await navigationWorld();
  draw(openLines(30));
  expect(paths.findPath(world, { x: 3, y: 5 }, { x: 401, y: 150 })).toEqual([{ x: 401, y: 150 }]);
  draw(['...9...', '...9...', '.......']);
  const path = paths.findPath(world, centreOf(0, 0), centreOf(6, 0));
  expect(Math.max(...path.map(({ y }) => y))).toBe(2.5 * TILE);
});

test('there is no path off the map, and bad points are refused', async () => {
  const { world, paths, draw } = await navigationWorld();
  expect(paths.findPath(world, centreOf(0, 0), centreOf(1, 0))).toBe(null);
  draw(['..#']);
  for (const column of [3, -1]) expect(paths.findPath(world, centreOf(0, 0), centreOf(column, 0))).toBe(null);
  expect(() => paths.findPath(world, { x: 0 }, centreOf(0, 0))).toThrow(shoalError('INVALID_ARGUMENT', /start.y/));
  expect(() => paths.lineOfSight(world, centreOf(0, 0), centreOf(0, 0), { width: 1 })).toThrow(/no option "width"/);
});

test('a path into a wall ends at the side of that wall that is toward the start, if it can be reached', async () => {
  const { world, paths, draw } = await navigationWorld();
  draw(['.......', '..###..', '..###..', '..###..', '.......']);
  const endFrom = (start, radius = 0) => inCells(paths.findPath(world, start, centreOf(3, 2), { radius }).at(-1));
  expect(endFrom(centreOf(0, 2))).toEqual([expect.closeTo(2, 1), 2.5]);
  expect(endFrom(centreOf(6, 2), 4)).toEqual([expect.closeTo(5.25, 1), 2.5]);
  draw(['..##..', '..##..']);
  expect(paths.findPath(world, centreOf(0, 0), centreOf(3, 0)).at(-1).x).toBeCloseTo(2 * TILE, 0);
  draw(['.#....#.']);
  expect(paths.findPath(world, centreOf(0, 0), centreOf(6, 0))).toBe(null);
});

test('a long search learns from the regions that there is no way, for each width and as the walls change', async () => {
  const { world, map, paths, draw } = await navigationWorld({}, { side: 90 });
  const [start, end] = [inWorld([2, 2]), inWorld([88, 88])];
  const answers = new Set();
  for (let seed = 1; seed <= 3; seed++) {
    const random = randomOf(seed);
    const isOpen = (x, y) => x + y < 8 || x + y > 168;
    const cellOf = (x, y) => (x === 80 || (!isOpen(x, y) && random() < 0.04) ? '#' : '.');
    const cells = openLines(90).map((text, y) => [...text].map((_, x) => cellOf(x, y)));
    draw(cells.map((line) => line.join('')));
    for (let gap = 0; gap < 3; gap++) {
      for (const span of [1, 2]) {
        const hasWay = reachable(cells, [87, 87], span).has('1,1');
        expect(paths.findPath(world, start, end, { radius: 6 * span }) !== null).toBe(hasWay);
        answers.add(`${span} ${hasWay}`);
      }
      map.setWall(world, 80, 5 + gap, false);
      cells[5 + gap][80] = '.';
    }
  }
  expect(answers.size).toBe(4);
});

test('along every edge of the map, a wide line of sight is stopped by walls and by nothing else', async () => {
  const { world, paths, draw } = await navigationWorld();
  draw(Array.from({ length: 21 }, (_, line) => (line === 10 ? '#'.repeat(21) : `${'.'.repeat(10)}#${'.'.repeat(10)}`)));
  for (const radius of [0, 10, 20, 36]) {
    for (const edge of [0, 20]) {
      for (const at of [(along) => centreOf(along, edge), (along) => centreOf(edge, along)]) {
        expect([5, 18].map((end) => paths.lineOfSight(world, at(2), at(end), { radius }))).toEqual([true, false]);
      }
    }
  }
});
