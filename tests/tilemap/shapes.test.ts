// Walls and costs from objects, from tiles' own shapes, and from shapes while the game runs.
import fc from 'fast-check';
import { circle, defineJob, navigation, Solid, tilemap, Transform, Velocity } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { save, tmx } from '../levels/support.ts';
import { captureWarnings, shoalError, worldOf } from '../support/worlds.ts';
import { layer } from './painter.ts';

const map = tilemap({ maxWidth: 32, maxHeight: 32 });
const paths = navigation(map);

async function loaded(body, options, attributes = {}) {
  const world = await worldOf({ plugins: [map, paths] });
  map.load(world, await loadTiled(save({ 'a.tmx': tmx(body, attributes) })), options);
  return world;
}

function picture(world, read = map.isWall): string {
  const { width, height } = map.info(world);
  const line = (y) => Array.from({ length: width }, (_, x) => +read(world, x, y)).join('');
  return Array.from({ length: height }, (_, y) => line(y)).join(' ');
}

const objects = (body, attributes = 'name="Walls"') => `<objectgroup ${attributes}>${body}</objectgroup>`;
const tileset = (shape, size = 'tilewidth="16" tileheight="16"', more = '') =>
  `<tileset firstgid="1" ${size}>${more}<image source="a.png"/><tile id="0"><objectgroup>${shape}</objectgroup></tile></tileset>`;
const SLOPE = '<object x="0" y="16"><polygon points="0,0 16,0 0,-16"/></object>';
const [FLIP_X, FLIP_Y, DIAGONAL] = [2 ** 31, 2 ** 30, 2 ** 29];

test.each([
  ['a rectangle', '<object x="8" y="0" width="24" height="16"/>', '011100 011100 000000 000000'],
  ['a turned one', '<object x="16" y="0" width="24" height="8" rotation="90"/>', '010000 010000 010000 000000'],
  ['a polygon', '<object x="0" y="0"><polygon points="0,0 30,0 0,30"/></object>', '111000 110000 100000 000000'],
  ['an ellipse', '<object x="0" y="0" width="32" height="32"><ellipse/></object>', '011000 111100 111100 011000'],
  ['a capsule', '<object x="0" y="0" width="48" height="32"><capsule/></object>', '011110 111111 111111 011110'],
  ['a polyline', '<object x="2" y="2"><polyline points="0,0 24,0 24,24"/></object>', '111100 000100 000100 000100'],
  [
    'a point or text',
    '<object x="4" y="4"><point/></object><object width="40" height="40"><text/></object>',
    '000000 000000 000000 000000',
  ],
  ['what reaches outside', '<object x="-99" y="24" width="999" height="99"/>', '000000 000000 000000 111111'],
])('walls come from %s in a layer of objects', async (_, body, expected) => {
  expect(picture(await loaded(objects(body), { walls: { layer: 'Walls' }, subdivide: 2 }))).toBe(expected);
});

test('type and property choose among objects only where the rule names their layer', async () => {
  const mud = '<properties><property name="slow" type="int" value="5"/></properties>';
  const body = objects(
    `<object type="rock" width="16" height="16"/><object x="16" width="32" height="16">${mud}</object>`,
  );
  const world = await loaded(body, {
    walls: { layer: 'Walls', type: 'rock' },
    costs: { layer: 'Walls', property: 'slow' },
  });
  expect([picture(world), picture(world, map.cost)]).toEqual(['100 000', '155 111']);
  expect(picture(await loaded(body, { walls: { type: 'rock' } }))).toBe('000 000');
});

