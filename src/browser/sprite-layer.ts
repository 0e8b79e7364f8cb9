// One layer's sprites as pixi objects: a Mesh for each of its draw calls, which is nearly always one.
import { Bounds, Container, Geometry, Mesh, Shader, UniformGroup } from 'pixi.js';
import { RUN_SOURCES, TEXTURE_SLOTS } from '../features/drawing/view/kernels/format.ts';
import type { Placed, QuadMesh } from '../features/drawing/view/drawer.ts';
import type { Cells } from './cells.ts';
import type { RecordTextures } from './record-textures.ts';
import { spriteProgram } from './sprite-program.ts';

/** Vertices without attributes. Filters take its bounds, which are all that can be seen. */
export class Quads extends Geometry {
  count = 0;

  constructor(private readonly visible: Bounds) {
    super();
  }

  override get vertexCount(): number {
    return 6 * this.count;
  }

  override get bounds(): Bounds {
    return this.visible;
  }
}

export function destroyMesh(mesh: QuadMesh): void {
  const { geometry, shader } = mesh;
  mesh.destroy();
  geometry?.destroy();
  shader?.destroy();
}

export class SpriteLayer {
  readonly container = new Container({ label: 'sprites', eventMode: 'none' });
  private readonly meshes: Mesh<Quads, Shader>[] = [];
  private readonly visible = new Bounds();
  private readonly slotCount: number;
  private readonly shared = new UniformGroup({
    uRewind: { value: 0, type: 'f32' },
    uDown: { value: 1, type: 'f32' },
    uPixel: { value: 1, type: 'f32' },
    uVisible: { value: new Float32Array(4), type: 'vec4<f32>' },
  });
  private used = 0;
  /** The `zIndex` of each draw call's first sprite. */
  private readonly depths: number[] = [];
  private placed: readonly Placed[] = [];

  constructor(
    private readonly records: RecordTextures,
    private readonly cells: Cells,
  ) {
    this.slotCount = Math.min(cells.sources.length, TEXTURE_SLOTS);
  }

  /** In the layer's own units: the middle and the size of what can be seen, and the size of a device pixel. */
  look(x: number, y: number, width: number, height: number, pixel: number, down: number, rewind: number): void {
    const { uniforms } = this.shared;
    uniforms.uRewind = rewind;
    uniforms.uDown = down;
    uniforms.uPixel = pixel;
    uniforms.uVisible.set([x, y, width / 2, height / 2]);
    this.shared.update();
    this.visible.set(x - width / 2, y - height / 2, x + width / 2, y + height / 2);
  }

  /** Adds a draw call to the frame; see RUN_WORDS. */
  addRun(run: Int32Array, depth: number): void {
    this.depths[this.used] = depth;
    const mesh = (this.meshes[this.used++] ??= this.container.addChild(this.createMesh()));
    const { resources } = mesh.shader!;
    const { sources } = this.cells;
    resources.run.uniforms.uFirst = run[1];
    resources.run.update();
    mesh.geometry.count = run[2];
    mesh.visible = true;
    for (let slot = 0; slot < this.slotCount; slot++) resources[`uTexture${slot}`] = sources[run[RUN_SOURCES + slot]];
  }

  /** Hides the meshes that this frame did not need. */
  endFrame(): void {
    for (let i = this.used; i < this.meshes.length; i++) this.meshes[i].visible = false;
    this.depths.length = this.used;
    this.used = 0;
    if (this.placed.length > 0) this.arrange();
  }

  /** Takes what plugins draw in this layer, in ascending order. */
  place(placed: readonly Placed[]): void {
    for (const { container } of this.placed) this.container.removeChild(container);
    this.placed = placed;
    this.arrange();
  }

  private arrange(): void {
    const runs = this.meshes.map((container, i) => ({ container, zIndex: this.depths[i] ?? Infinity }));
    [...this.placed, ...runs]
      .sort((a, b) => a.zIndex - b.zIndex || 0)
      .forEach(
        ({ container }, i) => this.container.children[i] === container || this.container.addChildAt(container, i),
      );
  }

  dispose(): void {
    this.meshes.forEach(destroyMesh);
  }

  private createMesh(): Mesh<Quads, Shader> {
    const textures = this.cells.sources.slice(0, this.slotCount).map((source, slot) => [`uTexture${slot}`, source]);
    const resources = {
      layer: this.shared,
      run: { uFirst: { value: 0, type: 'i32' } },
      uPoses: this.records.poses,
      uLooks: this.records.looks,
      uCells: this.cells.table,
      ...Object.fromEntries(textures),
    };
    const shader = new Shader({ glProgram: spriteProgram(this.slotCount), resources });
    return new Mesh({ geometry: new Quads(this.visible), shader });
  }
}
