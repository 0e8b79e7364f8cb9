// The world as a pixi Container. Whenever pixi renders, it takes the latest frame, uploads its records and sets the
// camera: the same few steps however many sprites there are.
//
// A playhead moves through the frames' numbers with the page's clock, and is held between the latest frame and the one
// before. So it finds the lead's rhythm by itself, and the two threads need no common clock.
import { Container, Graphics, type Application } from 'pixi.js';
import { floatsOf } from '../core/memory/words.ts';
import type { Look, Placed } from '../features/drawing/view/drawer.ts';
import { LAYER_BACK, LAYER_FRONT, LAYER_OVERLAY, LAYER_WORLD } from '../features/drawing/view/kernels/format.ts';
import { MAX_CUTS, RUN_DEPTH, RUN_WORDS } from '../features/drawing/view/kernels/format.ts';
import {
  FrameBuffers,
  GLIDE_MS,
  LAST_SHOT,
  NUMBER,
  readShot,
  RUN_COUNT,
  SHOT,
} from '../features/drawing/view/frame-buffers.ts';
import type { Viewing } from '../features/drawing/view/viewing.ts';
import {
  projectionOf,
  viewportOf,
  type Point2,
  type Shot,
  type ViewOptions,
} from '../features/drawing/view/projection.ts';
import type { Cells } from './cells.ts';
import type { Link } from './link.ts';
import type { PluginDrawers } from './plugin-drawers.ts';
import { RecordTextures } from './record-textures.ts';
import { SpriteLayer } from './sprite-layer.ts';

/** Containers for your own pixi objects, which are drawn over that layer's sprites. */
export interface Layers {
  /** In view units, behind the world. */
  readonly back: Container;
  /** In world units: it moves with the camera. */
  readonly world: Container;
  /** In view units, in front of the world. */
  readonly front: Container;
}

export class Picture {
  readonly container = new Container({ label: 'shoal' });
  readonly layers: Layers = { back: new Container(), world: new Container(), front: new Container() };
  viewing: Viewing;
  /** The shot that is on the screen. */
  shot: Shot = { x: 0, y: 0, zoom: 1 };
  /** How long the latest render took, with the upload. */
  mainThreadMs = 0;
  /** Holds the layers and places them on the canvas, which leaves `container` for its user to move. */
  private readonly view = new Container();
  private readonly bars = new Graphics();
  private readonly buffers: FrameBuffers;
  private readonly records: RecordTextures;
  private readonly sprites: SpriteLayer[];
  private look: Look | undefined;
  private playhead = 0;
  private updatedAt = 0;
  private stale = true;
  private needsUpload = false;
  private renderStart = 0;
  /** Measured once for each update, since it makes the browser lay the page out. */
  private measuredStretch: Point2 | undefined;

  constructor(
    private readonly pixi: Application,
    private readonly link: Link,
    private readonly cells: Cells,
    private readonly options: ViewOptions,
    readonly drawers: PluginDrawers,
  ) {
    this.buffers = new FrameBuffers(link.heap, 'page');
    this.records = new RecordTextures(this.buffers.current);
    const { back, world, front } = this.layers;
    this.sprites = [back, world, front, world].map((layer) => {
      const sprites = new SpriteLayer(this.records, cells);
      layer.addChild(sprites.container);
      return sprites;
    });
    this.container.addChild(this.view).addChild(back, world, front, this.bars);
    this.container.onRender = () => this.draw();
    pixi.stage.addChild(this.container);

    this.viewing = { viewport: viewportOf(options, 1, 1), shot: null, drawing: true, debug: false };
    link.tell((lead) => lead.packer.useTextures(cells.cellSources));
    this.fit();
    drawers.onPlace = this.place;
    drawers.onTexturesChange = () => cells.refresh();
    this.place(drawers.placed);
    pixi.renderer.on('resize', this.fit);
    pixi.renderer.runners.prerender.add(this);
    pixi.renderer.runners.postrender.add(this);
  }

  /** Pixi calls this, and `postrender`, around each render. */
  prerender(): void {
    this.renderStart = performance.now();
  }

  postrender(): void {
    this.mainThreadMs = performance.now() - this.renderStart;
  }

  change(changes: Partial<Viewing>): void {
    const viewing = (this.viewing = { ...this.viewing, ...changes });
    this.stale = true;
    this.link.tell((lead) => lead.view(viewing));
  }

  /** Makes the next update look for a frame, even within this animation frame. */
  invalidate(): void {
    this.stale = true;
  }

  private readonly fit = (): void => {
    const viewport = viewportOf(this.options, this.pixi.screen.width, this.pixi.screen.height);
    const { width, height, scale, left, top } = viewport;
    this.view.position.set(left, top);
    this.view.scale.set(scale);
    const hasBars = Math.max(left, top) > 0.25;
    this.bars.clear();
    if (hasBars) this.bars.rect(0, 0, width, height).fill();
    this.view.mask = hasBars ? this.bars : null;
    this.change({ viewport });
  };

