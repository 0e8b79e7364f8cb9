// Chooses a frame's shot, and tells the kernels what can be seen on the way to it.
import type { Simulation } from '../../../core/simulation.ts';
import type { Bounds } from '../../physics/movement/bounds.ts';
import type { Cameras } from './cameras.ts';
import { LAST_SHOT, SHOT, writeShot, type PackedFrame } from './frame-buffers.ts';
import * as format from './kernels/format.ts';
import { packingMemory } from './memory.ts';
import type { BoundHooks } from './pack-hooks.ts';
import { homeShot, type Shot } from './projection.ts';
import type { Viewing } from './viewing.ts';

/** The page may pan or grow before the next frame, so this share of the view is packed beyond its edges. */
const MARGIN = 0.1;

export class Lens {
  private readonly values: Float32Array;
  private readonly bounds: Bounds | undefined;
  /** The shot of the previous frame, if a camera gave it. */
  private lastShot: Shot | undefined;

  constructor(
    { context: { heap, schema } }: Simulation,
    private readonly cameras: Cameras,
    private readonly hooks: readonly BoundHooks[],
  ) {
    this.values = heap.get(packingMemory).lens;
    this.bounds = schema.game.bounds;
  }

  reset(): void {
    this.lastShot = undefined;
    this.cameras.reset();
  }

  aim(frame: PackedFrame, { viewport, zoom = 1, shot: pageShot }: Viewing): void {
    const { cameras, values } = this;
    const camera = cameras.update(this.hooks);
    if (camera >= 0) {
      cameras.shot!.zoom *= zoom;
      for (const [{ aim }, state] of this.hooks) aim?.(state, camera, cameras.shot!, viewport, cameras.cut);
    }
    const home = homeShot(viewport, this.bounds);
    const shot = pageShot ?? cameras.shot ?? home;
    const glides = this.lastShot && !cameras.cut && shot === cameras.shot;
    const last = glides ? this.lastShot! : shot;
    this.lastShot = shot === cameras.shot ? shot : undefined;
    writeShot(frame, SHOT, shot);
    writeShot(frame, LAST_SHOT, last);

    const reach = (0.5 + MARGIN) / Math.min(shot.zoom, last.zoom);
    values[format.LENS_X] = (shot.x + last.x) / 2;
    values[format.LENS_Y] = (shot.y + last.y) / 2;
    values[format.LENS_REACH_X] = viewport.width * reach + Math.abs(shot.x - last.x) / 2;
    values[format.LENS_REACH_Y] = viewport.height * reach + Math.abs(shot.y - last.y) / 2;
    values[format.LENS_PAN_X] = shot.x - home.x;
    values[format.LENS_PAN_Y] = shot.y - home.y;
    values[format.LENS_CUT] = Number(cameras.cut);
    values[format.LENS_DOWN] = viewport.down;
    values[format.LENS_VIEW_WIDTH] = viewport.width;
    values[format.LENS_VIEW_HEIGHT] = viewport.height;
    values[format.LENS_ZOOM] = shot.zoom;
    values[format.LENS_SHOT_X] = shot.x;
    values[format.LENS_SHOT_Y] = shot.y;
  }
}
