// A map's layers as meshes. For each animation frame they work out only which cells are in view.
import type { Container, TextureSource, UniformGroup } from 'pixi.js';
import type { DrawingHost, Look, QuadMesh } from '../../../drawing/view/drawer.ts';
import { vec4Uniform } from '../../../drawing/view/glsl.ts';
import type { Art, ImageArt, LayerArt, SceneryArt, TileArt } from '../art.ts';
import type { Plane } from '../grid.ts';
import { FLIP_DIAGONAL, type Crop } from '../level.ts';
import type { MapShape } from '../state.ts';
import { PlaneTexture } from './plane-texture.ts';
import * as programs from './programs.ts';
import type { TileTable } from './tile-table.ts';

/** What the layers of one map share. */
export interface Scene {
  host: DrawingHost;
  art: Art;
  table: TileTable;
  atlas: TextureSource;
  /** Hears of each tile that a layer's cells show for the first time. */
  onNewTile(tile: number): void;
}

export abstract class LayerView {
  readonly container: Container;
  protected readonly uniforms: UniformGroup;
  /** Those that only this layer uses. */
  protected readonly textures: TextureSource[] = [];
  private readonly meshes: QuadMesh[] = [];

  /** `grid` has the corner of cell 0, 0 and a cell's size, and `size` counts the cells. */
  constructor(
    protected readonly scene: Scene,
    readonly layer: LayerArt,
    protected readonly grid: Crop,
    protected readonly size = [1, 1],
  ) {
    const { pixi } = scene.host;
    const { kind, tint, opacity: alpha, blendMode = 'inherit' } = layer;
    this.container = new pixi.Container({ label: `tilemap ${kind}`, tint, alpha, blendMode });
    this.uniforms = new pixi.UniformGroup({
      uGrid: vec4Uniform(0, 0, grid.width, grid.height),
      uWindow: vec4Uniform(),
      uSize: vec4Uniform(size[0], size[1], scene.table.directCount, 1),
    });
  }

  /** Some cell of the map has changed. */
  upload(): void {}

  update(look: Look): void {
    const { layer, grid } = this;
    const { uGrid, uSize } = this.uniforms.uniforms as Record<string, Float32Array>;
    uGrid[0] = grid.x + (look.x - this.scene.art.parallaxOriginX) * (1 - layer.parallaxX);
    uGrid[1] = grid.y + (look.y - this.scene.art.parallaxOriginY) * (1 - layer.parallaxY);
    uSize[3] = look.down;
    this.aim({
      x: look.x - look.width / 2 - uGrid[0],
      y: look.y - look.height / 2 - uGrid[1],
      width: look.width,
      height: look.height,
    });
    this.uniforms.update();
  }

  /** `view` is what can be seen, from the grid's corner. */
  protected abstract aim(view: Crop): void;

  /** Returns how many cells the window has. Its edges are in cells, and are cut to those from `min` up to `max`. */
  protected setWindow(from: number[], to: number[], min = [0, 0], max = this.size): number {
    const window = this.uniforms.uniforms.uWindow as Float32Array;
    for (const axis of [0, 1]) {
      window[axis] = Math.max(Math.floor(from[axis]), min[axis]);
      window[axis + 2] = Math.max(Math.min(Math.ceil(to[axis]), max[axis]) - window[axis], 0);
    }
    return window[2] * window[3];
  }

  /** The view's corners in cells, with `reach` world units to spare. */
  protected cornersOf({ x, y, width, height }: Crop, reach = 0): [from: number[], to: number[]] {
    const inCells = (x: number, y: number): number[] => [x / this.grid.width, y / this.grid.height];
    return [inCells(x - reach, y - reach), inCells(x + width + reach, y + height + reach)];
  }

  protected addMesh(program: programs.Program, resources: object): QuadMesh {
    const { host, table, atlas } = this.scene;
    const mesh = host.createMesh(...program, {
      layer: this.uniforms,
      uTiles: table.texture,
      uPicture: atlas,
      ...resources,
    });
    this.meshes.push(mesh);
    return this.container.addChild(mesh);
  }

  protected addList(items: readonly SceneryArt['objects'][number][]): void {
    const { host, table } = this.scene;
    const drawn = items.filter(({ tile }) => table.shown(tile));
    if (drawn.length === 0) return;
    const uList = programs.recordTexture(host.pixi, drawn.length);
    drawn.forEach(({ x, y, width, height, tile, rotation, opacity = 1 }, i) => {
      const record = [x, y, width, height, table.entryOf(tile), tile >>> programs.FLIP_SHIFT, rotation, opacity];
      (uList.resource as Float32Array).set(record, i * programs.RECORD_FLOATS);
    });
    this.textures.push(uList);
    show(this.addMesh(programs.LIST_QUADS, { uList }), drawn.length);
  }

  protected addPlane(plane: Plane): PlaneTexture {
    const cells = new PlaneTexture(this.scene.host, plane);
    this.textures.push(cells.source);
    return cells;
  }

  dispose(): void {
    this.meshes.forEach(this.scene.host.destroyMesh);
    for (const each of [this.container, ...this.textures]) each.destroy();
  }
}

function show(mesh: QuadMesh, quads: number): void {
  mesh.geometry.count = quads;
  mesh.visible = quads > 0;
}

export class SceneryView extends LayerView {
  constructor(scene: Scene, layer: SceneryArt) {
    super(scene, layer, { x: 0, y: 0, width: 1, height: 1 });
    this.addList(layer.objects);
  }

