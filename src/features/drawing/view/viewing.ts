import type { Shot, Viewport } from './projection.ts';

/** A place between two sprites where the page draws something else, so that a draw call must end there. */
export interface Cut {
  layer: number;
  zIndex: number;
}

/** What the page wants to see. It sends this to the lead whenever it changes. */
export interface Viewing {
  viewport: Viewport;
  /** Takes the place of the game's cameras. */
  shot: Shot | null;
  /** Multiplies the zoom of the game's cameras. The default is 1. */
  zoom?: number;
  /** The team that the page sees as. By default nothing is hidden from it. */
  viewer?: number | null;
  drawing: boolean;
  debug: boolean;
  /** In ascending order. */
  cuts?: readonly Cut[];
}
