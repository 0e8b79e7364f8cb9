import { loadLdtk } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { save, tmx } from './support.ts';

const defs = {
  layers: [{ uid: 1, parallaxFactorX: 0.25, intGridValues: [{ value: 1, identifier: 'wall' }, { value: 2 }] }],
  tilesets: [
    { uid: 8, identifier: 'Icons', relPath: null, tileGridSize: 8, pxWid: 16, pxHei: 8 },
    {
      ...{ uid: 9, identifier: 'Cave', relPath: 'art/cave 1.png', tileGridSize: 8, padding: 1, spacing: 2 },
      ...{
        pxWid: 30,
        pxHei: 20,
        enumTags: [{ enumValueId: 'Ice', tileIds: [4] }],
        customData: [{ tileId: 4, data: 'x' }],
      },
    },
  ],
};
const layer = (__type, more) => ({
  __type,
  __identifier: __type,
  __cWid: 2,
  __cHei: 1,
  __gridSize: 8,
  layerDefUid: 1,
  ...more,
});
const level = (identifier, layerInstances = [], more = {}) => ({
  identifier,
  pxWid: 16,
  pxHei: 8,
  layerInstances,
  ...more,
});
const project = (...levels) => ({ jsonVersion: '1.5.3', defs, levels, worlds: [] });
const load = (...layers) => loadLdtk(save({ 'a.ldtk': project(level('One', layers)) }));

test('an IntGrid gives its values and then its tiles, with stacked and loose ones in order', async () => {
  const autoLayerTiles = [
    { px: [0, 0], src: [1, 1], f: 0 },
    { px: [0, 0], src: [11, 11], f: 3 },
    { px: [3, 0], src: [11, 1], f: 1 },
    { px: [8, 0], src: [21, 1], f: 0 },
    { px: [8, 0], src: [1, 1], a: 0.5 },
  ];
  const { layers, tilesets, ...rest } = await load(
    layer('IntGrid', { intGridCsv: [1, 2], __tilesetDefUid: 9, autoLayerTiles }),
  );
  expect(rest).toMatchObject({ type: 'One', width: 2, height: 1, tileWidth: 8 });
  expect(tilesets[1]).toMatchObject({
    firstTile: 3,
    columns: 3,
    tiles: { 4: { properties: { Ice: true, data: 'x' } } },
  });
  expect(tilesets[1].image).toMatch(/\/art\/cave%201\.png$/);
  expect(layers).toMatchObject([
    { kind: 'values', name: 'IntGrid', cells: Uint32Array.of(1, 2), names: { 1: 'wall' }, parallaxX: 0.75 },
    { kind: 'tiles', name: 'IntGrid', cells: Uint32Array.of(3, 0), loose: [] },
    { cells: Uint32Array.of(0xc0000007, 0), loose: [{ tile: 0x80000004, x: 3, y: 0, opacity: 1 }] },
    { cells: Uint32Array.of(0, 5), loose: [{ tile: 3, x: 8, y: 0, opacity: 0.5 }] },
  ]);
});

test('layers come bottom first, and an entity has its centre, its fields and its picture', async () => {
  const fieldInstances = [
    { __identifier: 'loot', __value: ['Key', 'Gem'] },
    { __identifier: 'goal', __value: null },
  ];
  const __tile = { tilesetUid: 9, x: 1, y: 1, w: 8, h: 18 };
  const bat = {
    __identifier: 'Bat',
    iid: 'b',
    px: [10, 20],
    __pivot: [0.5, 1],
    width: 8,
    height: 6,
    fieldInstances,
    __tile,
  };
  const { layers, tilesets } = await load(
    layer('Entities', { __pxTotalOffsetX: 100, entityInstances: [bat] }),
    layer('Tiles'),
  );
  expect(layers).toMatchObject([
    { kind: 'tiles' },
    { objects: [{ id: 'b', type: 'Bat', x: 110, y: 17, tile: 9, properties: { loot: ['Key', 'Gem'], goal: null } }] },
  ]);
  expect(tilesets[2]).toMatchObject({ firstTile: 9, tiles: { 0: { crop: { x: 1, y: 1, width: 8, height: 18 } } } });
});

