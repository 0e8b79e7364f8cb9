// A flash runs down as a tick starts, so even the shortest is in the frame of the tick that set it.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { flashKernels } from '../../../generated/flash.ts';
import { Flash } from './components.ts';

const FLASHING = { all: [Flash] };

function dim({ pool, selector, context: { heap, table } }: Simulation): void {
  pool.run(heap.kernelsOf(flashKernels).dimChunk, selector.listChunks(FLASHING), table.rowCount);
}

/** The plugin for `Flash`. */
export const flashes: Plugin = defineFeature<Simulation>({
  name: 'flashes',
  components: [Flash],
  kernels: flashKernels,
  start: (simulation) => simulation,
  steps: [{ name: 'dim', at: 'start', run: dim }],
  packing: {
    restyle: ({ pool, context }, pieces) => pool.run(context.heap.kernelsOf(flashKernels).flashPiece, pieces),
  },
});
