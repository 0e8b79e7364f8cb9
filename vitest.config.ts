// A test file joins a project by what it does, so none has to be listed here.
import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { sourceAliases } from './scripts/source-aliases.ts';

const root = new URL('.', import.meta.url);
const testFiles = readdirSync(new URL('tests', root), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.test.ts'))
  .map((path) => `tests/${path.replaceAll('\\', '/')}`);

function projectOf(path: string): string {
  if (/^tests\/(package|manual)\/|\.package\.test\.ts$/.test(path)) return 'package';
  const drivesBrowser = /support\/browser\.ts'|chromium\.ts'/.test(readFileSync(new URL(path, root), 'utf8'));
  return drivesBrowser || path.startsWith('tests/browser/') ? 'browser' : 'unit';
}

export default defineConfig({
  resolve: { alias: sourceAliases('node') },
  test: {
    // Tests start workers and browsers of their own, so one file at a time already fills a small machine.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    projects: ['unit', 'browser', 'package'].map((name) => ({
      extends: true,
      test: { name, include: testFiles.filter((path) => projectOf(path) === name) },
    })),
  },
});
