// Watches the app that is on the stage: it takes a reading in each frame, and shows them a few times a second.
import type { App } from 'shoal-engine/browser';
import { addProfiler, type Profiler } from 'shoal-engine/profiler';
import { History } from './history.ts';
import { find, formatMs, showStatus, write } from './page.ts';
import { addLivePlots } from './plots.ts';
import { formatCount } from './settings.ts';

const TICK_RATE = 60;
/** Timers alone lose a tick now and then. */
const REAL_TIME_SHARE = 0.95;
const SHOW_EVERY_MS = 150;

const showPlots = addLivePlots(find('#plots'));

export class Monitor {
  readonly history = new History();
  readonly profiler: Profiler;
  /** Of running time: it leaves out pauses, and time in a hidden tab. */
  private seconds = 0;
  private lastFrame: number | undefined;
  /** The history may be emptied, and must not then get this tick again. */
  private lastTick = 0;
  private lastShown = 0;
  private request = 0;

  /** `beforeReading` is called in every frame, and told whether a new tick has ended. */
  constructor(
    readonly app: App,
    private readonly beforeReading: (isNewTick: boolean) => void,
  ) {
    this.profiler = addProfiler(app, { parent: find('#profiler'), inspectorParent: find('#inspector') });
    document.addEventListener('visibilitychange', this.skipGap);
    this.request = requestAnimationFrame(this.onFrame);
    this.show();
  }

  private readonly skipGap = (): void => (this.lastFrame = undefined);

  private readonly onFrame = (now: number): void => {
    this.request = requestAnimationFrame(this.onFrame);
    if (this.lastFrame !== undefined) this.read(now - this.lastFrame);
    this.lastFrame = now;
    if (now - this.lastShown < SHOW_EVERY_MS) return;
    this.lastShown = now;
    this.show();
  };

  private read(frameMs: number): void {
    const { tick, tickMs, packMs, mainThreadMs, entities, contacts } = this.app.stats();
    const isNew = tick !== this.lastTick;
    this.lastTick = tick;
    this.beforeReading(isNew);
    this.seconds += !this.app.paused ? frameMs / 1000 : isNew ? 1 / TICK_RATE : 0;
    if (isNew)
      this.history.add({ seconds: this.seconds, tick, tickMs, packMs, mainThreadMs, frameMs, entities, contacts });
  }

  private show(): void {
    const { app, history } = this;
    const { entities, contacts, threads, tick, bufferBytes } = app.stats();
    const rate = app.paused ? undefined : history.tickRate();
    const tickMs = history.spread('tickMs')?.median;
    for (const [id, count] of Object.entries({ entities, contacts, threads, tick }))
      write(`#${id}`, formatCount(count));
    write('#tick-ms', tickMs === undefined ? '–' : formatMs(tickMs));
    write('#rate', rate === undefined ? '–' : rate.toFixed(rate < 10 ? 1 : 0));
    write('#memory', `${formatCount(Math.round(bufferBytes / 2 ** 20))} MiB`);
    showPlots(history);

    if (rate === undefined) showStatus('quiet', app.paused ? 'Paused' : 'Starting');
    else if (rate >= TICK_RATE * REAL_TIME_SHARE) showStatus('good', 'Keeping up with real time');
    else showStatus('bad', `Behind real time: ${Math.round((100 * rate) / TICK_RATE)}% speed`);
  }

  /** Its history and its profile can still be read. */
  stop(): void {
    cancelAnimationFrame(this.request);
    document.removeEventListener('visibilitychange', this.skipGap);
    this.profiler.dispose();
  }
}
