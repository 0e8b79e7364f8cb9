// The same moving sprites, drawn by Shoal and by pixi's ParticleContainer, each on a canvas of its own.
// Only the page's thread is timed. The tick comes before the timed part, and the rasteriser finishes after it.
import { Application, Particle, ParticleContainer, Texture, type WebGLRenderer } from 'pixi.js';
import { createWorld, Transform } from 'shoal-engine';
import { play, type App } from 'shoal-engine/browser';
import { DOT_SIZE, dots } from './game.ts';

const SIDE = 720;

interface Drawer {
  pixi: Application;
  tick(): unknown;
  draw(): void;
}

export interface Samples {
  shoal: number[];
  particles: number[];
  packing: number[];
}

let app: App;
let drawers: Drawer[];

async function createPixi(): Promise<Application> {
  const pixi = new Application();
  await pixi.init({ width: SIDE, height: SIDE, preference: 'webgl', autoStart: false, preserveDrawingBuffer: true });
  return pixi;
}

async function shoalDrawer(entities: number, threads: number): Promise<Drawer> {
  const pixi = await createPixi();
  const worker = (): Worker =>
    new Worker(new URL('./worker.ts', import.meta.url), { type: 'module', name: String(entities) });
  const textures = { dot: Texture.WHITE };
  app = await play(dots(entities), { capacity: entities, threads, worker, pixi, textures, paused: true });
  return { pixi, tick: () => app.step(), draw: () => pixi.render() };
}

/** Only positions are dynamic, which is the least that a ParticleContainer can upload. */
async function particleDrawer(entities: number): Promise<Drawer> {
  const game = dots(entities);
  const [pixi, world] = await Promise.all([createPixi(), createWorld(game, { capacity: entities })]);
  const { x, y } = world.columns(Transform);
  const look = { texture: Texture.WHITE, anchorX: 0.5, anchorY: 0.5, scaleX: DOT_SIZE, scaleY: DOT_SIZE };
  const particles = Array.from({ length: entities }, () => new Particle(look));
  const container = new ParticleContainer({ particles, texture: Texture.WHITE, dynamicProperties: { position: true } });
  container.update();
  pixi.stage.addChild(container).scale.set(SIDE / game.bounds!.maxX);
  const draw = (): void => {
    for (let row = 0; row < entities; row++) {
      particles[row].x = x[row];
      particles[row].y = y[row];
    }
    pixi.render();
  };
  return { pixi, tick: () => world.step(), draw };
}

const glOf = ({ pixi }: Drawer): WebGL2RenderingContext => (pixi.renderer as WebGLRenderer).gl;

/** Reading pixels waits for the rasteriser. */
function readPixels(drawer: Drawer, side: number): Uint32Array {
  const [gl, bytes] = [glOf(drawer), new Uint8Array(side * side * 4)];
  gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return new Uint32Array(bytes.buffer);
}

/** Returns the renderer's name. */
export async function start(entities: number, threads: number): Promise<string> {
  drawers = [await shoalDrawer(entities, threads), await particleDrawer(entities)];
  const gl = glOf(drawers[0]);
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}

/** The two take turns, a frame each, and every frame follows a new tick. */
export async function sample(frames: number): Promise<Samples> {
  const samples: Samples = { shoal: [], particles: [], packing: [] };
  for (let frame = 0; frame < frames; frame++) {
    for (const [i, drawer] of drawers.entries()) {
      await drawer.tick();
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      drawer.draw();
      (i === 0 ? samples.shoal : samples.particles).push(performance.now() - started);
      readPixels(drawer, 1);
    }
    samples.packing.push(app.stats().packMs);
  }
  return samples;
}

/** How many sprites Shoal drew, and how the two pictures compare. */
export function compare(): { sprites: number; lit: number; different: number } {
  const [ours, theirs] = drawers.map((drawer) => readPixels(drawer, SIDE));
  const lit = theirs.filter((pixel) => (pixel & 0xff) !== 0).length;
  return { sprites: app.stats().sprites, lit, different: ours.filter((pixel, i) => pixel !== theirs[i]).length };
}
