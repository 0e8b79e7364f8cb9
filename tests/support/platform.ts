// `#platform` for the tests: Node's own, except that a worker's script is bundled first, once. Through tsx, each of
// the hundreds of workers that the tests start would spend most of a second loading the engine module by module.
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { Worker as NodeWorker } from '../../src/core/platform/node.ts';

export * from '../../src/core/platform/node.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const built = new Set<string>();

function bundleOf(script: URL): URL {
  const source = fileURLToPath(script);
  const outfile = join(root, 'node_modules/.cache/test-workers', `${relative(root, source)}.mjs`);
  if (!built.has(source)) {
    buildSync({
      entryPoints: [source],
      outfile,
      bundle: true,
      packages: 'external',
      format: 'esm',
      target: 'node20',
      platform: 'node',
    });
    built.add(source);
  }
  return new URL(script.search, pathToFileURL(outfile));
}

export class Worker extends NodeWorker {
  constructor(script: URL | string, options?: object) {
    super(script instanceof URL && existsSync(script) ? bundleOf(script) : script, options);
  }
}
