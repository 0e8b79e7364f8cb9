// Lifetimes are state, and run down as a tick starts. The fade is only drawn, so `Sprite.alpha` stays the game's own.
import { CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { LAST } from '../../../core/systems/schedule.ts';
import { lifetimeKernels } from '../../../generated/lifetime.ts';
import { Lifetime } from './components.ts';
import { expiryMemory } from './memory.ts';

const MORTAL = { all: [Lifetime] };

function age({ pool, selector, edits, context: { heap, table } }: Simulation): void {
  const { rows, counts } = heap.get(expiryMemory);
  const items = selector.listChunks(MORTAL);
  pool.run(heap.kernelsOf(lifetimeKernels).ageChunk, items, table.rowCount);
  for (let item = 0; item < items; item++) {
    const start = table.chunks[item] * CHUNK_ROWS;
    for (let i = 0; i < counts[item]; i++) edits.destroy(rows[start + i]);
  }
}

/** The plugin for `Lifetime`. */
export const lifetimes: Plugin = defineFeature<Simulation>({
  name: 'lifetimes',
  components: [Lifetime],
  memory: [expiryMemory],
  kernels: lifetimeKernels,
  start: (simulation) => simulation,
  steps: [{ at: 'start', order: LAST, run: age }],
  packing: {
    restyle: ({ pool, context }, pieces) => pool.run(context.heap.kernelsOf(lifetimeKernels).fadePiece, pieces),
  },
});
