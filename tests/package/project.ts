// A user's project in a temporary folder, outside this repository.
import { execFile, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';

export const repository = fileURLToPath(new URL('../..', import.meta.url));

/** A user's shell has nothing of the npm script or the test runner that these tests run under. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_ENV$|TSX_)/.test(name))),
  NO_COLOR: '1',
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

/** Resolves to the program's output, or rejects with it. */
export function run(cwd: string, program: string, ...options: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, options, { cwd, env }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(stdout);
    });
  });
}

export const tool = (name: string) => join(repository, 'node_modules/.bin', name);

export function scratchFolder(): string {
  return mkdtempSync(join(tmpdir(), 'shoal-'));
}

export async function packInto(folder: string): Promise<string> {
  const output = await run(repository, 'npm', 'pack', '--pack-destination', folder);
  return join(folder, output.trim().split('\n').at(-1));
}

/** Commits the working tree, as it is now, to a new repository, and returns its URL. */
export async function commitInto(folder: string): Promise<string> {
  const filter = (path) => !['.git', 'node_modules', 'dist', 'site'].includes(basename(path));
  cpSync(repository, folder, { recursive: true, filter });
  const git = (...options) => run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@localhost', ...options);
  await git('init');
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '--no-verify', '--message', 'Copy');
  return `git+${pathToFileURL(folder).href}`;
}

export class Project {
  constructor(readonly folder: string) {}

  /** The tools are linked from this repository's own, to spare the registry. Shoal is really installed. */
  async install(shoal: string, tools: string[] = []): Promise<this> {
    await this.run('npm', 'install', shoal);
    for (const name of tools) {
      const link = join(this.folder, 'node_modules', name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(join(repository, 'node_modules', name), link, 'junction');
    }
    return this;
  }

  write(files: Record<string, string>): this {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), text);
    }
    return this;
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  run(program: string, ...options: string[]): Promise<string> {
    return run(this.folder, program, ...options);
  }

  /** Runs `vite` on a cold cache until the test ends, and returns its address. */
  serve(): Promise<string> {
    const vite = spawn(tool('vite'), ['--force', '--host', '127.0.0.1', '--port', '0'], { cwd: this.folder, env });
    onTestFinished(() => void vite.kill());
    return new Promise((resolve, reject) => {
      let output = '';
      for (const stream of [vite.stdout, vite.stderr]) {
        stream.on('data', (text) => {
          const address = /http:\/\/127\S+\//.exec((output += text));
          if (address) resolve(address[0]);
        });
      }
      vite.on('exit', () => reject(new Error(output)));
    });
  }
}
