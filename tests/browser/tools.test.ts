import { expect, test } from 'vitest';
import { Pixels } from '../support/browser.ts';
import { middleOf } from '../support/fingers.ts';
import { SMALL, usePuppet } from './support.ts';

const openPuppet = usePuppet();
const ball = (x, y) => ({ Transform: { x, y }, circle: { radius: 20 }, Sprite: {} });

test('the page can ask what lies in a box, along a ray and nearest, and save in gzip', async () => {
  const { page } = await openPuppet(SMALL);
  const found = await page.evaluate(
    async (entities) => {
      const app = await start(entities);
      const indexOf = (entity) => app.resource(puppet.Totals).entities.indexOf(entity);
      const [small, hash] = [await app.save({ compress: true }), await app.hash()];
      await app.reset({ entities: [] });
      const empty = await app.save();
      await Promise.all([app.load(small), app.load(empty)]);
      const afterBoth = app.stats().entities;
      await app.load(small);
      return {
        boxed: Array.from(await app.overlap({ x: 150, y: 100 }, shoal.box({ width: 100, height: 10 })), indexOf),
        hit: (await app.raycast({ x: 640, y: 100, dx: -1, dy: 0 })).distance,
        nearest: indexOf(await app.nearest({ x: 0, y: 0 })),
        refused: await app.overlap({ x: 0, y: 0 }, shoal.Sprite()).catch((error) => error.code),
        saved: [small[0], hash === (await app.hash())],
        afterBoth,
      };
    },
    [ball(100, 100), ball(200, 100), ball(300, 100)],
  );
  expect(found).toEqual({
    boxed: [0, 1],
    hit: 320,
    nearest: 0,
    refused: 'INVALID_ARGUMENT',
    saved: [0x1f, true],
    afterBoth: 0,
  });
});

test.each(['down', 'up'])(
  "an atlas's cells are drawn upright, untrimmed and on their anchors, with y %s",
  async (yAxis) => {
    const { page } = await openPuppet({ viewport: { width: 320, height: 240 } });
    const hop = (x, cell) => ({
      Transform: { x, y: 240 },
      Sprite: { frame: 'hop', width: 80, height: 80 },
      Animation: { fps: 0, cell },
    });
    await page.evaluate(
      async ([entities, yAxis]) => void (await start(entities, { view: { yAxis } })),
      [[hop(160, 0), hop(480, 1)], yAxis],
    );
    const pixels = new Pixels(await page.screenshot());
    const background = pixels.at(2, 2);
    const colours = (points) => points.map(([x, y]) => pixels.at(x, y));
    // The first cell stands on its bottom middle, and only its right half was kept.
    expect(
      colours([
        [85, 85],
        [95, 85],
        [85, 115],
        [70, 100],
        [85, 125],
      ]),
    ).toEqual([0xff0000, 0x00ff00, 0x0000ff, background, background]);
    // The second is half as wide, lies turned in the atlas, and hangs from its top left.
    expect(
      colours([
        [245, 125],
        [255, 125],
        [245, 155],
        [235, 125],
        [265, 125],
      ]),
    ).toEqual([0x00ff00, 0xffffff, 0xff0000, background, background]);
  },
);

