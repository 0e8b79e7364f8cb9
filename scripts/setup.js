// Makes a fresh clone ready to run: installs the dependencies and builds the kernels, each only when out of date.
import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const installed = new URL('node_modules/.package-lock.json', root);

if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(new URL('package-lock.json', root)).mtimeMs) {
  // The flags keep an install from a git URL, which sets its own options, from skipping the build tools.
  // npm's report goes to stderr, since `npm pack` prints the tarball's name on stdout.
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --no-dry-run';
  execSync(command, { cwd: root, stdio: ['inherit', process.stderr, 'inherit'] });
}
await import('./build-kernels.js');
