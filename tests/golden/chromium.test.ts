import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { PINNED } from './pinned.ts';

const { open } = useBrowser();

test.for([1, 3])('Chromium gives the golden hashes on %i threads', async (threads) => {
  const { page } = await open();
  for (const { name, params, hash } of PINNED) {
    const options = JSON.stringify({ params, threads });
    const script = `import('/tests/golden/run.ts').then(({ goldenHash }) => goldenHash(${options}))`;
    expect(await page.evaluate(script), name).toBe(hash);
  }
});
