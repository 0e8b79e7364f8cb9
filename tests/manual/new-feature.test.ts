import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/compiler.ts';
import { codeBlocks } from '../../scripts/markdown.ts';

const PROGRAM = `import { createWorld, defineGame, Drag, drag, Transform, Velocity } from 'shoal-engine';
const world = await createWorld(defineGame({ plugins: [drag], tickRate: 4 }), { capacity: 9 });
const entities = [[Drag({ rate: 2 })], []].map((parts) => world.spawn(Transform(), Velocity({ x: 16 }), ...parts));
world.step(2);
console.log(entities.map((entity) => world.get(entity, Transform).x).join());`;

test("the architecture page's feature works as one folder and one line of exports", () => {
  const copy = mkdtempSync(join(tmpdir(), 'shoal-feature-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const name of ['src', 'workers', 'scripts', 'package.json', 'tsconfig.json']) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  for (const { file, code } of codeBlocks(join(root, 'docs/architecture.md')).filter(({ file }) => file)) {
    mkdirSync(dirname(join(copy, file)), { recursive: true });
    writeFileSync(join(copy, file), code);
  }
  appendFileSync(join(copy, 'src/index.ts'), "export { Drag, drag } from './features/physics/drag/index.ts';\n");
  writeFileSync(join(copy, 'src/try.ts'), PROGRAM);

  const node = (...args) => execFileSync(process.execPath, args, { cwd: copy, encoding: 'utf8' });
  node('scripts/build-kernels.js');
  expect(node('--import', 'tsx', 'src/try.ts').trim()).toBe('3,8');
});
