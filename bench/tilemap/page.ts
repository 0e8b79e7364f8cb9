// Maps of several sizes, each on a canvas of its own. They take turns, a tick and a frame each. The rasteriser finishes
// outside the timed part.
import { Application, type WebGLRenderer } from 'pixi.js';
import { play } from 'shoal-engine/browser';
import { MOVERS, TILE_SIZE, walledCorner } from './game.ts';

const CANVAS_SIDE = 480;
const WARM_UP_FRAMES = 60;

export interface Samples {
  tickMs: number[];
  mainThreadMs: number[];
  /** A sum over the last frame's pixels. */
  picture: number;
}

function tilesPicture(): string {
  const canvas = Object.assign(document.createElement('canvas'), { width: 4 * TILE_SIZE, height: TILE_SIZE });
  const context = canvas.getContext('2d')!;
  ['#242', '#353', '#464', '#999'].forEach((color, i) => {
    context.fillStyle = color;
    context.fillRect(i * TILE_SIZE, 0, TILE_SIZE, TILE_SIZE);
  });
  return canvas.toDataURL();
}

export async function sample(sides: number[], threads: number, frames: number): Promise<Samples[]> {
  const apps = [];
  for (const side of sides) {
    const pixi = new Application();
    await pixi.init({ width: CANVAS_SIDE, height: CANVAS_SIDE, preference: 'webgl', autoStart: false });
    const worker = (): Worker =>
      new Worker(new URL('./worker.ts', import.meta.url), { type: 'module', name: String(side) });
    const params = { image: tilesPicture() };
    apps.push(await play(walledCorner(side), { capacity: MOVERS + 2, threads, worker, pixi, params, paused: true }));
  }
  const samples = sides.map((): Samples => ({ tickMs: [], mainThreadMs: [], picture: 0 }));
  const pixels = new Uint8Array(4 * CANVAS_SIDE * CANVAS_SIDE);
  for (let frame = -WARM_UP_FRAMES; frame < frames; frame++) {
    for (const [i, app] of apps.entries()) {
      await app.step();
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      app.pixi.render();
      const mainThreadMs = performance.now() - started;
      const { gl } = app.pixi.renderer as WebGLRenderer;
      gl.readPixels(0, 0, CANVAS_SIDE, CANVAS_SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      if (frame < 0) continue;
      samples[i].tickMs.push(app.stats().tickMs);
      samples[i].mainThreadMs.push(mainThreadMs);
      if (frame === frames - 1) samples[i].picture = pixels.reduce((sum, byte, at) => sum + (at % 4 < 3 ? byte : 0), 0);
    }
  }
  return samples;
}
