// Lifetimes are state, and run down as a tick starts. The fade is only drawn, so `Sprite.alpha` stays the game's own.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { lifetimeKernels } from '../../../generated/lifetime.ts';
import { Lifetime } from './components.ts';

const MORTAL = { all: [Lifetime] };

function age({ pool, selector, edits, context: { heap, table } }: Simulation): void {
  pool.run(heap.kernelsOf(lifetimeKernels).ageChunk, selector.listChunks(MORTAL), table.rowCount);
  edits.destroyMarked();
}

/** The plugin for `Lifetime`. */
export const lifetimes: Plugin = defineFeature<Simulation>({
  name: 'lifetimes',
  components: [Lifetime],
  kernels: lifetimeKernels,
  start: (simulation) => simulation,
  steps: [{ name: 'age', at: 'start', run: age }],
  packing: {
    restyle: ({ pool, context }, pieces) => pool.run(context.heap.kernelsOf(lifetimeKernels).fadePiece, pieces),
  },
});
