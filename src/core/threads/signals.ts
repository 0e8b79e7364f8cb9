// The words through which a world's threads coordinate. Each group has a cache line of its own.
//
// A phase is some number of work items. The lead describes it, deals the items out (shares.ts), and changes PHASE to
// call the helpers. A thread reads the description only once it holds an item: the phase cannot end before that item
// does, so a thread that wakes late can never act on an old phase.
import { errorOf, reportOf, type ErrorReport, type ShoalError } from '../errors.ts';
import type { Heap } from '../memory/heap.ts';
import { pool } from './memory.ts';
import { Shares } from './shares.ts';

export const PHASE = 0;
export const TASK = 1;
export const ARGUMENTS = 2;
/** 1 if threads are to time their shares of the phase. */
export const TIMED = 5;
export const UNFINISHED = 16;
export const LEAD_ASLEEP = 17;
export const HELPERS_ASLEEP = 32;
export const STATE = 48;
const REPORT_BYTES = 49;

// Values of STATE.
const RUNNING = 0;
const REPORTING = 1;
const FAILED = 2;
const STOPPED = 3;

/** At most six bytes a character once escaped, for the detail and the stack. */
const REPORT_TEXT_LENGTH = 2600;

export class Signals {
  readonly words: Int32Array;
  readonly shares: Shares;
  private readonly report: Uint8Array;

  constructor(heap: Heap) {
    this.words = heap.get(pool).signals;
    this.shares = new Shares(heap);
    this.report = heap.get(pool).report;
  }

  get running(): boolean {
    return Atomics.load(this.words, STATE) === RUNNING;
  }

  /** Stops the world from any thread. A blocked thread hears no events, so the reason travels in the buffer too. */
  fail(error: ShoalError): void {
    if (Atomics.compareExchange(this.words, STATE, RUNNING, REPORTING) !== RUNNING) return;
    const { detail, stack, ...rest } = reportOf(error);
    const report = { ...rest, detail: detail.slice(0, REPORT_TEXT_LENGTH), stack: stack.slice(0, REPORT_TEXT_LENGTH) };
    const bytes = new TextEncoder().encode(JSON.stringify(report));
    this.report.set(bytes);
    this.words[REPORT_BYTES] = bytes.length;
    Atomics.store(this.words, STATE, FAILED);
    this.wakeAll();
  }

  /** The first failure that any thread reported. */
  failure(): ShoalError | undefined {
    if (Atomics.load(this.words, STATE) !== FAILED) return undefined;
    const text = new TextDecoder().decode(this.report.slice(0, this.words[REPORT_BYTES]));
    return errorOf(JSON.parse(text) as ErrorReport);
  }

  /** Lets the helpers leave their loops. */
  stop(): void {
    Atomics.compareExchange(this.words, STATE, RUNNING, STOPPED);
    this.wakeAll();
  }

  private wakeAll(): void {
    this.shares.withdraw();
    // A helper about to sleep expects the value it last saw, so change it.
    Atomics.add(this.words, PHASE, 1);
    Atomics.notify(this.words, PHASE);
    Atomics.notify(this.words, UNFINISHED);
  }
}
