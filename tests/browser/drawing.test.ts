import { expect, test } from 'vitest';
import { isNear, pixelsOf } from '../support/browser.ts';
import { SMALL, usePuppet } from './support.ts';

const open = usePuppet();
const [BLACK, RED, GREEN, BLUE, WHITE, YELLOW] = [0x000000, 0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0xffff00];
const swatch = (i: number) => (i + 1) * 0x0c00;

const at = (x, y, Sprite, more = {}) => ({ Transform: { x, y }, Sprite, ...more });
const box = (left, top, right, bottom) => ({ left, top, right, bottom });

/** Starts the puppet game, paused, with these entities. */
async function show(entities, options = {}, pageOptions = {}) {
  const { page, errors } = await open(pageOptions);
  await page.evaluate((given) => start(...given).then(({ pixi }) => pixi.stop()), [entities, options]);
  const look = async () => {
    // Drawing only when asked spares the software rasteriser. The lead answers in order, so it has caught up.
    await page.evaluate(() =>
      app
        .hash()
        .then(requestFrame)
        .then(() => app.pixi.render()),
    );
    const pixels = await pixelsOf(page);
    expect(errors).toEqual([]);
    return pixels;
  };
  const pick = (x, y) =>
    page.evaluate(
      async ([x, y]) => {
        const entity = await app.pick(x, y);
        return entity === shoal.NO_ENTITY ? null : app.resource(puppet.Totals).entities.indexOf(entity);
      },
      [x, y],
    );
  const step = (...orders) =>
    page.evaluate((orders) => (orders.forEach((words) => order(...words)), app.step()), orders);
  return { page, look, pick, step };
}

/** The colours around a point: top left, top right, bottom left, bottom right. */
const quarters = (pixels, x, y, gap = 10) =>
  [-gap, gap].flatMap((dy) => [-gap, gap].map((dx) => pixels.at(x + dx, y + dy)));

test("a plain sprite takes its own size, or else its collider's shape", async () => {
  const { look } = await show([
    at(100, 100, { width: 60, height: 20, tint: RED }),
    at(300, 100, { tint: GREEN }, { circle: { radius: 30 } }),
    at(500, 100, { tint: BLUE }, { box: { min: [10, 0], max: [50, 20] } }),
    at(100, 300, {}),
  ]);
  const pixels = await look();
  expect(pixels.find(RED)).toEqual({ count: 1200, ...box(70, 90, 130, 110) });
  expect(pixels.find((colour) => colour >> 8 > 127 && colour >> 8 < 256).count / (Math.PI * 900)).toBeCloseTo(1, 1);
  expect(pixels.find(BLUE)).toEqual({ count: 800, ...box(510, 100, 550, 120) });
  expect(pixels.find(WHITE)).toEqual({ count: 64, ...box(96, 296, 104, 304) });
});

test('tint multiplies, alpha blends and additive sprites add', async () => {
  const { look } = await show([
    at(100, 100, { frame: 'quarters', tint: YELLOW }),
    ...[200, 300].map((x) => at(x, 100, { width: 40, tint: RED })),
    at(200, 100, { width: 40, tint: BLUE, alpha: 0.5 }),
    at(300, 100, { width: 40, tint: GREEN, additive: true }),
  ]);
  const pixels = await look();
  expect(quarters(pixels, 100, 100)).toEqual([RED, GREEN, BLACK, YELLOW]);
  expect(isNear(pixels.at(200, 100), 0x800080, 2)).toBe(true);
  expect(pixels.at(300, 100)).toBe(YELLOW);
});

test('sprites draw by zIndex and then by row, across more textures than one draw call holds', async () => {
  // Each overlaps the next by half, so every pair of neighbours shows which is on top.
  const depths = [3, -1, 0.5, 0.25, 7, 7, -2, 1e6, 0, -0, 2, 1, 9, 8, 8.5, -1e-3, 4, 4, 6, 5];
  const { look, pick } = await show(depths.map((zIndex, i) => at(40 + 20 * i, 100, { frame: `swatch${i}`, zIndex })));
  const pixels = await look();
  for (let i = 0; i < depths.length - 1; i++) {
    const top = depths[i] > depths[i + 1] ? i : i + 1;
    expect(pixels.at(50 + 20 * i, 100), `between ${i} and the next`).toBe(swatch(top));
    expect(await pick(50 + 20 * i, 100)).toBe(top);
  }
});

