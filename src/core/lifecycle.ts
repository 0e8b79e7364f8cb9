// Whether a world is idle, busy or stopped. A failure stops it for good, since the work that failed may be half done.
import { asShoalError, ShoalError } from './errors.ts';
import type { Signals } from './threads/signals.ts';

export class Lifecycle {
  /** True during a tick and during `setup`. */
  busy = false;
  /** Whether one of the game's systems stopped it. Between systems the engine's state is whole, so it can be saved. */
  systemFailed = false;
  /** Why the world can step no more. */
  private stopped: ShoalError | undefined;

  /** `release` ends the workers, if this thread started them. */
  constructor(
    private readonly signals: Signals,
    private readonly release: () => Promise<void>,
  ) {}

  /** Runs work that may leave the world half changed, so that a failure in it stops the world for good. */
  exclusively(name: string, work: () => void): void {
    this.checkIdle(name);
    this.busy = true;
    try {
      work();
    } catch (thrown) {
      throw this.fail(asShoalError('WORKER_FAILED', 'the engine failed', thrown));
    } finally {
      this.busy = false;
    }
  }

  /** Throws unless the world is running, and between ticks. */
  checkIdle(name: string): void {
    const { signals } = this;
    if (!signals.running) this.stopped ??= signals.failure();
    if (this.stopped) throw this.stopped;
    if (this.busy) throw new ShoalError('REENTRANT', `${name} cannot be called from a system or from setup.`);
  }

  checkSavable(): void {
    if (!this.systemFailed || this.stopped?.code === 'DISPOSED') this.checkIdle('save');
  }

  /** Stops the world and ends its workers. Its state can still be read. */
  fail(error: ShoalError): ShoalError {
    const { signals } = this;
    this.stopped ??= signals.failure() ?? error;
    signals.fail(error);
    void this.release();
    return this.stopped;
  }

  dispose(): Promise<void> {
    this.stopped = new ShoalError('DISPOSED', 'this world has been disposed of.');
    this.signals.stop();
    return this.release();
  }
}
