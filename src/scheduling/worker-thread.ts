// What every thread does in a phase: claim work items and run them. See signals.ts for the protocol.
// A job is a kernel, or a function that this thread registered. All threads number them alike.
import { ShoalError, wrapError } from '../errors.ts';
import type { Kernels } from '../kernels/compiled.ts';
import type { Heap } from '../memory/heap.ts';
import {
  ARGUMENTS,
  HELPERS_ASLEEP,
  ITEM_COUNT,
  JOB,
  LEAD_ASLEEP,
  Signals,
  TIMED,
  UNCLAIMED,
  UNFINISHED,
} from './signals.ts';
import { Stopwatch } from './stopwatch.ts';

export interface Job {
  readonly name: string;
  readonly run: (item: number, a: number, b: number, c: number) => unknown;
}

/** The kernels that can be a phase: a work item and up to three integers. */
export type KernelName = { [K in keyof Kernels]: Kernels[K] extends Job['run'] ? K : never }[keyof Kernels];

/** How long a thread looks for more work before it sleeps. Waking it costs about 16 µs, and a tick has many phases. */
export const SPIN_MS = 0.25;
/** Looks at a shared word between two looks at the clock. */
export const SPINS_PER_CLOCK = 512;

export class WorkerThread {
  readonly signals: Signals;
  readonly stopwatch: Stopwatch;
  readonly jobs: Job[];

  constructor(heap: Heap) {
    this.signals = new Signals(heap);
    this.stopwatch = new Stopwatch(heap);
    this.jobs = Object.entries(heap.kernels).map(([name, run]) => ({ name, run: run as Job['run'] }));
  }

  register(job: Job): number {
    return this.jobs.push(job) - 1;
  }

  /** The job of the latest phase that was forked. */
  lastJobName(): string {
    return this.jobs[this.signals.words[JOB]]?.name ?? 'a system';
  }

  /** Runs work items until none is left to claim. */
  drain(): void {
    const { words } = this.signals;
    for (let left = Atomics.sub(words, UNCLAIMED, 1); left > 0; left = Atomics.sub(words, UNCLAIMED, 1)) {
      const job = this.jobs[words[JOB]];
      const timed = words[TIMED] === 1;
      if (timed) this.stopwatch.beginItem();
      job.run(words[ITEM_COUNT] - left, words[ARGUMENTS], words[ARGUMENTS + 1], words[ARGUMENTS + 2]);
      if (timed) this.stopwatch.endItem();
      const wasLast = Atomics.sub(words, UNFINISHED, 1) === 1;
      if (wasLast && Atomics.load(words, LEAD_ASLEEP) === 1) Atomics.notify(words, UNFINISHED);
    }
  }

  /** A helper's whole life. Returns when the world stops or fails. */
  help(): void {
    try {
      while (this.awaitWork()) this.drain();
    } catch (thrown) {
      this.signals.fail(thrown instanceof ShoalError ? thrown : wrapError('WORKER_FAILED', 'a helper failed', thrown));
    }
  }

  private awaitWork(): boolean {
    const { signals } = this;
    const { words } = signals;
    const sleepAt = performance.now() + SPIN_MS;
    do {
      for (let spin = 0; spin < SPINS_PER_CLOCK; spin++) if (Atomics.load(words, UNCLAIMED) > 0) return true;
    } while (performance.now() < sleepAt);

    Atomics.add(words, HELPERS_ASLEEP, 1);
    const seen = Atomics.load(words, UNCLAIMED);
    if (seen <= 0 && signals.running) Atomics.wait(words, UNCLAIMED, seen);
    Atomics.sub(words, HELPERS_ASLEEP, 1);
    return signals.running;
  }
}