test.each([
  ['down', 100, [BLUE, RED, WHITE, GREEN]],
  ['up', 380, [GREEN, WHITE, RED, BLUE]],
])('with y %s, sprites are upright, angles turn +x toward +y, and picking agrees', async (yAxis, screenY, turned) => {
  const { page, look, pick } = await show(
    [
      at(100, 100, { frame: 'quarters' }),
      { Transform: { x: 200, y: 100, rotation: Math.PI / 2 }, Sprite: { frame: 'quarters' } },
      at(300, 100, { width: 40, height: 20, anchorX: 0, anchorY: 0, tint: YELLOW }),
      { Transform: { x: 400, y: 100, scaleX: -2 }, Sprite: { frame: 'quarters' } },
    ],
    { view: { yAxis } },
  );
  const pixels = await look();
  expect(quarters(pixels, 100, screenY)).toEqual([RED, GREEN, BLUE, WHITE]);
  expect(quarters(pixels, 200, screenY)).toEqual(turned);
  expect(pixels.find(YELLOW)).toMatchObject(box(300, screenY, 340, screenY + 20));
  expect([pixels.at(365, screenY - 10), pixels.at(435, screenY + 10)]).toEqual([GREEN, BLUE]);
  expect(await page.evaluate(() => app.worldToScreen(100, 100))).toEqual({ x: 100, y: screenY });
  expect(await page.evaluate((y) => app.screenToWorld(100, y), screenY)).toEqual({ x: 100, y: 100 });
  expect([await pick(335, screenY + 15), await pick(335, screenY - 5)]).toEqual([2, null]);
});

test('trimmed and rotated atlas frames look as they do in a pixi Sprite', async () => {
  const { page, look } = await show([at(100, 100, { frame: 'trimmed' }), at(300, 100, { frame: 'turned' })]);
  await page.evaluate(() => {
    app.layers.world.addChild(new pixi.Sprite({ texture: textures.trimmed, x: 100, y: 300, anchor: 0.5, scale: 20 }));
    app.layers.world.addChild(new pixi.Sprite({ texture: textures.turned, x: 300, y: 300, anchor: 0.5, scale: 40 }));
  });
  const pixels = await look();
  expect(quarters(pixels, 120, 100)).toEqual([RED, GREEN, BLUE, WHITE]);
  expect(new Set([pixels.at(280, 100), pixels.at(320, 100)])).toEqual(new Set([RED, BLUE]));
  for (let y = 45; y < 160; y += 10) {
    for (let x = 45; x < 360; x += 10) expect(pixels.at(x, y), `${x}, ${y}`).toBe(pixels.at(x, y + 200));
  }
});

test('an animation shows its cells in turn', async () => {
  const { look, step } = await show([at(100, 100, { frame: 'blink' }, { Animation: { fps: 60, cell: 0.5 } })]);
  for (const colour of [RED, GREEN, BLUE, RED]) {
    expect((await look()).at(100, 100)).toBe(colour);
    await step();
  }
});

test('the highest priority wins, a camera follows, and the view stays when the last one dies', async () => {
  const { page, look, step } = await show([
    at(1000, 1000, { width: 20, tint: RED }),
    { Transform: { x: 1050, y: 1000 }, Camera: { priority: 1, zoom: 2 } },
    { Transform: { x: 0, y: 0 }, follow: 0 },
  ]);
  const underPointer = () => page.evaluate(() => app.screenToWorld(320, 240));
  expect((await look()).find(RED)).toMatchObject(box(200, 220, 240, 260));
  expect(await underPointer()).toEqual({ x: 1050, y: 1000 });
  await step(['destroy', 1], ['move', 0, 2000, 500]);
  expect((await look()).find(RED)).toMatchObject(box(310, 230, 330, 250));
  expect(await underPointer()).toEqual({ x: 2000, y: 500 });
  await step(['destroy', 2], ['move', 0, 2100, 500]);
  expect((await look()).find(RED)).toMatchObject(box(410, 230, 430, 250));

  await page.evaluate(() => void (app.camera = { x: 2100, y: 510, zoom: 4 }));
  expect((await look()).find(RED)).toMatchObject(box(280, 160, 360, 240));
});

