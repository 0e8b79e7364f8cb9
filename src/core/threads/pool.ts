// Fork and join, from the world's own thread, which works alongside its helpers. See signals.ts for the protocol.
// A task's results must depend only on its work items, never on which thread ran them or in what order.
import { canBlock } from '#platform';
import { formatCount, ShoalError } from '../errors.ts';
import { ARGUMENTS, HELPERS_ASLEEP, TASK, LEAD_ASLEEP, PHASE, TIMED, UNFINISHED } from './signals.ts';
import { Timeline, type TickProfile } from './timeline.ts';
import { SPIN_MS, SPINS_PER_CLOCK, type Task, type WorkerThread } from './worker-thread.ts';

/** A sleeping lead wakes this often to look at the clock and the abort word. */
const NAP_MS = 50;

export class Pool {
  /** While true, every phase runs inline. Set it around work too small to repay a fork. */
  inline = false;
  /** Present only during `profile`. */
  timeline: Timeline | undefined;
  /** Asked while a join is slow. A helper that is killed cannot say so itself. */
  hasLostHelper = (): boolean => false;
  private readonly mayBlock = canBlock();

  constructor(
    readonly thread: WorkerThread,
    readonly threads: number,
    private readonly timeoutMs: number,
  ) {}

  /** Calls a kernel or a registered task once for each work item, on any threads, and returns when all have finished. */
  run(task: Task, items: number, a = 0, b = 0, c = 0): void {
    const { thread, timeline } = this;
    timeline?.beginPhase();
    if (items < 2 || this.threads === 1 || this.inline || !thread.signals.running) {
      const timesItems = timeline !== undefined && items > 1 && !this.inline;
      for (let item = 0; item < items; item++) {
        task(item, a, b, c);
        if (timesItems) timeline.endItem();
      }
      timeline?.endInlinePhase(thread.taskNames[thread.tasks.indexOf(task)], items);
    } else {
      this.fork(thread.tasks.indexOf(task), items, a, b, c);
      thread.drain();
      this.join();
      timeline?.endForkedPhase(thread.lastTaskName());
    }
  }

  /** Records `runTick`, which names its steps through `timeline`. */
  profile(tick: number, runTick: () => void): TickProfile {
    const outer = this.timeline;
    const timeline = (this.timeline = new Timeline(this.thread.stopwatch, this.threads));
    try {
      runTick();
      return timeline.finish(tick);
    } finally {
      this.timeline = outer;
    }
  }

  private fork(task: number, items: number, a: number, b: number, c: number): void {
    const { words, shares } = this.thread.signals;
    words[TIMED] = this.timeline ? 1 : 0;
    words[TASK] = task;
    words[ARGUMENTS] = a;
    words[ARGUMENTS + 1] = b;
    words[ARGUMENTS + 2] = c;
    Atomics.store(words, UNFINISHED, items);
    shares.deal(items);
    Atomics.add(words, PHASE, 1);
    if (Atomics.load(words, HELPERS_ASLEEP) > 0) Atomics.notify(words, PHASE, items - 1);
  }

  private join(): void {
    const { signals } = this.thread;
    const { words } = signals;
    for (let start = 0; ;) {
      for (let spin = 0; spin < SPINS_PER_CLOCK; spin++) if (Atomics.load(words, UNFINISHED) === 0) return;
      const failure = signals.failure();
      if (failure) throw failure;
      const waited = performance.now() - (start ||= performance.now());
      if (waited > this.timeoutMs) throw this.timeout();
      if (waited > NAP_MS && this.hasLostHelper()) throw signals.failure() ?? this.lost();
      if (waited > SPIN_MS && this.mayBlock) this.nap();
    }
  }

  private nap(): void {
    const { words } = this.thread.signals;
    Atomics.store(words, LEAD_ASLEEP, 1);
    const unfinished = Atomics.load(words, UNFINISHED);
    if (unfinished > 0) Atomics.wait(words, UNFINISHED, unfinished, NAP_MS);
    Atomics.store(words, LEAD_ASLEEP, 0);
  }

  private lost(): ShoalError {
    const detail = `a worker was killed, or ran out of memory, during "${this.thread.lastTaskName()}".`;
    return new ShoalError('WORKER_FAILED', detail);
  }

  private timeout(): ShoalError {
    return new ShoalError(
      'TIMEOUT',
      `a worker has not finished "${this.thread.lastTaskName()}" after ${formatCount(this.timeoutMs)} ms. ` +
        'It was killed, or the system never returns. If it is only slow, raise "timeoutMs" in createWorld or play.',
    );
  }
}