  private readonly place = (given: readonly Placed[]): void => {
    // Sprites' values are float32, and the lead compares with those.
    const placed = given
      .map(({ container, layer = LAYER_WORLD, zIndex }) => ({ container, layer, zIndex: Math.fround(zIndex) }))
      .sort((a, b) => a.zIndex - b.zIndex);
    this.sprites.forEach((sprites, i) => sprites.place(placed.filter(({ layer }) => layer === i)));
    const cuts = new Map(placed.map(({ layer, zIndex }) => [`${layer} ${zIndex}`, { layer, zIndex }]));
    this.change({ cuts: [...cuts.values()].slice(-MAX_CUTS) });
  };

  /** Settles what this animation frame shows. It does so once, so that all who ask get the same answer. */
  update(): void {
    const now = Number(document.timeline.currentTime);
    if (now === this.updatedAt && !this.stale) return;
    if (this.buffers.take()) this.needsUpload = true;
    const frame = this.buffers.current;
    const [number, glideMs] = [frame.header[NUMBER], frame.header[GLIDE_MS]];
    const advanced = glideMs > 0 ? this.playhead + Math.max(now - this.updatedAt, 0) / glideMs : number;
    this.playhead = Math.min(Math.max(advanced, number - 1), number);
    this.updatedAt = now;
    this.stale = false;
    this.measuredStretch = undefined;
    if (number === 0) return;

    const rewind = number - this.playhead;
    const [latest, last] = [readShot(frame, SHOT), readShot(frame, LAST_SHOT)];
    const between = (key: keyof Shot): number => latest[key] + (last[key] - latest[key]) * rewind;
    this.shot = this.viewing.shot ?? { x: between('x'), y: between('y'), zoom: between('zoom') };
    this.aim(rewind, number);
  }

  private aim(rewind: number, frameNumber: number): void {
    const { viewport } = this.viewing;
    const { width, height, down } = viewport;
    const { x, y, zoom } = this.shot;
    const projection = projectionOf(viewport, this.shot);
    this.layers.world.position.set(projection.x, projection.y);
    this.layers.world.scale.set(projection.scaleX, projection.scaleY);
    const pixel = 1 / (viewport.scale * this.pixi.renderer.resolution);
    for (const layer of [LAYER_BACK, LAYER_FRONT]) {
      this.sprites[layer].look(width / 2, height / 2, width, height, pixel, 1, rewind);
    }
    for (const layer of [LAYER_WORLD, LAYER_OVERLAY]) {
      this.sprites[layer].look(x, y, width / zoom, height / zoom, pixel / zoom, down, rewind);
    }
    this.look = { x, y, width: width / zoom, height: height / zoom, pixel: pixel / zoom, down, rewind, frameNumber };
  }

  private draw(): void {
    this.update();
    if (this.look) this.drawers.update(this.look);
    if (!this.needsUpload) return;
    this.needsUpload = false;
    const { header, runs } = this.buffers.current;
    const depths = floatsOf(runs);
    this.records.upload(this.buffers.current);
    for (let at = 0; at < header[RUN_COUNT] * RUN_WORDS; at += RUN_WORDS) {
      this.sprites[runs[at]].addRun(runs.subarray(at, at + RUN_WORDS), depths[at + RUN_DEPTH]);
    }
    for (const layer of this.sprites) layer.endFrame();
  }

  /** CSS pixels for each of pixi's: a page's style may give the canvas another size than pixi knows. */
  private get stretch(): Point2 {
    const { canvas, screen } = this.pixi;
    return (this.measuredStretch ??= {
      x: canvas.clientWidth / screen.width || 1,
      y: canvas.clientHeight / screen.height || 1,
    });
  }

  private screenToStage({ x, y }: Point2): Point2 {
    return { x: x / this.stretch.x, y: y / this.stretch.y };
  }

  worldToScreen(point: Point2): Point2 {
    this.update();
    const { x, y } = this.layers.world.toGlobal(point);
    return { x: x * this.stretch.x, y: y * this.stretch.y };
  }

  screenToWorld(point: Point2): Point2 {
    this.update();
    const { x, y } = this.layers.world.toLocal(this.screenToStage(point));
    return { x, y };
  }

  /** Undefined outside the view, where nothing is drawn. */
  screenToView(point: Point2): Point2 | undefined {
    const { x, y } = this.view.toLocal(this.screenToStage(point));
    const { width, height } = this.viewing.viewport;
    return x >= 0 && y >= 0 && x <= width && y <= height ? { x, y } : undefined;
  }

  dispose(): void {
    const { renderer } = this.pixi;
    renderer?.off('resize', this.fit);
    renderer?.runners.prerender?.remove(this);
    renderer?.runners.postrender?.remove(this);
    this.container.onRender = null;
    this.drawers.dispose();
    for (const layer of this.sprites) layer.dispose();
    this.container.destroy({ children: true });
    this.records.destroy();
    this.cells.table.destroy();
  }
}
