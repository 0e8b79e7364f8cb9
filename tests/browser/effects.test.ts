import { beforeAll, expect, test } from 'vitest';
import { isNear, pixelsOf } from '../support/browser.ts';
import { SMALL, usePuppet } from './support.ts';

const { browser, address } = usePuppet(new URL('fixtures/effects.html', import.meta.url));
const [BLACK, RED, GREEN, BLUE, WHITE] = [0x000000, 0xff0000, 0x00ff00, 0x0000ff, 0xffffff];
const box = (left, top, right, bottom) => ({ left, top, right, bottom });
const lit = (colour) => colour !== BLACK;
const errors = [];
let page;

beforeAll(async () => {
  page = await browser().newPage(SMALL);
  page.on('pageerror', (error) => errors.push(error));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(address());
  await page.evaluate(async () => void (window.app = await start()));
});

/** The picture so many ticks later. */
async function after(ticks) {
  await page.evaluate((ticks) => app.step(ticks).then(() => app.pixi.render()), ticks);
  const pixels = await pixelsOf(page);
  expect(errors).toEqual([]);
  return pixels;
}

/** Starts over with this as the game's `setup`, which runs in a worker. */
async function show(setup, ticks = 0) {
  await page.evaluate((source) => app.reset({ source }), String(setup));
  return after(ticks);
}

test("a flash fills a picture's outline, and then the picture is back", async () => {
  const quarters = (pixels) => [55, 65].flatMap((y) => [70, 90].map((x) => pixels.at(x, y)));
  const flashing = await show(({ world, Transform, Sprite, Flash }) => {
    world.spawn(Transform({ x: 80, y: 60 }), Sprite({ frame: 'flag' }), Flash());
  });
  expect(quarters(flashing)).toEqual([WHITE, WHITE, WHITE, BLACK]);
  expect(quarters(await after(6))).toEqual([RED, BLUE, GREEN, BLACK]);
});

test('a bar stays level over a turned sprite, and both fade out', async () => {
  const pixels = await show(({ world, Transform, Sprite, Health, HealthBar, Lifetime }) => {
    const bar = HealthBar({ width: 40, height: 6, above: 30, tint: 0x00ff00, emptyTint: 0x0000ff });
    const life = Lifetime({ seconds: 1, fade: 1 });
    world.spawn(Transform({ x: 80, y: 60, rotation: 1 }), Sprite({ width: 20 }), Health({ points: 25 }), bar, life);
  });
  expect(pixels.find(GREEN)).toEqual({ count: 60, ...box(60, 27, 70, 33) });
  expect(pixels.find(BLUE)).toEqual({ count: 180, ...box(70, 27, 100, 33) });
  const half = await after(30);
  expect([isNear(half.at(65, 30), 0x008000, 2), isNear(half.at(80, 60), 0x808080, 2)]).toEqual([true, true]);
  expect((await after(30)).find(lit).count).toBe(0);
});

test('the lower sprite is in front, and pick looks through bars and what its filter leaves out', async () => {
  const pixels = await show(({ world, Transform, Sprite, SortByY, Health, HealthBar }) => {
    const bar = HealthBar({ width: 100, above: -30 });
    world.spawn(Transform({ x: 80, y: 65 }), Sprite({ width: 30, tint: 0xff0000 }), SortByY(), Health(), bar);
    world.spawn(Transform({ x: 80, y: 55 }), Sprite({ width: 30, tint: 0x0000ff }), SortByY());
  });
  expect([pixels.at(80, 45), pixels.at(80, 60), pixels.at(80, 95)]).toEqual([BLUE, RED, 0x40ff70]);
  const picked = await page.evaluate(async () => {
    const { Flash, Transform, NO_ENTITY } = shoal;
    const yAt = async (y, filter) => {
      const entity = await app.pick(80, y, filter);
      return entity === NO_ENTITY ? null : (await app.get(entity, Transform)).y;
    };
    const filters = [undefined, { none: [Health] }, { all: [Health] }, { any: [Flash, Health] }, { any: [Flash] }];
    const refused = await app.pick(0, 0, { with: [] }).catch(({ code }) => code);
    return [...(await Promise.all(filters.map((filter) => yAt(60, filter)))), await yAt(95), refused];
  });
  expect(picked).toEqual([65, 55, 65, 65, null, null, 'INVALID_ARGUMENT']);
});

