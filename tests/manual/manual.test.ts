import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { API_PAGE, apiReference } from '../../scripts/api-reference.ts';
import { compilerOptions, root } from '../../scripts/compiler.ts';
import { codeBlocks } from '../../scripts/markdown.ts';
import { WORLD_OPTION_KEYS } from '../../src/world/settings.ts';

const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
const pages = [
  'README.md',
  'CHANGELOG.md',
  'starter/README.md',
  'examples/tide/README.md',
  'examples/clash/README.md',
  ...docs.map((name) => `docs/${name}`),
];
const read = (path: string) => readFileSync(join(root, path), 'utf8');

/**
 * Each block is a module of its own. Those that name a file can import each other within their page, and one that
 * names a file again starts a new edition of the page's project, with the other files as they stood.
 */
function modulesOf(page: string) {
  const editions = [new Map()];
  for (const block of codeBlocks(join(root, page)).filter(({ language }) => language === 'ts')) {
    const name = block.file ?? `line-${block.line}.ts`;
    const latest = editions.at(-1);
    if (latest.has(name)) editions.push(new Map([...latest].filter(([, { file }]) => file)));
    editions.at(-1).set(name, { ...block, page });
  }
  const folder = (edition) => join(root, 'docs', `${page.replace(/\W/g, '-')}-${edition}`);
  return editions.flatMap((files, i) => [...files].map(([name, block]) => [join(folder(i), name), block]));
}

function typeErrorsIn(modules: Map<string, { code: string; page: string; line: number }>): string[] {
  const options = { ...compilerOptions('tsconfig.json'), moduleDetection: ts.ModuleDetectionKind.Force };
  const host = ts.createCompilerHost(options);
  const { readFile, fileExists } = host;
  host.readFile = (path) => modules.get(join(path))?.code ?? readFile(path);
  host.fileExists = (path) => modules.has(join(path)) || fileExists(path);
  host.directoryExists = undefined;
  const program = ts.createProgram([...modules.keys()], options, host);
  return [...modules].flatMap(([path, { page, line }]) => {
    const file = program.getSourceFile(path);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map((problem) => {
      const at = line + file.getLineAndCharacterOfPosition(problem.start).line;
      return `${page}:${at}: ${ts.flattenDiagnosticMessageText(problem.messageText, ' ')}`;
    });
  });
}

test('every TypeScript block of the manual compiles', () => {
  const modules = new Map(pages.flatMap(modulesOf));
  const code = "import { Transform } from 'shoal-engine';\nTransform({ w: 1 });";
  modules.set(join(root, 'docs/wrong.ts'), { code, page: 'a wrong block', line: 1 });
  expect(modules.size).toBeGreaterThan(20);
  expect(typeErrorsIn(modules)).toEqual([expect.stringMatching(/^a wrong block:2: /)]);
});

test('every link of the manual leads to a file, and to its heading', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, '')
      .replaceAll(' ', '-');
  // The second heading of one name gets "-1".
  const leadsOn = (path, anchor) =>
    existsSync(join(root, path)) &&
    (!anchor ||
      read(path)
        .match(/^#+ .*/gm)
        .map(anchorOf)
        .includes(anchor.replace(/-1$/, '')));
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g)]
      .filter(([, file, anchor]) => !leadsOn(file ? join(dirname(page), file) : page, anchor))
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('docs/errors.md lists every error code and every limit that a world takes', () => {
  const page = read('docs/errors.md');
  const union = /type ErrorCode =([^;]*)/.exec(read('src/core/errors.ts'))[1];
  const listed = [...page.matchAll(/^\| `([A-Z_0-9]+)` /gm)].map((row) => row[1]);
  expect(listed.sort()).toEqual(union.match(/(?<=')[A-Z_0-9]+(?=')/g).sort());
  const limits = WORLD_OPTION_KEYS.filter((key) => /^(max|capacity|timeout)/.test(key));
  for (const limit of limits) expect(page).toContain(`\n| \`${limit}\` `);
});

test('every export has a doc comment, and docs/api.md is current', async () => {
  const { page, undocumented } = await apiReference();
  expect(undocumented).toEqual([]);
  expect(page === readFileSync(API_PAGE, 'utf8'), 'Run "npm run docs".').toBe(true);
});
