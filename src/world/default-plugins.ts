// The plugins that every world has. Their order gives their components' mask bits and the fingerprint's lines, so it
// never changes, and a new feature is never added here: games list it under `plugins`.
import type { PluginParts } from '../core/plugins/plugin.ts';
import { collisionPlugin } from '../features/physics/collision/index.ts';
import { hierarchyPlugin } from '../features/physics/hierarchy/index.ts';
import { inputPlugin } from '../features/gameplay/input/index.ts';
import { movementPlugin } from '../features/physics/movement/index.ts';
import { replicationPlugin } from '../features/gameplay/replication/index.ts';
import { solidsPlugin } from '../features/physics/solids/index.ts';
import { wallsPlugin } from '../features/physics/walls/index.ts';
import { viewPlugin } from '../features/drawing/view/index.ts';

export const DEFAULT_PLUGINS: readonly PluginParts[] = [
  movementPlugin,
  collisionPlugin,
  wallsPlugin,
  solidsPlugin,
  hierarchyPlugin,
  viewPlugin,
  inputPlugin,
  replicationPlugin,
];