test.each([
  ['contain', box(0, 160, 1280, 800), box(0, 160, 128, 288)],
  ['cover', box(0, 0, 1280, 960), box(0, 0, 192, 192)],
  ['extend', box(0, 0, 1280, 960), box(0, 0, 128, 128)],
])('a view of 1000 × 500 scales to the window and the pixel ratio with fit %s', async (fit, world, corner) => {
  const { look } = await show(
    [
      at(0, 0, { width: 5000, tint: BLUE }),
      { Camera: {} },
      { ScreenTransform: {}, Sprite: { width: 100, anchorX: 0, anchorY: 0, tint: RED } },
    ],
    { view: { width: 1000, height: 500, fit } },
    { deviceScaleFactor: 2 },
  );
  const pixels = await look();
  expect(pixels.find(BLUE)).toMatchObject(world);
  expect(pixels.find(RED)).toMatchObject(corner);
});

test('screen-space sprites keep to their anchors and layers, whatever the camera and the window do', async () => {
  const anchors = ['top-left', 'top', 'top-right', 'left', 'center', 'right', 'bottom-left', 'bottom', 'bottom-right'];
  const { page, look, pick } = await show(
    [
      ...anchors.map((anchor, i) => ({
        ScreenTransform: { anchor, x: 5, y: -5 },
        Sprite: { frame: `swatch${i}`, zIndex: -9 },
      })),
      {
        ScreenTransform: { anchor: 'center', layer: 'back', widthFraction: 0.5 },
        Sprite: { height: 100, tint: RED, zIndex: 9 },
      },
      at(900, 900, { width: 20, tint: BLUE }, { Camera: { zoom: 3 } }),
    ],
    { view: { yAxis: 'up' } },
  );
  for (const [width, height] of [
    [640, 480],
    [400, 300],
  ]) {
    await page.setViewportSize({ width, height });
    await page.waitForFunction((width) => app.pixi.screen.width === width, width);
    await page.evaluate(() => app.step());
    const pixels = await look();
    anchors.forEach((anchor, i) => {
      const [x, y] = [((i % 3) * width) / 2 + 5, (Math.floor(i / 3) * height) / 2 - 5];
      const expected = box(Math.max(x - 20, 0), Math.max(y - 20, 0), Math.min(x + 20, width), Math.min(y + 20, height));
      expect(
        pixels.find((colour) => colour === swatch(i)),
        anchor,
      ).toMatchObject(expected);
    });
    expect(pixels.find(RED)).toMatchObject(box(width / 4, height / 2 - 50, (3 * width) / 4, height / 2 + 50));
    expect(pixels.find(BLUE).count).toBe(60 * 60 - 40 * 40);
    const picked = [0, -25, -50].map((dx) => pick(width / 2 + dx, height / 2));
    expect(await Promise.all(picked)).toEqual([4, 10, 9]);
  }
});

test.each([true, false])(
  'a background covers the view without a seam at any zoom (horizontal: %s)',
  async (horizontal) => {
    const { page, look, step } = await show([
      {
        Transform: { x: 0.3, y: 7.7, scaleX: 1.37, scaleY: 0.91 },
        Sprite: { frame: 'swatch9', alpha: 0.5 },
        ScrollingBackground: { speed: 1234.5, horizontal, parallax: 0.3 },
      },
    ]);
    for (const zoom of [0.013, 0.77, 9.1]) {
      await page.evaluate((zoom) => void (app.camera = { x: -5000.25, y: 333.1, zoom }), zoom);
      await step();
      expect((await look()).find((colour) => isNear(colour, swatch(9) / 2, 1)).count).toBe(640 * 480);
    }
  },
);

test("a strip scrolls by its speed and follows its share of the camera's motion", async () => {
  const { look, step } = await show([
    at(20, 100, { frame: 'quarters' }, { ScrollingBackground: { speed: 300, parallax: 0.75, fill: false } }),
    { Transform: { x: 320, y: 240 }, Camera: {} },
  ]);
  const redsOf = (pixels) => Array.from({ length: 640 }, (_, x) => pixels.at(x, 90) === RED);
  const redsFrom = (left) => Array.from({ length: 640 }, (_, x) => (x - left + 400) % 40 < 20);
  expect(redsOf(await look())).toEqual(redsFrom(0));
  await step(['move', 1, 360, 240]);
  const pixels = await look();
  expect(redsOf(pixels)).toEqual(redsFrom(-5 - 10));
  expect(pixels.find((colour) => colour !== BLACK)).toMatchObject(box(0, 80, 640, 120));
});

