// What every thread does in a phase: claim work items and run them. See signals.ts for the protocol.
// A task is a kernel, or a function that this thread registered. All threads number them alike.
import { asShoalError } from '../errors.ts';
import type { Heap } from '../memory/heap.ts';
import { NO_ITEM } from './shares.ts';
import { ARGUMENTS, HELPERS_ASLEEP, TASK, LEAD_ASLEEP, PHASE, Signals, TIMED, UNFINISHED } from './signals.ts';
import { Stopwatch } from './stopwatch.ts';

/** What a phase does for each work item, given its number and up to three integers. */
export type Task = (item: number, a: number, b: number, c: number) => unknown;

/** How long a thread looks for more work before it sleeps. Waking it costs about 16 µs, and a tick has many phases. */
export const SPIN_MS = 0.25;
/** Looks at a shared word between two looks at the clock. */
export const SPINS_PER_CLOCK = 512;

export class WorkerThread {
  readonly signals: Signals;
  readonly stopwatch: Stopwatch;
  readonly tasks: Task[] = [];
  readonly taskNames: string[] = [];
  private readonly index: number;

  constructor(heap: Heap) {
    this.index = heap.thread;
    this.signals = new Signals(heap);
    this.stopwatch = new Stopwatch(heap);
    for (const exports of Object.values(heap.instances)) {
      for (const [name, kernel] of Object.entries(exports)) this.register(name, kernel as Task);
    }
  }

  /** Makes a function one that the pool can run. Every thread must register the same ones, in the same order. */
  register(name: string, task: Task): Task {
    this.tasks.push(task);
    this.taskNames.push(name);
    return task;
  }

  /** The name of the latest phase that was forked. */
  lastTaskName(): string {
    return this.taskNames[this.signals.words[TASK]] ?? 'a system';
  }

  /** Runs work items until none is left to claim: this thread's own, its neighbour's, and then the rest. */
  drain(): void {
    const { words, shares } = this.signals;
    let finished = this.drainShare(this.index);
    if ((this.index ^ 1) < shares.count) finished += this.drainShare(this.index ^ 1);
    for (let i = 1; i < shares.count; i++) finished += this.drainShare((this.index + i) % shares.count);
    const wasLast = finished > 0 && Atomics.sub(words, UNFINISHED, finished) === finished;
    if (wasLast && Atomics.load(words, LEAD_ASLEEP) === 1) Atomics.notify(words, UNFINISHED);
  }

  private drainShare(share: number): number {
    const { words, shares } = this.signals;
    for (let finished = 0; ; finished++) {
      const item = shares.claim(share, share === this.index);
      if (item === NO_ITEM) return finished;
      const timed = words[TIMED] === 1;
      if (timed) this.stopwatch.beginItem();
      this.tasks[words[TASK]](item, words[ARGUMENTS], words[ARGUMENTS + 1], words[ARGUMENTS + 2]);
      if (timed) this.stopwatch.endItem();
    }
  }

  /** A helper's whole life. Returns when the world stops or fails. */
  help(): void {
    try {
      while (true) {
        const phase = Atomics.load(this.signals.words, PHASE);
        if (!this.signals.running) return;
        this.drain();
        this.awaitPhaseAfter(phase);
      }
    } catch (thrown) {
      this.signals.fail(asShoalError('WORKER_FAILED', 'a helper failed', thrown));
    }
  }

  private awaitPhaseAfter(phase: number): void {
    const { words } = this.signals;
    const sleepAt = performance.now() + SPIN_MS;
    do {
      for (let spin = 0; spin < SPINS_PER_CLOCK; spin++) if (Atomics.load(words, PHASE) !== phase) return;
    } while (performance.now() < sleepAt);

    Atomics.add(words, HELPERS_ASLEEP, 1);
    Atomics.wait(words, PHASE, phase);
    Atomics.sub(words, HELPERS_ASLEEP, 1);
  }
}
