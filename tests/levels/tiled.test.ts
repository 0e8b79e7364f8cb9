import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { deflateSync, gzipSync } from 'node:zlib';
import { loadTiled } from 'shoal-engine/levels';
import { describe, expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { save, tmx } from './support.ts';

const fixture = (name: string) => new URL(`fixtures/${name}`, import.meta.url);
const CELLS = Uint32Array.of(1, 0, 2, 0x80000003, 4, 0xe0000001);
const bytes = Buffer.from(CELLS.buffer);
/** The cells as one raw block, after this header. */
const zstdFrame = (header: number[]) => Buffer.from([0x28, 0xb5, 0x2f, 0xfd, ...header, (24 << 3) | 1, 0, 0, ...bytes]);
const layer = (data: string) => tmx(`<layer name="floor" width="3" height="2">${data}</layer>`);
const packed = (compression: string, data: Buffer) =>
  layer(`<data encoding="base64" compression="${compression}">\n ${data.toString('base64')}\n</data>`);
const near = (x: number, y: number) => ({ x: expect.closeTo(x, 9), y: expect.closeTo(y, 9) });
const objectsOf = async (files) => (await loadTiled(save(files))).layers[0].objects;

describe('a map with everything', async () => {
  const level = await loadTiled(fixture('keep.tmx'));
  const [sky, floor, things] = level.layers;

  test('is plain data, and the same as the JSON that Tiled exports from it', async () => {
    expect(structuredClone(level)).toStrictEqual(level);
    expect(await loadTiled(fixture('keep.tmj'))).toStrictEqual(level);
  });

  test('has typed properties', () => {
    const motto = 'Château <b>\nsecond line';
    expect(level.properties).toEqual({
      dark: true,
      exit: 2,
      fog: '#80112233',
      gravity: 9.5,
      lives: 3,
      motto,
      pin: '007',
    });
  });

  test('has tilesets, with pictures found from their own files', () => {
    const [ground, props] = level.tilesets;
    expect(ground).toMatchObject({ image: fixture('ground.png').href, columns: 4, margin: 1, spacing: 2, offsetY: 4 });
    expect(ground.transparentColor).toBe(0xff00ff);
    expect(ground.tiles[1].animation).toEqual([
      { tile: 1, seconds: 0.1 },
      { tile: 2, seconds: 0.25 },
    ]);
    expect(ground.tiles[1].shapes).toMatchObject([{ shape: 'rectangle', x: 8, y: 12, width: 16, height: 8 }]);
    expect(props).toMatchObject({ firstTile: 9, image: null, tiles: { 5: { image: fixture('art/chest.png').href } } });
  });

  test("works a group's looks into its layers", () => {
    expect(sky).toMatchObject({
      kind: 'image',
      image: fixture('sky.png').href,
      offsetX: 5,
      parallaxX: 0.5,
      repeatX: true,
    });
    expect(floor).toMatchObject({ kind: 'tiles', groups: ['castle'], cells: CELLS, opacity: 0.25, tint: 0x808000 });
    expect(floor).toMatchObject({ offsetX: 101, offsetY: 202, parallaxX: 1, parallaxY: 0.25 });
  });

  test('gives the centre of each object, whatever its anchor and rotation', () => {
    expect(things.objects).toMatchObject([
      { name: 'gate', type: 'door', ...near(105, 240), rotation: Math.PI / 2, anchorX: 110, anchorY: 220 },
      { type: '', ...near(125, 230), width: 30, height: 40, points: [near(-15, -10), near(15, -20), near(-5, 20)] },
      { name: 'chest', type: 'loot', ...near(112, 248), tile: 0x8000000e, properties: { gold: 5, locked: false } },
      { name: 'big', type: 'loot', ...near(76, 296), width: 48, properties: { gold: 99, locked: false } },
      // Twice its tile's size, so the tileset's offset of 4 counts twice.
      { type: 'rock', ...near(116, 192), properties: { solid: true } },
      { shape: 'point', ...near(107, 208), width: 0 },
    ]);
  });
});

test.each(
  Object.entries({
    xml: layer(`<data>${[...CELLS].map((gid) => (gid ? `<tile gid="${gid}"/>` : '<tile/>')).join('')}</data>`),
    base64: packed('', bytes),
    zlib: packed('zlib', deflateSync(bytes)),
    gzip: packed('gzip', gzipSync(bytes)),
    zstd: packed('zstd', Buffer.from('KLUv/SAYwQAAAQAAAAAAAAACAAAAAwAAgAQAAAABAADg', 'base64')),
    'zstd whose header asks for a window of 4 GB': packed('zstd', zstdFrame([0, 22 << 3])),
  }),
)('reads cells in %s', async (_, map) => {
  expect((await loadTiled(save({ 'a.tmx': map }))).layers[0].cells).toEqual(CELLS);
});

test('an infinite map spans its chunks, and keeps the coordinates of the editor', async () => {
  const chunk = (x, y, cells) => `<chunk x="${x}" y="${y}" width="2" height="1">${cells}</chunk>`;
  const body = `<layer name="a"><data encoding="csv">${chunk(-2, -1, '1,2')}${chunk(0, 0, '3,4')}</data></layer>
    <layer name="b"><data encoding="csv"/></layer>
    <objectgroup><object x="-20" y="-5"/></objectgroup>`;
  const level = await loadTiled(save({ 'a.tmx': tmx(body, { infinite: 1 }) }));
  expect(level).toMatchObject({ x: -32, y: -16, width: 4, height: 2 });
  expect(level.layers).toMatchObject([
    { cells: Uint32Array.of(1, 2, 0, 0, 0, 0, 3, 4) },
    { cells: new Uint32Array(8) },
    { objects: [{ x: -20, y: -5 }] },
  ]);
});

test('objects on an isometric map are projected, and a tile stands on its bottom middle', async () => {
  const body = `<tileset firstgid="1" tilewidth="32" tileheight="48"><image source="a.png"/></tileset>
    <objectgroup><object x="16" y="0" width="16" height="16"/><object gid="1" x="16" y="32"/></objectgroup>`;
  const objects = await objectsOf({ 'a.tmx': tmx(body, { orientation: 'isometric', tilewidth: 32 }) });
  expect(objects).toMatchObject([near(48, 16), { ...near(16, 0), width: 32, height: 48 }]);
});

test("a tileset's alignment moves its objects, and Tiled 1.9's class is a type", async () => {
  const body = `<tileset firstgid="1" tilewidth="8" tileheight="4" objectalignment="topright"/>
    <objectgroup><object class="bat" gid="1" x="10" y="10"/></objectgroup>`;
  expect(await objectsOf({ 'a.tmx': tmx(body) })).toMatchObject([{ type: 'bat', x: 6, y: 12 }]);
});

test("a template's tileset is added if the map lacks it", async () => {
  const level = await loadTiled(
    save({
      'a.tmx': tmx('<objectgroup><object template="t.tj" x="0" y="0"/></objectgroup>'),
      't.tj': { type: 'template', tileset: { firstgid: 7, source: 's.tsj' }, object: { gid: 9, class: 'bat' } },
      's.tsj': { type: 'tileset', name: 'bats', tilewidth: 8, tileheight: 8, image: 'bats.png' },
    }),
  );
  expect(level).toMatchObject({
    tilesets: [{ name: 'bats', firstTile: 1 }],
    layers: [{ objects: [{ tile: 3, type: 'bat' }] }],
  });
});

test('properties nest, and any name is just a name', async () => {
  const body = `<properties><property name="__proto__" type="class"><properties>
    <property name="hp" type="int" value="3"/></properties></property></properties>`;
  const { properties } = await loadTiled(save({ 'a.tmx': tmx(body) }));
  expect(Object.entries(properties)).toEqual([['__proto__', { hp: 3 }]]);
});

test('reads the JSON of Tiled 1.0, and hexagonal maps', async () => {
  const tileset = { firstgid: 1, image: 'a.png', tilewidth: 8, tileheight: 8, tileproperties: { 2: { solid: true } } };
  const grid = {
    orientation: 'hexagonal',
    staggeraxis: 'x',
    hexsidelength: 4,
    width: 1,
    height: 1,
    tilewidth: 8,
    tileheight: 8,
  };
  expect(await loadTiled(save({ 'a.json': { ...grid, properties: { lives: 3 }, tilesets: [tileset] } }))).toMatchObject(
    {
      stagger: { axis: 'x', index: 'odd', sideLength: 4 },
      properties: { lives: 3 },
      tilesets: [{ tiles: { 2: { properties: { solid: true } } } }],
    },
  );
});

test('a byte-order mark, CRLF, and odd paths give the same level', async () => {
  const windows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const read = (name: string) => windows(readFileSync(fixture(name), 'utf8'));
  const folder = 'é #1 100% ?';
  for (const name of ['keep.tmx', 'keep.tmj']) {
    const path = save({
      [`${folder}/${name}`]: read(name).replace(/sets\\?\//g, name === 'keep.tmx' ? `${folder}\\` : `${folder}/`),
      [`${folder}/${folder}/props.xml`]: read('sets/props.xml'),
      [`${folder}/${folder}/chest.tx`]: read('sets/chest.tx'),
    });
    const portable = (level, base) => JSON.stringify(level).replaceAll(new URL('.', base).href, '');
    const clean = portable(await loadTiled(fixture(name)), fixture(name));
    expect(portable(await loadTiled(path), pathToFileURL(path))).toBe(clean);
  }
});

const flipped = deflateSync(bytes, { level: 0 });
flipped[10] ^= 1;

test.each([
  ['MISSING_FILE', /gone é\.tsx, which .*a\.tmx names: ENOENT/, tmx('<tileset firstgid="1" source="gone é.tsx"/>')],
  ['BAD_LEVEL', /a\.tmx: it holds a "map", not a Tiled tileset/, tmx('<tileset firstgid="1" source="a.tmx"/>')],
  ['BAD_LEVEL', /a\.tmx: its XML is damaged.*line 3/, tmx('<layer></group>')],
  ['BAD_LEVEL', /a\.tmx: its JSON is damaged/, '{"width": 3,'],
  ['BAD_LEVEL', /is empty/, ''],
  ['BAD_LEVEL', /UTF-8/, Buffer.from(`\ufeff${tmx('')}`, 'utf16le')],
  ['BAD_LEVEL', /loadLdtk/, { jsonVersion: '1.5.3' }],
  ['BAD_LEVEL', /"-3" for "width"/, tmx('', { width: -3 })],
  ['BAD_LEVEL', /"floor".* has 5 cells, where its size calls for 6/, layer('<data encoding="csv">1,2,3,4,5</data>')],
  ['BAD_LEVEL', /"floor".* "x" in cell 1/, layer('<data encoding="csv">1,x,3,4,5,6</data>')],
  ['BAD_LEVEL', /"lzma" for "compression"/, packed('lzma', bytes)],
  ['BAD_LEVEL', /damaged zlib data/, packed('zlib', flipped)],
  ['BAD_LEVEL', /damaged gzip data/, packed('gzip', gzipSync(bytes).subarray(0, -6))],
  ['BAD_LEVEL', /damaged zstd data/, packed('zstd', bytes)],
  ['BAD_LEVEL', /zstd data .*longer than its layer/, packed('zstd', zstdFrame([0xa0, 0, 0, 0, 0x40]))],
  ['BAD_LEVEL', /more than the 6 cells/, packed('zlib', deflateSync(Buffer.alloc(2 ** 22)))],
  ['BAD_LEVEL', /nested more than/, tmx('<group>'.repeat(200) + '</group>'.repeat(200))],
  ['LEVEL_LIMIT', /268,435,456 bytes/, tmx('<layer width="100000" height="100000"><data encoding="csv"/></layer>')],
])('%s: %s', async (code, message, content) => {
  await expect(loadTiled(save({ 'a.tmx': content }))).rejects.toThrow(shoalError(code, message));
});

test('maxBytes counts files and cells together', async () => {
  const map = packed('', bytes);
  const path = save({ 'a.tmx': map });
  await expect(loadTiled(path, { maxBytes: map.length + 24 })).resolves.toMatchObject({ width: 3 });
  await expect(loadTiled(path, { maxBytes: map.length + 23 })).rejects.toThrow(shoalError('LEVEL_LIMIT'));
});

test("keeps Tiled 1.12's opacity of objects, blend modes and skew", async () => {
  const body =
    '<group mode="add"><objectgroup><object opacity="0.25"/></objectgroup><objectgroup mode="overlay"/></group>';
  expect(await loadTiled(save({ 'a.tmx': tmx(body, { orientation: 'oblique', skewx: 4, skewy: -2 }) }))).toMatchObject({
    skew: { x: 4, y: -2 },
    layers: [{ blendMode: 'add', objects: [{ opacity: 0.25 }] }, { blendMode: 'overlay' }],
  });
});
