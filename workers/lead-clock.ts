// Calls for ticks at a fixed rate, one for each turn of the event loop, so that messages get through between them.
// It makes up for a late timer but owes at most one tick: a slow machine slows the game, and never spirals.
import { canBlock } from '#platform';

/** The weight of the latest tick in the averages. */
const SMOOTHING = 0.1;
/** On the page's own thread, this much between ticks leaves time to draw. */
const PAGE_REST_MS = 4;

export class LeadClock {
  /** Above 1, ticks come faster than the game's rate. */
  speed = 1;
  /** The average time from one tick to the next. */
  private spacingMs: number;
  private workMs = 0;
  private due = 0;
  private lastStart = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /**
   * Every turn comes through this, so that no timer is set from within another. Such a chain waits at least 4 ms, and in
   * a hidden tab Chrome slows it to once a minute, for which a server drops the player. It exists while the clock runs.
   */
  private channel: MessageChannel | undefined;

  constructor(
    private readonly intervalMs: number,
    private readonly tick: () => void,
  ) {
    this.spacingMs = intervalMs;
  }

  get running(): boolean {
    return this.channel !== undefined;
  }

  get ticksPerSecond(): number {
    return this.running ? 1000 / this.spacingMs : 0;
  }

  /** How long it is likely to be until the tick after this one. */
  get expectedMs(): number {
    return Math.max(this.intervalMs / this.speed, this.workMs);
  }

  start(): void {
    if (this.running) return;
    this.channel = new MessageChannel();
    this.channel.port1.onmessage = this.turn;
    this.lastStart = performance.now();
    this.due = this.lastStart + this.intervalMs / this.speed;
    this.wait();
  }

  stop(): void {
    clearTimeout(this.timer);
    if (this.channel) this.channel.port1.onmessage = null;
    this.channel?.port1.close();
    this.channel = undefined;
  }

  private readonly turn = (): void => {
    const { channel } = this;
    const start = performance.now();
    this.spacingMs += (start - this.lastStart - this.spacingMs) * SMOOTHING;
    this.lastStart = start;
    this.tick();
    const end = performance.now();
    const interval = this.intervalMs / this.speed;
    this.workMs += (end - start - this.workMs) * SMOOTHING;
    if (this.channel !== channel) return;
    this.due = Math.max(this.due + interval, end - interval);
    this.wait();
  };

  private wait(): void {
    const left = this.due - performance.now();
    const wake = (): void => this.channel!.port2.postMessage(null);
    if (!canBlock()) this.timer = setTimeout(wake, Math.max(left, PAGE_REST_MS));
    else if (left >= 1) this.timer = setTimeout(wake, left);
    else wake();
  }
}
