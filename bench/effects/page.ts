// Effects in Shoal and in plain pixi, each on a canvas of its own. They take turns, some ticks or a frame each. Only the
// page's thread is timed in a frame: the tick comes before the timed part, and the rasteriser finishes after it.
import { Application, BitmapFontManager, BitmapText, Particle, ParticleContainer, Texture } from 'pixi.js';
import type { WebGLRenderer } from 'pixi.js';
import { play, type App, type PlayOptions } from 'shoal-engine/browser';
import { ALIVE, BURSTS, FONT_SIZE, gameOf, numberAt, PACKED_EFFECTS, placeOf, SIDE, SPARK } from './games.ts';
import type { Recipe } from './games.ts';

const WARM_UP_FRAMES = 8;
/** Also more than a particle's life. */
const WARM_UP_TICKS = 60;
const TICKS_IN_A_TURN = 10;
/** A turn starts with one for each of the three frames, to win back the caches from the other games. */
const UNTIMED_TICKS = 3;

interface Drawer {
  pixi: Application;
  tick?(): unknown;
  draw(): void;
}

export interface Frames {
  ms: number[];
  /** With the rasteriser. */
  wholeMs: number[];
  /** The sum of the last frame's red, in whole pixels. */
  ink: number;
}

export interface Ticks {
  tickMs: number[];
  packMs: number[];
  sprites: number;
}

async function createPixi(): Promise<Application> {
  const pixi = new Application();
  await pixi.init({ width: SIDE, height: SIDE, preference: 'webgl', autoStart: false });
  return pixi;
}

async function start(recipe: Recipe, threads: number, more: Partial<PlayOptions> = {}): Promise<App> {
  const name = JSON.stringify(recipe);
  const worker = (): Worker => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module', name });
  const [pixi, capacity] = [await createPixi(), recipe.entities + (recipe.effect === 'lights' ? 2000 : 1)];
  return play(gameOf(recipe), { capacity, threads, worker, pixi, paused: true, ...more });
}

const drawerOf = (app: App): Drawer => ({ pixi: app.pixi, tick: () => app.step(), draw: () => app.pixi.render() });

async function timeFrames(drawers: Drawer[], count: number, warmUp = WARM_UP_FRAMES): Promise<Frames[]> {
  const all = drawers.map((): Frames => ({ ms: [], wholeMs: [], ink: 0 }));
  const pixels = new Uint8Array(4 * SIDE * SIDE);
  for (let frame = -warmUp; frame < count; frame++) {
    for (const [i, { pixi, tick, draw }] of drawers.entries()) {
      await tick?.();
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      draw();
      if (frame >= 0) all[i].ms.push(performance.now() - started);
      // Reading pixels waits for the rasteriser.
      const { gl } = pixi.renderer as WebGLRenderer;
      gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      if (frame >= 0) all[i].wholeMs.push(performance.now() - started);
      if (frame === count - 1) all[i].ink = pixels.reduce((sum, byte, at) => sum + (at % 4 ? 0 : byte / 255), 0);
    }
  }
  return all;
}

async function timeTicks(apps: App[], count: number): Promise<Ticks[]> {
  const all = apps.map((): Ticks => ({ tickMs: [], packMs: [], sprites: 0 }));
  for (let first = -WARM_UP_TICKS; first < count; first += TICKS_IN_A_TURN) {
    for (const [i, app] of apps.entries()) {
      for (let tick = -UNTIMED_TICKS; tick < TICKS_IN_A_TURN; tick++) {
        await app.step();
        if (first < 0 || tick < 0) continue;
        const { tickMs, packMs, sprites } = app.stats();
        all[i].tickMs.push(tickMs);
        all[i].packMs.push(packMs);
        all[i].sprites = sprites;
      }
    }
  }
  return all;
}

