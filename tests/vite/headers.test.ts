import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { withIsolationHeaders } from '../../src/vite/headers.ts';
import { shoal } from '../../src/vite/index.ts';

const OPENER = '  Cross-Origin-Opener-Policy: same-origin\n';
const OURS = `${OPENER}  Cross-Origin-Embedder-Policy: require-corp\n`;

test.each([
  ['nothing', '', `/*\n${OURS}`],
  ['other paths', '# Cache\n/assets/*\n  A: 1\n', `# Cache\n/assets/*\n  A: 1\n/*\n${OURS}`],
  ['a block for every path', '/*\n  A: 1\n\n/a\n  B: 2', `/*\n  A: 1\n${OURS}/a\n  B: 2\n`],
  ['two such blocks', '/*\n  A: 1\n/a\n  B: 2\n/*\n  A: 1\n  C: 3\n', `/*\n  A: 1\n  C: 3\n${OURS}/a\n  B: 2\n`],
  ['a byte order mark, CRLF and tabs', '\ufeff/* \r\n\tA: 1\r\n', `/*\n  A: 1\n${OURS}`],
  ['both headers already', `/*\n${OURS}`, `/*\n${OURS}`],
  [
    'its own value for a header',
    '/*\n  cross-origin-embedder-policy: credentialless\n',
    `/*\n  cross-origin-embedder-policy: credentialless\n${OPENER}`,
  ],
])('a _headers file with %s ends with one block for every path', (_, own, expected) => {
  expect(withIsolationHeaders(own)).toBe(expected);
});

test("a build keeps the project's policy beside Shoal's headers", async () => {
  const root = mkdtempSync(join(tmpdir(), 'shoal-headers-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const own = "/*\n  Content-Security-Policy: default-src 'self'\n";
  mkdirSync(join(root, 'public'));
  writeFileSync(join(root, 'public/_headers'), own);
  writeFileSync(join(root, 'index.html'), '<p>Game</p>');
  await build({ root, configFile: false, logLevel: 'silent', plugins: [shoal()] });
  expect(readFileSync(join(root, 'dist/_headers'), 'utf8')).toBe(own + OURS);
});
