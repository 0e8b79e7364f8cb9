// The package as a stranger meets it: installed into an empty folder, running the README's own code.
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { filesIn } from '../../scripts/markdown.ts';
import { tmx } from '../levels/support.ts';
import { pixelsOf, useBrowser } from '../support/browser.ts';
import { hostFolder } from '../support/static-host.ts';
import { commitInto, packInto, Project, repository, run, scratchFolder, tool } from './project.ts';

const readme = filesIn(join(repository, 'README.md'));
const pick = (...names) => Object.fromEntries(names.map((name) => [name, readme[name]]));
const headless = pick('game.ts', 'worker.ts', 'headless.ts');
/** The README's TypeScript has no annotations, so only its names need to change. */
const asJavaScript = (files) => JSON.parse(JSON.stringify(files).replace(/\.ts\b/g, '.js'));
const manifest = (type) => ({ 'package.json': JSON.stringify({ private: true, type }) });
const VITEST_FILE = `
  import { test, vi } from 'vitest';
  test('the game runs', async () => {
    const log = vi.spyOn(console, 'log');
    await import('./headless.ts');
    await vi.waitUntil(() => log.mock.calls.length > 0, 100_000);
  }, 100_000);`;

const navigationPage = filesIn(join(repository, 'docs/navigation.md'));
/** A wall down the middle, with a gap at the bottom. */
const keepCells = Uint32Array.from({ length: 20 * 12 }, (_, i) => Number(i % 20 === 10 && i < 20 * 8));
const KEEP = tmx(
  `<layer name="Walls"><data encoding="base64" compression="zlib">${deflateSync(keepCells).toString('base64')}</data></layer>
  <objectgroup><object class="nest" x="50" y="50"/><object class="base" x="270" y="50"/></objectgroup>`,
  { width: 20, height: 12 },
);

const scratch = scratchFolder();
const projectIn = (name) => new Project(join(scratch, name));
const { open } = useBrowser({ bundle: [] });
let tarball;
/** What the README's headless program must print: the result of one thread, but on four. */
let expectedLine;

beforeAll(async () => {
  tarball = await packInto(scratch);
  const alone = { ...headless, 'headless.ts': headless['headless.ts'].replace('threads: 4', 'threads: 1') };
  const project = await projectIn('alone')
    .write({ ...manifest('module'), ...asJavaScript(alone) })
    .install(tarball);
  const line = (await project.run('node', 'headless.js')).trim();
  expect(line).toMatch(/^\d+ alive on 1 threads, hash [0-9a-f]{16}$/);
  expect(parseInt(line)).toSatisfy((alive) => alive > 0 && alive < 50_000);
  expectedLine = line.replace('on 1', 'on 4');
}, 600_000);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function expectToPlay(address) {
  const prepare = (page) =>
    page.addInitScript(() => {
      Object.defineProperty(navigator, 'hardwareConcurrency', { value: 4 });
      sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
    });
  const { page, errors, warnings } = await open(address, { prepare, viewport: { width: 320, height: 240 } });
  await page.waitForFunction(() => parseInt(document.title) > 0 && parseInt(document.title) < 50_000);
  expect(await page.title()).toMatch(/alive on [2-4] threads/);
  expect((await pixelsOf(page)).find((colour) => (colour & 255) > 128).count).toBeGreaterThan(1000);
  expect([errors, warnings, await page.evaluate('sessionStorage.loads')]).toEqual([[], [], '1']);
}

describe.for(['a tarball', 'a git URL'])("installed from %s, the README's game runs on several threads", (source) => {
  const project = projectIn(source.replaceAll(' ', '-'));
  beforeAll(async () => {
    project.write({ ...manifest('module'), ...readme, ...asJavaScript(headless), 'game.test.js': VITEST_FILE });
    const shoal = source === 'a tarball' ? tarball : await commitInto(join(scratch, 'repository'));
    await project.install(shoal, ['pixi.js', 'tsx', 'vite', 'vitest']);
  }, 900_000);

  test('in plain Node', async () => expect(await project.run('node', 'headless.js')).toContain(expectedLine));
  test('under tsx', async () => expect(await project.run(tool('tsx'), 'headless.ts')).toContain(expectedLine));
  test('under vitest', async () => expect(await project.run(tool('vitest'), 'run')).toContain(expectedLine));

  test("and so does the manual's level, in which a crowd walks around a wall", async () => {
    const level = new Project(join(project.folder, 'level')).write({ ...navigationPage, 'public/keep.tmx': KEEP });
    expect(await level.run(tool('tsx'), 'headless.ts')).toBe('100 have arrived\n');
  });

  test('and so do two armies under orders, which fight on in the same way after a load', async () => {
    const battle = new Project(join(project.folder, 'army'));
    cpSync(join(repository, 'tests/package/army'), battle.folder, { recursive: true });
    expect(JSON.parse(await battle.run(tool('tsx'), 'headless.ts'))).toEqual({
      threads: 2,
      marching: { alive: 3000, gateSeen: false },
      fighting: { alive: expect.toSatisfy((alive) => alive > 0 && alive < 2800), gateSeen: true },
      sameAfterLoad: true,
    });
  });

  test('under vite dev, from a cold cache and with no reload', async () => expectToPlay(await project.serve()));

  test('in a vite build that is served from a sub-path', async () => {
    await project.run(tool('vite'), 'build');
    await expectToPlay(await hostFolder(join(project.folder, 'dist')));
  });
});

