// After each collision pass, the pool puts the colliders that are sought in a tree, and searches it for every `Target`.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { targetingKernels } from '../../../generated/targeting.ts';
import { collision, collisionPlugin } from '../../physics/collision/index.ts';
import { WorldTransform } from '../../physics/hierarchy/components.ts';
import { Target } from './components.ts';
import { ITEMS_PER_CHUNK, SOUGHT_LAYERS } from './kernels/format.ts';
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
  heap.get(targetsMemory).header[SOUGHT_LAYERS] = 0;
  pool.run(kernels.noteSoughtLayers, chunks, table.rowCount);
  tree.build(statics.count + moving.count);
  pool.run(kernels.findTargets, chunks * ITEMS_PER_CHUNK, table.rowCount);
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
