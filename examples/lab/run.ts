// Starts a scene on the stage, to watch or to time.
import { ShoalError, Worker, type ErrorCode } from 'shoal-engine';
import { play, type App } from 'shoal-engine/browser';
import { squareFor } from '../scenes/scene.ts';
import { labGame } from './game.ts';
import { spreadOf } from './history.ts';
import { showAll } from './navigation.ts';
import { find } from './page.ts';
import type { Probe } from './search.ts';
import { formatCount, MIN_ENTITIES, type Settings } from './settings.ts';

const BACKGROUND = 0x020611;
const ISLANDS = 16;
const WARM_UP = { ms: 350, ticks: 4 };
const TIMED = { ms: 500, ticks: 9 };

export function applyView(app: App, { draw, debug }: Settings): void {
  app.drawing = draw;
  Object.assign(app, { debug });
}

export async function startScene(settings: Settings, paused: boolean, signal: AbortSignal): Promise<App> {
  const { scene, entities, threads, seed } = settings;
  const { game, limits } = labGame(scene, entities);
  const name = `${scene} ${entities}`;
  // Vite reads these options, and needs to find "type" after whatever it cannot evaluate.
  const worker = (): InstanceType<typeof Worker> =>
    new Worker(new URL('./worker.ts', import.meta.url), { name, type: 'module' });
  const app = await play(game, { ...limits, threads, seed, worker, parent: find('#stage'), paused, signal });
  app.pixi.renderer.background.color = BACKGROUND;
  applyView(app, settings);
  // From afar, the islands are sixteen dots.
  showAll(app, scene === 'islands' ? squareFor(entities / ISLANDS) : undefined);
  return app;
}

/** Runs ticks one after another until both amounts are reached. A tick's time includes packing its frame. */
async function timeTicks(app: App, least: typeof TIMED, signal: AbortSignal): Promise<number[]> {
  const times: number[] = [];
  for (const end = performance.now() + least.ms; times.length < least.ticks || performance.now() < end;) {
    signal.throwIfAborted();
    await app.step();
    const { tickMs, packMs } = app.stats();
    times.push(tickMs + packMs);
  }
  return times;
}

/** The engine's own messages for these name options that the lab does not have. */
const UNAFFORDABLE: Partial<Record<ErrorCode, string>> = {
  MEMORY: 'This device has too little memory',
  CONTACT_LIMIT: 'There are too many contacts',
  TIMEOUT: 'This device is too slow',
};

/** Says which limit of the machine or of the scene a count has met. Undefined if the failure is not about the count. */
export function whyUnaffordable(error: unknown, entities: number): string | undefined {
  const reason = error instanceof ShoalError ? UNAFFORDABLE[error.code] : undefined;
  return reason && `${reason} for ${formatCount(entities)} entities.`;
}

/** Halves the count for as long as memory is refused. Gives the app, and the count that fitted. */
export async function startWhatFits(settings: Settings, paused: boolean, signal: AbortSignal): Promise<[App, number]> {
  for (let { entities } = settings; ; entities = Math.floor(entities / 2)) {
    try {
      return [await startScene({ ...settings, entities }, paused, signal), entities];
    } catch (error) {
      if (!(error instanceof ShoalError && error.code === 'MEMORY' && entities >= 2 * MIN_ENTITIES)) throw error;
    }
  }
}

export async function probe(settings: Settings, signal: AbortSignal): Promise<Probe> {
  const { threads, entities } = settings;
  let app: App | undefined;
  try {
    app = await startScene(settings, true, signal);
    // `step` throws the same error.
    app.onError(() => {});
    await timeTicks(app, WARM_UP, signal);
    const { median, p99 } = spreadOf(await timeTicks(app, TIMED, signal));
    return { threads, entities, alive: app.stats().entities, medianMs: median, p99Ms: p99 };
  } catch (error) {
    const reason = whyUnaffordable(error, entities);
    if (!reason) throw error;
    return { threads, entities, medianMs: null, p99Ms: null, error: reason };
  } finally {
    await app?.dispose();
  }
}
