// The code in the manual, for the tests that compile it and run it.
import { readFileSync } from 'node:fs';

export interface CodeBlock {
  language: string;
  code: string;
  /** Where its first line is in the page. */
  line: number;
  /** The file that it stands for, if it opens with a comment such as `// game.ts`. */
  file: string | undefined;
}

export function codeBlocks(page: string | URL): CodeBlock[] {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(/^( *)```(\w*)\n([^]*?)^\1```$/gm)].map(({ 2: language, 3: code, index }) => ({
    language,
    code,
    line: text.slice(0, index).split('\n').length + 1,
    file: /^\s*(?:\/\/|<!--) ([\w./-]+\.(?:ts|html))(?::| -->|$)/m.exec(code.split('\n')[0])?.[1],
  }));
}

/** The files that a page builds, each in its last version. */
export function filesIn(page: string | URL): Record<string, string> {
  return Object.fromEntries(codeBlocks(page).flatMap(({ file, code }) => (file ? [[file, code]] : [])));
}
