import { loadLdtk } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { save } from '../levels/support.ts';
import { SMALL, usePuppet } from '../browser/support.ts';
import { isNear, pixelsOf } from '../support/browser.ts';
import { aseprite } from './aseprite-file.ts';
import { image, layer, levelOf, noise, paint, png, randomCells, withPlainArrays } from './painter.ts';

const openViewer = usePuppet(new URL('fixtures/viewer.html', import.meta.url));
const { width: WIDTH, height: HEIGHT } = SMALL.viewport;
const HOME = { x: WIDTH / 2, y: HEIGHT / 2, zoom: 1 };
const [RED, GREEN, BLUE, PINK] = [0xff0000, 0x00ff00, 0x0000ff, 0xff00ff];

/** The page counts as lying in `folder`, and `files` has what is served under /games. */
async function show(params, camera = HOME, { folder = '/', files = {} } = {}) {
  const asked = [];
  const prepare = (page) =>
    page.route('**/games/**', (route) => {
      const { pathname } = new URL(route.request().url());
      asked.push(pathname);
      return route.fulfill({ status: files[pathname] ? 200 : 404, body: files[pathname] });
    });
  const opened = await openViewer({ ...SMALL, prepare });
  await opened.page.evaluate(
    ([params, camera, href]) => {
      document.head.append(Object.assign(document.createElement('base'), { href }));
      return window.start(params, camera);
    },
    [params, camera, folder],
  );
  return { ...opened, asked };
}

