// Text in the world. The pool sets it as extra sprites, from tables that the page has made of pixi's bitmap fonts.
import { checkInteger, checkKeys } from '../../../core/checks.ts';
import { ShoalError, warn } from '../../../core/errors.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { labelsKernels } from '../../../generated/labels.ts';
import { describeId } from '../view/frames.ts';
import { EXTRA_COUNT } from '../view/kernels/format.ts';
import { packingMemory } from '../view/memory.ts';
import { Label, LabelNumber, LabelText } from './components.ts';
import { letteringMemory } from './memory.ts';

/** What `labels` takes. */
export interface LabelsOptions {
  /** How many characters can be in view at once. The default is 100,000. */
  maxGlyphs?: number;
}

const LABELLED = { all: [Label] };

class Lettering {
  private hasWarned = false;

  constructor(private readonly simulation: Simulation) {}

  add(firstPiece: number, frameNumber: number): number {
    const { pool, selector, context } = this.simulation;
    const { heap, table } = context;
    const items = selector.listChunks(LABELLED);
    pool.run(heap.kernelsOf(labelsKernels).packLabels, items, table.rowCount, firstPiece, frameNumber);
    const row = heap.get(letteringMemory).unknownFont[0] - 1;
    if (row < 0) return items;
    const font = describeId(table.slotOf(Label).columns.font[row]);
    const detail = `entity ${table.handles[row]} has a label in the font ${font}, which "fonts" in play does not have.`;
    throw new ShoalError('MISSING_TEXTURE', detail);
  }

  warnIfFull(): void {
    const { heap, table } = this.simulation.context;
    const { layerCounts, recordSlots } = heap.get(packingMemory);
    if (this.hasWarned || table.rowStride + layerCounts[EXTRA_COUNT] <= recordSlots) return;
    this.hasWarned = true;
    warn('more text is in view than a frame has room for, so some is left out. Raise "maxGlyphs" in labels.');
  }
}

/** Makes the plugin for `Label`. `play` then needs `fonts`. */
export function labels(options: LabelsOptions = {}): Plugin {
  const { maxGlyphs = 100_000 } = checkKeys('labels', options, ['maxGlyphs']);
  checkInteger('"maxGlyphs"', maxGlyphs, 1, ROW_MASK);
  return defineFeature<Lettering>({
    name: 'labels',
    limits: { maxGlyphs },
    components: [Label, LabelNumber, LabelText],
    memory: [letteringMemory],
    kernels: labelsKernels,
    start: (simulation) => new Lettering(simulation),
    drawing: () => import('./drawing.ts'),
    packing: {
      extraSprites: () => maxGlyphs,
      add: (lettering, firstPiece, frameNumber) => lettering.add(firstPiece, frameNumber),
      restyle: (lettering) => lettering.warnIfFull(),
    },
  });
}