  protected aim(): void {}
}

export class ImageView extends LayerView {
  private readonly mesh: QuadMesh;
  /** How many copies there are on each side of the first. */
  private readonly repeats: number[];

  constructor(scene: Scene, layer: ImageArt, uPicture: TextureSource) {
    const { x, y, width, height } = layer.crop ?? { x: 0, y: 0, width: uPicture.width, height: uPicture.height };
    super(scene, layer, {
      x: layer.offsetX,
      y: layer.offsetY,
      width: width * layer.scaleX,
      height: height * layer.scaleY,
    });
    this.repeats = [layer.repeatX, layer.repeatY].map((repeats) => (repeats ? Infinity : 0));
    this.textures.push(uPicture);
    this.mesh = this.addMesh(programs.IMAGE_SHEET, { uPicture, image: { uCrop: vec4Uniform(x, y, width, height) } });
  }

  protected aim(view: Crop): void {
    const [x, y] = this.repeats;
    show(this.mesh, Math.sign(this.setWindow(...this.cornersOf(view), [-x, -y], [x + 1, y + 1])));
  }
}

export class WallView extends LayerView {
  private readonly cells: PlaneTexture;
  private readonly mesh: QuadMesh;

  constructor(scene: Scene, layer: LayerArt, { x, y, tileWidth, tileHeight }: MapShape, plane: Plane) {
    super(scene, layer, { x, y, width: tileWidth, height: tileHeight }, [plane.width, plane.height]);
    this.cells = this.addPlane(plane);
    this.mesh = this.addMesh(programs.WALL_SHEET, { uCells: this.cells.source });
  }

  override upload(): void {
    this.cells.upload();
  }

  protected aim(view: Crop): void {
    show(this.mesh, Math.sign(this.setWindow(...this.cornersOf(view))));
  }
}

export class TileView extends LayerView {
  private readonly cells: PlaneTexture;
  private readonly sheet: QuadMesh;
  private readonly quads: QuadMesh;
  private readonly isometric: boolean;
  private readonly seenTiles = new Set<number>();
  /** How far the layer's tiles can lie outside their cells. It is 0 while each fills its cell exactly. */
  private reach = 0;

  constructor(scene: Scene, layer: TileArt, plane: Plane) {
    const { art, table } = scene;
    const { offsetX, offsetY, tileWidth, tileHeight, anchorX, anchorY } = layer;
    super(scene, layer, { x: art.x + offsetX, y: art.y + offsetY, width: tileWidth, height: tileHeight }, [
      plane.width,
      plane.height,
    ]);
    this.isometric = art.orientation === 'isometric';
    this.cells = this.addPlane(plane);
    this.measure(plane.cells);
    const backwards = ['left', 'up'].map((way) => Number(!this.isometric && art.renderOrder.includes(way)));
    const order = {
      uOrder: vec4Uniform(...backwards, Number(this.isometric), 0),
      uAnchor: { value: Float32Array.of(anchorX, anchorY), type: 'vec2<f32>' },
    };
    this.sheet = this.addMesh(programs.TILE_SHEET, { uCells: this.cells.source });
    this.quads = this.addMesh(programs.CELL_QUADS, { uCells: this.cells.source, order });
    this.addList(
      layer.loose.map(({ tile, x, y, opacity }) => {
        const { width = 0, height = 0 } = table.shown(tile) ?? {};
        const [left, top] = [x + (tileWidth - width) * anchorX, y + (tileHeight - height) * anchorY];
        return { tile, x: left + width / 2, y: top + height / 2, width, height, rotation: 0, opacity };
      }),
    );
  }

  override upload(): void {
    this.cells.upload(this.measure);
  }

  private readonly measure = (cells: Plane['cells']): void => {
    const { grid, seenTiles } = this;
    for (let i = 0, last = 0; i < cells.length; i++) {
      if (cells[i] === last || seenTiles.has((last = cells[i]) | 0)) continue;
      seenTiles.add(last | 0);
      this.scene.onNewTile(last);
      for (const picture of this.scene.table.picturesOf(last)) {
        const { sizing, offsetX, offsetY } = picture.tileset;
        const { width, height } = sizing === 'stretch' ? grid : picture;
        const scale = sizing === 'own' ? 1 : Math.max(grid.width / picture.width, grid.height / picture.height);
        const shift = scale * Math.max(Math.abs(offsetX), Math.abs(offsetY));
        const fills = width === grid.width && height === grid.height && (width === height || !(last & FLIP_DIAGONAL));
        if (!fills || shift > 0)
          this.reach = Math.max(this.reach, Math.max(width, height, grid.width, grid.height) + shift);
      }
    }
  };

  protected aim(view: Crop): void {
    const [from, to] = this.cornersOf(view, this.reach);
    const [width, height] = this.size;
    // An isometric window counts columns of the screen, and lines half a cell apart.
    const count = this.isometric
      ? this.setWindow(
          [from[0] - 1, 2 * from[1] - 2],
          [to[0] + 1, 2 * to[1]],
          [-Math.ceil(height / 2), 0],
          [Math.ceil(width / 2), width + height - 1],
        )
      : this.setWindow(from, to);
    const overlaps = this.isometric || this.reach > 0;
    show(this.sheet, overlaps ? 0 : Math.sign(count));
    show(this.quads, overlaps ? count : 0);
  }
}
