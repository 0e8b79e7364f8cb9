// How many sealed ticks a client runs in one step. The client runs a tick whenever one has arrived, so a late message makes
// it wait, and its buffer of ticks then grows. Ticks that stay buffered for a whole second only add lag, so it runs them too.
import { ShoalError } from '../../core/errors.ts';

/** Ticks to keep buffered beyond what the last second needed. */
const SPARE_TICKS = 1;
/** The longest buffer that is kept, and how far behind the client must be to catch up in full. */
const CUSHION_SECONDS = 0.5;
const HURRY_SECONDS = 1;
/** One step catches up for this long, so that messages are still read and frames still drawn. */
const STEP_BUDGET_MS = 50;
/**
 * A browser wakes a hidden page about once a second. So a client that rests between its steps may work for this share of
 * the time from one step to the next, up to a second.
 */
const WORKING_SHARE = 0.85;
/** The client gives up if it is this far behind, and has worked flat out for as long without gaining. */
const MAX_OVERLOAD_SECONDS = 5;

export class Pace {
  /** How long the present step may take. */
  budgetMs = STEP_BUDGET_MS;
  private last = { ms: 0, behind: 0 };
  private steps = 0;
  private fewestBuffered = Infinity;
  private surplus = 0;
  private isHurrying = false;
  /** A run of steps that have all used their whole budget: how far behind it began, and the time that they took. */
  private overload: { behind: number; ms: number } | undefined;

  constructor(
    private readonly tickRate: number,
    private readonly interval: number,
  ) {}

  /** `waiting` is the ticks that have arrived and not been run. */
  due(waiting: number): number {
    const { tickRate, interval } = this;
    // The ticks that have arrived tell how long ago the last step began.
    const periodMs = Math.min(((waiting - this.last.behind - interval) * 1000) / tickRate, 1000);
    const hasRested = periodMs - this.last.ms > STEP_BUDGET_MS;
    this.budgetMs = Math.max(hasRested ? periodMs * WORKING_SHARE : 0, STEP_BUDGET_MS);
    const cushion = interval + Math.ceil(CUSHION_SECONDS * tickRate);
    this.isHurrying = waiting > (this.isHurrying ? 2 * interval : interval + HURRY_SECONDS * tickRate);
    if (this.isHurrying) this.surplus = 0;
    const drains = this.surplus > 0 && this.steps % 2 === 0;
    if (drains) this.surplus--;
    const due = Math.min(waiting, Math.max(drains ? 2 : 1, waiting - (this.isHurrying ? interval : cushion)));

    this.fewestBuffered = Math.min(this.fewestBuffered, waiting - due);
    if (++this.steps % Math.ceil(tickRate) === 0) {
      this.surplus = this.fewestBuffered - SPARE_TICKS;
      this.fewestBuffered = Infinity;
    }
    return due;
  }

  /** Hears how long a step took, and how many ticks it left waiting. Throws if the client will never catch up. */
  spent(ms: number, behind: number): void {
    this.last = { ms, behind };
    if (ms < this.budgetMs || behind === 0) return void (this.overload = undefined);
    const overload = (this.overload ??= { behind, ms: -ms });
    if ((overload.ms += ms) < MAX_OVERLOAD_SECONDS * 1000) return;
    this.overload = undefined;
    if (behind < overload.behind || behind < MAX_OVERLOAD_SECONDS * this.tickRate) return;
    const error = new ShoalError(
      'TOO_SLOW',
      `this machine is ${Math.round(behind / this.tickRate)} seconds behind the host, and cannot run the game fast ` +
        'enough to catch up. Give it more "threads", or make the game\'s ticks cheaper.',
    );
    throw Object.assign(error, { reason: 'overloaded' });
  }
}
