// A test file joins a project by what it does, so none has to be listed here.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { sourceAliases } from './scripts/source-aliases.ts';

const root = new URL('.', import.meta.url);
const testFiles = readdirSync(new URL('tests', root), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.test.ts') && !path.includes('node_modules'))
  .map((path) => `tests/${path.replaceAll('\\', '/')}`);

/**
 * `other-browsers`: Firefox and WebKit, which `npm test` leaves out since few machines have both.
 * `package`: the package, the manual, the compiler, commands and examples run from end to end.
 * `browser`: any other file that imports the browser's support. `unit`: the rest, for everyday work.
 */
function projectOf(path: string): string {
  if (path.startsWith('tests/other-browsers/')) return 'other-browsers';
  if (/^tests\/(package|manual|bench)\/|\.package\.test\.ts$/.test(path)) return 'package';
  const drivesBrowser = /support\/browser\.ts'|chromium\.ts'/.test(readFileSync(new URL(path, root), 'utf8'));
  return drivesBrowser || path.startsWith('tests/browser/') ? 'browser' : 'unit';
}

export default defineConfig({
  resolve: {
    alias: [
      { find: '#platform', replacement: fileURLToPath(new URL('tests/support/platform.ts', root)) },
      ...sourceAliases('node'),
    ],
  },
  test: {
    testTimeout: 120_000,
    hookTimeout: 180_000,
    projects: ['unit', 'browser', 'package', 'other-browsers'].map((name, groupOrder) => ({
      extends: true,
      test: {
        name,
        include: testFiles.filter((path) => projectOf(path) === name),
        // One browser or one install at a time already fills a small machine.
        maxWorkers: name === 'unit' ? '100%' : 1,
        // Loading the engine anew for each file would take as long as a quick file's tests.
        isolate: name !== 'unit',
        sequence: { groupOrder },
      },
    })),
  },
});
