// Starts a game in a page: the canvas, the memory, the workers, `setup`, and then the clock.
import { canShareMemory, coreCount } from '#platform';
import type { Application, BitmapFont } from 'pixi.js';
import { checkFlag, checkKeys, refuse } from '../core/checks.ts';
import { ShoalError, warn } from '../core/errors.ts';
import type { WorkerFactory } from '../core/platform/types.ts';
import { withRecordedOptions } from '../saving/journal.ts';
import { checkView, type ViewOptions } from '../features/drawing/view/projection.ts';
import { NOT_ISOLATED } from '../world/create-world.ts';
import type { Game } from '../world/game.ts';
import type { Params } from '../world/plugins.ts';
import { schemaOf } from '../world/schema.ts';
import { settingsOf, WORLD_OPTION_KEYS, type WorldOptions } from '../world/settings.ts';
import type { Settings } from '../core/settings.ts';
import { App } from './app.ts';
import { copyParams } from './arguments.ts';
import { attachControls } from './controls/attach.ts';
import { bindingsOf } from './controls/bindings.ts';
import type { Controls } from './controls/options.ts';
import { ServerConnection, serverOf, type Connect } from './connection.ts';
import { progressBar } from './join-progress.ts';
import { forgetFailedStart, showFailedStart } from './failures.ts';
import { Link } from './link.ts';
import { Picture } from './picture.ts';
import { PluginDrawers } from './plugin-drawers.ts';
import { borrowSurface, createSurface } from './surface.ts';
import { matchTextures, type Textures } from './textures.ts';

/** What `play` takes. */
export interface PlayOptions<P = Params> extends WorldOptions<P> {
  /** Starts a worker whose script calls `serve(game)`. */
  worker: WorkerFactory;
  /** Workers that run the game. The default is one for each core, up to 16. */
  threads?: number;
  /** The element that the canvas fills. By default it fills the window. */
  parent?: HTMLElement;
  /** Your own Application to draw with, instead of a new one. It must use WebGL2. */
  pixi?: Application;
  /** A pixi texture for each of the game's `frames`. */
  textures?: Textures;
  /** Whether `textures` may lack some frames, for `app.addTextures` to bring later. */
  lateTextures?: boolean;
  /** For the plugin `labels`: pixi bitmap fonts by name. The first is the default. */
  fonts?: Readonly<Record<string, BitmapFont>>;
  view?: ViewOptions;
  /** Binds keys, pointer, touch and gamepads to each local player. By default one player has WASD and the arrows. */
  controls?: Controls;
  /** Whether it waits for `resume` or `step` before its first tick. */
  paused?: boolean;
  /**
   * A server to join: a `ws:` or `wss:` address, a path on the page's own host, a `Link`, or a function that opens one.
   * With an address or a function, a broken connection is opened again within the server's `graceSeconds`.
   */
  connect?: Connect;
  /** What the server's `admit` sees. Up to 4,096 bytes. */
  token?: string;
  /** Keeps the app alive when it is refused or cut off, and tries to join again. `app.connection` says how it stands. */
  retry?: boolean;
  /** Hears how much of a server's world has arrived, from 0 to 1. Without it, a lockstep game shows a progress bar. */
  onProgress?: (share: number) => void;
  /** Gives up a start that is under way, even within `setup`: `play` then rejects with the signal's reason. */
  signal?: AbortSignal;
}

const PLAY_OPTION_KEYS = [
  ...WORLD_OPTION_KEYS,
  'parent',
  'pixi',
  'textures',
  'lateTextures',
  'fonts',
  'view',
  'controls',
  'paused',
  'connect',
  'token',
  'retry',
  'onProgress',
  'signal',
];
/** More seldom repay the time it takes to start and to wake them. */
const MAX_DEFAULT_THREADS = 16;

function playSettings(options: PlayOptions<unknown>): Settings {
  const settings = settingsOf({ ...options, threads: options.threads ?? Math.min(coreCount(), MAX_DEFAULT_THREADS) });
  if (!options.worker) {
    throw new ShoalError(
      'WORKER_REQUIRED',
      'play needs "worker": a function that starts a Worker whose script calls serve(game).',
    );
  }
  if (canShareMemory()) return settings;
  warn(NOT_ISOLATED);
  return { ...settings, threads: 1 };
}

/** A hold that fails does so because the world has stopped, which `onError` reports. */
function hold(link: Link, reason: string, held: boolean): void {
  link.hold(reason, held).catch(() => {});
}

