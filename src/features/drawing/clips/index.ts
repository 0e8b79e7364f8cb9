// `Animation` plays the cells. Just before it does, a clip rewinds it if the frame has changed, and looks ahead to see
// whether this tick's step reaches the end.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { ON_CLIENTS } from '../../../core/systems/schedule.ts';
import { clipsKernels } from '../../../generated/clips.ts';
import { Clip } from './components.ts';

const PLAYING = { all: [Clip] };

function follow({ pool, selector, context: { heap, table } }: Simulation): void {
  pool.run(heap.kernelsOf(clipsKernels).followChunk, selector.listChunks(PLAYING), table.rowCount);
}

/** The plugin for `Clip`. */
export const clips: Plugin = defineFeature<Simulation>({
  name: 'clips',
  components: [Clip],
  kernels: clipsKernels,
  start: (simulation) => simulation,
  steps: [{ name: 'follow', at: 'end', before: ['view.animate'], modes: ON_CLIENTS, run: follow }],
});
