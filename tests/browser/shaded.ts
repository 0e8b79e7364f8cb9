// One page of the game in fixtures/shaded.ts, of 160 × 120, for all the tests of a file.
import { beforeAll, beforeEach, expect } from 'vitest';
import { SMALL, usePuppet } from './support.ts';

export const [BLACK, RED, GREEN, BLUE, WHITE, YELLOW] = [0x000000, 0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0xffff00];
export const channelsOf = (colour: number) => [16, 8, 0].map((shift) => (colour >> shift) & 255);

export function pictureOf({ width, colours, glError }) {
  expect(glError).toBe(0);
  const all = colours.split(',').map(Number);
  return {
    all,
    at: (x, y) => all[Math.floor(y) * width + Math.floor(x)],
    count: (wanted) => all.filter((colour) => colour === wanted).length,
    /** How far each pixel is from `twin`, in its worst channel. The twin gives red, green and blue from 0 to 1, or nothing. */
    gapsFrom: (twin) =>
      all.flatMap((colour, i) => {
        const wanted = twin((i % width) + 0.5, Math.floor(i / width) + 0.5);
        const gaps = wanted?.map((value, k) => Math.abs(Math.min(value, 1) * 255 - channelsOf(colour)[k]));
        return gaps ? Math.max(...gaps) : [];
      }),
  };
}

export function useShaded() {
  const { browser, address } = usePuppet(new URL('fixtures/shaded.html', import.meta.url));
  const [errors, warnings] = [[], []];
  let page;
  beforeAll(async () => {
    page = await browser().newPage(SMALL);
    page.on('pageerror', (error) => errors.push(error));
    page.on('console', (message) => {
      const text = message.text();
      if (message.type() === 'error' || /GL_INVALID|WebGL: INVALID|PixiJS/.test(text)) errors.push(text);
      if (text.startsWith('Shoal')) warnings.push(text);
    });
    await page.goto(address());
    await page.evaluate(async () => void (window.app = await start()));
  });
  beforeEach(() => page.evaluate(() => void (app.camera = null)));

  /** The picture so many ticks later. */
  async function after(ticks) {
    const result = await page.evaluate((ticks) => after(ticks), ticks);
    expect(errors.splice(0)).toEqual([]);
    return pictureOf(result);
  }

  /** Starts over with this as the game's `setup`, which runs in a worker and gets `given` as its second argument. */
  async function show(setup, given = undefined, ticks = 0) {
    await page.evaluate((params) => app.reset(params), { source: String(setup), given });
    return after(ticks);
  }

  return { show, after, warnings, run: (code, given = undefined) => page.evaluate(code, given) };
}
