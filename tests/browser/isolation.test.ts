import { expect, test } from 'vitest';
import { BLANK_PAGE, useBrowser } from '../support/browser.ts';

const { open } = useBrowser();

test('the vite plugin isolates a page, which is not isolated without it', async () => {
  for (const isolated of [true, false]) {
    const { page, errors } = await open(BLANK_PAGE, { isolated });
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(isolated);
    expect(errors).toEqual([]);
  }
});
