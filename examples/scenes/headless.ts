// A standard scene as a world in Node, for tests and benchmarks.
import { createWorld, defineGame, Worker, type World, type WorldOptions } from 'shoal-engine';
import { scenes, type SceneName } from './index.ts';

/** A caller that needs the scene's own definitions builds it first, and passes that last. */
export function createScene(
  name: SceneName,
  entities: number,
  options: WorldOptions = {},
  { game, limits } = scenes[name].build(entities),
): Promise<World> {
  const script = new URL(`./headless-worker.ts?scene=${name}&entities=${entities}`, import.meta.url);
  return createWorld(defineGame(game), { ...limits, worker: () => new Worker(script, { type: 'module' }), ...options });
}
