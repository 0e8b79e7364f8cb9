// This is not in drawing.ts, so that a headless program's types do not need pixi.

/** How the fog looks. */
export interface FogLook {
  /** Its colour. The default is black. */
  tint?: number;
  /** How much it covers where the viewer has been, by default 0.55, and where it has never been, by default 1. */
  exploredAlpha?: number;
  unexploredAlpha?: number;
  /** It covers what has a lower `zIndex`. The default is 1,000,000. */
  zIndex?: number;
}
