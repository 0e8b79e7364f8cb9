// A system that never returns on the lead, or a lead that was killed, can report nothing. So the page watches the
// lead's pulse for as long as it expects one. It counts its own checks, so a machine's sleep is not taken for a hang.
import { formatCount, ShoalError, warn } from '../core/errors.ts';
import { LONG_WORK, type LeadStatus } from '../../workers/lead-status.ts';
import type { Schema } from '../core/schema.ts';
import { DEFAULT_TIMEOUT_MS, NO_TIMEOUT } from '../world/settings.ts';

const CHECK_MS = 250;
/** Covers the wait between slow ticks, and lets the lead's own timeout come first: its error has more detail. */
const GRACE_MS = 1500;
const LONG_WORK_MS = 60_000;

export class Watchdog {
  private timer: ReturnType<typeof setInterval> | undefined;
  private pulse = 0;
  private silentMs = 0;

  constructor(
    private readonly status: LeadStatus,
    private readonly schema: Schema,
    private readonly timeoutMs: number,
    private readonly onSilence: (error: ShoalError) => void,
  ) {}

  watch(watching: boolean): void {
    if (watching === (this.timer !== undefined)) return;
    clearInterval(this.timer);
    this.timer = watching ? setInterval(this.check, CHECK_MS) : undefined;
    this.silentMs = 0;
  }

  private readonly check = (): void => {
    const { pulse, activity } = this.status;
    this.silentMs = pulse === this.pulse ? this.silentMs + CHECK_MS : 0;
    this.pulse = pulse;
    const limit = activity === LONG_WORK ? Math.max(this.timeoutMs, LONG_WORK_MS) : this.timeoutMs;
    const work = activity === LONG_WORK ? 'setup' : this.schema.systems[activity]?.name;
    const what = work ? `has not finished "${work}"` : 'has not answered';
    if (limit === NO_TIMEOUT && this.silentMs === DEFAULT_TIMEOUT_MS)
      warn(`the lead worker ${what} for ten seconds. If it is not at a breakpoint, it may be in an endless loop.`);
    if (this.silentMs < limit + GRACE_MS) return;
    const why = work ? 'It was killed, or that never returns.' : 'It was probably killed.';
    const advice = 'If it is only slow, raise "timeoutMs" in play.';
    this.onSilence(
      new ShoalError('TIMEOUT', `the lead worker ${what} after ${formatCount(limit)} ms. ${why} ${advice}`),
    );
  };
}
