// Starts a scene on the stage, to watch or to time.
import { ShoalError, Worker } from 'shoal-engine';
import { play, type App } from 'shoal-engine/browser';
import { squareFor } from '../scenes/scene.ts';
import { labGame } from './game.ts';
import { spreadOf } from './history.ts';
import { showAll } from './navigation.ts';
import { find } from './page.ts';
import type { Probe } from './search.ts';
import type { Settings } from './settings.ts';

const BACKGROUND = 0x020611;
const ISLANDS = 16;
const WARM_UP = { ms: 350, ticks: 4 };
const TIMED = { ms: 500, ticks: 9 };

export function applyView(app: App, { draw, debug }: Settings): void {
  app.drawing = draw;
  Object.assign(app, { debug });
}

/** The app waits for `resume` or `step`. */
export async function startScene(settings: Settings): Promise<App> {
  const { scene, entities, threads, seed } = settings;
  const { game, limits } = labGame(scene, entities);
  const name = `${scene} ${entities}`;
  // Vite reads these options, and needs to find "type" after whatever it cannot evaluate.
  const worker = (): InstanceType<typeof Worker> =>
    new Worker(new URL('./worker.ts', import.meta.url), { name, type: 'module' });
  const app = await play(game, { ...limits, threads, seed, worker, parent: find('#stage'), paused: true });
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

/** The limits of the machine or of the scene. Any other failure is not about the count. */
const UNAFFORDABLE = ['MEMORY', 'CONTACT_LIMIT', 'TIMEOUT'];

export async function probe(settings: Settings, signal: AbortSignal): Promise<Probe> {
  const { threads, entities } = settings;
  let app: App | undefined;
  try {
    app = await startScene(settings);
    // `step` throws the same error.
    app.onError(() => {});
    await timeTicks(app, WARM_UP, signal);
    const { median, p99 } = spreadOf(await timeTicks(app, TIMED, signal));
    return { threads, entities, medianMs: median, p99Ms: p99 };
  } catch (error) {
    if (!(error instanceof ShoalError && UNAFFORDABLE.includes(error.code))) throw error;
    return { threads, entities, medianMs: null, p99Ms: null, error: error.message };
  } finally {
    await app?.dispose();
  }
}
