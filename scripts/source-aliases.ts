// Inside this repository, examples and tests import the package by its name and get the source.
import { fileURLToPath } from 'node:url';
import type { Alias } from 'vite';

const source = (path: string): string => fileURLToPath(new URL(`../src/${path}`, import.meta.url));

export function sourceAliases(platform: 'browser' | 'node'): Alias[] {
  return [
    { find: '#platform', replacement: source(`core/platform/${platform}.ts`) },
    { find: /^shoal-engine$/, replacement: source('index.ts') },
    { find: /^shoal-engine\/(\w+)$/, replacement: source('$1/index.ts') },
  ];
}
