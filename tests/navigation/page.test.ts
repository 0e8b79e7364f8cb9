// The gallery's example, in which the player draws walls.
import { expect, test } from 'vitest';
import { pixelsOf, useBrowser } from '../support/browser.ts';
import { fingersOn } from '../support/fingers.ts';

const WALL = 0xcfeef5;
const browser = useBrowser();

test('a finger draws a wall, and the mouse erases it', async () => {
  const { page, errors } = await browser.open('/examples/detour/', {
    viewport: { width: 640, height: 360 },
    hasTouch: true,
  });
  async function afterTicks(count: number) {
    await page.waitForFunction(() => window.app?.stats().tick > 0);
    const tick = await page.evaluate(() => window.app.stats().tick);
    await page.waitForFunction((until) => window.app.stats().tick > until, tick + count);
  }
  const colours = async () => {
    await afterTicks(3);
    const pixels = await pixelsOf(page);
    return [200, 250, 300].map((y) => pixels.at(80, y) === WALL);
  };
  expect(await colours()).toEqual([false, false, false]);

  const fingers = await fingersOn(page);
  for (const y of [190, 310]) await fingers.down('pen', { x: 80, y }).then(() => afterTicks(2));
  await fingers.up('pen');
  expect(await colours()).toEqual([true, true, true]);

  await page.mouse.move(80, 305);
  await page.mouse.down();
  await afterTicks(2);
  await page.mouse.move(80, 240);
  await afterTicks(2);
  await page.mouse.up();
  expect(await colours()).toEqual([true, false, false]);
  expect(errors).toEqual([]);
});
