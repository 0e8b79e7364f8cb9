// What the lab is doing, and what each control does to that. The stage holds one world at a time, so whatever starts
// a world is a task: it cancels the task before it, and waits for that to clear the stage.
import type { App } from 'shoal-engine/browser';
import { toChromeTrace } from 'shoal-engine/profiler';
import { scenes, type SceneName } from '../scenes/index.ts';
import { addControls, type Actions, type ControlState } from './controls.ts';
import { download } from './exports.ts';
import { History } from './history.ts';
import { openLimitPanel, showLimitPanel, threadsOf } from './limit-panel.ts';
import { canUseThreads, describeMachine, machineOf } from './machine.ts';
import { Monitor } from './monitor.ts';
import { addNavigation, showAll } from './navigation.ts';
import { clearTiles, find, showProblems, showStatus, write } from './page.ts';
import { resultsAsCsv, resultsAsJson, type Results } from './results.ts';
import { applyView, probe, startWhatFits, whyUnaffordable } from './run.ts';
import { nextCount, threadCountsUpTo, type Probe } from './search.ts';
import { formatCount, queryOf, readSettings, type Settings } from './settings.ts';

/** For the scenes whose picture could mislead. */
const REMARKS: Partial<Record<SceneName, string>> = {
  throng: 'Agents make no contacts with each other, so the colours show how hard they are pushed.',
  battle: 'Units that have a target are drawn paler.',
  islands: 'The view opens on one of them.',
  flock: 'They make no contacts.',
  volume: 'It is seen along z, so most shapes that seem to touch do not.',
};

const WORLD = ['scene', 'entities', 'threads', 'seed'] as const;
const VIEW = ['draw', 'debug'] as const;

const agree = (a: Settings, b: Settings, keys: readonly (keyof Settings)[]): boolean =>
  keys.every((key) => a[key] === b[key]);

export class Lab implements Actions {
  private mode: ControlState['mode'] = 'starting';
  private monitor: Monitor | undefined;
  private readonly results: Results;
  private readonly showControls = addControls(find('#controls'), this);
  private task = Promise.resolve();
  private cancel = new AbortController();
  /** Whether the last app was paused when it left the stage. The next one starts in the same way. */
  private startsPaused = false;

  /** `onApp` hears of each app that comes to the stage, and of its going. */
  constructor(
    private settings: Settings,
    private readonly onApp: (app: App | undefined) => void,
  ) {
    this.results = { machine: machineOf(undefined), settings, history: new History() };
    addNavigation(find('#stage'), () => this.app);
  }

  private get app(): App | undefined {
    return this.monitor?.app;
  }

  // Controls

  change(query: URLSearchParams): void {
    const { settings, problems } = readSettings(query, this.settings);
    if (!agree(settings, this.settings, [...WORLD, ...VIEW])) history.pushState(null, '', `?${queryOf(settings)}`);
    this.adopt(settings, problems);
  }

  /** Goes over to settings that the address already holds. */
  adopt(settings: Settings, problems: string[]): void {
    const isSameWorld = agree(settings, this.settings, WORLD);
    this.settings = settings;
    showProblems(problems);
    if (!isSameWorld) return this.restart();
    if (this.app) applyView(this.app, settings);
    if (!this.app?.paused) this.dropOutdatedReadings();
    this.show();
  }

  restart(): void {
    this.begin('starting', (signal) => this.watch(signal));
  }

  stopOrRestart(): void {
    if (this.mode === 'starting') this.stop('quiet');
    else this.restart();
  }

  togglePause(): void {
    this.setPaused(!this.app?.paused);
  }

  step(): void {
    this.setPaused(true);
    this.dropOutdatedReadings();
    this.monitor?.profiler.capture();
    this.app?.step().catch(() => {});
  }

  resetView(): void {
    if (this.app) showAll(this.app);
  }

  toggleSearch(): void {
    if (this.mode === 'searching') this.restart();
    else this.begin('searching', (signal) => this.search(signal));
  }

  showLimit(): void {
    showLimitPanel();
  }

  exportJson(): void {
    download(`shoal-${this.results.settings.scene}.json`, resultsAsJson(this.results));
  }

  exportCsv(): void {
    download(`shoal-${this.results.settings.scene}.csv`, resultsAsCsv(this.results));
  }

  exportTrace(): void {
    const profile = this.monitor?.profiler.latest;
    if (profile) download(`shoal-${this.settings.scene}-tick-${profile.tick + 1}.trace.json`, toChromeTrace(profile));
    else showProblems(['No tick has been profiled yet. Resume, or step one tick.']);
  }

  // Tasks

