// The page's side of the suite `chromium`: a headless swarm that steps when it is asked to.
import { createWorld, defineGame, type World } from 'shoal-engine';
import { scenes } from '../../examples/scenes/index.ts';
import { burst } from '../harness/recorder.ts';

let world: World;

/** Resolves to how many threads it got. */
export async function start(entities: number, threads: number): Promise<number> {
  const { game, limits } = scenes.swarm.build(entities);
  world = await createWorld(defineGame(game), { ...limits, threads });
  return world.stats().threads;
}

export function sample(ms: number): number[] {
  world.step();
  return burst({ name: 'swarm', run: () => world.step() }, ms, 1);
}
