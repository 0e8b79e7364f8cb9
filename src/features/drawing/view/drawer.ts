// How a plugin draws in the page. Its `drawing` hook fetches a module that exports `createDrawer`, so only a game that
// lists the plugin carries that code. The module is handed pixi, and must import only types from it: the game's worker
// and server are bundled from the same plugin.
import type * as Pixi from 'pixi.js';
import type { Heap } from '../../../core/memory/heap.ts';

export type PixiKit = Pick<
  typeof Pixi,
  'BufferImageSource' | 'Container' | 'ImageSource' | 'Rectangle' | 'Texture' | 'UniformGroup'
>;

/** A mesh whose vertices have no attributes: six for each of `geometry.count` quads. */
export type QuadMesh = Pixi.Mesh<Pixi.Geometry & { count: number }, Pixi.Shader>;

/** Something to draw behind the sprites of its `zIndex`, and in front of all lower ones. Ties keep their order. */
export interface Placed {
  container: Pixi.Container;
  zIndex: number;
  /** `LAYER_BACK`, `LAYER_FRONT`, or by default `LAYER_WORLD`. */
  layer?: number;
}

/** A rectangle of the world, by its middle and its size. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What an animation frame shows, in world units. */
export interface Look extends Area {
  /** The size of a device pixel. */
  pixel: number;
  /** Which way along y is down. */
  down: number;
  /** How much of the latest tick has yet to be shown, from 0 to 1. */
  rewind: number;
  /** The world's time, in ticks. */
  ticks: number;
  /** The frame's number and index, as the plugin's `packing` hooks were given them. */
  frameNumber: number;
  frameIndex: number;
}

/** Where a frame's minimap is: its middle and size in view units, and the world point in its middle. */
export interface MinimapPanel {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
  worldX: number;
  worldY: number;
  /** View units to a world unit. */
  zoom: number;
}

/** A plugin's part in the sprites' shaders; see browser/sprite-program.ts. */
export interface Shading {
  /** Defines `void restyle(inout Quad quad)`. */
  vertex: string;
  /** Defines `vec4 recolour(vec4 texel)`, on premultiplied colours. */
  fragment: string;
  resources: Record<string, unknown>;
  /** Further resources, which the plugin may exchange at any time. */
  textures?: Record<string, unknown>;
}

/** A plugin's part in the fragment shader of all that is drawn in the world and does not glow. */
export interface Lighting {
  /** Defines `vec4 lit(vec4 colour, vec2 place)`, for a premultiplied colour at a point of the world. */
  fragment: string;
  resources: Record<string, unknown>;
}

/** Two textures of sprites' records, in the format of kernels/format.ts. */
export interface RecordSources {
  readonly poses: Pixi.TextureSource;
  readonly looks: Pixi.TextureSource;
}

/** A texture to draw into. Its pixels are gone after a resize, and after a lost context. */
export interface Offscreen {
  readonly source: Pixi.TextureSource;
  resize(width: number, height: number): void;
  /** Draws the part of a mesh that lies in `area` over the whole texture, whose first texel is at the lowest x and y. */
  draw(mesh: QuadMesh, area: Area, clear: boolean): void;
  destroy(): void;
}

export interface DrawingHost {
  readonly pixi: PixiKit;
  readonly renderer: Pixi.Renderer;
  readonly heap: Heap;
  readonly tickRate: number;
  /** The longest side that a texture may have on this GPU. */
  readonly maxTextureSize: number;
  /** What `play` was given. */
  readonly params: unknown;
  readonly fonts: unknown;
  /** What the plugin's `forPage` returns, between two ticks. */
  ask(): Promise<unknown>;
  /**
   * The shaders are GLSL 300 with no header. Pixi supplies its matrices and colours, as to sprite-program.ts. The
   * world's lights fall on the mesh unless it `glows`, provided that it is made after all the drawers.
   */
  createMesh(
    vertex: string,
    fragment: string,
    resources: Record<string, unknown>,
    options?: { glows: boolean },
  ): QuadMesh;
  /** Destroys its geometry and shader too. */
  destroyMesh(mesh: QuadMesh): void;
  createOffscreen(format?: Pixi.TEXTURE_FORMATS): Offscreen;
  /** Says all that the plugin draws from now on. The plugin still owns the containers. */
  place(placed: readonly Placed[]): void;
  /** Says that the `textures` now show other parts of their sources. */
  texturesChanged(): void;
  /** Stops the world. */
  fail(error: unknown): void;
  /** What the GLSL compiler finds wrong with the sprites' fragment shader when it has this part, or nothing. */
  compileErrors(shading: Shading): string;

  // What these two return holds from a call of the drawer's `rebuild` until the next.

  /** A frame of one cell, with its entry in the sprites' table of cells. Undefined while the page lacks its texture. */
  pictureOf(frame: string): { width: number; height: number; source: Pixi.TextureSource; cell: number[] } | undefined;
  /** A mesh that draws the plugin's own records, which show these frames or plain shapes. `show` chooses the records. */
  createSprites(
    records: RecordSources,
    frames: readonly string[],
    shading: Shading,
  ): { mesh: QuadMesh; show(first: number, count: number, look: Look): void };
}

export interface Drawer {
  /** One for each of the plugin's `frames`, if it draws them itself. */
  readonly textures?: Readonly<Record<string, Pixi.Texture>>;
  /** Only one of a game's plugins may have each of these three. */
  readonly shading?: Shading;
  readonly lighting?: Lighting;
  readonly gameUniforms?: Record<string, unknown>;
  /** Textures for its extra sprites, whose cells are numbered from `first` on. */
  moreCells?(first: number): Pixi.Texture[];
  /** At the start, when the page has added or dropped textures, and when a lost context is back. */
  rebuild?(): void;
  /** `play`, `reset` and `load` wait for this once the world is in place. */
  ready?(): Promise<void>;
  /** Before each render. It may draw offscreen. */
  update?(look: Look): void;
  /** Whether the page's viewer cannot see this point of the world, and so must not hear it either. */
  hides?(x: number, y: number): boolean;
  /** The minimap that this frame shows, if any. */
  minimap?(look: Look): MinimapPanel | undefined;
  dispose?(): void;
}

export interface DrawingModule {
  createDrawer(host: DrawingHost): Drawer;
}