  private begin(mode: ControlState['mode'], work: (signal: AbortSignal) => Promise<void>): void {
    this.cancel.abort();
    const { signal } = (this.cancel = new AbortController());
    const cleared = this.clearStage();
    this.show(mode);
    showStatus(
      'quiet',
      mode === 'searching' ? 'Searching' : `Building ${formatCount(this.settings.entities)} entities`,
    );
    this.task = Promise.all([this.task, cleared])
      .then(() => (signal.aborted ? undefined : work(signal)))
      .catch((error: Error) => void (signal.aborted || this.fail(error)));
  }

  private async clearStage(): Promise<void> {
    const { monitor } = this;
    if (monitor) this.startsPaused = monitor.app.paused;
    this.monitor = undefined;
    this.onApp(undefined);
    clearTiles();
    monitor?.stop();
    await monitor?.app.dispose();
  }

  private async watch(signal: AbortSignal): Promise<void> {
    const [app, entities] = await startWhatFits(this.settings, this.startsPaused, signal);
    if (signal.aborted) return app.dispose();
    if (entities < this.settings.entities) {
      const asked = formatCount(this.settings.entities);
      showProblems([`This device has too little memory for ${asked} entities. Using ${formatCount(entities)}.`]);
      this.settings = { ...this.settings, entities };
      history.replaceState(null, '', `?${queryOf(this.settings)}`);
    }
    applyView(app, this.settings);
    app.onError((error) => this.fail(error));
    this.monitor = new Monitor(app, (isNewTick) => this.followClock(isNewTick));
    this.results.machine = machineOf(app);
    this.keepResultsOf(this.monitor);
    this.onApp(app);
    this.followClock(false);
  }

  private async search(signal: AbortSignal): Promise<void> {
    const { settings } = this;
    const counts = threadCountsUpTo(canUseThreads ? settings.threads : 1);
    const showSearch = openLimitPanel(counts);
    const probes: Probe[] = [];
    let outcome = 'The search was stopped.';
    this.results.search = { settings, probes };
    this.show();
    showProblems([]);
    try {
      for (const threads of counts) {
        const next = (): number | undefined => nextCount(probes.filter((it) => it.threads === threads));
        for (let entities = next(); entities !== undefined; entities = next()) {
          showSearch(probes, `Trying ${formatCount(entities)} entities on ${threadsOf(threads)}`);
          probes.push(await probe({ ...settings, threads, entities }, signal));
        }
      }
      const refusal = probes.find((it) => it.error)?.error ?? '';
      outcome = `${settings.scene} with drawing ${settings.draw ? 'on' : 'off'}, by the median tick. ${refusal}`;
    } finally {
      showSearch(probes, outcome, true);
    }
    if (!signal.aborted) this.restart();
  }

  private fail(error: Error): void {
    const { scene, entities } = this.settings;
    const what = this.mode === 'searching' ? 'The search' : `${scene} with ${formatCount(entities)} entities`;
    const reason = whyUnaffordable(error, entities);
    showProblems(reason ? [`${reason} Ask for fewer.`] : [`${what} cannot run here.`, error.message]);
    this.stop('bad');
  }

  private stop(mood: 'quiet' | 'bad'): void {
    this.cancel.abort();
    void this.clearStage();
    showStatus(mood, 'Stopped');
    this.show('stopped');
  }

  // State

  private keepResultsOf({ app, history }: Monitor): void {
    history.readings = [];
    Object.assign(this.results, { settings: { ...this.settings, threads: app.stats().threads }, history });
  }

  /** Readings under one view must not mix with those under another. Until a tick runs, they are still of use. */
  private dropOutdatedReadings(): void {
    if (this.monitor && !agree(this.settings, this.results.settings, VIEW)) this.keepResultsOf(this.monitor);
  }

  /** If the call fails, the world has stopped, and `onError` says why. */
  private setPaused(paused: boolean): void {
    (paused ? this.app?.pause() : this.app?.resume())?.catch(() => {});
    this.followClock(false);
  }

  /** The inspector, the console and a hot reload can pause and step the app too, so the app alone knows. */
  private followClock(isNewTick: boolean): void {
    if (!this.app) return;
    const mode = this.app.paused ? 'paused' : 'running';
    if (isNewTick || mode === 'running') this.dropOutdatedReadings();
    if (mode !== this.mode) this.show(mode);
  }

  private show(mode = this.mode): void {
    const { settings } = this;
    this.mode = mode;
    this.showControls({ settings, mode, hasSearched: this.results.search !== undefined });
    write('#about', `${scenes[settings.scene].description} ${REMARKS[settings.scene] ?? ''}`);
    write('#hint span', settings.draw ? 'Drag to pan. Scroll or pinch to zoom.' : 'Drawing is off.');
    find('#key').hidden = !settings.draw || settings.scene === 'throng';
    write('#machine', describeMachine(this.results.machine, settings));
  }
}
