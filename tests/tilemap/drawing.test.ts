import { expect, test } from 'vitest';
import { SMALL, usePuppet } from '../browser/support.ts';
import { isNear, pixelsOf } from '../support/browser.ts';
import { image, layer, levelOf, noise, paint, randomCells } from './painter.ts';

const openViewer = usePuppet(new URL('fixtures/viewer.html', import.meta.url));
const { width: WIDTH, height: HEIGHT } = SMALL.viewport;
const HOME = { x: WIDTH / 2, y: HEIGHT / 2, zoom: 1 };
const [RED, GREEN, BLUE, PINK] = [0xff0000, 0x00ff00, 0x0000ff, 0xff00ff];

async function show(params, camera = HOME) {
  const { page, errors } = await openViewer(SMALL);
  await page.evaluate(([params, camera]) => window.start(params, camera), [params, camera]);
  return { page, errors };
}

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
