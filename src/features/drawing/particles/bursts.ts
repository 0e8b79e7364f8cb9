// The lead's side: it writes bursts into the rings and keeps the clock. Without a page there are no rings to write.
import { ShoalError } from '../../../core/errors.ts';
import type { Views } from '../../../core/memory/regions.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { ANGLE, Emitter, KIND, OWN, SCALE, TINT, X, Y, type Firing } from '../view/emitter.ts';
import { partOf } from '../view/frame-buffers.ts';
import { cellRanges } from '../view/frames.ts';
import type { Effect } from './effect.ts';
import { BIRTH_WORD, BURST_WORDS, burstsMemory, CLOCK, CLOCK_STEPS, LAST_CLOCK } from './memory.ts';
import { RANGES, ringsOf } from './memory.ts';

/** Bursts are numbered as they come. Those from `first` up to `next` may still be alive. */
interface Ring {
  readonly words: Uint32Array;
  readonly floats: Float32Array;
  first: number;
  next: number;
}

export class Bursts extends Emitter {
  readonly memory: Views<typeof burstsMemory>;
  private shownTicks = 0;
  private readonly rings: Ring[];

  constructor(
    simulation: Simulation,
    readonly effects: readonly Effect[],
  ) {
    const memory = simulation.context.heap.get(burstsMemory);
    super(simulation, effects, memory.headers.length > 0);
    const ranges = cellRanges(simulation.context.schema.game.frames);
    for (const { name, frame } of effects) {
      if (frame !== undefined && ranges.get(frame)?.count !== 1) {
        const detail = `the effect "${name}" shows "${frame}", which must be one of the game's "frames", of one cell.`;
        throw new ShoalError('MISSING_TEXTURE', detail);
      }
    }
    this.memory = memory;
    this.rings = ringsOf(this.memory.rings, effects).map((words) => ({
      words,
      floats: floatsOf(words),
      first: 0,
      next: 0,
    }));
  }

  /** A burst's own two numbers are the velocity that its particles inherit. */
  protected write(burst: Firing, late: number): void {
    const ring = this.rings[burst[KIND]];
    const { words, floats } = ring;
    const at = (ring.next++ * BURST_WORDS) % words.length;
    floats[at] = burst[X];
    floats[at + 1] = burst[Y];
    floats[at + 2] = burst[OWN];
    floats[at + 3] = burst[OWN + 1];
    words[at + BIRTH_WORD] = (this.ticks + late) * CLOCK_STEPS;
    floats[at + BIRTH_WORD + 1] = burst[ANGLE] || 0;
    floats[at + BIRTH_WORD + 2] = burst[SCALE];
    words[at + BIRTH_WORD + 3] = burst[TINT];
  }

  /** Tells the page what to draw with this frame. */
  describe(frameIndex: number, drawing: boolean): void {
    const header = partOf(this.memory.headers, frameIndex);
    const { tickRate } = this.simulation.context.schema.game;
    const since = Math.max(this.shownTicks, this.ticks - 1);
    header[CLOCK] = this.ticks * CLOCK_STEPS;
    header[LAST_CLOCK] = since * CLOCK_STEPS;
    this.shownTicks = this.ticks;
    this.rings.forEach((ring, i) => {
      const { seconds, maxBursts } = this.effects[i];
      const ageOf = (burst: number): number =>
        (header[LAST_CLOCK] - ring.words[((burst * BURST_WORDS) % ring.words.length) + BIRTH_WORD]) | 0;
      ring.first = Math.max(ring.first, ring.next - maxBursts);
      while (ring.first < ring.next && ageOf(ring.first) >= seconds[1] * tickRate * CLOCK_STEPS) ring.first++;
      header[RANGES + 2 * i] = drawing ? ring.first : 0;
      header[RANGES + 2 * i + 1] = drawing ? ring.next : 0;
    });
  }

  clear(): void {
    for (const ring of this.rings) ring.first = ring.next;
    // So that no trail goes on from where an entity of the old world was.
    this.ticks++;
  }
}
