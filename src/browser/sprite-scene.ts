// All the layers of sprites. It gives them each frame's draw calls, and knows where something else lies between those.
import { BufferImageSource, type Container, type Rectangle } from 'pixi.js';
import { floatsOf } from '../core/memory/words.ts';
import type { Look } from '../features/drawing/view/drawer.ts';
import { LOOKS_SINCE, RECORD_COUNT, RUN_COUNT, type PackedFrame } from '../features/drawing/view/frame-buffers.ts';
import { FrameTexture } from '../features/drawing/view/frame-texture.ts';
import {
  LAYER_BACK,
  LAYER_FRONT,
  LAYER_OVERLAY,
  LAYER_WORLD,
  RECORDS_PER_ROW,
} from '../features/drawing/view/kernels/format.ts';
import { MAX_CUTS, RUN_DEPTH, RUN_WORDS } from '../features/drawing/view/kernels/format.ts';
import type { Cut } from '../features/drawing/view/viewing.ts';
import { createBand, type Band, type BandOptions } from './bands.ts';
import type { PluginDrawers } from './plugin-drawers.ts';
import { SpriteLayer } from './sprite-layer.ts';
import { SpriteKit } from './sprite-mesh.ts';

const byDepth = (a: { zIndex: number }, b: { zIndex: number }): number => a.zIndex - b.zIndex || 0;

export class SpriteScene {
  /** By their numbers in kernels/format.ts. */
  readonly layers: SpriteLayer[];
  /** The frame's records, a texel to a sprite. Uploading them is the page's only cost per sprite. */
  private readonly poses: FrameTexture;
  private readonly looks: FrameTexture;
  private looksSince = 0;
  private bands: Band[] = [];

  constructor(
    frame: PackedFrame,
    private readonly drawers: PluginDrawers,
    private readonly screen: Rectangle,
    private readonly onCuts: (cuts: Cut[]) => void,
  ) {
    this.poses = new FrameTexture({ BufferImageSource }, frame.poses, RECORDS_PER_ROW);
    this.looks = new FrameTexture({ BufferImageSource }, frame.looks, RECORDS_PER_ROW);
    const records = { poses: this.poses.source, looks: this.looks.source };
    const { cells, shading, lighting } = drawers;
    const layer = (...parts: [typeof shading?, typeof lighting?]): SpriteLayer =>
      new SpriteLayer(new SpriteKit(records, cells, ...parts));
    this.layers = [layer(shading), layer(shading, lighting), layer(shading), layer()];
    drawers.onPlace = () => this.place();
  }

  addBand(options: BandOptions): Container {
    const band = createBand(options, this.bands, this.screen);
    this.bands = [...this.bands, band].sort((a, b) => byDepth(a, b) || a.to - b.to || 0);
    // Pixi tells of this before it destroys the children, so the meshes get out in time.
    band.container.on('destroyed', () => {
      if (!this.bands.includes(band)) return;
      this.bands = this.bands.filter((other) => other !== band);
      this.place();
    });
    this.place();
    return band.container;
  }

  /** Puts the bands and what plugins draw among the sprites. */
  place(): void {
    // Sprites' values are float32, and the lead compares with those.
    const placed = this.drawers.placed
      .map(({ container, layer = LAYER_WORLD, zIndex }) => ({ container, layer, zIndex: Math.fround(zIndex) }))
      .sort(byDepth);
    this.layers.forEach((sprites, i) => {
      const isHere = ({ layer }: Cut): boolean => layer === i;
      sprites.place(placed.filter(isHere), this.bands.filter(isHere));
    });
    const ends = this.bands.map(({ layer, to }) => ({ layer, zIndex: to }));
    const all = [...placed, ...this.bands, ...ends].sort(byDepth);
    const cuts = new Map(all.map(({ layer, zIndex }) => [`${layer} ${zIndex}`, { layer, zIndex }]));
    this.onCuts([...cuts.values()].slice(-MAX_CUTS));
  }

  /** `screen` is in view units, and `world` in world units. */
  aim(screen: Look, world: Look): void {
    for (const layer of [LAYER_BACK, LAYER_FRONT]) this.layers[layer].kit.aim(screen);
    for (const layer of [LAYER_WORLD, LAYER_OVERLAY]) this.layers[layer].kit.aim(world);
  }

  show({ header, runs, poses, looks }: PackedFrame): void {
    const depths = floatsOf(runs);
    this.poses.upload(poses, header[RECORD_COUNT]);
    this.looks.upload(looks, header[LOOKS_SINCE] === this.looksSince ? 0 : header[RECORD_COUNT]);
    this.looksSince = header[LOOKS_SINCE];
    for (let at = 0; at < header[RUN_COUNT] * RUN_WORDS; at += RUN_WORDS) {
      this.layers[runs[at]].addRun(runs.subarray(at, at + RUN_WORDS), depths[at + RUN_DEPTH]);
    }
    for (const layer of this.layers) layer.endFrame();
  }

  /** Lets go of the page's textures, until the next `show`. */
  destroyMeshes(): void {
    for (const layer of this.layers) layer.destroyMeshes();
  }

  dispose(): void {
    this.bands = [];
    this.destroyMeshes();
    for (const { source } of [this.poses, this.looks]) source.destroy();
  }
}
