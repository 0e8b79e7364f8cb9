// A page, a server and a Vite config as they were written for release 0.1.0. The type checker holds them to it.
import { createWorld, ShoalError, Worker, type ErrorCode, type TickProfile, type WorldStats } from 'shoal-engine';
import { play, type App, type Controls, type Shot, type Textures, type ViewOptions } from 'shoal-engine/browser';
import { createClient, host, webSocketLink, type Client, type Drop, type Host } from 'shoal-engine/net';
import { addProfiler, toChromeTrace } from 'shoal-engine/profiler';
import shoalByDefault, { shoal } from 'shoal-engine/vite';
import type { UserConfig } from 'vite';
import { garden, Rain, Tally, type GardenParams } from './garden.ts';
import { pond, Quack } from './pond.ts';

const worker = () => new Worker(new URL('./garden-worker.ts', import.meta.url), { type: 'module' });

export const config: UserConfig = { plugins: [shoal(), shoalByDefault()] };

export async function page(parent: HTMLElement, textures: Textures, failures: ErrorCode[]): Promise<string> {
  const view: ViewOptions = { width: 400, height: 400, fit: 'cover', yAxis: 'up' };
  const controls: Controls = [{ left: ['KeyA'], buttons: { sow: 'Space' }, face: 'aim', touch: ['sow'], gamepad: 0 }];
  const options = { worker, parent, textures, view, controls, threads: 2, paused: true, record: true };
  const app: App<GardenParams> = await play(garden, { ...options, params: { bugs: 9 } });
  const profiler = addProfiler(app, { parent });
  app.onError((error) => failures.push(error.code))();
  app.onError = (error: ShoalError) => failures.push(error.code);
  app.on(Rain, ({ drops }) => (app.layers.world.alpha = drops))();
  app.send(Rain({ drops: app.resource(Tally).lanes[0] + app.stats().sprites + app.stats().mainThreadMs }));
  const shot: Shot = { ...app.screenToWorld(app.worldToScreen(0, 0).x, 0), zoom: app.camera.zoom };
  app.camera = shot;
  app.camera = null;
  app.debug = app.drawing = app.paused;
  app.pixi.stage.addChild(app.container);
  await Promise.all([app.resume(), app.pause(), app.step(2), app.reset({ bugs: 1 }), app.pick(1, 2), app.hash()]);
  await app.load(await app.save(), { dropUnknown: true });
  const trace = toChromeTrace(profiler.latest ?? (await app.profile()));
  profiler.dispose();
  await app.dispose();
  return trace;
}

export async function headless(replay: Uint8Array): Promise<[WorldStats, TickProfile]> {
  const limits = { capacity: 999, maxContacts: 999, maxEvents: 999, maxCommandBytes: 9999, timeoutMs: 999 };
  const world = await createWorld(garden, { ...limits, worker, threads: 2, seed: 3, check: false, replay });
  if (world.replayTicksLeft === 0) throw new ShoalError('BAD_REPLAY', 'it is empty.');
  return [world.stats(), world.profile()];
}

export async function online(drops: Drop[]): Promise<void> {
  const terms = { maxClients: 4, sendRate: 30, idleSeconds: 5, maxBufferedBytes: 9999, origins: ['*'] };
  const running: Host = await host(pond, { ...terms, port: 0, path: '/play', onDrop: (drop) => drops.push(drop) });
  const bot: Client = await createClient(pond, webSocketLink(new WebSocket(`ws://127.0.0.1:${running.port}/play`)));
  bot.step({ moveX: 1 });
  if (bot.ready) bot.send(Quack({ about: bot.player, pitch: bot.corrections }));
  running.kick(running.clients[0] ?? bot.number, 'bye');
  await Promise.all([bot.dispose(), running.dispose()]);
}
