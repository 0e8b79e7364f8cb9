// The lead's side: it writes bursts into the rings and keeps the clock. Without a page there are no rings to write.
import type { Views } from '../../../core/memory/regions.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { FeatureCommand } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { hooksOf, isHiddenAt, type BoundHooks } from '../view/pack-hooks.ts';
import type { Effect } from './effect.ts';
import { BIRTH_WORD, BURST_WORDS, burstsMemory, CLOCK, CLOCK_STEPS, frameAt, LAST_CLOCK } from './memory.ts';
import { RANGES, ringsOf } from './memory.ts';

/** The effect's index, x, y, vx, vy, angle, scale and tint. */
export type Burst = Float64Array;
export const BURST_LENGTH = 8;

/** Bursts are numbered as they come. Those from `first` up to `next` may still be alive. */
interface Ring {
  readonly words: Uint32Array;
  readonly floats: Float32Array;
  first: number;
  next: number;
}

export class Bursts {
  readonly memory: Views<typeof burstsMemory>;
  readonly isDrawn: boolean;
  /** Ticks that the world has run unpaused. */
  ticks = 0;
  /** A client runs a tick's predicted systems many times over. */
  isPredicting = false;
  /** For whoever is about to call `add`. */
  readonly draft: Burst = new Float64Array(BURST_LENGTH);
  private shownTicks = 0;
  private hooks: BoundHooks[] | undefined;
  private readonly rings: Ring[];

  constructor(
    readonly simulation: Simulation,
    readonly effects: readonly Effect[],
  ) {
    this.memory = simulation.context.heap.get(burstsMemory);
    this.isDrawn = this.memory.frames.length > 0;
    this.rings = ringsOf(this.memory.rings, effects).map((words) => ({
      words,
      floats: floatsOf(words),
      first: 0,
      next: 0,
    }));
  }

  /** `late` is how far into this tick it is born, from 0 to 1. */
  add(burst: Burst, late = 0): void {
    if (!this.isDrawn || this.isPredicting) return;
    if (isHiddenAt((this.hooks ??= hooksOf(this.simulation)), burst[1], burst[2])) return;
    const ring = this.rings[burst[0]];
    const { words, floats } = ring;
    const at = (ring.next++ * BURST_WORDS) % words.length;
    for (let i = 0; i < BIRTH_WORD; i++) floats[at + i] = burst[1 + i];
    words[at + BIRTH_WORD] = (this.ticks + late) * CLOCK_STEPS;
    floats[at + BIRTH_WORD + 1] = burst[5];
    floats[at + BIRTH_WORD + 2] = burst[6];
    words[at + BIRTH_WORD + 3] = burst[7];
  }

  /** Adds a burst with none of the options. */
  addAt(effect: number, x: number, y: number, angle: number, late = 0): void {
    const { draft } = this;
    draft[0] = effect;
    draft[1] = x;
    draft[2] = y;
    draft[3] = draft[4] = 0;
    draft[5] = angle;
    draft[6] = 1;
    draft[7] = 0xffffff;
    this.add(draft, late);
  }

  /** Takes the events that the page is about to be given, so each counts once. */
  fireOnEvents(): void {
    this.effects.forEach(({ on }, effect) => {
      if (!on || !this.isDrawn) return;
      const { columns, cursors, length } = this.simulation.context.events.logOf(on);
      const [x, y, angle] = ['x', 'y', 'angle'].map((name) => columns[on.list.names.indexOf(name)]);
      for (let i = cursors[cursors.length - 1]; i < length; i++) this.addAt(effect, x[i], y[i], angle?.[i] ?? 0);
    });
  }

  /** Tells the page what to draw with this frame. */
  describe(frameNumber: number, drawing: boolean): void {
    const frame = frameAt(this.memory.frames, frameNumber);
    const { tickRate } = this.simulation.context.schema.game;
    const since = Math.max(this.shownTicks, this.ticks - 1);
    frame[CLOCK] = this.ticks * CLOCK_STEPS;
    frame[LAST_CLOCK] = since * CLOCK_STEPS;
    this.shownTicks = this.ticks;
    this.rings.forEach((ring, i) => {
      const { seconds, maxBursts } = this.effects[i];
      const ageOf = (burst: number): number =>
        (frame[LAST_CLOCK] - ring.words[((burst * BURST_WORDS) % ring.words.length) + BIRTH_WORD]) | 0;
      ring.first = Math.max(ring.first, ring.next - maxBursts);
      while (ring.first < ring.next && ageOf(ring.first) >= seconds[1] * tickRate * CLOCK_STEPS) ring.first++;
      frame[RANGES + 2 * i] = drawing ? ring.first : 0;
      frame[RANGES + 2 * i + 1] = drawing ? ring.next : 0;
    });
  }

  clear(): void {
    for (const ring of this.rings) ring.first = ring.next;
    // So that no trail goes on from where an entity of the old world was.
    this.ticks++;
  }
}

export const burstCommand: FeatureCommand<Bursts> = {
  apply(bursts, reader) {
    for (let i = 0; i < BURST_LENGTH; i++) bursts.draft[i] = reader.read();
    bursts.add(bursts.draft);
  },
};
