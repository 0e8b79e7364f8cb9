// A key has no room for a y beside its `zIndex`. The sort is stable, so the sprites are sorted by y first, and the usual
// sort then keeps that order among equals.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { ySortKernels } from '../../../generated/y-sort.ts';
import { SortByY } from './components.ts';
import { ySortMemory } from './memory.ts';

/** The plugin for `SortByY`. */
export const ySorting: Plugin = defineFeature<Simulation>({
  name: 'ySorting',
  components: [SortByY],
  memory: [ySortMemory],
  kernels: ySortKernels,
  start: (simulation) => simulation,
  packing: {
    presort({ pool, context }, pieces, sort) {
      const { keyByY, restoreKeys } = context.heap.kernelsOf(ySortKernels);
      pool.run(keyByY, pieces);
      const passes = sort();
      pool.run(restoreKeys, pieces, passes);
      return passes;
    },
  },
});
