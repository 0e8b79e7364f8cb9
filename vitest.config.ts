import { defineConfig } from 'vitest/config';
import { sourceAliases } from './scripts/source-aliases.ts';

export default defineConfig({
  resolve: { alias: sourceAliases('node') },
  test: {
    include: ['tests/**/*.test.ts'],
    // Tests start workers and browsers of their own, so one file at a time already fills a small machine.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
