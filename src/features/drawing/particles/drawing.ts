// The page's side: one mesh for each effect, whose texture is the effect's ring in the shared buffer.
import type { BufferImageSource, UniformGroup } from 'pixi.js';
import type { Drawer, DrawingHost, DrawingModule, Look, QuadMesh } from '../view/drawer.ts';
import { partOf } from '../view/frame-buffers.ts';
import { uploadRing } from '../view/frame-texture.ts';
import type { Effect } from './effect.ts';
import { BURST_TEXELS, BURSTS_PER_ROW, burstsMemory, CLOCK, LAST_CLOCK, RANGES } from './memory.ts';
import { ringSize, ringsOf } from './memory.ts';
import { DISC_SHADER, pictureShader, vertexShader } from './shaders.ts';

class EffectMesh {
  /** There is none while the page lacks the texture of the effect's frame. */
  mesh: QuadMesh | undefined;
  readonly texture: BufferImageSource;
  private readonly size: number;
  /** The number of the first burst that the texture lacks. */
  private uploaded = 0;

  constructor(
    private readonly host: DrawingHost,
    readonly effect: Effect,
    ring: Uint32Array,
  ) {
    this.size = ringSize(effect);
    const shape = { width: BURSTS_PER_ROW * BURST_TEXELS, height: this.size / BURSTS_PER_ROW };
    this.texture = new host.pixi.BufferImageSource({ resource: ring, ...shape, scaleMode: 'nearest' });
  }

  destroyMesh(): void {
    if (this.mesh) this.host.destroyMesh(this.mesh);
    this.mesh = undefined;
  }

  rebuild(shared: UniformGroup): void {
    const { host, effect } = this;
    this.destroyMesh();
    const picture = effect.frame === undefined ? undefined : host.pictureOf(effect.frame);
    if (effect.frame !== undefined && !picture) return;
    this.mesh = host.createMesh(
      vertexShader(effect, host.tickRate, picture ? picture.height / picture.width : 1),
      picture ? pictureShader(picture.cell) : DISC_SHADER,
      {
        shared,
        own: { uFirst: { value: 0, type: 'i32' } },
        uBursts: this.texture,
        ...(picture && { uPicture: picture.source }),
      },
      { glows: effect.glow },
    );
    this.mesh.visible = false;
  }

  show(first: number, next: number): void {
    const { mesh, size } = this;
    if (!mesh) return;
    uploadRing(this.texture, size, Math.max(this.uploaded, first), next);
    this.uploaded = next;
    mesh.visible = next > first;
    mesh.geometry.count = (next - first) * this.effect.count;
    mesh.shader!.resources.own.uniforms.uFirst = first % size;
    mesh.shader!.resources.own.update();
  }
}

function createDrawer(host: DrawingHost, effects: readonly Effect[]): Drawer {
  const { rings, headers } = host.heap.get(burstsMemory);
  const shared = new host.pixi.UniformGroup({
    uClock: { value: 0, type: 'i32' },
    uDown: { value: 1, type: 'f32' },
    uPixel: { value: 1, type: 'f32' },
  });
  const meshes = ringsOf(rings, effects).map((ring, i) => new EffectMesh(host, effects[i], ring));
  return {
    rebuild() {
      for (const each of meshes) each.rebuild(shared);
      host.place(meshes.flatMap(({ mesh, effect }) => (mesh ? { container: mesh, zIndex: effect.zIndex } : [])));
    },
    update({ frameIndex, rewind, down, pixel }: Look) {
      const header = partOf(headers, frameIndex);
      shared.uniforms.uClock = (header[CLOCK] + (header[LAST_CLOCK] - header[CLOCK]) * rewind) | 0;
      shared.uniforms.uDown = down;
      shared.uniforms.uPixel = pixel;
      shared.update();
      meshes.forEach((mesh, i) => mesh.show(header[RANGES + 2 * i], header[RANGES + 2 * i + 1]));
    },
    dispose() {
      for (const each of meshes) {
        each.destroyMesh();
        each.texture.destroy();
      }
    },
  };
}

export function drawingOf(effects: readonly Effect[]): DrawingModule {
  return { createDrawer: (host) => createDrawer(host, effects) };
}
