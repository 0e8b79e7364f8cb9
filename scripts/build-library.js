// Builds the package into dist/: one JavaScript file, with its types and source maps, for each source file.
// npm runs this before it packs the project or installs it from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const compiler = join(root, 'node_modules/typescript/bin/tsc');

// When npm has just installed the dependencies, setup.js must not start another install.
await import(existsSync(compiler) ? './build-kernels.js' : './setup.js');
rmSync(dist, { recursive: true, force: true });
execFileSync(process.execPath, [compiler, '-p', 'tsconfig.build.json'], { cwd: root, stdio: 'inherit' });

// The compiler renames imports, but not a worker's URL. The new name is as long as the old, so the maps still hold.
for (const name of readdirSync(dist, { recursive: true }).filter((name) => name.endsWith('.js'))) {
  const code = readFileSync(join(dist, name), 'utf8');
  const renamed = code.replace(/(new URL\('\.[^']*)\.ts(', import\.meta\.url\))/g, '$1.js$2');
  if (renamed !== code) writeFileSync(join(dist, name), renamed);
}
