// One game has one hash, wherever it runs. hash.txt pins it, and `npm run test:firefox` holds Firefox to it too.
// A change to the simulation's results also breaks recorded replays. If it is meant, pin again with `npm run golden`.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { Tally } from './game.ts';
import { goldenHash, openGolden } from './run.ts';

const golden = readFileSync(new URL('./hash.txt', import.meta.url), 'utf8').trim();
const { open } = useBrowser();

test('the golden game has contacts, events and churn to get wrong', async () => {
  const world = await openGolden();
  onTestFinished(() => world.dispose());
  world.step(100);
  const { died, began, ended } = world.resource(Tally);
  for (const count of [world.contacts.count, died, began, ended]) expect(count).toBeGreaterThan(20);
});

test.for([1, 2, 5])('Node gives the golden hash on %i threads', async (threads) => {
  expect(await goldenHash({ threads })).toBe(golden);
});

test('the race checker finds nothing wrong, and leaves the hash as it is', async () => {
  expect(await goldenHash({ check: true })).toBe(golden);
});

test('another seed gives another hash', async () => {
  expect(await goldenHash({ seed: 2 })).not.toBe(golden);
});

test.for([1, 3])('Chromium gives the golden hash on %i threads', async (threads) => {
  const { page } = await open();
  const script = `import('/tests/golden/run.ts').then(({ goldenHash }) => goldenHash({ threads: ${threads} }))`;
  expect(await page.evaluate(script)).toBe(golden);
});