test('motion is interpolated, but not a spawn, a wrap or a teleport', async () => {
  const { page } = await show(
    [
      at(100, 50, { width: 20, tint: RED }),
      at(100, 150, { width: 20, tint: GREEN }),
      at(630, 250, { width: 20, tint: BLUE }, { Velocity: { x: 100 }, Confine: { mode: 2 } }),
      { Transform: { x: 320, y: 420, rotation: 6.2 }, Velocity: { spin: 0.2 }, Sprite: { width: 100, height: 6 } },
    ],
    { tickRate: 1 },
  );
  // The test holds the page's clock, to look at a chosen moment of a tick however slow the machine is.
  await page.evaluate(async () => {
    Object.defineProperty(document.timeline, 'currentTime', { get: () => window.now });
    window.now = 1e6;
    app.pixi.render();
    [
      ['move', 0, 500, 50],
      ['teleport', 1, 500, 150],
      ['spawn', 0, 500, 350],
    ].forEach((words) => order(...words));
    await new Promise((paused) => (app.on(puppet.Ticked, () => paused(app.pause())), app.resume()));
    window.now += 500;
    app.pixi.start();
  });
  const pixels = await pixelsOf(page);
  expect(await page.evaluate(() => app.stats().tick)).toBe(1);
  expect([RED, GREEN, BLUE, YELLOW].map((colour) => pixels.find(colour).left + 10)).toEqual([300, 500, 90, 500]);
  // From 6.2 to 0.117 the short way passes through level, and the long way would too, but only at the very middle.
  await page.evaluate(() => void (window.now += 250));
  const later = await pixelsOf(page);
  expect(later.find(RED).left + 10).toBe(400);
  expect(later.find(WHITE).bottom - later.find(WHITE).top).toBeLessThan(16);
});

test("it draws with the user's own Application, among pixi's objects and under its filters", async () => {
  const { page, errors } = await open();
  await page.evaluate(async () => {
    const own = (window.own = new pixi.Application());
    await own.init({ width: 640, height: 480, background: 0x0000ff });
    document.body.append(own.canvas);
    await start([{ Transform: { x: 100, y: 100 }, Sprite: { frame: 'quarters', width: 100 } }], { pixi: own });
    own.stage.addChild(new pixi.Graphics().rect(110, 110, 100, 100).fill(0xffff00));
    app.container.x = 20;
    app.container.filters = [new pixi.ColorMatrixFilter()];
    app.container.filters[0].negative(false);
  });
  expect(quarters(await pixelsOf(page), 120, 100, 25)).toEqual([0x00ffff, 0xff00ff, YELLOW, YELLOW]);
  expect(await page.evaluate(() => app.worldToScreen(100, 100))).toEqual({ x: 120, y: 100 });
  await page.evaluate(() => app.dispose());
  expect(quarters(await pixelsOf(page), 120, 100, 25)).toEqual([BLUE, BLUE, BLUE, YELLOW]);
  expect(errors).toEqual([]);
});

test('drawing recovers from a lost WebGL context, even while paused', async () => {
  const { page, look, step } = await show([at(100, 100, { frame: 'quarters' })]);
  await look();
  // The frame that is uploaded again is then not the one whose looks were uploaded.
  await step(['move', 0, 100, 200]);
  await look();
  await page.evaluate(async () => {
    const { canvas, renderer } = app.pixi;
    const extension = renderer.gl.getExtension('WEBGL_lose_context');
    const next = (name) => new Promise((resolve) => canvas.addEventListener(name, () => setTimeout(resolve)));
    await Promise.all([next('webglcontextlost'), extension.loseContext()]);
    await Promise.all([next('webglcontextrestored'), extension.restoreContext()]);
  });
  expect(quarters(await look(), 100, 200)).toEqual([RED, GREEN, BLUE, WHITE]);
  await step(['move', 0, 300, 300]);
  expect(quarters(await look(), 300, 300)).toEqual([RED, GREEN, BLUE, WHITE]);
});

