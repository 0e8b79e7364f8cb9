// The page's side: one mesh for each effect, whose texture is the effect's ring in the shared buffer.
import type { BufferImageSource, UniformGroup } from 'pixi.js';
import type { Drawer, DrawingHost, DrawingModule, Look, QuadMesh } from '../view/drawer.ts';
import type { Effect } from './effect.ts';
import { BURST_TEXELS, BURSTS_PER_ROW, burstsMemory, CLOCK, frameAt, LAST_CLOCK, RANGES } from './memory.ts';
import { ringSize, ringsOf } from './memory.ts';
import { DISC_SHADER, pictureShader, vertexShader } from './shaders.ts';

class EffectMesh {
  readonly mesh: QuadMesh;
  readonly texture: BufferImageSource;
  private readonly size: number;
  /** The number of the first burst that the texture lacks. */
  private uploaded = 0;

  constructor(
    host: DrawingHost,
    readonly effect: Effect,
    ring: Uint32Array,
    shared: UniformGroup,
  ) {
    this.size = ringSize(effect);
    const shape = { width: BURSTS_PER_ROW * BURST_TEXELS, height: this.size / BURSTS_PER_ROW };
    this.texture = new host.pixi.BufferImageSource({ resource: ring, ...shape, scaleMode: 'nearest' });
    const picture = effect.frame === undefined ? undefined : host.pictureOf(effect.frame);
    this.mesh = host.createMesh(
      vertexShader(effect, host.tickRate, picture ? picture.height / picture.width : 1),
      picture ? pictureShader(picture.cell) : DISC_SHADER,
      {
        shared,
        own: { uFirst: { value: 0, type: 'i32' } },
        uBursts: this.texture,
        ...(picture && { uPicture: picture.source }),
      },
    );
    this.mesh.visible = false;
  }

  show(first: number, next: number): void {
    const { mesh, size } = this;
    const from = Math.max(this.uploaded, first);
    const [start, end] = [from % size, (from % size) + next - from];
    if (end > start) this.texture.update(start * BURST_TEXELS, Math.min(end, size) * BURST_TEXELS);
    if (end > size) this.texture.update(0, (end - size) * BURST_TEXELS);
    this.uploaded = next;
    mesh.visible = next > first;
    mesh.geometry.count = (next - first) * this.effect.count;
    mesh.shader!.resources.own.uniforms.uFirst = first % size;
    mesh.shader!.resources.own.update();
  }
}

function createDrawer(host: DrawingHost, effects: readonly Effect[]): Drawer {
  const { rings, frames } = host.heap.get(burstsMemory);
  const shared = new host.pixi.UniformGroup({
    uClock: { value: 0, type: 'i32' },
    uDown: { value: 1, type: 'f32' },
    uPixel: { value: 1, type: 'f32' },
  });
  const meshes = ringsOf(rings, effects).map((ring, i) => new EffectMesh(host, effects[i], ring, shared));
  host.place(meshes.map(({ mesh, effect }) => ({ container: mesh, zIndex: effect.zIndex })));
  return {
    update({ frameNumber, rewind, down, pixel }: Look) {
      const frame = frameAt(frames, frameNumber);
      shared.uniforms.uClock = (frame[CLOCK] + (frame[LAST_CLOCK] - frame[CLOCK]) * rewind) | 0;
      shared.uniforms.uDown = down;
      shared.uniforms.uPixel = pixel;
      shared.update();
      meshes.forEach((mesh, i) => mesh.show(frame[RANGES + 2 * i], frame[RANGES + 2 * i + 1]));
    },
    dispose() {
      for (const { mesh, texture } of meshes) {
        host.destroyMesh(mesh);
        texture.destroy();
      }
    },
  };
}

export function drawingOf(effects: readonly Effect[]): DrawingModule {
  return { createDrawer: (host) => createDrawer(host, effects) };
}
