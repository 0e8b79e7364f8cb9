// How a plugin takes part in packing a frame, on the lead. packer.ts calls these in the order in which they stand here.
// None may write what a tick reads, since a world without a page packs nothing.
import type { Shot, Viewport } from './projection.ts';

export interface PackHooks<State = never> {
  /** How many sprites it may add to a frame of a world with this many rows; see kernels/extras.ts. */
  extraSprites?(rows: number): number;
  /** May change the shot of the camera in this row. */
  aim?(state: State, camera: number, shot: Shot, viewport: Viewport): void;
  /** Adds sprites in pieces from `firstPiece` on, at most one for each chunk of rows. Returns how many pieces. */
  add?(state: State, firstPiece: number, frameNumber: number): number;
  /** May change the records of these pieces. */
  restyle?(state: State, pieces: number): void;
  /** Orders the sprites that share a layer and a `zIndex`. `sort` sorts the keys; both return its count of passes. */
  presort?(state: State, pieces: number, sort: () => number): number;
  /** The frame is about to be published. While the page is not `drawing`, it must show nothing. */
  finish?(state: State, frameNumber: number, drawing: boolean): void;
}

declare module '../../../core/plugins/plugin.ts' {
  interface PluginParts<State> {
    readonly packing?: PackHooks<State>;
  }
}
