// Colliders: an index of them, the contacts between them, and spatial queries.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { ON_CLIENTS, PREDICTED } from '../../../core/systems/schedule.ts';
import { builtInSystem } from '../../../core/systems/system.ts';
import { collisionKernels } from '../../../generated/collision.ts';
import { WorldTransform } from '../hierarchy/components.ts';
import { hierarchy } from '../hierarchy/index.ts';
import { movementPlugin } from '../movement/index.ts';
import { Collision } from './collision.ts';
import { Collider } from './components.ts';
import { COLLISION_MEMORY } from './memory.ts';
import { SpatialQueries } from './queries.ts';
import { releaseHeldRows } from './reclaim.ts';
import { RowContacts } from './row-contacts.ts';
import { readCollision, saveCollision } from './saving.ts';

/** The built-in that finds contacts and pushes solids apart. It runs after `hierarchy`. */
export const collision = builtInSystem('collision', hierarchy);

const PASS = { at: collision, modes: PREDICTED };
const EVERY_TICK = { modes: ON_CLIENTS, whilePaused: true };

export const collisionPlugin = defineFeature({
  name: 'collision',
  components: [Collider],
  memory: COLLISION_MEMORY,
  kernels: collisionKernels,
  systems: [collision],
  attach: (context) => ({ queries: new SpatialQueries(context), rowContacts: new RowContacts(context.heap) }),
  start(simulation) {
    const state = new Collision(simulation, simulation.get(movementPlugin));
    simulation.edits.onFull.push(() => releaseHeldRows(state, simulation));
    return state;
  },
  steps: [
    { ...EVERY_TICK, name: 'beginTick', at: 'start', run: (state, paused) => state.beginTick(paused) },
    { ...PASS, name: 'indexStatics', reads: [WorldTransform], run: (state) => state.indexStatics() },
    { ...PASS, name: 'findContacts', reads: [WorldTransform], run: (state) => state.detect() },
    {
      ...PASS,
      name: 'finishPass',
      run: (state) => state.finishPass(),
      runOnRow: (state, { row }) => state.movement.forgetPaths(row),
    },
    { ...EVERY_TICK, name: 'endTick', at: 'end', run: (state) => state.endTick() },
  ],
  beforeSystem: (state, _written, _items, system) => state.beforeSystem(system),
  afterSystem: (state, system) => state.neighbours.afterSystem(system),
  clear: (state) => state.forgetRows(),
  reset: (state) => state.reset(),
  save: saveCollision,
  read: readCollision,
});