test.for([12, 10])(
  "npm %i installs it from a clone, by the README's commands",
  { timeout: 900_000 },
  async (version) => {
    const clone = join(scratch, 'clone');
    if (!existsSync(clone)) await commitInto(clone);
    const commands = readFileSync(join(repository, 'README.md'), 'utf8').match(/^npm (pack \S+|install \S+\.tgz)/gm);
    const script = commands.join(' && ').replace('/path/to/shoal', clone);
    const project = projectIn(`npm-${version}`).write({ ...manifest('module'), ...asJavaScript(headless) });
    const output = await project.run(
      'npx',
      '--yes',
      '--package',
      `npm@${version}`,
      '--call',
      `npm --version && ${script}`,
    );
    expect(parseInt(output)).toBe(version);
    expect(await project.run('node', 'headless.js')).toContain(expectedLine);
  },
);

describe('a headless user', () => {
  test('gets a few small dependencies, and no pixi', async () => {
    const installed = await projectIn('alone').run('npm', 'ls', '--all', '--parseable');
    expect(installed.match(/(?<=node_modules.)\S+$/gm).sort()).toEqual([
      '@rgrove/parse-xml',
      'comlink',
      'flatqueue',
      'fzstd',
      'pako',
      'shoal-engine',
      'ws',
    ]);
  });

  test('can import the server, and gets threads for the built-ins without writing a worker', async () => {
    const script = `
      import { createWorld, defineGame, Transform, Velocity } from 'shoal-engine';
      import { host } from 'shoal-engine/net';
      const world = await createWorld(defineGame({}), { threads: 2 });
      const [first] = world.spawnMany(50_000, Transform(), Velocity({ x: 60 }));
      world.step(3);
      console.log(typeof host, world.stats().threads, world.get(first, Transform).x);`;
    const project = projectIn('alone').write({ 'built-ins.js': script });
    expect(await project.run('node', 'built-ins.js')).toBe('function 2 3\n');
  });

  test('is told to install tsx for a TypeScript worker, unless Node runs TypeScript itself', async () => {
    const program = headless['headless.ts'].replace('./game.ts', './game.js');
    const running = projectIn('alone')
      .write({ ...headless, 'typed-worker.js': program })
      .run('node', 'typed-worker.js');
    if (process.features.typescript) expect(await running).toContain(expectedLine);
    else await expect(running).rejects.toThrow(/WORKER_FAILED.*npm install -D tsx/);
  });

  test('can use tsx in a project without "type": "module"', async () => {
    const project = await projectIn('commonjs')
      .write({ ...manifest('commonjs'), ...headless })
      .install(tarball, ['tsx']);
    expect(await project.run(tool('tsx'), 'headless.ts')).toContain(expectedLine);
  });
});

