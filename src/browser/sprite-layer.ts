// One layer as pixi objects, in order: a mesh for each run of sprites, what plugins draw, and the user's bands.
import { Container } from 'pixi.js';
import type { Placed } from '../features/drawing/view/drawer.ts';
import { RUN_SOURCES } from '../features/drawing/view/kernels/format.ts';
import { holds, type Band } from './bands.ts';
import { destroyMesh } from './quad-mesh.ts';
import { SpriteMesh, type SpriteKit } from './sprite-mesh.ts';

export class SpriteLayer {
  readonly container = new Container({ label: 'sprites' });
  private readonly meshes: SpriteMesh[] = [];
  private used = 0;
  /** The `zIndex` of each draw call's first sprite. */
  private readonly depths: number[] = [];
  private placed: readonly Placed[] = [];
  private bands: readonly Band[] = [];

  constructor(readonly kit: SpriteKit) {}

  /** Adds a draw call to the frame; see RUN_WORDS. */
  addRun(run: Int32Array, depth: number): void {
    if (this.used === this.meshes.length) {
      this.meshes.push(new SpriteMesh(this.kit));
      this.container.addChild(this.meshes[this.used].mesh);
    }
    this.depths[this.used] = depth;
    this.meshes[this.used++].show(run[1], run[2], run.subarray(RUN_SOURCES));
  }

  /** Hides the meshes that this frame did not need. */
  endFrame(): void {
    for (let i = this.used; i < this.meshes.length; i++) this.meshes[i].mesh.visible = false;
    this.depths.length = this.used;
    this.used = 0;
    if (this.placed.length + this.bands.length > 0) this.arrange();
  }

  /** Before each render. */
  bindTextures(): void {
    const { textures } = this.kit.shading ?? {};
    if (textures) for (const { mesh } of this.meshes) Object.assign(mesh.shader!.resources, textures);
  }

  /** Takes what plugins draw in this layer, and its bands. Both are in ascending order. */
  place(placed: readonly Placed[], bands: readonly Band[]): void {
    for (const { container } of this.placed) container.removeFromParent();
    [this.placed, this.bands] = [placed, bands];
    this.arrange();
  }

  /** The next frame makes them again. */
  destroyMeshes(): void {
    for (const { mesh } of this.meshes.splice(0)) destroyMesh(mesh);
  }

  private arrange(): void {
    const counts = new Map<Container, number>();
    const put = (child: Container, parent: Container): void => {
      const index = counts.get(parent) ?? 0;
      if (parent.children[index] !== child) parent.addChildAt(child, index);
      counts.set(parent, index + 1);
    };
    const runs = this.meshes.map(({ mesh }, i) => ({ container: mesh, zIndex: this.depths[i] ?? Infinity }));
    for (const item of [...this.bands, ...this.placed, ...runs].sort((a, b) => a.zIndex - b.zIndex || 0)) {
      const band = 'contents' in item ? undefined : this.bands.find((each) => holds(each, item.zIndex));
      put(item.container, band?.contents ?? this.container);
    }
    // The user may have emptied a band.
    for (const { container, contents } of this.bands) if (!contents.parent) container.addChildAt(contents, 0);
  }
}
