// Trials run as plain JavaScript, as the published package does. A TypeScript loader would add its own memory to every
// thread, and it detaches an ArrayBuffer, after which V8 checks each typed array access in the whole process.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';

const ROOT = new URL('../../', import.meta.url);
/** A twin of the repository's folders. From here, Node finds the dependencies. */
const TWIN = new URL('node_modules/.cache/shoal-bench/', ROOT);
const FOLDERS = ['src', 'workers', 'bench', 'examples', 'scripts'];
const ASSEMBLY_SCRIPT = 'bench/peers/kernels/';
const RELATIVE_URL = /(new URL\(['`])(\.[^'`?]*)\.(ts|tmx)/g;

function sourcePaths(): string[] {
  return FOLDERS.flatMap((folder) =>
    readdirSync(new URL(folder, ROOT), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts') && !name.endsWith('.d.ts'))
      .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
      .filter((path) => !path.startsWith(ASSEMBLY_SCRIPT)),
  );
}

/** Where the JavaScript of a file lies, given its path from the repository's root. */
export const compiledFrom = (path: string): URL => new URL(path.replace(/\.ts$/, '.js'), TWIN);

const changedAt = (file: URL): number => statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;

/** Compiles whatever has changed since the last run. */
export async function compile(): Promise<void> {
  const paths = sourcePaths();
  const compiled = new Set(paths.map((path) => new URL(path, ROOT).href));
  for (const path of paths) {
    const [source, target] = [new URL(path, ROOT), compiledFrom(path)];
    if (changedAt(target) > Math.max(changedAt(source), changedAt(new URL(import.meta.url)))) continue;
    const { default: ts } = await import('typescript');
    const code = ts.transpile(readFileSync(source, 'utf8'), {
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.ES2022,
      verbatimModuleSyntax: true,
      rewriteRelativeImportExtensions: true,
    });
    // The compiler renames imports, but not the URL of a worker or of a file that has no twin.
    const relinked = code.replace(RELATIVE_URL, (_, call: string, name: string, extension: string) => {
      const { href } = new URL(`${name}.${extension}`, source);
      return call + (compiled.has(href) ? `${name}.js` : href);
    });
    mkdirSync(new URL('.', target), { recursive: true });
    writeFileSync(target, relinked);
  }
  const manifest = readFileSync(new URL('package.json', ROOT), 'utf8');
  writeFileSync(new URL('package.json', TWIN), manifest.replaceAll('./dist/', './'));
}
