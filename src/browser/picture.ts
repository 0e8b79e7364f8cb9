// The world as a pixi Container. Whenever pixi renders, it takes the latest frame, uploads its records and sets the
// camera: the same few steps however many sprites there are.
//
// A playhead moves through the frames' numbers with the page's clock, and is held between the latest frame and the one
// before. So it finds the lead's rhythm by itself, and the two threads need no common clock.
import { Container, Graphics, Texture, type Application, type WebGLRenderer } from 'pixi.js';
import type { Look } from '../features/drawing/view/drawer.ts';
import { FrameBuffers, GLIDE_MS, LAST_SHOT, NUMBER, readShot } from '../features/drawing/view/frame-buffers.ts';
import { SHOT, TICK } from '../features/drawing/view/frame-buffers.ts';
import { projectionOf, viewportOf } from '../features/drawing/view/projection.ts';
import type { Point2, Shot, ViewOptions } from '../features/drawing/view/projection.ts';
import type { Viewing } from '../features/drawing/view/viewing.ts';
import type { Link } from './link.ts';
import type { PluginDrawers } from './plugin-drawers.ts';
import { ScreenContainer } from './screen-container.ts';
import { SpriteScene } from './sprite-scene.ts';
import type { FrameTextures } from './textures.ts';

/** Containers for your own pixi objects, which are drawn over that layer's sprites. */
export interface Layers {
  /** In view units, behind the world. */
  readonly back: Container;
  /** In world units: it moves with the camera. */
  readonly world: Container;
  /** In view units, in front of the world. */
  readonly front: Container;
}

/** Pixi calls the methods of these names: around each render, and when a lost context is back. */
const RUNNERS = ['prerender', 'postrender', 'contextChange'] as const;
/** What WebGL2 promises the two shaders of a program together. */
const TEXTURE_UNITS = 32;

export class Picture {
  readonly container: Container;
  readonly layers: Layers;
  readonly sprites: SpriteScene;
  viewing: Viewing;
  /** The shot that is on the screen. */
  shot: Shot = { x: 0, y: 0, zoom: 1 };
  /** How long the latest render took, with the upload. */
  mainThreadMs = 0;
  /** Holds the layers and places them on the canvas, which leaves `container` for its user to move. */
  private readonly view = new Container();
  private readonly bars = new Graphics();
  private readonly buffers: FrameBuffers;
  private look: Look | undefined;
  private playhead = 0;
  private updatedAt = 0;
  private stale = true;
  private needsUpload = false;
  private renderStart = 0;
  /** Plugins draw offscreen as a render begins, and pixi takes that for a render too. */
  private isPreparing = false;
  /** Measured once for each update, since it makes the browser lay the page out. */
  private measuredStretch: Point2 | undefined;

  constructor(
    private readonly pixi: Application,
    private readonly link: Link,
    private readonly options: ViewOptions,
    readonly drawers: PluginDrawers,
  ) {
    const { screen } = pixi.renderer;
    const [back, world, front] = [0, 1, 2].map(() => new ScreenContainer(screen));
    this.container = new ScreenContainer(screen, { label: 'shoal' });
    this.layers = { back, world, front };
    this.buffers = new FrameBuffers(link.heap, 'page');
    this.sprites = new SpriteScene(this.buffers.current, drawers, screen, (cuts) => this.change({ cuts }));
    [back, world, front, world].forEach((layer, i) => layer.addChild(this.sprites.layers[i].container));
    this.container.addChild(this.view).addChild(back, world, front, this.bars);
    pixi.stage.addChild(this.container);

    this.viewing = { viewport: viewportOf(options, 1, 1), shot: null, drawing: true, debug: false };
    link.tell((lead) => lead.packer.useTextures(drawers.cells.cellSources));
    this.fit();
    this.sprites.place();
    pixi.renderer.on('resize', this.fit);
    for (const runner of RUNNERS) pixi.renderer.runners[runner].add(this);
  }

  prerender(): void {
    if (this.isPreparing) return;
    this.renderStart = performance.now();
    this.isPreparing = true;
    try {
      this.prepare();
    } finally {
      this.isPreparing = false;
    }
  }

  postrender(): void {
    this.mainThreadMs = performance.now() - this.renderStart;
  }

  contextChange(): void {
    // Pixi forgets what only its own first 16 texture units held, and the sprites' shaders may use more.
    for (let unit = 16; unit < TEXTURE_UNITS; unit++)
      (this.pixi.renderer as WebGLRenderer).texture.bind(Texture.EMPTY, unit);
    this.drawers.rebuild();
  }

  /** The page's thread has let go of the old textures when this returns. It resolves when the lead knows too. */
  async changeTextures(changes: FrameTextures): Promise<void> {
    const { drawers, link } = this;
    if (link.ended) throw link.ended;
    const before = new Map([...changes.keys()].map((frame) => [frame, drawers.cells.texturesOf(frame)]));
    const assign = (textures: FrameTextures): void => {
      drawers.cells.assign(textures);
      this.sprites.destroyMeshes();
      this.needsUpload = true;
      drawers.rebuild();
    };
    try {
      assign(changes);
    } catch (refusal) {
      assign(before);
      throw refusal;
    }
    link.tell((lead) => lead.packer.useTextures(drawers.cells.cellSources));
    await link.call((lead) => lead.view(this.viewing));
    this.invalidate();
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
    this.aim({ rewind, ticks: frame.header[TICK] - rewind, frameNumber: number, frameIndex: frame.index });
  }

  private aim(time: Pick<Look, 'rewind' | 'ticks' | 'frameNumber' | 'frameIndex'>): void {
    const { viewport } = this.viewing;
    const { width, height, down } = viewport;
    const { x, y, zoom } = this.shot;
    const projection = projectionOf(viewport, this.shot);
    this.layers.world.position.set(projection.x, projection.y);
    this.layers.world.scale.set(projection.scaleX, projection.scaleY);
    const pixel = 1 / (viewport.scale * this.pixi.renderer.resolution);
    this.look = { x, y, width: width / zoom, height: height / zoom, pixel: pixel / zoom, down, ...time };
    this.sprites.aim({ x: width / 2, y: height / 2, width, height, pixel, down: 1, ...time }, this.look);
  }

  private prepare(): void {
    this.update();
    if (this.look) this.drawers.update(this.look);
    if (this.needsUpload) this.sprites.show(this.buffers.current);
    this.needsUpload = false;
    for (const layer of this.sprites.layers) layer.bindTextures();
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

  minimapToWorld(point: Point2): Point2 | null {
    this.update();
    const { look } = this;
    const [panel, inView] = [look && this.drawers.minimap(look), this.screenToView(point)];
    if (!look || !panel || !inView) return null;
    const [across, down] = [inView.x - panel.x, inView.y - panel.y];
    if (Math.abs(across) > panel.halfWidth || Math.abs(down) > panel.halfHeight) return null;
    return { x: panel.worldX + across / panel.zoom, y: panel.worldY + (down * look.down) / panel.zoom };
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
    for (const runner of RUNNERS) renderer?.runners[runner]?.remove(this);
    this.sprites.dispose();
    this.drawers.dispose();
    this.container.destroy({ children: true });
  }
}
