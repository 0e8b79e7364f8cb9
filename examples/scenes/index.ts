// The standard scenes by name.
import { orbits } from './orbits.ts';
import { drift, islands, mixed, swarm, volume } from './swarms.ts';

export type { Scene, SceneSetup } from './scene.ts';

export const scenes = { swarm, drift, mixed, islands, volume, orbits };

export type SceneName = keyof typeof scenes;