test('a camera starts on its target within its limits, and a shake moves the picture and ends', async () => {
  const shaken = await show(({ world, Transform, Sprite, Camera, CameraSnap, CameraLimits, CameraShake }) => {
    const follow = world.spawn(Transform({ x: 990, y: 500 }), Sprite({ width: 10 }));
    world.spawn(Camera({ follow, smoothing: 5 }), CameraSnap(), CameraLimits({ maxX: 1020 }), CameraShake());
  });
  expect(Math.abs(shaken.find(WHITE).left - 125)).toBeGreaterThan(2);
  expect((await after(20)).find(WHITE)).toMatchObject(box(125, 55, 135, 65));
});

test("the page's own zoom leaves the world alone, and its camera following within the limits", async () => {
  await show(({ world, Transform, Sprite, Camera, CameraLimits }) => {
    const follow = world.spawn(Transform({ x: 990, y: 500 }), Sprite({ width: 10 }));
    world.spawn(Camera({ follow, zoom: 4 }), CameraLimits({ maxX: 1020 }));
  }, 1);
  const hash = await page.evaluate(() => app.hash());
  await page.evaluate(() => void (app.zoom = 0.5));
  expect((await after(0)).find(WHITE)).toMatchObject(box(90, 50, 110, 70));
  expect(await page.evaluate(() => [app.zoom, app.camera])).toEqual([0.5, { x: 980, y: 500, zoom: 2 }]);
  await expect(page.evaluate(() => void (app.zoom = 0))).rejects.toThrow(/zoom.*above 0/);
  expect(await page.evaluate(() => ((app.zoom = 1), app.hash()))).toBe(hash);
});

test('a minimap shows the chosen entities and the outline of the view', async () => {
  const pixels = await show(({ world, Transform, Sprite, ScreenTransform, Minimap, MinimapDot }) => {
    const map = Minimap({ x: 80, y: 60, zoom: 0.1, viewTint: 0x00ff00, viewAlpha: 1 });
    world.spawn(ScreenTransform({ anchor: 'top-right', x: -30, y: 30 }), Sprite({ width: 60, tint: 0x0000ff }), map);
    world.spawnMany(9000, Transform({ x: -100, y: -100 }));
    world.spawn(Transform({ x: 280, y: -40 }), MinimapDot({ size: 4, tint: 0xff0000 }));
  });
  expect(pixels.find(lit)).toMatchObject(box(100, 0, 160, 60));
  expect(pixels.find(RED)).toEqual({ count: 16, ...box(148, 18, 152, 22) });
  expect(pixels.find(GREEN)).toMatchObject(box(122, 24, 138, 36));

  const placeAt = (x, y) => page.evaluate(([x, y]) => app.minimapToWorld(x, y), [x, y]);
  expect(await placeAt(150, 20)).toEqual({ x: expect.closeTo(280), y: expect.closeTo(-40) });
  expect([await placeAt(99, 20), await placeAt(150, 61)]).toEqual([null, null]);
  await expect(placeAt(NaN, 0)).rejects.toThrow(/finite/);
  await show(() => {});
  expect(await placeAt(150, 20)).toBe(null);
});

test.each([
  ['sans', 'sans'],
  ['serif', 'roman'],
])("a label in the font %s looks like pixi's own BitmapText", async (font, fontFamily) => {
  const ours = await show(`({ world, Transform, Label, LabelNumber, labelText }) => {
    const parts = [Label({ font: '${font}', size: 28, above: 10 }), labelText('AVTo '), LabelNumber({ value: -2.5, decimals: 1 })];
    world.spawn(Transform({ x: 80, y: 70, rotation: 2 }), ...parts);
  }`);
  await page.evaluate((fontFamily) => {
    const style = { fontFamily, fontSize: 28 };
    window.text = app.layers.world.addChild(
      new pixi.BitmapText({ text: 'AVTo -2.5', style, anchor: 0.5, x: 80, y: 60 }),
    );
  }, fontFamily);
  const theirs = await show(() => {});
  await page.evaluate(() => text.destroy());
  let [ink, different] = [0, 0];
  for (let i = 0; i < 160 * 120; i++) {
    const [a, b] = [ours, theirs].map((pixels) => pixels.at(i % 160, i / 160));
    ink += Number(isNear(b, WHITE, 127));
    different += Number(!isNear(a, b, 100));
  }
  expect(ink).toBeGreaterThan(300);
  expect(different).toBeLessThan(ink / 50);
});