function pauseWhileHidden(app: App): void {
  const follow = (): void => hold(app.link, 'hidden', document.hidden);
  document.addEventListener('visibilitychange', follow);
  app.cleanUps.push(() => document.removeEventListener('visibilitychange', follow));
  follow();
}

async function showAlone(app: App): Promise<void> {
  pauseWhileHidden(app);
  await app.picture.drawers.ready();
  app.picture.invalidate();
}

/**
 * Runs a game on workers and draws it. The first tick comes after the code that awaits this has had its turn. If it
 * rejects and nothing catches that, the error is shown in the page.
 */
export async function play<P>(game: Game<P>, options: PlayOptions<NoInfer<P>>): Promise<App<P>> {
  const parent = options?.parent instanceof HTMLElement ? options.parent : document.body;
  forgetFailedStart(parent);
  try {
    return await start(game, options).catch((error: unknown) => {
      // A link that was handed over open cannot be opened again.
      const limits = error instanceof ShoalError && error.limits;
      if (!limits || (typeof options.connect === 'object' && !(options.connect instanceof URL))) throw error;
      return start(game, { ...options, ...limits });
    });
  } catch (error) {
    showFailedStart(parent, error);
    throw error;
  }
}

async function start<P>(game: Game<P>, options: PlayOptions<P>): Promise<App<P>> {
  const schema = schemaOf(game);
  const { parent = document.body, paused = false, signal } = checkKeys('play', options, PLAY_OPTION_KEYS);
  if (!(parent instanceof HTMLElement)) refuse('"parent"', 'an element', parent);
  if (signal !== undefined && !(signal instanceof AbortSignal)) refuse('"signal"', 'an AbortSignal', signal);
  checkFlag('"paused"', paused);
  const { onProgress } = options;
  if (onProgress !== undefined && typeof onProgress !== 'function') refuse('"onProgress"', 'a function', onProgress);
  const view = checkView(options.view ?? {});
  const { textures: given = {}, lateTextures = false } = options;
  const textures = matchTextures(schema, given, checkFlag('"lateTextures"', lateTextures));
  const params = copyParams(options.params ?? {});
  const bindings = bindingsOf(options.controls, game.buttons);
  const settings = playSettings(withRecordedOptions(options));
  const server = serverOf(options);

  const cleanUps: (() => void)[] = [];
  const starting = new AbortController();
  try {
    const surface = options.pixi === undefined ? await createSurface(parent) : borrowSurface(options.pixi);
    cleanUps.push(() => surface.dispose());
    const link = await Link.open(schema, settings, options.worker);
    cleanUps.push(() => void link.dispose());
    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => link.dispose(), { signal: starting.signal });
    const drawers = await PluginDrawers.open(link, surface.pixi.renderer, { ...options, params, textures });
    cleanUps.push(() => drawers.dispose());
    const picture = new Picture(surface.pixi, link, view, drawers);
    cleanUps.push(() => picture.dispose());

    const bar = server && game.replicate?.lockstep && !onProgress ? progressBar(parent) : undefined;
    cleanUps.push(() => bar?.dispose());
    link.listen('progress', ({ progress }) => (onProgress ?? bar?.update)?.(progress));
    const connection = server === undefined ? undefined : new ServerConnection<P>(link, params);
    connection?.onChange(({ state }) => (state === 'offline' || state === 'alone') && bar?.dispose());
    if (connection) await connection.join(server!, options);
    else await link.call((lead) => lead.start({ params, record: options.record, replay: options.replay }));
    await drawers.ready();
    const statNames = Object.keys(await link.call((lead) => lead.stats()));
    const app = new App<P>(surface.pixi, link, picture, statNames, parent);
    app.connection = connection;
    app.cleanUps.push(...cleanUps);
    picture.invalidate();
    attachControls(app, bindings);
    hold(link, 'paused', paused);
    if (!connection) pauseWhileHidden(app);
    else connection.afterStartingAlone = () => showAlone(app);
    // A build has no `import.meta.hot`, so it drops this. Only a secure page has somewhere to keep the world.
    if (import.meta.hot && import.meta.env.SHOAL_HOT_RELOAD && isSecureContext && !connection && !options.replay) {
      await (await import('./hot-reload.ts')).keepAcrossReloads(app, parent, import.meta.hot);
    }
    setTimeout(() => hold(link, 'starting', false));
    return app;
  } catch (error) {
    for (const cleanUp of cleanUps.reverse()) cleanUp();
    throw signal?.aborted ? signal.reason : error;
  } finally {
    starting.abort();
  }
}