test('a path chooses one of several layers of a name, and the bare name takes them all', async () => {
  const walls = (cells) => layer(cells, 'name="Walls"');
  const body = `<group name="Cellar">${walls([1, 0, 0, 0, 0, 0])}</group><group name="Attic">${walls([0, 2, 0, 0, 0, 0])}</group>
    ${objects('<object x="32" width="16" height="16"/>')}`;
  const pictures = [];
  for (const layer of ['Cellar/Walls', 'Attic/Walls', '/Walls', 'Walls'])
    pictures.push(picture(await loaded(body, { walls: { layer } })));
  expect(pictures).toEqual(['100 000', '010 000', '001 000', '111 000']);

  const world = await loaded(body, { zIndex: { 'Attic/Walls': 3 } });
  world.load(world.save());
  expect([map.tile(world, 'Attic/Walls', 1, 0), map.tile(world, 'Cellar/Walls', 1, 0)]).toEqual([2, 0]);
  await expect(loaded(body, { walls: { layer: 'Roof/Walls' } })).rejects.toThrow(
    shoalError('INVALID_ARGUMENT', /It has: Cellar\/Walls, Attic\/Walls, Walls/),
  );
});

test("with subdivide, walls follow a tile's shape and its flips", async () => {
  const body = tileset(SLOPE) + layer([1, 1 + FLIP_X, 1 + FLIP_Y]);
  const world = await loaded(body, { walls: { shapes: true }, subdivide: 4 }, { height: 1 });
  expect(picture(world)).toBe('100000011111 110000111110 111001111100 111111111000');
  expect([map.cellX(world, 21, 5), map.tileX(world, 21, 5), map.tileY(world, 21, 5)]).toEqual([5, 1, 0]);
  expect(picture(await loaded(body, { walls: { shapes: true } }, { height: 1 }))).toBe('111');

  const half = tileset('<object y="8" width="16" height="8"/>') + layer([1, 1 + DIAGONAL, 1 + DIAGONAL + FLIP_X]);
  expect(picture(await loaded(half, { walls: { shapes: true }, subdivide: 2 }, { height: 1 }))).toBe('000110 110110');
});

test('the shapes of a large tile, and of a tile object, lie where the tile is drawn', async () => {
  const tree = tileset(
    '<object x="16" width="16" height="8"/>',
    'tilewidth="32" tileheight="32"',
    '<tileoffset x="8"/>',
  );
  const options = { walls: { shapes: true }, subdivide: 2 };
  expect(picture(await loaded(tree + layer([0, 0, 0, 1, 0, 0]), options))).toBe('000110 000000 000000 000000');
  const stretched = objects(`<object gid="${1 + FLIP_X}" x="0" y="32" width="48" height="32"/>`);
  const body = tileset('<object width="8" height="4"/>') + stretched;
  const world = await loaded(body, { ...options, walls: { layer: 'Walls', shapes: true } });
  expect(picture(world)).toBe('000111 000000 000000 000000');
});

test('collision, sight and paths know the finer walls', async () => {
  const body = tileset('<object x="8" width="8" height="16"/>') + layer([0, 1, 0, 0, 0, 0]);
  const world = await loaded(body, { walls: { shapes: true }, subdivide: 4 });
  const ball = world.spawn(Transform({ x: 4, y: 6 }), Velocity({ x: 60 }), circle({ radius: 2 }), Solid());
  world.step(40);
  expect(world.get(ball, Transform).x).toBeCloseTo(22, 1);
  const [start, end] = [
    { x: 4, y: 6 },
    { x: 40, y: 6 },
  ];
  expect([paths.lineOfSight(world, start, { x: 22, y: 6 }), paths.lineOfSight(world, start, end)]).toEqual([
    true,
    false,
  ]);
  expect(Math.max(...paths.findPath(world, start, end).map(({ y }) => y))).toBeGreaterThan(16);
});

/** The slow twin: whether a point is in the shape. */
function contains({ x, y, rotation, shape, width, height, points }, pointX, pointY) {
  const [dx, dy] = [pointX - x, pointY - y];
  const [u, v] = [dx * Math.cos(rotation) + dy * Math.sin(rotation), dy * Math.cos(rotation) - dx * Math.sin(rotation)];
  const end = Math.min(width, height) / 2;
  const beyond = (at, side) => Math.max(Math.abs(at) - side / 2 + end, 0);
  if (shape === 'rectangle') return Math.abs(u) < width / 2 && Math.abs(v) < height / 2;
  if (shape === 'ellipse') return Math.hypot(u / width, v / height) < 0.5;
  if (shape === 'capsule') return Math.hypot(beyond(u, width), beyond(v, height)) < end;
  const crosses = (a, b) => a.y > v !== b.y > v && u < a.x + ((b.x - a.x) * (v - a.y)) / (b.y - a.y);
  return points.filter((point, i) => crosses(point, points.at(i - 1))).length % 2 === 1;
}

