// What `npm run build` gives, on a plain host under a sub-path, in browsers that have everything and in some that do not.
import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { isNear, pixelsOf, useBrowser } from '../support/browser.ts';
import { faultsOfLayout, PHONE, withMemory } from '../support/phone.ts';
import { hostFolder } from '../support/static-host.ts';
import { withHordeChosen } from '../tide/preferences.ts';
import { repository, run, scratchFolder } from './project.ts';

const SHOOTER = '';
const LAB = '?scene=swarm&entities=2000';
const EXAMPLES = ['pegs', 'lantern', 'orrery', 'three', 'fog', 'detour', 'tide', 'clash'].map(
  (name) => `examples/${name}/`,
);
const WITHOUT = {
  WebGL2: `for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const { getContext } = prototype;
    prototype.getContext = function (kind, options) { return kind === 'webgl2' ? null : getContext.call(this, kind, options); };
  }`,
  SIMD: `WebAssembly.validate = () => false;
    WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError('invalid opcode 0xfd'));`,
};

const browser = useBrowser({ bundle: [] });
/** Software WebGL is slow, so the window is small. */
const open = (address, options = {}) => browser.open(address, { viewport: { width: 480, height: 320 }, ...options });
const site = scratchFolder();
beforeAll(() => run(repository, 'npm', 'run', 'build', '--', '--outDir', site).then(() => {}));
afterAll(() => rmSync(site, { recursive: true, force: true }));

async function statsOncePlaying(page) {
  await page.waitForFunction(() => (window.app ?? window.world)?.stats().tick > 3);
  return page.evaluate(() => (window.app ?? window.world).stats());
}

test.for([SHOOTER, LAB, ...EXAMPLES])('"%s" plays on several threads, and draws', async (path) => {
  const prepare = async (page) => {
    await page.addInitScript("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 3 })");
    await withHordeChosen(page);
  };
  const { page, errors, warnings } = await open((await hostFolder(site)) + path, { prepare });
  const { threads, bufferBytes } = await statsOncePlaying(page);
  expect(threads).toBeGreaterThan(1);
  // What a phone can give. Tide first asks for room for 100,000, and has a test of its own below.
  if (!path.includes('tide'))
    expect(bufferBytes).toBeLessThan(path === SHOOTER || path.includes('clash') ? 200e6 : 130e6);
  await page.addStyleTag({ content: 'body { visibility: hidden } canvas { visibility: visible }' });
  expect((await pixelsOf(page)).find((colour) => (colour & 0x808080) !== 0).count).toBeGreaterThan(200);
  expect([errors, warnings]).toEqual([[], []]);
});

test('Tide starts with a smaller horde, in under 300 MB, on a phone that refuses the largest', async () => {
  const { page } = await open(`${await hostFolder(site)}examples/tide/`, { prepare: withMemory(0.85) });
  expect((await statsOncePlaying(page)).bufferBytes).toBeLessThan(300e6);
  await page.locator('#hordes button[value="100000"]:disabled').waitFor();
});

test('every card of the gallery has its picture', async () => {
  const { page } = await open(`${await hostFolder(site)}examples/`);
  const widths = await page.locator('.cards img').evaluateAll((images) => images.map((image) => image.naturalWidth));
  expect(widths.filter((width) => width > 0)).toHaveLength(EXAMPLES.length);
});

test.for([SHOOTER, LAB])('without isolation, "%s" plays on one thread and says why', async (path) => {
  const { page, errors, warnings } = await open((await hostFolder(site, { readsHeaders: false })) + path);
  expect((await statsOncePlaying(page)).threads).toBe(1);
  await page
    .getByText(/isolat/)
    .first()
    .waitFor();
  expect([errors, warnings]).toEqual([[], [expect.stringContaining('Cross-Origin-Embedder-Policy')]]);
});

test('on a phone, the lantern follows a finger on the left half', async () => {
  const { page } = await open(`${await hostFolder(site)}examples/lantern/`, {
    ...PHONE,
    viewport: { width: 480, height: 270 },
  });
  await statsOncePlaying(page);
  await page.evaluate(() => app.pause());
  const glowAt = async (x, y) => ((await pixelsOf(page)).at(x, y) >> 16) & 255;
  await page.touchscreen.tap(100, 150);
  await page.evaluate(() => app.step(120));
  expect(await glowAt(100, 150)).toBeGreaterThan(200);
  expect(await faultsOfLayout(page)).toEqual([]);
});

test('on an upright phone, the three.js cube fits', async () => {
  const { page } = await open(`${await hostFolder(site)}examples/three/`, {
    ...PHONE,
    viewport: { width: 200, height: 430 },
  });
  await statsOncePlaying(page);
  await page.addStyleTag({ content: '.caption { display: none }' });
  const { left, right } = (await pixelsOf(page)).find((colour) => !isNear(colour, 0x020611));
  expect([left > 0, right < 200, right - left > 120]).toEqual([true, true, true]);
});

const lacks = Object.keys(WITHOUT).flatMap((lack) =>
  [SHOOTER, LAB, EXAMPLES[0], EXAMPLES[3]].map((path) => [lack, path]),
);

test.for(lacks)('with no %s, "%s" shows a message', async ([lack, path]) => {
  const { page } = await open((await hostFolder(site)) + path, {
    prepare: (page) => page.addInitScript(WITHOUT[lack]),
  });
  await page.getByText(lack.replace('2', '')).last().waitFor();
  expect(page.workers()).toEqual([]);
});

test('the shooter leads to the examples, and every link there leads to a page', async () => {
  const address = await hostFolder(site);
  const { page } = await open(address);
  await page.getByRole('link', { name: 'Examples' }).click();
  await page.getByRole('heading', { name: 'Shoal examples' }).waitFor();
  const links = await page.locator('a').evaluateAll((anchors) => anchors.map(({ href }) => href));
  expect(links).toEqual(expect.arrayContaining(EXAMPLES.map((path) => address + path)));
  for (const link of links) expect((await fetch(link)).status, link).toBe(200);
});
