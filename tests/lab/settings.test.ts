import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from '../../examples/lab/exports.ts';
import { History, spreadOf } from '../../examples/lab/history.ts';
import { BUDGET_MS, limitOf, nextCount, threadCountsUpTo } from '../../examples/lab/search.ts';
import { defaultSettings, queryOf, readSettings } from '../../examples/lab/settings.ts';

const defaults = defaultSettings(4);
const read = (query) => readSettings(new URLSearchParams(query), defaults);

test.each(['100k', '100K', '100,000', '1e5', '100000', '0.1m', '100 000', ' 100_000 '])('"%s" is 100,000', (text) => {
  const base = { ...defaults, entities: 500 };
  expect(readSettings(new URLSearchParams({ entities: text }), base)).toEqual({ settings: defaults, problems: [] });
});

test.each(['', 'lots', '-500', '99', '2000001', '100.5', '1,00', '1e999', '0x100', 'NaN', '10kk'])(
  'the count "%s" is refused by name, and the other settings are kept',
  (entities) => {
    const { settings, problems } = read({ entities, seed: '7' });
    expect(settings).toEqual({ ...defaults, seed: 7 });
    expect(problems).toEqual([expect.stringContaining(`"entities" must be a whole number from 100 to 2,000,000`)]);
  },
);

test('each bad setting has a problem of its own', () => {
  const { settings, problems } = read('scene=constructor&threads=0&seed=-1&draw=maybe');
  expect(settings).toEqual(defaults);
  expect(problems.map((problem) => problem.split(' ')[0])).toEqual(['"scene"', '"threads"', '"seed"', '"draw"']);
});

test('settings come back from their address unchanged', () => {
  const settings = { scene: 'volume', entities: 1100, threads: 3, seed: 2 ** 32 - 1, draw: false, debug: true };
  expect(read(queryOf(settings))).toEqual({ settings, problems: [] });
});

function search(msAt) {
  const probes = [];
  for (let entities = nextCount(probes); entities; entities = nextCount(probes)) {
    probes.push({ threads: 1, entities, medianMs: msAt(entities), p99Ms: null });
  }
  return probes;
}

test('the search ends within 6% of the true limit, for any fixed cost and growth', () => {
  const curves = [fc.integer({ min: 200, max: 1_900_000 }), fc.integer({ min: 0, max: 8 }), fc.constantFrom(1, 1.2, 2)];
  const property = fc.property(...curves, (limit, fixedMs, power) => {
    const found = limitOf(search((entities) => fixedMs + (BUDGET_MS - fixedMs) * (entities / limit) ** power));
    expect(found).toBeLessThanOrEqual(limit);
    expect(found * 1.06).toBeGreaterThanOrEqual(limit);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('the search stops at either end of the range, and below counts that cannot run', () => {
  expect(limitOf(search(() => 1))).toBe(2_000_000);
  expect(limitOf(search(() => 100))).toBe(0);
  const limit = limitOf(search((entities) => (entities > 300_000 ? null : 1)));
  expect(limit).toBeGreaterThan(280_000);
  expect(limit).toBeLessThanOrEqual(300_000);
});

test('one probe that something else has slowed does not change the limit, whichever it is', () => {
  const msAt = (entities) => (BUDGET_MS * entities) / 123_000;
  for (let slow = 0; slow < search(msAt).length; slow++) {
    let probes = 0;
    const found = limitOf(search((entities) => (probes++ === slow ? 200 : msAt(entities))));
    expect(found, `probe ${slow}`).toSatisfy((count) => count <= 123_000 && count * 1.06 >= 123_000);
  }
});

test('thread counts double up to the one that was chosen', () => {
  expect([1, 2, 6].map(threadCountsUpTo)).toEqual([[1], [1, 2], [1, 2, 4, 6]]);
});

test('a history keeps its last ten seconds, and gives their median and 99th percentile', () => {
  const history = new History();
  for (let seconds = 0; seconds <= 30; seconds++) history.add({ seconds, tickMs: seconds });
  expect(history.spread('tickMs')).toEqual({ median: 25, p99: 30 });
  expect(spreadOf(Array.from({ length: 200 }, (_, i) => 200 - i))).toEqual({ median: 100, p99: 198 });
});

test('CSV quotes what needs it', () => {
  expect(toCsv(['a', 'b', 'c'], [{ a: 1.5, b: 'x, "y"', c: null }])).toBe('a,b,c\r\n1.5,"x, ""y""",\r\n');
});
