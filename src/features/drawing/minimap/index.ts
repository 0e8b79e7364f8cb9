// A minimap's dots are extra sprites in its own layer, which the pool packs. No tick does anything for it.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { minimapKernels } from '../../../generated/minimap.ts';
import { ScreenTransform } from '../../physics/hierarchy/components.ts';
import { hierarchyPlugin } from '../../physics/hierarchy/index.ts';
import { Sprite } from '../view/components.ts';
import { partOf, type PackedFrame } from '../view/frame-buffers.ts';
import { Minimap, MinimapDot } from './components.ts';
import { minimapMemory } from './memory.ts';

const PANELS = { all: [Minimap, ScreenTransform, Sprite] };
const SHOWN = { any: [Minimap, MinimapDot] };

/** Only the first map whose sprite is drawn gets the dots. */
function add({ pool, selector, context }: Simulation, firstPiece: number, frameNumber: number): number {
  const { heap, table } = context;
  const { findPanel, packDots } = heap.kernelsOf(minimapKernels);
  const { x, y, follow } = table.slotOf(Minimap).columns;
  const isDrawn = (row: number): boolean => {
    const target = table.rowOf(follow[row]);
    const from = (axis: number): number => (target < 0 ? 0 : context.get(hierarchyPlugin).of(target, axis));
    return findPanel(row, firstPiece, from(0) + x[row], from(1) + y[row]);
  };
  if (!selector.borrow(PANELS).some(isDrawn)) return 0;
  const items = selector.listChunks(SHOWN);
  pool.run(packDots, items, table.rowCount, firstPiece, frameNumber);
  return items;
}

function finish({ context }: Simulation, { index }: PackedFrame): void {
  const { panel, shownPanels } = context.heap.get(minimapMemory);
  partOf(shownPanels, index).set(panel);
  panel.fill(0);
}

/** The plugin for `Minimap` and `MinimapDot`. */
export const minimaps: Plugin = defineFeature<Simulation>({
  name: 'minimaps',
  components: [Minimap, MinimapDot],
  memory: [minimapMemory],
  kernels: minimapKernels,
  start: (simulation) => simulation,
  packing: { extraSprites: (rows) => rows, add, finish },
  drawing: () => import('./drawing.ts'),
});
