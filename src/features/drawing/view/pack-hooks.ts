// How a plugin takes part in packing a frame, on the lead. packer.ts calls the hooks in the order in which they stand
// here. None may write what a tick reads, since a world without a page packs nothing.
import type { Simulation } from '../../../core/simulation.ts';
import type { PackedFrame } from './frame-buffers.ts';
import type { Shot, Viewport } from './projection.ts';

/** A stable sort of the pieces' keys. */
export interface KeySorter {
  /** How many radix passes there have been in this frame, which says where the keys are. */
  readonly passes: number;
  /** Whether the keys differ in more than their rows. */
  keysDiffer(): boolean;
  sort(): void;
  /** Says that the keys are others than those that were sorted, and so must be sorted once more. */
  keysChanged(): void;
}

export interface PackHooks<State = never> {
  /** Writes `packing.hidden`, which leaves rows out of all that is drawn or picked. `viewer` is `app.viewer`. */
  hide?(state: State, viewer: number | null): void;
  /** Of two cameras with the same `priority`, the one with the higher rank wins. One with a negative rank is ignored. */
  rankCamera?(state: State, camera: number): number;
  /** May change the shot of the camera in this row. In a `cut`, the view did not travel to that shot. */
  aim?(state: State, camera: number, shot: Shot, viewport: Viewport, cut: boolean): void;
  /** Adds sprites in pieces from `firstPiece` on, at most one for each chunk of rows. Returns how many pieces. */
  add?(state: State, firstPiece: number, frameNumber: number): number;
  /** May change the records of these pieces. */
  restyle?(state: State, pieces: number): void;
  /** May order the sprites that share a layer and a `zIndex`. */
  presort?(state: State, pieces: number, sorter: KeySorter): void;
  /** The frame is about to be published. While the page is not `drawing`, the plugin must show nothing. */
  finish?(state: State, frame: PackedFrame, drawing: boolean): void;

  /** How many sprites `add` may add to a frame of a world with this many rows; see kernels/extras.ts. */
  extraSprites?(rows: number): number;
  /** Whether the latest viewer cannot see this point. It is asked during a tick, for what has a place but no row. */
  hides?(state: State, x: number, y: number): boolean;
}

/** A plugin's hooks, with its state. */
export type BoundHooks = readonly [hooks: PackHooks, state: never];

declare module '../../../core/plugins/plugin.ts' {
  interface PluginParts<State> {
    readonly packing?: PackHooks<State>;
  }
}

/** Call it once all plugins have started. */
export function hooksOf(simulation: Simulation): BoundHooks[] {
  const hooks: BoundHooks[] = [];
  simulation.eachPlugin(({ packing }, state) => packing && hooks.push([packing, state]));
  return hooks;
}
