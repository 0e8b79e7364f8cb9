// After each collision pass, the pool puts the colliders that are sought in a tree, and searches it for every `Target`.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { targetingKernels } from '../../../generated/targeting.ts';
import { collision, collisionPlugin } from '../../physics/collision/index.ts';
import { WorldTransform } from '../../physics/hierarchy/components.ts';
import { Target } from './components.ts';
import { FILED_LAYERS, ITEM_LEAVES, ITEMS_PER_CHUNK, LANES } from './kernels/format.ts';
import { targetsMemory } from './memory.ts';
import { TargetTree } from './tree.ts';

const SEEKERS = { all: [Target] };

function findTargets(simulation: Simulation, tree: TargetTree): void {
  const { pool, selector, context } = simulation;
  const { heap, table } = context;
  const chunks = selector.listChunks(SEEKERS);
  if (chunks === 0) return;
  const kernels = heap.kernelsOf(targetingKernels);
  const { statics, moving } = simulation.get(collisionPlugin);
  heap.get(targetsMemory).header[FILED_LAYERS] = 0;
  pool.run(kernels.noteLayers, chunks, table.rowCount);
  const leaves = tree.build(statics.count + moving.count);
  pool.run(kernels.dealSeekers, chunks * ITEMS_PER_CHUNK, table.rowCount, leaves * LANES);
  pool.run(kernels.searchPackets, Math.ceil(leaves / ITEM_LEAVES), leaves, table.rowCount);
}

/** The plugin for `Target`. */
export const targeting: Plugin = defineFeature<() => void>({
  name: 'targeting',
  components: [Target],
  memory: [targetsMemory],
  kernels: targetingKernels,
  start(simulation) {
    const tree = new TargetTree(simulation);
    return () => findTargets(simulation, tree);
  },
  steps: [
    {
      name: 'findTargets',
      at: collision,
      after: ['collision.finishPass'],
      reads: [WorldTransform],
      run: (find) => find(),
    },
  ],
});
