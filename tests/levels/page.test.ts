import { loadTiled } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';

const { open, origin } = useBrowser();

test('a page reads the level that Node reads, and tells a missing file from the index page', async () => {
  const { page } = await open();
  const [level, missing] = await page.evaluate(`import('/src/levels/index.ts').then(({ loadTiled }) => Promise.all([
    loadTiled('../levels/fixtures/keep.tmx').then(JSON.stringify),
    loadTiled('/gone.tmx').catch((error) => error.message),
  ]))`);
  expect(level).toBe(JSON.stringify(await loadTiled(`${origin()}/tests/levels/fixtures/keep.tmx`)));
  expect(missing).toMatch(/^MISSING_FILE: cannot read http.*\/gone\.tmx/);
});