/** The same bursts by hand. They only move and fade, and a dead particle is used again. */
async function particleContainer(): Promise<Drawer> {
  const pixi = await createPixi();
  const look = { texture: Texture.WHITE, anchorX: 0.5, anchorY: 0.5, scaleX: SPARK.size, scaleY: SPARK.size };
  const particles = Array.from({ length: ALIVE }, () => new Particle(look));
  const dynamicProperties = { position: true, color: true };
  pixi.stage.addChild(new ParticleContainer({ particles, texture: Texture.WHITE, dynamicProperties })).update();
  const [stepsX, stepsY] = [new Float32Array(ALIVE), new Float32Array(ALIVE)];
  const life = ALIVE / BURSTS / SPARK.count;
  let next = 0;
  const advance = (): void => {
    for (let burst = 0; burst < BURSTS; burst++) {
      const [x, y] = [Math.random() * SIDE, Math.random() * SIDE];
      for (let i = 0; i < SPARK.count; i++, next = (next + 1) % ALIVE) {
        const angle = Math.random() * 2 * Math.PI;
        stepsX[next] = (Math.cos(angle) * SPARK.speed) / 60;
        stepsY[next] = (Math.sin(angle) * SPARK.speed) / 60;
        particles[next].x = x;
        particles[next].y = y;
        particles[next].alpha = 1;
      }
    }
    for (let i = 0; i < ALIVE; i++) {
      particles[i].x += stepsX[i];
      particles[i].y += stepsY[i];
      particles[i].alpha -= 1 / life;
    }
  };
  for (let tick = 0; tick < life; tick++) advance();
  return { pixi, draw: () => (advance(), pixi.render()) };
}

/** Without particles, with them, and then the peer's frames if there are no entities. */
export async function sampleParticles(entities: number, threads: number, frames: number): Promise<[Ticks[], Frames[]]> {
  const apps = [
    await start({ entities, effect: 'none' }, threads),
    await start({ entities, effect: 'particles' }, threads),
  ];
  const ticks = await timeTicks(apps, 20 * frames);
  const peers = entities === 0 ? [await particleContainer()] : [];
  return [ticks, await timeFrames([...apps.map(drawerOf), ...peers], frames)];
}

/** Shoal's ticks, and the frames of Shoal and of the peer. */
export async function sampleNumbers(entities: number, threads: number, frames: number): Promise<[Ticks, Frames[]]> {
  const font = BitmapFontManager.install({
    name: 'digits',
    style: { fontSize: 32, fill: 'white' },
    chars: '0123456789',
  });
  const app = await start({ entities, effect: 'numbers' }, threads, { fonts: { font } });
  const [ticks] = await timeTicks([app], frames);
  const pixi = await createPixi();
  const style = { fontFamily: 'digits', fontSize: FONT_SIZE };
  const texts = Array.from({ length: entities }, (_, i) =>
    pixi.stage.addChild(new BitmapText({ style, anchor: 0.5, ...placeOf(i, entities) })),
  );
  const draw = (): void => {
    const tick = app.stats().tick - 1;
    texts.forEach((text, i) => (text.text = numberAt(i, tick)));
    pixi.render();
  };
  return [ticks, await timeFrames([drawerOf(app), { pixi, draw }], frames)];
}

/** With no effect, and then with each of `PACKED_EFFECTS`. */
export async function samplePacking(entities: number, threads: number, ticks: number): Promise<Ticks[]> {
  const apps = [];
  for (const effect of ['none' as const, ...PACKED_EFFECTS]) apps.push(await start({ entities, effect }, threads));
  return timeTicks(apps, ticks);
}

/** The ticks and then the frames of these games, which take turns. */
export async function sampleGames(
  recipes: Recipe[],
  threads: number,
  samples: { ticks: number; frames: number; warmUp: number },
): Promise<[Ticks[], Frames[]]> {
  const apps = [];
  for (const recipe of recipes) apps.push(await start(recipe, threads));
  const ticks = samples.ticks > 0 ? await timeTicks(apps, samples.ticks) : [];
  return [ticks, await timeFrames(apps.map(drawerOf), samples.frames, samples.warmUp)];
}
