// Colliders: an index of them, the contacts between them, and spatial queries.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { EARLY, LAST, LATE, ON_CLIENTS, PREDICTED } from '../../../core/systems/schedule.ts';
import { builtInSystem } from '../../../core/systems/system.ts';
import { collisionKernels } from '../../../generated/collision.ts';
import { WorldTransform } from '../hierarchy/components.ts';
import { hierarchy } from '../hierarchy/index.ts';
import { movementPlugin } from '../movement/index.ts';
import { Collision } from './collision.ts';
import { Collider } from './components.ts';
import { digestCollision } from './digest.ts';
import { COLLISION_MEMORY } from './memory.ts';
import { SpatialQueries } from './queries.ts';
import { releaseWaitingRows } from './reclaim.ts';
import { RowContacts } from './row-contacts.ts';
import { readCollision, saveCollision } from './saving.ts';

/** The built-in that finds contacts and pushes solids apart. It runs after `hierarchy`. */
export const collision = builtInSystem('collision', hierarchy);

export const collisionPlugin = defineFeature({
  name: 'collision',
  components: [Collider],
  memory: COLLISION_MEMORY,
  kernels: collisionKernels,
  systems: [collision],
  attach: (context) => ({ queries: new SpatialQueries(context), rowContacts: new RowContacts(context.heap) }),
  start(simulation) {
    const state = new Collision(simulation, simulation.get(movementPlugin));
    simulation.edits.reclaimRows = () => releaseWaitingRows(state, simulation);
    return state;
  },
  steps: [
    {
      at: 'start',
      order: EARLY,
      modes: ON_CLIENTS,
      whilePaused: true,
      run: (state, paused) => state.beginTick(paused),
    },
    // The solids have a step after each of the first two: they meet the walls, and then each other.
    { at: collision, order: EARLY, modes: PREDICTED, reads: [WorldTransform], run: (state) => state.indexStatics() },
    { at: collision, modes: PREDICTED, reads: [WorldTransform], run: (state) => state.detect() },
    { at: collision, order: LATE, modes: PREDICTED, run: (state) => state.finishPass() },
    { at: 'end', order: LAST, modes: ON_CLIENTS, whilePaused: true, run: (state) => state.endTick() },
  ],
  beforeSystem: (state, _written, _items, system) => state.beforeSystem(system),
  afterSystem: (state, system) => state.neighbours.afterSystem(system),
  clear: (state) => state.forgetRows(),
  reset: (state) => state.reset(),
  save: saveCollision,
  digest: digestCollision,
  read: readCollision,
});
