// The lead's side: it writes stamps into the ring.
import { ShoalError } from '../../../core/errors.ts';
import { multiplyColours } from '../../../core/math/colours.ts';
import { mix, unitFromHash } from '../../../core/math/random.ts';
import type { Views } from '../../../core/memory/regions.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { ANGLE, Emitter, KIND, SCALE, TINT, X, Y, type Firing } from '../view/emitter.ts';
import { partOf } from '../view/frame-buffers.ts';
import { cellRanges, type CellRange } from '../view/frames.ts';
import { ANGLES_WORD, CELL_DISC, COLOUR_WORD, PLAIN_SIZE, STYLE_WORD, TEXEL_WORDS } from '../view/kernels/format.ts';
import type { Decal } from './kinds.ts';
import { CLOCK, END_WORD, EPOCH, FADE_SHIFT, FIRST, NEXT, stampsMemory } from './memory.ts';

const DISC = { width: PLAIN_SIZE, height: PLAIN_SIZE, first: CELL_DISC, count: 1 };

export class Stamps extends Emitter {
  private readonly memory: Views<typeof stampsMemory>;
  private readonly centres: Float32Array;
  private readonly sizes: Float32Array;
  private readonly pictures: (CellRange & { width: number; height: number })[];
  /** Stamps from `first` up to `next` may still be visible. */
  private first = 0;
  private next = 0;
  private epoch = 0;

  constructor(
    simulation: Simulation,
    private readonly decals: readonly Decal[],
  ) {
    const memory = simulation.context.heap.get(stampsMemory);
    super(simulation, decals, memory.headers.length > 0);
    this.memory = memory;
    [this.centres, this.sizes] = [memory.poses, memory.looks].map(floatsOf);
    const { frames = {} } = simulation.context.schema.game;
    const ranges = cellRanges(frames);
    this.pictures = decals.map(({ name, frame }) => {
      if (frame === undefined) return DISC;
      if (ranges.has(frame)) return { ...frames[frame], ...ranges.get(frame)! };
      throw new ShoalError(
        'MISSING_TEXTURE',
        `the decal "${name}" shows "${frame}", which must be one of the game's "frames", with no directions.`,
      );
    });
  }

  protected write(firing: Firing): void {
    const { poses, looks } = this.memory;
    const { sizes, tint, alpha, seconds, fade } = this.decals[firing[KIND]];
    const { width, height, first, count } = this.pictures[firing[KIND]];
    const { tickRate } = this.simulation.context.schema.game;
    const number = this.next++;
    const at = (number * TEXEL_WORDS) % poses.length;
    const random = (stream: number): number => unitFromHash(mix(number | 0, stream));

    const turns = Number.isNaN(firing[ANGLE]) ? random(0) : firing[ANGLE] / (2 * Math.PI);
    const fadeTicks = seconds === Infinity ? 0 : Math.min(Math.max(Math.round(fade * tickRate), 1), 0xffff);
    this.centres[at] = firing[X];
    this.centres[at + 1] = firing[Y];
    poses[at + END_WORD] = seconds === Infinity ? 0 : this.ticks + Math.ceil(seconds * tickRate);
    poses[at + ANGLES_WORD] = (Math.round(turns * 65_536) & 0xffff) | (fadeTicks << FADE_SHIFT);

    const size = firing[SCALE] * (sizes ? sizes[0] + (sizes.at(-1)! - sizes[0]) * random(1) : width);
    this.sizes[at] = size;
    this.sizes[at + 1] = (size * height) / width;
    looks[at + COLOUR_WORD] = (Math.round(alpha * 255) << 24) | multiplyColours(tint, firing[TINT]);
    looks[at + STYLE_WORD] = first + Math.floor(random(2) * count);
  }

  /** Tells the page what to draw with this frame. */
  describe(frameIndex: number, drawing: boolean): void {
    const { poses, headers } = this.memory;
    this.first = Math.max(this.first, this.next - poses.length / TEXEL_WORDS);
    for (; this.first < this.next; this.first++) {
      const end = poses[((this.first * TEXEL_WORDS) % poses.length) + END_WORD];
      if (end === 0 || end > this.ticks) break;
    }
    const header = partOf(headers, frameIndex);
    header[FIRST] = drawing ? this.first : this.next;
    header[NEXT] = this.next;
    header[CLOCK] = this.ticks;
    header[EPOCH] = this.epoch;
  }

  clear(): void {
    this.first = this.next;
    this.ticks = 0;
    this.epoch++;
  }
}
