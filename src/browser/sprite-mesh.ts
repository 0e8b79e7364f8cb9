// One draw call of sprites: a run of records, and the textures that they need.
import { Bounds, Texture, UniformGroup } from 'pixi.js';
import type { Lighting, Look, QuadMesh, RecordSources, Shading } from '../features/drawing/view/drawer.ts';
import { vec4Uniform } from '../features/drawing/view/glsl.ts';
import { TEXTURE_SLOTS } from '../features/drawing/view/kernels/format.ts';
import type { Cells } from './cells.ts';
import { createMesh } from './quad-mesh.ts';
import { spriteShaders } from './sprite-program.ts';

/** What the meshes of one layer share. */
export class SpriteKit {
  readonly visible = new Bounds();
  readonly uniforms = new UniformGroup({
    uRewind: { value: 0, type: 'f32' },
    uDown: { value: 1, type: 'f32' },
    uPixel: { value: 1, type: 'f32' },
    uVisible: vec4Uniform(),
  });

  constructor(
    readonly records: RecordSources,
    readonly cells: Cells,
    readonly shading?: Shading,
    readonly lighting?: Lighting,
  ) {}

  /** Takes what can be seen, in the layer's own units. */
  aim({ x, y, width, height, pixel, down, rewind }: Look): void {
    const { uniforms } = this.uniforms;
    uniforms.uRewind = rewind;
    uniforms.uDown = down;
    uniforms.uPixel = pixel;
    uniforms.uVisible.set([x, y, width / 2, height / 2]);
    this.uniforms.update();
    this.visible.set(x - width / 2, y - height / 2, x + width / 2, y + height / 2);
  }
}

/** It must be made anew when the page adds or drops textures. */
export class SpriteMesh {
  readonly mesh: QuadMesh;
  private readonly cells: Cells;
  private readonly slots: string[];
  private readonly run = new UniformGroup({
    uFirst: { value: 0, type: 'i32' },
    uSources: { value: new Int32Array(TEXTURE_SLOTS), type: 'i32', size: TEXTURE_SLOTS },
  });

  constructor({ records, cells, shading, lighting, uniforms, visible }: SpriteKit) {
    this.cells = cells;
    this.slots = Array.from(cells.sources.slice(0, TEXTURE_SLOTS), (_, slot) => `uTexture${slot}`);
    const resources = {
      layer: uniforms,
      run: this.run,
      uPoses: records.poses,
      uLooks: records.looks,
      uCells: cells.table,
      ...Object.fromEntries(this.slots.map((name) => [name, Texture.EMPTY.source])),
      ...shading?.resources,
      ...shading?.textures,
      ...lighting?.resources,
    };
    this.mesh = createMesh(
      'sprites',
      { ...spriteShaders(cells.sources.length, shading, lighting), resources },
      visible,
    );
  }

  /** `sources` has each slot's texture, by its number in `Cells`. */
  show(first: number, count: number, sources: ArrayLike<number>): void {
    const { mesh, run, cells } = this;
    run.uniforms.uFirst = first;
    run.uniforms.uSources.set(sources);
    run.update();
    mesh.geometry.count = count;
    mesh.visible = true;
    this.slots.forEach((name, slot) => {
      mesh.shader!.resources[name] = cells.sources[sources[slot]] ?? Texture.EMPTY.source;
    });
  }
}
