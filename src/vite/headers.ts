// The file `_headers`, which Netlify and Cloudflare Pages read: a line with a path, then the lines of its headers.
// Cloudflare keeps only the last block for a path, so Shoal's headers have to join the project's own block for `/*`.

export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const EVERY_PATH = '/*';
const isPath = (line: string): boolean => /^(\/|https?:\/\/)/.test(line);

/** The project's file with one block for `/*`. A header that the project already sets there keeps its value. */
export function withIsolationHeaders(file: string): string {
  const lines: string[] = [];
  const shared = new Set<string>();
  let path: string | undefined;
  let sharedAt: number | undefined;
  for (const line of file.trim() ? file.trim().split(/\r?\n/) : []) {
    const text = line.trim();
    if (isPath(text)) path = text;
    if (path !== EVERY_PATH) lines.push(line);
    else if (text === EVERY_PATH) sharedAt ??= lines.length;
    else if (text !== '') shared.add(text);
  }
  const names = [...shared].map((text) => text.split(':')[0].trim().toLowerCase());
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) {
    if (!names.includes(name.toLowerCase())) shared.add(`${name}: ${value}`);
  }
  lines.splice(sharedAt ?? lines.length, 0, EVERY_PATH, ...[...shared].map((text) => `  ${text}`));
  return `${lines.join('\n')}\n`;
}
