import { circle, Collider, frameId, Sprite, tilemap, Transform } from 'shoal-engine';
import { loadLdtk, loadTiled } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { save, tmx } from '../levels/support.ts';
import { shoalError, worldOf } from '../support/worlds.ts';

const map = tilemap({ maxWidth: 8, maxHeight: 8, maxLayers: 2, maxPictures: 2 });
const keep = await loadTiled(new URL('../levels/fixtures/keep.tmx', import.meta.url));

async function loaded(level, options) {
  const world = await worldOf({ plugins: [map] });
  return { world, ...map.load(world, level, options) };
}

function picture(world, read = map.isWall): string {
  const { width, height } = map.info(world);
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => +read(world, x, y)).join(''),
  ).join(' ');
}

test.each([
  [{ layer: 'floor' }, '101 111'],
  [{ property: 'solid' }, '001 000'],
  [{ type: 'rock' }, '001 000'],
  [{ shapes: true }, '001 000'],
])('walls by %o lie where their layer is shown', async (walls, expected) => {
  const { world } = await loaded(keep, { walls });
  expect(picture(world)).toBe(expected);
  expect(map.info(world)).toMatchObject({ x: 101, y: 202, tileWidth: 16 });
});

test('later costs win', async () => {
  const { world } = await loaded(keep, {
    walls: { shapes: true },
    costs: [
      { layer: 'floor', cost: 2 },
      { type: 'rock', cost: 9 },
    ],
  });
  expect(picture(world, map.cost)).toBe('219 222');
});

test('a number that was typed into a text property counts as that number', async () => {
  const level = structuredClone(keep);
  const rock = Object.values(level.tilesets[0].tiles).find(({ type }) => type === 'rock');
  Object.assign(rock.properties, { solid: '0', cost: '3' });
  expect(picture((await loaded(level, { walls: { property: 'solid' } })).world)).toBe('000 000');
  const { world } = await loaded(level, { walls: { shapes: true }, costs: { property: 'cost' } });
  expect(picture(world, map.cost)).toBe('113 111');
});

test("walls by IntGrid value take that layer's grid, and a tile replaces its stack", async () => {
  const tile = (x) => ({ px: [0, 0], src: [x, 0] });
  const layerInstances = [
    {
      __identifier: 'Rock',
      __type: 'IntGrid',
      __cWid: 4,
      __cHei: 2,
      __gridSize: 8,
      layerDefUid: 1,
      intGridCsv: [1, 2, 3, 0, 0, 0, 0, 1],
    },
    {
      __identifier: 'Moss',
      __type: 'Tiles',
      __cWid: 2,
      __cHei: 1,
      __gridSize: 16,
      __tilesetDefUid: 2,
      gridTiles: [tile(0), tile(16)],
    },
  ];
  const defs = {
    layers: [{ uid: 1, intGridValues: [{ value: 3, identifier: 'lava' }] }],
    tilesets: [{ uid: 2, identifier: 'a', tileGridSize: 16, pxWid: 32, pxHei: 16 }],
  };
  const level = await loadLdtk(
    save({ 'a.ldtk': { defs, levels: [{ identifier: 'A', pxWid: 32, pxHei: 16, layerInstances }] } }),
  );
  const { world } = await loaded(level, { walls: { values: [1, 'lava'] } });
  expect([picture(world), map.info(world).tileWidth, map.value(world, 'Rock', 1, 0)]).toEqual(['1010 0001', 8, 2]);

  map.setTile(world, 'Moss', 0, 0, 1);
  level.layers[1].cells.fill(0);
  expect(world.hash()).toBe((await loaded(level, { walls: { values: [1, 3] } })).world.hash());
});

test('objects get their parts at their centres, and tile objects a sprite', async () => {
  const objects = {
    door: circle({ radius: 2 }),
    loot: ({ properties }) => (properties.gold > 50 ? null : [circle({ radius: properties.gold })]),
  };
  const { world, spawned } = await loaded(keep, { objects, zIndex: { things: 4 } });
  const [gate, chest] = spawned.values();
  expect(world.count).toBe(3);
  expect(world.get(gate, Transform)).toMatchObject({ x: 105, y: 240, rotation: Math.fround(Math.PI / 2) });
  expect(world.has(gate, Sprite)).toBe(false);
  expect(world.get(chest, Transform)).toMatchObject({ x: 112, y: 248, scaleX: -1 });
  expect(world.get(chest, Sprite)).toMatchObject({ frame: frameId('tilemap:0'), width: 24, height: 32, zIndex: 4 });
  expect(world.get(chest, Collider).radius).toBe(5);
});

test('an isometric map converts points, and has no walls', async () => {
  const level = await loadTiled(save({ 'a.tmx': tmx('', { orientation: 'isometric', tilewidth: 32 }) }));
  const { world } = await loaded(level, {});
  expect([
    map.centerX(world, 2, 0),
    map.centerY(world, 2, 0),
    map.cellX(world, 70, 24),
    map.cellY(world, 70, 24),
  ]).toEqual([64, 24, 2, 0]);
  expect(() => map.setWall(world, 0, 0, true)).toThrow(shoalError('INVALID_ARGUMENT', /isometric/));
});

test('a load that is refused changes nothing', async () => {
  const { world } = await loaded(keep, {});
  const before = world.hash();
  for (const [level, options, message] of [
    [keep, { walls: { layer: 'Floor' } }, /no layer of cells named "Floor". It has: floor/],
    [keep, { walls: { layer: 'floor' }, objects: { door: [], loot: [7] } }, /part/],
    [keep, { zIndex: { roof: 1 } }, /no layer named "roof"/],
    [{ ...keep, orientation: 'hexagonal' }, {}, /hexagonal/],
    [Promise.resolve(keep), {}, /resolves to/],
  ]) {
    expect(() => map.load(world, level, options)).toThrow(shoalError('INVALID_ARGUMENT', message));
  }
  expect(world.hash()).toBe(before);
});
