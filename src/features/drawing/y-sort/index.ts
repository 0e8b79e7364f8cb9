// A key has no room for a y beside its `zIndex`. The sort is stable, so the sprites are sorted by y first, and the usual
// sort then keeps that order among equals.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { ySortKernels } from '../../../generated/y-sort.ts';
import { Sprite } from '../view/components.ts';
import { LENS_REACH_Y, LENS_Y } from '../view/kernels/format.ts';
import { packingMemory } from '../view/memory.ts';
import type { KeySorter } from '../view/pack-hooks.ts';
import { SortByY } from './components.ts';
import { ySortMemory } from './memory.ts';

const RANKED = { any: [SortByY, Sprite] };

/** The ranks are finest around the view. They move with it in large steps, so that near ties do not flicker as it pans. */
function rankRows({ pool, selector, context: { heap, table } }: Simulation): void {
  const { lens } = heap.get(packingMemory);
  let reach = 2 ** -20;
  while (reach < lens[LENS_REACH_Y]) reach *= 2;
  heap.get(ySortMemory).range.set([Math.round(lens[LENS_Y] / reach) * reach, reach]);
  pool.run(heap.kernelsOf(ySortKernels).rankChunk, selector.listChunks(RANKED), table.rowCount);
}

function presort(simulation: Simulation, pieces: number, sorter: KeySorter): void {
  const { pool, context } = simulation;
  const { keyByY, restoreKeys } = context.heap.kernelsOf(ySortKernels);
  const depthsDiffer = sorter.keysDiffer();
  rankRows(simulation);
  pool.run(keyByY, pieces, Number(depthsDiffer));
  sorter.sort();
  if (!depthsDiffer) return;
  pool.run(restoreKeys, pieces, sorter.passes);
  sorter.keysChanged();
}

/** The plugin for `SortByY`. */
export const ySorting: Plugin = defineFeature<Simulation>({
  name: 'ySorting',
  components: [SortByY],
  memory: [ySortMemory],
  kernels: ySortKernels,
  start: (simulation) => simulation,
  packing: { presort },
});