test('the inspector shows a clicked entity live, edits it and the resources, counts, and steps', async () => {
  const { page, errors } = await openPuppet({ viewport: { width: 640, height: 480 } });
  await page.evaluate(
    async (entities) => void addProfiler(await start(entities)),
    [{ ...ball(100, 100), Velocity: { x: 6 } }, ball(100, 300)],
  );
  await page.getByText('Inspector', { exact: true }).click();
  await page.mouse.click(100, 100);
  const field = (name) => page.locator(`input[name="${name}"]`);
  const valueOf = (name) => expect.poll(() => field(name).inputValue(), { timeout: 30_000 });
  const enter = async (name, text) => (await field(name).fill(text), field(name).press('Enter'));
  await valueOf('Transform.x').toBe('100');
  expect(await field('Camera.zoom').isVisible()).toBe(false);
  await page.getByRole('button', { name: 'Step' }).click();
  await valueOf('Transform.x').toBe('100.1');

  await field('Transform.y').fill('400');
  await field('Transform.y').press('Escape');
  await enter('Transform.rotation', '0.100000024');
  await valueOf('Transform.rotation').toBe('0.100000024');
  await enter('Transform.rotation', '1000.00006');
  await valueOf('Transform.rotation').toBe('1000.00006');
  expect(await field('Transform.y').inputValue()).toBe('100');

  await enter('Transform.y', '200');
  const marked = async () => Object.values(await middleOf(page.locator('.marker'))).map(Math.round);
  await expect.poll(marked, { timeout: 30_000 }).toEqual([100, 200]);
  await expect.poll(() => page.evaluate('app.pick(100, 200)')).toBeGreaterThan(0);
  await enter('Collider.radius', '-1');
  await page.getByText('Collider.radius must be 0 or more').waitFor();
  await valueOf('Collider.radius').toBe('20');

  await page.getByText('Resources', { exact: true }).click();
  await enter('Totals.sum', '7.5');
  await expect.poll(() => page.evaluate('app.resource(puppet.Totals).sum')).toBe(7.5);
  await page.getByText('Counts per component').click();
  await page.locator('.field', { hasText: /^Collider2$/ }).waitFor();
  await page.getByRole('button', { name: 'Resume' }).click();
  await page.waitForFunction('app.stats().tick > 3');
  expect(errors).toEqual([]);
});

test('sounds wait for a gesture, follow their place, keep to their voices and stop in a hidden tab', async () => {
  const { page, errors } = await openPuppet(SMALL);
  await page.evaluate(async () => {
    const [{ addSounds }, { Sound, sound: library }] = await loadSound();
    await library.context.audioContext.suspend();
    const sound = Sound.from(new AudioBuffer({ length: 8000 * 60, sampleRate: 8000 }));
    const play = sound.play.bind(sound);
    window.played = [];
    sound.play = (options) => (played.push([options.volume, options.filters[0].pan]), play(options));
    window.sounds = addSounds(await start(), [{ event: puppet.Order, sound, maxVoices: 2 }]);
    window.audio = library.context.audioContext;
    window.soundAt = async (...xs) => {
      for (const x of xs) app.send(puppet.Order({ action: -1, x, y: 240 }));
      await app.step();
      await app.hash();
      return [
        sounds.voices,
        played
          .splice(0)
          .flat()
          .map((each) => Math.round(each * 100)),
      ];
    };
  });
  const soundAt = (...xs) => page.evaluate((xs) => soundAt(...xs), xs);
  expect(await soundAt(320)).toEqual([0, []]);
  await page.keyboard.press('k');
  await page.waitForFunction('audio.state === "running"');

  expect(await soundAt(1000)).toEqual([0, []]);
  expect(await soundAt(...Array(499).fill(800), 0)).toEqual([1, [50, -80]]);
  expect(await soundAt(800)).toEqual([2, [25, 80]]);
  expect(await soundAt(900)).toEqual([2, []]);
  expect(await soundAt(480)).toEqual([2, [75, 40]]);

  await page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true });
    document.dispatchEvent(new Event('visibilitychange'));
  });
  expect([await soundAt(320), errors]).toEqual([[0, []], []]);
});

test('a singleInstance sound has one voice, and no voice resumes after the window has lost the focus', async () => {
  const { page, errors } = await openPuppet(SMALL);
  await page.evaluate(async () => {
    const [{ addSounds }, { Sound, sound: library }] = await loadSound();
    const source = new AudioBuffer({ length: 8000 * 60, sampleRate: 8000 });
    window.sound = Sound.from({ source, singleInstance: true, preload: true });
    window.sounds = addSounds(await start(), [{ event: puppet.Order, sound }]);
    window.library = library;
    window.sounded = async (times) => {
      for (let i = 0; i < times; i++) {
        app.send(puppet.Order({ action: -1, x: 0, y: 240 }));
        await app.step();
      }
      await app.hash();
      return [sounds.voices, sound.instances.length];
    };
  });
  await page.keyboard.press('k');
  await page.waitForFunction('library.context.audioContext.state === "running"');
  await page.mouse.click(1, 1);
  expect(await page.evaluate('sounded(6)')).toEqual([1, 1]);
  expect(await page.evaluate('(sound.singleInstance = false), sounded(2)')).toEqual([3, 3]);

  for (const type of ['blur', 'focus']) await page.evaluate((type) => dispatchEvent(new Event(type)), type);
  expect([await page.evaluate('sounded(0)'), errors]).toEqual([[0, 0], []]);
});
