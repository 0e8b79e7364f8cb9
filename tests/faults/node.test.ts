// Every fault gives a named error and leaves no worker behind, even before `dispose`. browser.test.ts does the same.
import { createWorld, Worker } from 'shoal-engine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Worker as UnbundledWorker } from '../../src/core/platform/node.ts';
import { shoalError } from '../support/worlds.ts';
import { AT_START, IN_A_TICK } from './fixtures/cases.ts';
import game, { hooks } from './fixtures/game.ts';

function start({ script = 'worker.ts', ...options }) {
  const running = new Set();
  const worker = () => {
    const started = new Worker(new URL(script, new URL('./fixtures/', import.meta.url)), { type: 'module' });
    running.add(started.on('exit', () => running.delete(started)));
    return started;
  };
  const allEnded = () => vi.waitUntil(() => running.size === 0, 60_000);
  return { starting: createWorld(game, { capacity: 8192, threads: 2, worker, ...options }), running, allEnded };
}

test.for([...AT_START, ['a worker that never calls serve', { script: 'idle-worker.ts' }, 'WORKER_FAILED', /serve/]])(
  'createWorld refuses %s',
  async ([, options, code, message]) => {
    const { starting, allEnded } = start(options);
    await expect(starting).rejects.toEqual(shoalError(code, message));
    await allEnded();
  },
);

test('createWorld refuses memory that the system will not give', async () => {
  const refusing = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function () {
    throw new RangeError('could not allocate memory');
  });
  onTestFinished(() => refusing.mockRestore());
  const { starting, allEnded } = start({});
  await expect(starting).rejects.toEqual(shoalError('MEMORY', /refused the \d+ MB.*"capacity"/));
  await allEnded();
});

test.for([...IN_A_TICK, ['a worker that exits', { params: { fault: 'helperExits' } }, 'WORKER_FAILED', /"reactor"/]])(
  'step throws for %s, and goes on throwing',
  async ([, options, code, message]) => {
    const { starting, allEnded } = start(options);
    const world = await starting;
    expect(() => world.step(5)).toThrow(shoalError(code, message));
    expect(() => world.step()).toThrow(shoalError(code, message));
    expect(world.tick).toBe(3);
    await allEnded();
  },
);

test("a helper's error keeps its original stack", async () => {
  const worker = () => new UnbundledWorker(new URL('./fixtures/worker.ts', import.meta.url));
  const world = await start({ params: { fault: 'helperThrows' }, worker }).starting;
  expect(() => world.step(5)).toThrow(expect.objectContaining({ stack: expect.stringMatching(/explode.*game\.ts/) }));
});

test('a worker that is killed in mid-tick is noticed without waiting for the timeout', async () => {
  const { starting, running, allEnded } = start({ params: { fault: 'helperSpins' }, timeoutMs: 60_000 });
  const world = await starting;
  const killing = vi.spyOn(hooks, 'whenHelperEnters').mockImplementation(() => running.forEach((w) => w.terminate()));
  onTestFinished(() => killing.mockRestore());
  expect(() => world.step(5)).toThrow(shoalError('WORKER_FAILED', /killed.*"reactor"/));
  await allEnded();
});

test('a worker that is killed between ticks stops the world, and the other workers', async () => {
  const { starting, running, allEnded } = start({ threads: 3 });
  const world = await starting;
  await [...running][0].terminate();
  expect(() => world.step()).toThrow(shoalError('WORKER_FAILED', /exited/));
  await allEnded();
});
