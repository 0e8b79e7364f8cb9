// Cuts a frame's records into runs, each of which is one draw call. A layer is one run, unless the page draws something
// between its sprites or they need more textures than a draw call has slots.
import { warn } from '../../../core/errors.ts';
import type { Views } from '../../../core/memory/regions.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { viewKernels, type ViewKernels } from '../../../generated/view.ts';
import { Sprite } from './components.ts';
import { NUMBER, RECORD_COUNT, RUN_COUNT, type PackedFrame } from './frame-buffers.ts';
import { describeId } from './frames.ts';
import { EXTRA_WORDS, LAYER_BACK, LAYER_FRONT, LAYER_OVERLAY, LAYER_WORLD } from './kernels/format.ts';
import { FIRST_PICTURE_CELL, NO_SOURCE, RUN_DEPTH, RUN_SOURCES, RUN_WORDS, TEXTURE_SLOTS } from './kernels/format.ts';
import { packingMemory } from './memory.ts';
import type { Cut } from './viewing.ts';

const FRAMES_BETWEEN_CHECKS = 60;

export class RunLister {
  /** Whether one draw call has slots for all the textures. */
  private texturesFit = true;
  private lacksTextures = false;
  private checkedAt = -Infinity;
  private readonly warnedFrames = new Set<number>();
  private readonly memory: Views<typeof packingMemory>;
  private readonly kernels: ViewKernels;
  private readonly sprites: Record<string, ArrayLike<number>>;
  private readonly rowStride: number;

  constructor({ context: { heap, table } }: Simulation) {
    this.memory = heap.get(packingMemory);
    this.kernels = heap.kernelsOf(viewKernels);
    this.sprites = table.slotOf(Sprite).columns;
    this.rowStride = table.rowStride;
  }

  /** Says which texture each cell is in. */
  useTextures(cellSources: ArrayLike<number>): void {
    this.memory.cellSources.set(cellSources);
    this.texturesFit = this.memory.cellSources.every((source) => source < TEXTURE_SLOTS);
    this.lacksTextures = this.memory.cellSources.includes(NO_SOURCE, FIRST_PICTURE_CELL);
  }

  /** A sprite whose texture is late is not drawn, so one whose texture was forgotten would be absent in silence. */
  warnOfMissingTexture({ header, looks }: PackedFrame, spriteCount: number): void {
    if (!this.lacksTextures || header[NUMBER] < this.checkedAt + FRAMES_BETWEEN_CHECKS) return;
    this.checkedAt = header[NUMBER];
    const record = this.kernels.firstUntextured(looks.byteOffset, spriteCount);
    const id = this.sprites.frame[this.memory.rows[record]];
    if (record < 0 || this.warnedFrames.has(id)) return;
    this.warnedFrames.add(id);
    warn(`a sprite shows the frame ${describeId(id)}, which has no texture yet. Give it one with app.addTextures.`);
  }

  list({ header, looks, runs }: PackedFrame, spriteCount: number, cuts: readonly Cut[] = []): void {
    const counts = this.memory.layerCounts;
    counts[LAYER_WORLD] = spriteCount - counts[LAYER_BACK] - counts[LAYER_FRONT];
    const depths = floatsOf(runs);
    let [start, at] = [0, 0];
    for (let layer = LAYER_BACK; layer <= LAYER_OVERLAY; layer++) {
      for (const layerEnd = start + counts[layer]; start < layerEnd; at += RUN_WORDS) {
        for (let slot = 0; slot < TEXTURE_SLOTS; slot++) runs[at + RUN_SOURCES + slot] = slot;
        const depth = (depths[at + RUN_DEPTH] = layer === LAYER_OVERLAY ? 0 : this.depthOf(start));
        const cut = cuts.find((each) => each.layer === layer && each.zIndex > depth);
        let end = cut ? this.firstFrom(cut.zIndex, start, layerEnd) : layerEnd;
        if (!this.texturesFit) end = this.kernels.fillRun(looks.byteOffset, start, end, runs.byteOffset + at * 4);
        runs.set([layer, start, end - start], at);
        start = end;
      }
    }
    header[RECORD_COUNT] = start;
    header[RUN_COUNT] = at / RUN_WORDS;
  }

  private depthOf(record: number): number {
    const row = this.memory.rows[record];
    const extra = row - this.rowStride;
    return extra < 0 ? this.sprites.zIndex[row] : this.memory.extras[extra * EXTRA_WORDS];
  }

  /** The first record after `behind` with this `zIndex` or a higher one, or `end`. */
  private firstFrom(zIndex: number, behind: number, end: number): number {
    while (end - behind > 1) {
      const middle = (behind + end) >> 1;
      if (this.depthOf(middle) < zIndex) behind = middle;
      else end = middle;
    }
    return end;
  }
}