describe('the tarball', () => {
  test('satisfies publint', async () => {
    expect(await run(repository, tool('publint'), 'run', tarball, '--strict')).toContain('All good');
  });

  test('satisfies @arethetypeswrong/cli', async () => {
    expect(await run(repository, tool('attw'), tarball, '--no-definitely-typed')).toContain('shoal-engine/browser');
  });

  test('has source maps that lead a stack trace to the TypeScript, which it also has', async () => {
    const script = "import('shoal-engine').then((shoal) => shoal.defineGame(1)).catch((e) => console.log(e.stack))";
    const stack = await projectIn('alone').run('node', '--enable-source-maps', '--eval', script);
    expect(existsSync(/\((\S*shoal-engine.src.world.game\.ts):/.exec(stack)[1])).toBe(true);
  });

  test('has types that are whole without the internals, which they leave out', async () => {
    const uses = `
      import { createWorld, defineGame } from 'shoal-engine';
      export * as net from 'shoal-engine/net';
      const world = await createWorld(defineGame({}));
      // @ts-expect-error It is internal.
      world.simulation;`;
    const project = await projectIn('typed')
      .write({ ...manifest('module'), ...headless, 'uses.ts': uses })
      .install(tarball, ['@types/node']);
    const flags =
      '--noEmit --strict --module nodenext --target es2022 --allowImportingTsExtensions --skipDefaultLibCheck --types node';
    expect(await project.run(tool('tsc'), ...flags.split(' '), 'headless.ts', 'worker.ts', 'uses.ts')).toBe('');
  });
});

describe('a copy of the starter', () => {
  const project = projectIn('starter');
  beforeAll(async () => {
    cpSync(join(repository, 'starter'), project.folder, { recursive: true });
    const { dependencies, devDependencies, ...rest } = JSON.parse(project.read('package.json'));
    project.write({ 'package.json': JSON.stringify(rest) });
    await project.install(tarball, Object.keys({ ...dependencies, ...devDependencies }));
  });

  test('passes its own type check and test', async () => {
    expect(await project.run(tool('tsc'))).toBe('');
    expect(await project.run(tool('vitest'), 'run')).toMatch(/Tests +1 passed/);
  });

  test('goes on cleanly when its game is saved, also after a save that broke it, and starts over on a reload', async () => {
    const { page, errors } = await open(await project.serve(), { viewport: { width: 320, height: 240 } });
    const saveWith = (count) => project.write({ 'src/game.ts': game.replace('20_000', count) });
    const game = project.read('src/game.ts');
    await page.getByText(/^[1-9]\d* of 20000 eaten/).waitFor();
    const workers = page.workers();

    await Promise.all([page.waitForEvent('load'), saveWith('3000')]);
    await page.getByText(/^[1-9]\d* of 20000 eaten/).waitFor();
    expect(page.workers()).toHaveLength(workers.length);
    expect(page.workers().filter((worker) => workers.includes(worker))).toEqual([]);
    expect([await page.locator('canvas').count(), errors]).toEqual([1, []]);

    await page.reload();
    await page.getByText(/^[1-9]\d* of 3000 eaten/).waitFor();
    saveWith('NaN');
    await page.getByRole('alert').getByText('INVALID_VALUE').waitFor();
    saveWith('4000');
    await page.getByText(/^[1-9]\d* of 3000 eaten/).waitFor();
  });
});

describe("the tutorial's game", () => {
  const project = projectIn('tutorial');
  beforeAll(async () => {
    project.write({ ...manifest('module'), ...filesIn(join(repository, 'docs/tutorial.md')) });
    await project.install(tarball, ['pixi.js', 'tsx', 'vite', 'vitest']);
  });

  test('passes its own tests', async () => {
    expect(await project.run(tool('vitest'), 'run')).toMatch(/Tests +2 passed/);
  });

  test('plays on to a kill before its last plugin is written', async () => {
    const script = `
      import { createWorld, defineGame } from 'shoal-engine';
      import { hero, Run } from './hero.ts';
      import { horde } from './horde.ts';
      import { weapon } from './weapon.ts';
      const world = await createWorld(defineGame({ plugins: [hero, horde, weapon] }), { threads: 1 });
      world.step(600);
      console.log(world.resource(Run).kills);`;
    expect(parseInt(await project.write({ 'step4.ts': script }).run(tool('tsx'), 'step4.ts'))).toBeGreaterThan(0);
  });

  test('can be played to a level-up and on from there, and its menu follows a `load`', async () => {
    project.write({ 'main.ts': `${project.read('main.ts')}Object.assign(window, { app });` });
    await project.run(tool('vite'), 'build');
    const address = await hostFolder(join(project.folder, 'dist'));
    const { page, errors } = await open(address, { viewport: { width: 320, height: 240 } });
    const upgrade = page.getByRole('button', { name: 'More bolts' });
    await upgrade.waitFor();
    await page.evaluate('app.pause().then(() => app.save()).then((bytes) => void (window.inMenu = bytes))');
    await page.evaluate('app.reset()');
    await upgrade.waitFor({ state: 'hidden' });
    await page.evaluate('app.load(inMenu).then(() => app.resume())');
    await upgrade.click();
    const before = await page.textContent('#hud');
    expect(before).toMatch(/Level 2/);
    await page.waitForFunction((before) => document.querySelector('#hud').textContent !== before, before);
    expect(errors).toEqual([]);
  });
});
