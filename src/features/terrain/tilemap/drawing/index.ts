// Draws a tile map in the page. The cells come straight from the shared buffer; when the whole map is replaced, the
// page asks the lead for the new map's art, and shows the map once its pictures have loaded.
import type { ImageSource, Texture } from 'pixi.js';
import type { Drawer, DrawingHost, Look } from '../../../drawing/view/drawer.ts';
import { pictureFrame } from '../art.ts';
import { Grid, type Plane } from '../grid.ts';
import { WALLS } from '../memory.ts';
import type { MapForPage } from '../state.ts';
import { checkTextureSize, type Atlas } from './atlas.ts';
import { ImageView, SceneryView, TileView, WallView, type LayerView, type Scene } from './layer-views.ts';
import { MapPictures } from './map-pictures.ts';
import { createCanvas, type Picture } from './pictures.ts';
import { TileTable } from './tile-table.ts';

class MapDrawer implements Drawer {
  readonly textures: Record<string, Texture> = {};
  private readonly grid: Grid;
  private readonly pictures: MapPictures;
  /** The sprites' textures refer to this source, so a new atlas only replaces its picture. */
  private readonly atlasSource: ImageSource;
  private scene: Scene | undefined;
  private views: LayerView[] = [];
  private epoch = 0;
  private changes = 0;
  /** A cell has a tile whose picture was not needed until now. */
  private lacksPicture = false;
  private following: Promise<void> | undefined;
  private isStarted = false;
  private isDisposed = false;

  constructor(private readonly host: DrawingHost) {
    const { pixi, heap, params } = host;
    this.grid = new Grid(heap);
    this.pictures = new MapPictures(params, host.maxTextureSize);
    const source = (this.atlasSource = new pixi.ImageSource({ resource: createCanvas(1, 1).canvas }));
    for (let i = 0; i < this.grid.memory.maxPictures; i++) {
      this.textures[pictureFrame(i)] = new pixi.Texture({ source, frame: new pixi.Rectangle(0, 0, 1, 1) });
    }
  }

  async ready(): Promise<void> {
    // A load that is under way may be for the map before.
    await this.following?.catch(() => {});
    if (this.grid.memory.epoch[0] !== this.epoch) await this.catchUp();
    this.isStarted = true;
  }

  private catchUp(): Promise<void> {
    return (this.following ??= this.follow().finally(() => (this.following = undefined)));
  }

  update(look: Look): void {
    const { epoch, changes, tick } = this.grid.memory;
    if (Atomics.load(epoch, 0) !== this.epoch || this.lacksPicture) {
      if (this.isStarted && !this.following) {
        this.catchUp().catch((error: unknown) => {
          this.isStarted = false;
          this.host.fail(error);
        });
      }
    } else if (this.changes !== (this.changes = Atomics.load(changes, 0))) {
      for (const view of this.views) view.upload();
    }
    if (this.scene?.table.animate(tick[0] / this.host.tickRate)) this.aimTextures();
    for (const view of this.views) view.update(look);
  }

  private async follow(): Promise<void> {
    const map = (await this.host.ask()) as MapForPage;
    const planes = this.grid.planesFor(map.shape.width, map.shape.height, map.shape.layers);
    const [atlas, ...images] = await this.pictures.load(map.art, planes);
    if (this.isDisposed) return;
    this.clear();
    this.lacksPicture = false;
    this.show(map, planes, atlas, images);
  }

  private show(
    { art, shape, epoch }: MapForPage,
    planes: Plane[],
    atlas: Atlas,
    images: (Picture | undefined)[],
  ): void {
    const { host, atlasSource } = this;
    const scaleMode = art.smooth ? 'linear' : 'nearest';
    if (atlasSource.resource !== atlas.canvas) {
      atlasSource.resource = atlas.canvas;
      atlasSource.resize(atlas.canvas.width, atlas.canvas.height);
      atlasSource.update();
    }
    atlasSource.scaleMode = scaleMode;
    atlasSource.style.update();

    const onNewTile = (tile: number): void => void (this.lacksPicture ||= this.pictures.lacks(art, tile));
    const table = new TileTable(host.pixi, atlas);
    const scene = (this.scene = { host, art, table, atlas: atlasSource, onNewTile });
    this.epoch = epoch;
    this.views = art.layers.flatMap((layer, i): LayerView | [] => {
      if (layer.kind === 'tiles') return new TileView(scene, layer, planes[layer.plane]);
      if (layer.kind === 'walls') return new WallView(scene, layer, shape, planes[WALLS]);
      if (layer.kind === 'objects') return new SceneryView(scene, layer);
      const resource = images[i];
      if (!resource) return [];
      checkTextureSize(`the picture ${layer.image}`, resource.width, resource.height, host.maxTextureSize);
      return new ImageView(scene, layer, new host.pixi.ImageSource({ resource, scaleMode }));
    });
    host.place(this.views.map(({ container, layer }) => ({ container, zIndex: layer.zIndex })));
    this.aimTextures();
  }

  /** Points the frames of spawned objects at their tiles. */
  private aimTextures(): void {
    const { art, table } = this.scene!;
    art.pictures.forEach((tile, i) => {
      const [texture, crop] = [this.textures[pictureFrame(i)], table.shown(tile)];
      if (!crop) return;
      texture.frame.copyFrom(crop as never);
      texture.updateUvs();
    });
    if (art.pictures.length > 0) this.host.texturesChanged();
  }

  private clear(): void {
    for (const view of this.views.splice(0)) view.dispose();
    this.scene?.table.texture.destroy();
    this.scene = undefined;
  }

  dispose(): void {
    this.isDisposed = true;
    this.clear();
    // The sprites' meshes still hold the source, and go next.
    queueMicrotask(() => this.atlasSource.destroy());
  }
}

export function createDrawer(host: DrawingHost): Drawer {
  return new MapDrawer(host);
}
