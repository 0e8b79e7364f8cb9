import { ESLint } from 'eslint';
import { expect, test } from 'vitest';
import { repository } from './project.ts';

test("the linter refuses what the oldest browsers lack in a page's code, and not in a server's", async () => {
  const code = ['URL.canParse("");', 'AbortSignal.any([]);', 'requestIdleCallback(close);', 'AbortSignal.timeout(1);'];
  const eslint = new ESLint({ cwd: repository });
  const refusedIn = async (filePath) =>
    (await eslint.lintText(code.join('\n'), { filePath }))[0].messages.map(({ line }) => line);
  expect(await refusedIn('src/browser/new.ts')).toEqual([1, 2, 3]);
  expect(await refusedIn('src/net/server/new.ts')).toEqual([]);
});
