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

/** What an animation frame shows, in world units. */
export interface Look {
  /** The middle and the size of what can be seen, and the size of a device pixel. */
  x: number;
  y: number;
  width: number;
  height: number;
  pixel: number;
  /** Which way along y is down. */
  down: number;
  /** How much of the latest tick has yet to be shown, from 0 to 1. */
  rewind: number;
  /** That of the frame, as the plugin's `packing` hooks were given it. */
  frameNumber: number;
}

export interface DrawingHost {
  readonly pixi: PixiKit;
  readonly renderer: Pixi.Renderer;
  readonly heap: Heap;
  readonly tickRate: number;
  /** What `play` was given. */
  readonly params: unknown;
  readonly fonts: unknown;
  /** One of the game's frames, with its entry in the sprites' table of cells. It must have one cell. */
  pictureOf(frame: string): { width: number; height: number; source: Pixi.TextureSource; cell: number[] };
  /** What the plugin's `forPage` returns, between two ticks. */
  ask(): Promise<unknown>;
  /** The shaders are GLSL 300 with no header. Pixi supplies its matrices and colours, as to sprite-program.ts. */
  createMesh(vertex: string, fragment: string, resources: Record<string, unknown>): QuadMesh;
  /** Destroys its geometry and shader too. */
  destroyMesh(mesh: QuadMesh): void;
  /** Says all that the plugin draws from now on. The plugin still owns the containers. */
  place(placed: readonly Placed[]): void;
  /** Says that the `textures` now show other parts of their sources. */
  texturesChanged(): void;
  /** Stops the world. */
  fail(error: unknown): void;
}

export interface Drawer {
  /** One for each of the plugin's `frames`, if it draws them itself. */
  readonly textures?: Readonly<Record<string, Pixi.Texture>>;
  /** Textures for its extra sprites, whose cells are numbered from `first` on. */
  moreCells?(first: number): Pixi.Texture[];
  /** `play`, `reset` and `load` wait for this once the world is in place. */
  ready?(): Promise<void>;
  /** Before each render. */
  update(look: Look): void;
  /** Whether the page's viewer cannot see this point of the world, and so must not hear it either. */
  hides?(x: number, y: number): boolean;
  dispose(): void;
}

export interface DrawingModule {
  createDrawer(host: DrawingHost): Drawer;
}