test('fillWalls sets the cells whose centres are in a shape, and no others', async () => {
  const world = await worldOf({ plugins: [map] });
  const real = (min, max) => fc.integer({ min: min * 64, max: max * 64 }).map((n) => n / 64 + Math.SQRT2 / 100);
  const shapes = fc.record({
    ...{ x: real(-20, 120), y: real(-20, 120), width: real(0, 90), height: real(0, 90), rotation: real(-4, 4) },
    shape: fc.constantFrom('rectangle', 'ellipse', 'capsule', 'polygon'),
    points: fc.array(fc.record({ x: real(-60, 60), y: real(-60, 60) }), { minLength: 3, maxLength: 9 }),
  });
  const property = fc.property(shapes, (shape) => {
    map.create(world, { x: -3, y: 7, width: 20, height: 18, tileSize: 5 });
    map.fillWalls(world, shape, true);
    const twin = (_, x, y) => contains(shape, map.centerX(world, x, y), map.centerY(world, x, y));
    expect(picture(world)).toBe(picture(world, twin));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a parallel system builds and clears by command', async () => {
  const run = (_start, _end, _, tick) => {
    map.fillWalls(tick, { x: 20, y: 10, width: 40, height: 20 }, true);
    map.fillWalls(tick, { x: 15, y: 5, radius: 4 }, false);
    map.fillCosts(
      tick,
      {
        x: 0,
        y: 20,
        points: [
          { x: 0, y: 0 },
          { x: 50, y: 0 },
          { x: 0, y: 10 },
        ],
      },
      7,
    );
    expect(picture(tick)).toBe('00000 00000 00000');
  };
  const world = await worldOf({ plugins: [map], systems: [defineJob({ name: 'build', count: 1, run })] });
  map.create(world, { width: 5, height: 3, tileSize: 10 });
  world.step();
  expect([picture(world), picture(world, map.cost)]).toEqual(['10110 11110 00000', '11111 11111 77711']);
});

test('a shape or an option that cannot be right is refused, and changes nothing', async () => {
  const world = await loaded('', {});
  const before = world.hash();
  for (const shape of [null, { x: 0, y: 0 }, { x: NaN, y: 0, radius: 1 }, { x: 0, y: 0, points: [{ x: 1 }] }])
    expect(() => map.fillWalls(world, shape, true)).toThrow(shoalError('INVALID_ARGUMENT'));
  expect(() => map.fillCosts(world, { x: 0, y: 0, radius: 99 }, 0)).toThrow(shoalError('INVALID_ARGUMENT'));
  expect(world.hash()).toBe(before);
  await expect(loaded('', { subdivide: 3 })).rejects.toThrow(shoalError('INVALID_ARGUMENT', /1, 2 or 4/));
  await expect(loaded('', { subdivide: 4 }, { width: 9 })).rejects.toThrow(
    shoalError('LEVEL_LIMIT', /"maxWidth" of 36/),
  );
  await expect(loaded(layer([0, 0, 0, 0, 0, 0], 'name="Glow" mode="overlay"'), {})).rejects.toThrow(
    shoalError('INVALID_ARGUMENT', /"Glow".*"overlay"/),
  );
});

test('a wall object that is too thin to take a cell is reported, unless it lies off the map', async () => {
  const warnings = captureWarnings();
  const body = objects('<object x="9" y="0" width="2" height="16"/><object x="-90" y="0" width="2" height="16"/>');
  const size = { width: 2, height: 2, tilewidth: 8, tileheight: 8 };
  await loaded(body, { walls: { layer: 'Walls' }, subdivide: 4 }, size);
  expect(warnings).toEqual([]);
  await loaded(body, { walls: { layer: 'Walls' } }, size);
  expect(warnings).toEqual([
    expect.stringMatching(/ 1 of the level's wall objects, such as the one at 10, 8,.*"subdivide"/),
  ]);
});
