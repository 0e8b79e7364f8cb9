import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes files to a folder that lasts for this test, and returns the first one's path. Objects become JSON. */
export function save(files: Record<string, string | object>): string {
  const folder = mkdtempSync(join(tmpdir(), 'shoal-levels-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return join(folder, Object.keys(files)[0]);
}

/** A map of 3 × 2 cells of 16 × 16, unless `attributes` say otherwise. */
export function tmx(body: string, attributes: object = {}): string {
  const all = { orientation: 'orthogonal', width: 3, height: 2, tilewidth: 16, tileheight: 16, ...attributes };
  const text = Object.entries(all).map(([name, value]) => `${name}="${value}"`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<map ${text.join(' ')}>\n${body}\n</map>\n`;
}
