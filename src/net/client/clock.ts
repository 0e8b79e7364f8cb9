// The server's tick that a client is showing. It trails the statuses by two frames and by twice their jitter, so that
// there is a pose to move toward even when one frame is lost. It never jumps for small errors: it runs faster or
// slower, and learns the lasting part of the difference as its pace, which is how it follows drift.
import { clamp } from '../../core/math/clamp.ts';

/** The share of the error that is made up in a tick, and that goes into the pace. Together they do not overshoot. */
const CORRECTION = 0.03;
const LEARNING = 0.0002;
/** The weight of one status in the averages. */
const SMOOTHING = 0.15;
const [SLOWEST, FASTEST] = [0.1, 4];
/** Further behind than this, it is better to skip than to hurry. */
const SKIP_SECONDS = 0.5;

export class Clock {
  /** In the server's ticks, with a fraction. */
  now: number;
  private newest: number;
  /** How far ahead of `now` a status is when it arrives: on average, and its usual distance from that. */
  private lead: number;
  private jitter = 0;
  private pace = 1;

  constructor(
    tick: number,
    private readonly interval: number,
    private readonly tickRate: number,
  ) {
    this.newest = tick;
    this.lead = this.delay;
    this.now = tick - this.delay;
  }

  /** In ticks. */
  get delay(): number {
    return 2 * this.interval + 2 * this.jitter;
  }

  observe(tick: number): void {
    this.newest = Math.max(this.newest, tick);
    const skip = SKIP_SECONDS * this.tickRate;
    if (tick - this.now > this.delay + skip) this.now = tick - this.delay;
    const deviation = tick - this.now - this.lead;
    this.lead += deviation * SMOOTHING;
    this.jitter += (Math.min(Math.abs(deviation), skip) - this.jitter) * SMOOTHING * SMOOTHING;
  }

  /** One of the client's ticks. The clock waits at the newest status: nothing is guessed. */
  advance(): void {
    // Statuses are the only measure of the error, so the rarer they are, the more gently it must be corrected.
    const gain = Math.min(1, 3 / this.interval);
    const error = this.lead - this.delay;
    if (this.now < this.newest) this.pace = clamp(this.pace + error * LEARNING * gain * gain, SLOWEST, FASTEST);
    this.now = Math.min(this.now + clamp(this.pace + error * CORRECTION * gain, SLOWEST, FASTEST), this.newest);
  }
}
