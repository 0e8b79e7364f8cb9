// The standard scenes by name.
import { orbits } from './orbits.ts';
import { battle } from './battle.ts';
import { bullets } from './bullets.ts';
import { flock } from './flock.ts';
import { horde, throng } from './horde.ts';
import { siege } from './siege.ts';
import { crowd, tiles } from './solids.ts';
import { drift, islands, mixed, swarm, volume } from './swarms.ts';

export type { Scene, SceneSetup } from './scene.ts';

export const scenes = {
  throng,
  battle,
  horde,
  siege,
  swarm,
  drift,
  mixed,
  islands,
  bullets,
  tiles,
  crowd,
  flock,
  volume,
  orbits,
};

export type SceneName = keyof typeof scenes;