test('a particle follows drag and gravity, changes over its life, and ends', async () => {
  const pixels = await show(({ world, fx }) => fx.burst(world, 'shot', 20, 30), 30);
  let [x, y, vx, vy] = [20, 30, 200, 0];
  for (let step = 0, dt = 1e-5; step < 0.5 / dt; step++) {
    [x, y, vx, vy] = [x + vx * dt, y + vy * dt, vx - 2 * vx * dt, vy + (120 - 2 * vy) * dt];
  }
  const { left, top, right, bottom } = pixels.find((colour) => isNear(colour, 0x808000, 64));
  expect(Math.hypot((left + right) / 2 - x, (top + bottom) / 2 - y)).toBeLessThan(0.75);
  expect(right - left).toBe(12);
  expect(isNear(pixels.at(x, y), 0x808000, 2)).toBe(true);
  expect((await after(30)).find(lit).count).toBe(0);
});

test("a burst fans out around its angle, at the effect's speed", async () => {
  const pixels = await show(({ world, fx }) => fx.burst(world, 'fan', 80, 20, { angle: Math.PI / 2 }), 30);
  const on = (turn, reach) => lit(pixels.at(80 + reach * Math.sin(turn), 20 + reach * Math.cos(turn)));
  expect([-0.9, -0.7, -0.3, 0, 0.3, 0.7, 0.9].map((turn) => Number(on(turn, 50)))).toEqual([0, 1, 1, 1, 1, 1, 0]);
  expect([on(0, 45), on(0, 55)]).toEqual([false, false]);
});

test('particles lie among the sprites by zIndex, add light, and can be pictures', async () => {
  const pixels = await show(({ world, fx, Transform, Sprite, Health, HealthBar }) => {
    world.spawn(
      Transform({ x: 30, y: 30 }),
      Sprite({ width: 50, tint: 0xff0000 }),
      Health(),
      HealthBar({ above: 10, zIndex: 1 }),
    );
    world.spawn(Transform({ x: 30, y: 30 }), Sprite({ width: 6, tint: 0x00ff00, zIndex: 1 }));
    fx.burst(world, 'under', 30, 30);
    fx.burst(world, 'glow', 50, 50);
    fx.burst(world, 'flag', 120, 90);
  }, 30);
  expect([30, 40, 50, 20].map((y) => pixels.at(30, y))).toEqual([GREEN, BLUE, RED, 0x40ff70]);
  expect(isNear(pixels.at(50, 50), 0xff8000, 2)).toBe(true);
  expect([85, 95].flatMap((y) => [110, 130].map((x) => pixels.at(x, y)))).toEqual([RED, BLUE, GREEN, BLACK]);
});

test('bursts come from parallel systems, events and trails, and a reset or drawing = false hides them', async () => {
  const pixels = await show(({ world, Transform, Velocity, Trail, Popper, Died }) => {
    world.spawnMany(9000, Transform());
    world.spawn(Transform({ x: 20, y: 20 }), Popper());
    world.emit(Died({ x: 60, y: 20 }));
    world.spawn(Transform({ x: -20, y: 90 }), Velocity({ x: 2400 }), Trail({ effect: 'dot', rate: 600, offsetY: 10 }));
  }, 4);
  expect([20, 40, 60].map((x) => pixels.at(x, 20))).toEqual([RED, BLACK, RED]);
  for (let x = 20; x < 138; x++) expect(pixels.at(x, 100)).toBe(RED);
  expect(pixels.at(150, 100)).toBe(BLACK);
  await page.evaluate(() => void (app.drawing = false));
  expect((await after(0)).find(lit).count).toBe(0);
  await page.evaluate(() => void (app.drawing = true));
  expect((await after(0)).at(60, 20)).toBe(RED);
  expect((await show(() => {})).find(lit).count).toBe(0);
});

test('a full effect ends its oldest bursts, also once its ring has wrapped', async () => {
  for (const y of [20, 60, 100]) {
    const pixels = await show(`({ world, fx }) => {
      for (let i = 0; i < 400; i++) fx.burst(world, 'dot', 10 + 20 * Math.floor(i / 50), ${y});
    }`);
    expect(pixels.find(lit)).toMatchObject(box(45, y - 5, 155, y + 5));
    expect([50, 70, 90, 110, 130, 150].map((x) => pixels.at(x, y))).toEqual(Array(6).fill(RED));
  }
});

test('play refuses a game with labels and no fonts', async () => {
  const message = await page.evaluate(() => start({ fonts: undefined, threads: 1 }).catch(({ message }) => message));
  expect(message).toMatch(/INVALID_ARGUMENT: "fonts" in play/);
});