/** The level as a page would have read it from the folder at `url`. */
const servedFrom = (url, level) => JSON.parse(JSON.stringify(level).replace(/file:[^"]*\/shoal-levels-\w+/g, url));
const sheet = (source, firstgid = 1) =>
  `<tileset firstgid="${firstgid}" tilewidth="16" tileheight="16"><image source="${source}"/></tileset>`;
const plain = (color) => png(16, 16, () => color);

/** Red, green and blue tiles of 16, with pink all round each. */
const swatches = (more = '') =>
  `<tileset firstgid="1" tilewidth="16" tileheight="16" margin="1" spacing="1">${more}
  ${image(52, 18, (x, y) => (x % 17 === 0 || y % 17 === 0 ? PINK : [RED, GREEN, BLUE][Math.floor(x / 17)]))}</tileset>`;

test('every pixel of flipped, spaced, oversized, offset and isometric tiles is where a plain painter puts it', async () => {
  const small = `<tileset firstgid="1" tilewidth="16" tileheight="16" margin="1" spacing="2">${image(36, 36, noise)}</tileset>`;
  const large = `<tileset firstgid="5" tilewidth="24" tileheight="40"><tileoffset x="-3" y="2"/>${image(48, 40, noise)}</tileset>`;
  // Larger than the view on every side, so that tiles reach in from cells outside it.
  const body = (tiles) =>
    small + large + layer(randomCells(256, 4)) + layer(randomCells(256, tiles), 'offsetx="-45" offsety="-37"');
  const size = { width: 16, height: 16 };
  const { page, errors } = await show({});
  for (const level of [
    await levelOf(body(4), size),
    await levelOf(body(6), size),
    await levelOf(body(6), { ...size, renderorder: 'left-up' }),
    await levelOf(body(6), { ...size, orientation: 'isometric', tilewidth: 20, tileheight: 10 }),
  ]) {
    await page.evaluate((level) => window.app.reset({ level }), level);
    const pixels = await pixelsOf(page);
    const expected = paint(level, WIDTH, HEIGHT);
    expect(new Set(expected).size).toBeGreaterThan(500);
    expect(expected.filter((color, i) => pixels.at(i % WIDTH, i / WIDTH) !== color)).toHaveLength(0);
  }
  expect(errors).toEqual([]);
});

test('no zoom shows a seam or a neighbour in the tileset', async () => {
  const { page } = await show({});
  // A tile offset makes each cell a quad of its own.
  for (const [more, smooth] of [
    ['', false],
    ['<tileoffset x="1" y="0"/>', true],
  ]) {
    const level = await levelOf(swatches(more) + layer(Array(128 * 128).fill(2)), { width: 128, height: 128 });
    await page.evaluate((params) => window.app.reset(params), { level, options: { smooth } });
    for (const zoom of [0.11, 0.73, 3.31]) {
      await page.evaluate((camera) => ((window.app.camera = camera), window.app.step(0)), {
        x: 1000.37,
        y: 1023.5,
        zoom,
      });
      expect((await pixelsOf(page)).find(GREEN).count).toBe(WIDTH * HEIGHT);
    }
  }
});

test('layers lie among the sprites by zIndex, with their tint, opacity and parallax', async () => {
  const body =
    swatches() +
    layer([1, 1, 1, 0, 0, 0], 'name="floor"') +
    layer([0, 2, 0, 0, 0, 0], 'name="roof"') +
    layer([0, 0, 0, 3, 0, 0], 'opacity="0.5" tintcolor="#808080" parallaxx="0.5"');
  const sprites = [
    [-9, 2],
    [5, 8],
    [4.9, 14],
  ].map(([zIndex, y]) => ({ x: 24, y, width: 48, height: 4, tint: PINK, zIndex }));
  const { page } = await show({ level: await levelOf(body), options: { zIndex: { roof: 5 } }, sprites });
  const pixels = await pixelsOf(page);
  const line = (y) => [pixels.at(8, y), pixels.at(24, y)];
  expect([line(2), line(8), line(14)]).toEqual([
    [RED, GREEN],
    [PINK, PINK],
    [PINK, GREEN],
  ]);
  expect(pixels.find((color) => isNear(color, 0x40, 2))).toMatchObject({ left: 40, right: 56, top: 16, bottom: 32 });
});

test('animation follows the ticks, in cells, scenery and the sprites of objects', async () => {
  const blink =
    '<tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="2" duration="100"/></animation></tile>';
  const objects =
    '<objectgroup><object gid="1" x="32" y="16"/><object gid="1" type="lamp" x="64" y="32" width="32" height="32"/></objectgroup>';
  const { page, errors } = await show({
    level: await levelOf(swatches(blink) + layer([1, 0, 0, 0, 0, 0]) + objects),
    spawn: ['lamp'],
  });
  expect((await pixelsOf(page)).find(RED).count).toBe(6 * 256);
  await page.evaluate(() => window.app.step(7));
  expect((await pixelsOf(page)).find(BLUE).count).toBe(6 * 256);
  expect([await page.evaluate(() => window.app.stats().sprites), errors]).toEqual([1, []]);
});

test('changes to tiles and walls are shown', async () => {
  const { tilesets } = await levelOf(swatches());
  const create = { x: -400, y: -200, width: 100, height: 100, tileSize: 8, tilesets, wallColor: PINK };
  const { page } = await show(
    { create: { ...create, tilesets: [{ ...tilesets[0], sizing: 'stretch' }] } },
    { x: 320, y: 540, zoom: 1 },
  );
  await page.evaluate(() => {
    for (const put of [
      { x: 0, y: 0, tile: 1 },
      { x: 99, y: 99, tile: 2 },
      { x: 97, y: 98, tile: -1 },
    ])
      window.app.send(window.Put(put));
    return window.app.step();
  });
  const pixels = await pixelsOf(page);
  expect([pixels.find(GREEN), pixels.find(PINK)]).toMatchObject([
    { count: 64, left: 152, top: 112 },
    { count: 64, left: 136, top: 104 },
  ]);
});

test('play rejects with the name of a picture that is missing', async () => {
  const create = { width: 1, height: 1, tileSize: 8, tilesets: [{ image: '/gone.png' }] };
  await expect(show({ create })).rejects.toThrow(/MISSING_FILE: .*\/gone\.png/);
});

test("a picture that a server knows as a file is found in the page's own level", async () => {
  const level = await levelOf(swatches() + layer([2, 0, 0, 0, 0, 0]));
  const showing = (image) => ({ ...level, tilesets: [{ ...level.tilesets[0], image }] });
  const ours = [showing('/caves/tiles.png'), showing(`${level.tilesets[0].image}#/keep/tiles.png`)];
  const { page } = await show({ level: showing('file:keep/tiles.png'), ours });
  expect((await pixelsOf(page)).find(GREEN).count).toBe(256);
});

test('a save opens with its pictures after the game has moved, and without them if they are gone', async () => {
  const origin = new URL(openViewer.address()).origin;
  const level = await levelOf(sheet('art/a.png') + layer([1, 0, 0, 0, 0, 0]));
  const saveOf = async (url) => {
    const files = { '/games/old/art/a.png': plain(RED) };
    const { page } = await show({ level: servedFrom(url, level) }, HOME, { folder: '/games/old/', files });
    return page.evaluate(async () => [...(await window.app.save())]);
  };
  // With its pictures on another host, a save keeps whole URLs, as all those of 0.2 did.
  const [relative, whole] = [await saveOf(`${origin}/games/old`), await saveOf('http://localhost:1/games/old')];
  expect(Buffer.from(relative).toString()).not.toContain('games/old');

  const moved = { folder: '/games/new/', files: { '/games/new/art/a.png': plain(GREEN) } };
  for (const [bytes, params, green, warned] of [
    [relative, {}, 256, 0],
    [whole, { ours: servedFrom(`${origin}/games/new`, level) }, 256, 0],
    [whole, {}, 0, 1],
  ]) {
    const { page, warnings } = await show(params, HOME, moved);
    await page.evaluate(async (bytes) => {
      await window.app.load(Uint8Array.from(bytes));
      await window.app.reset();
      await window.app.step();
    }, bytes);
    expect([(await pixelsOf(page)).find(GREEN).count, warnings.length]).toEqual([green, warned]);
  }
});

test('a tileset that no cell shows may be missing, and an .aseprite is fetched only when a cell shows it', async () => {
  const body = sheet('a.png') + sheet('gone.png', 2) + sheet('b.aseprite', 3) + layer([1, 0, 0, 0, 0, 0]);
  const blue = { x: 0, y: 0, width: 16, height: 8, pixels: Array(128).fill([0, 0, 255, 255]).flat() };
  const files = {
    '/games/a.png': plain(RED),
    '/games/b.aseprite': aseprite({ width: 16, height: 16, layers: [{ cel: blue }] }),
  };
  const { page, asked } = await show({ level: servedFrom('/games', await levelOf(body)) }, HOME, { files });
  expect((await pixelsOf(page)).find(RED).count).toBe(256);
  expect(asked).not.toContain('/games/b.aseprite');
  await page.evaluate(() => (window.app.send(window.Put({ x: 1, y: 0, tile: 3 })), window.app.step()));
  await expect.poll(async () => (await pixelsOf(page)).find(BLUE).count, { timeout: 60_000 }).toBe(128);
});

test("a tileset is cut by its picture's real size, with the layer's blend mode and the object's opacity", async () => {
  const picture = image(48, 32, (x, y) => (y < 16 && x >= 32 ? GREEN : x < 16 && y >= 16 ? BLUE : RED));
  const stale = `<tileset firstgid="1" tilewidth="16" tileheight="16" columns="2">${picture.replace('"48"', '"32"')}</tileset>`;
  const faint = '<objectgroup><object gid="3" x="32" y="16" opacity="0.5"/></objectgroup>';
  const level = await levelOf(stale + layer([3, 1, 0, 0, 0, 0]) + layer([0, 4, 0, 0, 0, 0], 'mode="add"') + faint);
  const pixels = await pixelsOf((await show({ level })).page);
  expect([pixels.at(8, 8), pixels.at(24, 8), isNear(pixels.at(40, 8), 0x8000, 2)]).toEqual([GREEN, PINK, true]);
});

test("LDtk's entities are drawn fitted, repeated and in nine slices", async () => {
  const modes = ['FitInside', 'Repeat', 'NineSlice'];
  const entityInstances = modes.map((__identifier, i) => ({
    ...{ __identifier, defUid: i, px: [0, 32 * i], __pivot: [0, 0], width: 40, height: 16 },
    __tile: { tilesetUid: 9, x: 0, y: 0, w: 8, h: 8 },
  }));
  const defs = {
    entities: modes.map((tileRenderMode, uid) => ({ uid, tileRenderMode, nineSliceBorders: [2, 2, 2, 2] })),
    tilesets: [{ uid: 9, identifier: 'a', relPath: 'a.png', tileGridSize: 8, pxWid: 8, pxHei: 8 }],
  };
  const layerInstances = [{ __type: 'Entities', __identifier: 'All', entityInstances }];
  const path = save({ 'a.ldtk': { defs, levels: [{ identifier: 'A', pxWid: 96, pxHei: 96, layerInstances }] } });
  const framed = (x, y, width, height, border) =>
    x >= width ? 0 : Math.min(x, y, width - 1 - x, height - 1 - y) < border ? RED : GREEN;
  const files = { '/games/a.png': png(8, 8, (x, y) => framed(x, y, 8, 8, 2)) };
  const level = servedFrom('/games', withPlainArrays(await loadLdtk(path)));
  const pixels = await pixelsOf((await show({ level, spawn: modes }, HOME, { files })).page);
  const twins = [
    (x, y) => framed(x, y, 16, 16, 4),
    (x, y) => framed(x % 8, y % 8, 8, 8, 2),
    (x, y) => framed(x, y, 40, 16, 2),
  ];
  const places = Array.from({ length: 40 * 16 }, (_, i) => [i % 40, Math.floor(i / 40)]);
  const wrong = twins.map((twin, i) => places.filter(([x, y]) => pixels.at(x, 32 * i + y) !== twin(x, y)).length);
  expect(wrong).toEqual([0, 0, 0]);
});
