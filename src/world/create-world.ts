import { canShareMemory } from '#platform';
import { checkKeys } from '../core/checks.ts';
import { ShoalError, warn } from '../core/errors.ts';
import { Heap } from '../core/memory/heap.ts';
import { Crew } from '../core/threads/worker-group.ts';
import { withRecordedOptions } from '../saving/journal.ts';
import type { Game } from './game.ts';
import { builtInWorker, startHelpers } from './helpers.ts';
import { createAttachment } from './layout.ts';
import { schemaOf } from '../core/schema.ts';
import { settingsOf, WORLD_OPTION_KEYS, type WorldOptions } from './settings.ts';
import { Simulation } from '../core/simulation.ts';
import { Stage } from '../core/context.ts';
import type { World } from './world.ts';

export const NOT_ISOLATED =
  'this page is not cross-origin isolated, so the game runs on one thread. Serve it with the headers ' +
  '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".';

/** Makes a world on the calling thread, starts its helpers and runs the game's `setup`. */
export async function createWorld<P>(game: Game<P>, options: WorldOptions<NoInfer<P>> = {}): Promise<World> {
  const schema = schemaOf(game);
  const settings = settingsOf(withRecordedOptions(checkKeys('createWorld', options, WORLD_OPTION_KEYS)));
  if (settings.threads > 1 && schema.parallelSystems.length > 0 && !options.worker) {
    throw new ShoalError(
      'WORKER_REQUIRED',
      `to run "${schema.parallelSystems[0].name}" on ${settings.threads} threads, pass "worker": ` +
        'a function that starts a Worker whose script calls serve(game).',
    );
  }
  if (settings.threads > 1 && !canShareMemory()) {
    warn(NOT_ISOLATED);
    settings.threads = 1;
  }

  const attachment = await createAttachment(schema, settings);
  const crew = new Crew();
  const simulation = new Simulation(new Stage(await Heap.attach(attachment, 0), schema, settings), () =>
    crew.dispose(),
  );
  crew.onFailure = (error) => simulation.fail(error);
  simulation.pool.hasLostHelper = () => crew.hasLostWorker();
  if (options.timeoutMs !== undefined) simulation.limitTicks(2 * settings.timeoutMs);
  try {
    await startHelpers(crew, options.worker ?? builtInWorker, schema, settings, attachment);
    simulation.start(options);
  } catch (error) {
    await simulation.dispose();
    throw error;
  }
  crew.letProcessExit();
  return simulation.world;
}
