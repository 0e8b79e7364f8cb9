import { canShareMemory } from '#platform';
import { checkKeys } from '../core/checks.ts';
import { ShoalError, warn } from '../core/errors.ts';
import { Heap } from '../core/memory/heap.ts';
import { createAttachment } from '../core/plan.ts';
import { WorkerGroup } from '../core/threads/worker-group.ts';
import { withRecordedOptions } from '../saving/journal.ts';
import { createContext, createSimulation, startSimulation } from './assemble.ts';
import type { Game } from './game.ts';
import { builtInWorker, startHelpers } from './helper-threads.ts';
import { schemaOf } from './schema.ts';
import { settingsOf, WORLD_OPTION_KEYS, type WorldOptions } from './settings.ts';
import type { World } from './world.ts';

export const NOT_ISOLATED =
  'this page has no shared memory, so the game runs on one thread. If it is not cross-origin isolated, serve it with ' +
  'the headers "Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".';

/** Makes a world on the calling thread, starts its helpers and runs the game's `setup`. */
export async function createWorld<P>(game: Game<P>, options: WorldOptions<NoInfer<P>> = {}): Promise<World> {
  const schema = schemaOf(game);
  const settings = settingsOf(withRecordedOptions(checkKeys('createWorld', options, WORLD_OPTION_KEYS)));
  if (settings.threads > 1 && schema.pooledSystems.length > 0 && !options.worker) {
    throw new ShoalError(
      'WORKER_REQUIRED',
      `to run "${schema.pooledSystems[0].name}" on ${settings.threads} threads, pass "worker": ` +
        'a function that starts a Worker whose script calls serve(game).',
    );
  }
  if (settings.threads > 1 && !canShareMemory()) {
    warn(NOT_ISOLATED);
    settings.threads = 1;
  }

  const attachment = await createAttachment(schema, settings);
  const workers = new WorkerGroup();
  const context = await createContext(await Heap.attach(attachment, 0), schema, settings);
  const simulation = createSimulation(context, () => workers.dispose());
  workers.onFailure = (error) => simulation.lifecycle.fail(error);
  simulation.pool.hasLostHelper = () => workers.hasLostWorker();
  if (options.timeoutMs !== undefined) simulation.limitTicks(2 * settings.timeoutMs);
  try {
    await startHelpers(workers, options.worker ?? builtInWorker, schema, settings, attachment);
    startSimulation(simulation, options);
  } catch (error) {
    await simulation.lifecycle.dispose();
    throw error;
  }
  workers.letProcessExit();
  return simulation.world;
}
