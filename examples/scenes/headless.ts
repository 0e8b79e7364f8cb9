// A standard scene as a world in Node, for tests and benchmarks.
import { createWorld, defineGame, Worker, type World, type WorldOptions } from 'shoal-engine';
import { scenes, type SceneName } from './index.ts';

export function createScene(name: SceneName, entities: number, options: WorldOptions = {}): Promise<World> {
  const { game, limits } = scenes[name].build(entities);
  const script = new URL(`./headless-worker.ts?scene=${name}&entities=${entities}`, import.meta.url);
  return createWorld(defineGame(game), { ...limits, worker: () => new Worker(script, { type: 'module' }), ...options });
}