test('finds a level by name, iid or place, in any world and in a file of its own', async () => {
  const far = level('Far', null, { iid: 'f', externalRelPath: 'a/Far.ldtkl' });
  const worlds = [
    { identifier: 'Up', levels: [level('Start')] },
    { identifier: 'Down', levels: [level('Start', [], { pxWid: 64 }), far] },
  ];
  const __bgPos = { topLeftPx: [1, 2], scale: [2, 2], cropRect: [0, 0, 8, 4] };
  const path = save({
    'a.ldtk': { ...project(), worlds },
    'a/Far.ldtkl': level('Far', [], { bgRelPath: 'sky.png', __bgPos }),
  });
  for (const name of ['Far', 'f', 2]) {
    const image = expect.stringMatching(/levels-\w+\/sky\.png$/);
    expect(await loadLdtk(path, { level: name })).toMatchObject({
      type: 'Far',
      layers: [{ image, offsetY: 2, scaleX: 2 }],
    });
  }
  expect(await loadLdtk(path, { world: 'Down', level: 'Start' })).toMatchObject({ width: 4 });
  await expect(loadLdtk(path, { level: 'Start' })).rejects.toThrow(shoalError('INVALID_ARGUMENT', /several worlds/));
  await expect(loadLdtk(path, { level: 'Near' })).rejects.toThrow(
    shoalError('INVALID_ARGUMENT', /It has: Start, Start, Far/),
  );
});

test('reads the IntGrid of early versions', async () => {
  const { layers } = await load(layer('IntGrid', { intGrid: [{ coordId: 1, v: 0 }] }));
  expect(layers[0].cells).toEqual(Uint32Array.of(0, 1));
});

test.each([
  ['MISSING_FILE', /Far\.ldtkl, which .*a\.ldtk names/, project(level('Far', null, { externalRelPath: 'Far.ldtkl' }))],
  ['BAD_LEVEL', /"One".*"IntGrid".* has 1 cells/, project(level('One', [layer('IntGrid', { intGridCsv: [1] })]))],
  ['BAD_LEVEL', /Load the \.ldtk file/, level('One')],
  ['BAD_LEVEL', /loadTiled/, tmx('')],
  ['LEVEL_LIMIT', /maxBytes/, project(level('One', [layer('Tiles', { __cWid: 1e9 })]))],
])('%s: %s', async (code, message, content) => {
  await expect(loadLdtk(save({ 'a.ldtk': content }))).rejects.toThrow(shoalError(code, message));
});

const WHOLE = { x: 1, y: 1, width: 8, height: 18 };

test.each([
  ['Stretch', WHOLE, undefined],
  ['FitInside', WHOLE, { x: 6, y: 0, width: 4, height: 9 }],
  ['FullSizeUncropped', WHOLE, { x: 4, y: -9, width: 8, height: 18 }],
  ['FullSizeCropped', { x: 1, y: 10, width: 8, height: 9 }, { x: 4, y: 0, width: 8, height: 9 }],
  ['Cover', { x: 1, y: 14.5, width: 8, height: 4.5 }, undefined],
])("%s fits an entity's picture around its pivot, also in files before 1.0", async (tileRenderMode, crop, tileBox) => {
  for (const __tile of [
    { tilesetUid: 9, x: 1, y: 1, w: 8, h: 18 },
    { tilesetUid: 9, srcRect: [1, 1, 8, 18] },
  ]) {
    const bat = { __identifier: 'Bat', defUid: 5, px: [0, 0], __pivot: [0.5, 1], width: 16, height: 9, __tile };
    const file = project(level('One', [layer('Entities', { entityInstances: [bat] })]));
    const entities = [{ uid: 5, tileRenderMode }];
    const { layers, tilesets } = await loadLdtk(save({ 'a.ldtk': { ...file, defs: { ...defs, entities } } }));
    expect([tilesets[2].tiles[0].crop, layers[0].objects[0].tileBox]).toEqual([crop, tileBox]);
  }
});
