import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { listExports } from './exports.ts';
import { builtInFields } from './runs.ts';
import { readPins } from './stored.ts';

const released: { fields: object; entries: Record<string, string[]> } = readPins('exports');

test('every released value, type and member is still exported by its entry', () => {
  const today = listExports();
  const missing = Object.entries(released.entries).flatMap(([entry, lines]) =>
    lines.filter((line) => !today[entry].includes(line)).map((line) => `${entry}: ${line}`),
  );
  expect(missing).toEqual([]);
});

test('the package still has every released entry', () => {
  const paths = Object.keys(released.entries).map((entry) => entry.replace('shoal-engine', '.'));
  expect(Object.keys(manifest.exports)).toEqual(expect.arrayContaining([...paths, './package.json']));
});

test('released components and events have the same fields, in order, with the same defaults', () => {
  expect(builtInFields()).toMatchObject(released.fields);
});