test('thousands of sprites are packed on several threads, and none while drawing is off', async () => {
  const { page, look, step } = await show(
    [
      at(100, 100, { width: 2, tint: RED, zIndex: 1 }, { copies: 9000 }),
      at(-900, 100, { width: 2 }, { copies: 5000 }),
      at(100, 100, { width: 4, tint: GREEN }, { copies: 5000 }),
    ],
    { threads: 3 },
  );
  const pixels = await look();
  expect([pixels.find(RED).count, pixels.find(GREEN).count]).toEqual([4, 12]);
  expect(await page.evaluate(() => app.stats())).toMatchObject({ entities: 19_000, sprites: 14_000, threads: 3 });
  await page.evaluate(() => void (app.drawing = false));
  await step();
  expect((await look()).find(BLACK).count).toBe(640 * 480);
});

test('a camera that is a child follows its parent without tilting', async () => {
  const { look, step } = await show([
    { Transform: { x: 1000, y: 0, rotation: Math.PI / 2 } },
    { parent: 0, Transform: { x: 100 }, Camera: {} },
    at(1000, 100, { width: 60, height: 20, tint: RED }),
  ]);
  expect((await look()).find(RED)).toMatchObject(box(290, 230, 350, 250));
  await step(['teleport', 0, 1100, 0]);
  expect((await look()).find(RED)).toMatchObject(box(190, 230, 250, 250));
});

test('a sprite sheet supplies frames and animations by name', async () => {
  const { page } = await open(SMALL);
  await page.evaluate(async () => {
    const cell = (x, y) => ({ frame: { x, y, w: 1, h: 1 } });
    const frames = Object.fromEntries(Object.keys(textures).map((name) => [name, cell(2, 1)]));
    const animations = { ...puppet.ATLAS.animations, blink: ['turned', 'blue', 'turned'] };
    const data = { frames: { ...frames, blue: cell(1, 2) }, animations };
    const atlas = new pixi.Texture({ source: textures.quarters.source });
    const sheet = new pixi.Spritesheet(atlas, { ...data, meta: { scale: 1 } });
    await sheet.parse();
    const blink = { Transform: { x: 400, y: 240 }, Sprite: { frame: 'blink' }, Animation: { cell: 1 } };
    await start([{ Transform: { x: 200, y: 240 }, Sprite: { frame: 'quarters' } }, blink], { textures: sheet });
  });
  const pixels = await pixelsOf(page);
  expect([pixels.at(50, 60), pixels.at(100, 60)]).toEqual([GREEN, BLUE]);
});

test('children are drawn through their whole matrix, and screen-space children from the same anchor', async () => {
  const { look, step, pick } = await show([
    { Transform: { x: 100, y: 100, scaleX: 2 } },
    { parent: 0, Transform: { x: 5, rotation: Math.PI / 4 }, Sprite: { width: 20 * Math.SQRT2, tint: RED } },
    { ScreenTransform: { anchor: 'bottom-right', x: -300 } },
    { parent: 2, ScreenTransform: { x: -50, y: -50 }, Sprite: { width: 20, tint: BLUE } },
  ]);
  await step(['move', 0, 200, 100]);
  const pixels = await look();
  // A square turned by 45° and then stretched is a diamond of 80 × 40.
  expect([35, -35].map((dx) => pixels.at(210 + dx, 100))).toEqual([RED, RED]);
  expect([17, -17].map((dy) => pixels.at(210, 100 + dy))).toEqual([RED, RED]);
  expect(pixels.find(RED).count / 1600).toBeCloseTo(1, 1);
  expect([await pick(245, 100), await pick(235, 112)]).toEqual([1, null]);
  expect(pixels.find(BLUE)).toMatchObject(box(580, 420, 600, 440));
});

test('the debug overlay outlines colliders and draws the normals of their contacts', async () => {
  const { page, look, step, pick } = await show([
    { Transform: { x: 100, y: 100 }, circle: { radius: 40 } },
    { Transform: { x: 170, y: 100 }, box: { width: 80, height: 60 }, Static: {} },
  ]);
  await step();
  expect((await look()).find(BLACK).count).toBe(640 * 480);
  await page.evaluate(() => void (app.debug = true));
  const pixels = await look();
  expect(pixels.find((colour) => (colour & 0xff00) >> 8 > 1.3 * Math.max(colour & 0xff, colour >> 16))).toMatchObject({
    left: 60,
    top: 60,
    bottom: 140,
  });
  expect(pixels.find(0x40a0ff)).toMatchObject(box(130, 70, 210, 130));
  expect(pixels.find(0xffe030)).toMatchObject(box(140, 99, 152, 101));
  expect([pixels.at(90, 100), pixels.at(190, 100), await pick(130, 72)]).toEqual([BLACK, BLACK, null]);
});
