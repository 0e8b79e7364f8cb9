// Records one tick: which system had the turn, and what each thread did meanwhile. The pool holds a timeline only
// while a tick is being profiled, so other ticks read no clock and allocate nothing for it.
import type { Share, Stopwatch } from './stopwatch.ts';

/** A stretch of a profiled tick. Times are in milliseconds from the tick's start. */
export interface Span {
  name: string;
  start: number;
  end: number;
}

/** What one thread did for a stretch of a tick. For a built-in's work, `name` is a label that may change. */
export interface ThreadSpan extends Span {
  /** Its share of work that any thread can take; work that only the world's own thread does; or nothing. */
  kind: 'parallel' | 'serial' | 'wait';
  /** The system that had the turn. */
  system: string;
  /** How many ranges of rows, or other pieces of work, it took. 0 unless it is `parallel`. */
  items: number;
  /** In a world with one thread, for work that more threads would have shared: how long each item took. */
  itemMs?: number[];
}

/** Where the time of one tick went. */
export interface TickProfile {
  /** The tick's number. */
  tick: number;
  /** The tick's length, in milliseconds. */
  ms: number;
  /** The systems' turns, in order and with no gaps. The engine's other steps are named in brackets, as "(input)" is. */
  systems: Span[];
  /** For each thread, the world's own first, spans in order that cover the whole tick. */
  threads: ThreadSpan[][];
}

export class Timeline {
  private readonly origin: number;
  private readonly systems: Span[] = [];
  private readonly threads: ThreadSpan[][];
  private phaseStart = 0;
  private readonly itemEnds: number[] = [];

  constructor(
    private readonly stopwatch: Stopwatch,
    threads: number,
  ) {
    this.threads = Array.from({ length: threads }, () => []);
    this.origin = stopwatch.now();
  }

  /** Ends the last system's turn and begins the next. */
  beginSystem(name: string): void {
    const start = this.systems.length > 0 ? this.endSystem() : 0;
    this.systems.push({ name, start, end: start });
  }

  beginPhase(): void {
    this.phaseStart = this.now();
  }

  endItem(): void {
    this.itemEnds.push(this.now());
  }

  /** For a phase that the lead ran alone. */
  endInlinePhase(name: string, items: number): void {
    if (items === 0) return;
    this.idleUntil(0, this.phaseStart);
    const itemMs = this.itemEnds.splice(0).map((end, i, ends) => end - (i > 0 ? ends[i - 1] : this.phaseStart));
    this.extend(0, 'parallel', name, this.now(), items);
    if (itemMs.length > 0) this.threads[0].at(-1)!.itemMs = itemMs;
  }

  endForkedPhase(name: string): void {
    const end = this.now();
    this.idleUntil(0, this.phaseStart);
    for (let thread = 0; thread < this.threads.length; thread++) {
      const share = this.stopwatch.take(thread);
      if (share) this.addShare(thread, name, share, end);
    }
    this.extend(0, 'wait', 'wait', end);
  }

  finish(tick: number): TickProfile {
    return { tick, ms: this.endSystem(), systems: this.systems, threads: this.threads };
  }

  /**
   * A worker's clock can be off, as when the machine slept before the worker started. Its share must have lain
   * between the fork and the join, so it is moved there by as little as it takes.
   */
  private addShare(thread: number, name: string, share: Share, phaseEnd: number): void {
    const length = share.end - share.start;
    const start = Math.max(this.phaseStart, Math.min(share.start - this.origin, phaseEnd - length));
    this.idleUntil(thread, start);
    this.extend(thread, 'parallel', name, Math.min(start + length, phaseEnd), share.items);
  }

  private endSystem(): number {
    const end = this.now();
    for (let thread = 0; thread < this.threads.length; thread++) this.idleUntil(thread, end);
    return (this.systems.at(-1)!.end = end);
  }

  /** Outside a phase, the lead works alone and the helpers wait. */
  private idleUntil(thread: number, end: number): void {
    if (thread === 0) this.extend(0, 'serial', this.systems.at(-1)!.name, end);
    else this.extend(thread, 'wait', 'wait', end);
  }

  private extend(thread: number, kind: ThreadSpan['kind'], name: string, end: number, items = 0): void {
    const spans = this.threads[thread];
    const start = spans.at(-1)?.end ?? 0;
    if (end > start || items > 0) spans.push({ kind, name, system: this.systems.at(-1)!.name, start, end, items });
  }

  private now(): number {
    return this.stopwatch.now() - this.origin;
  }
}
