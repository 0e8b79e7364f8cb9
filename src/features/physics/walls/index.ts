// Walls: what nothing may pass through. They have two sources, the solid statics in collision's index and a grid that a
// tile map fills in. Other features call these kernels from their own, after collision has indexed the statics:
//   kernels/near.ts    whether any wall may be near, without a search
//   kernels/search.ts  the walls that are near
//   kernels/slide.ts   slide a `Mover` from here to there
//   kernels/escape.ts  push it out of the walls that it is in
//   kernels/circle.ts  the last two in one call, for a circle
//   kernels/rows.ts    the same for a row's collider: follow its path, push it, confine it
// This feature's own step holds the rows that wrap (kernels/wraps.ts), which also meet the far side (kernels/images.ts).
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { PREDICTED } from '../../../core/systems/schedule.ts';
import { wallsKernels, type WallsKernels } from '../../../generated/walls.ts';
import type { Collision } from '../collision/collision.ts';
import { Collider } from '../collision/components.ts';
import { collision, collisionPlugin } from '../collision/index.ts';
import { Confine, Static, Transform } from '../movement/components.ts';
import { wallsMemory } from './memory.ts';

const CONFINED = { all: [Confine, Collider] };

export class Walls {
  private readonly kernels: WallsKernels;
  private readonly mayWrap: Int32Array;
  /** The version of the statics that the bitmap shows, and how many movers its cells were sized for. */
  private drawnVersion = -1;
  private drawnFor = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly collision: Collision,
  ) {
    this.kernels = collision.heap.kernelsOf(wallsKernels);
    this.mayWrap = collision.heap.get(wallsMemory).mayWrap;
  }

  /**
   * Brings the bitmap of kernels/near.ts up to date. Call it in each tick, before a phase that asks what is near. The
   * cells are as wide as a typical mover of the largest crowd. No result depends on either argument.
   */
  prepare(typicalWidth: number | (() => number), movers: number): void {
    const { staticsVersion, statics } = this.collision;
    if (this.drawnVersion === staticsVersion && movers <= 2 * this.drawnFor) return;
    // Drawing a wall costs about as much as it saves one mover, so a few movers go without.
    const width = statics.count > movers ? 0 : typeof typicalWidth === 'number' ? typicalWidth : typicalWidth();
    const isDrawn = width > 1e-30 && width < 1e30;
    if (isDrawn) this.kernels.drawBitmap(1 / width);
    else this.kernels.dropBitmap();
    [this.drawnVersion, this.drawnFor] = [isDrawn ? staticsVersion : -1, movers];
  }

  stopWrappingRows(): void {
    const { pool, selector, context, freshness } = this.simulation;
    const { statics, contactSources, movement } = this.collision;
    if (!context.schema.game.bounds || statics.count + contactSources.length === 0) return;
    const meetsImages = context.settings.rules >= 3;
    this.mayWrap[0] = Number(meetsImages && movement.wraps.length > 0);
    this.retraceWraps();
    if (meetsImages) pool.run(this.kernels.followPathsAtEdges, selector.listChunks(CONFINED), context.table.rowCount);
    if (this.mayWrap[0] || movement.wraps.length > 0) freshness.wrote([Transform], CONFINED.all, [Static]);
  }

  /** In a guess, walls stop a solid or an agent, and no other mover does. */
  stopRow(row: number): void {
    this.retraceWraps();
    this.kernels.stopRow(row);
  }

  private retraceWraps(): void {
    const { movement } = this.collision;
    for (const wrap of movement.wraps) {
      if (this.kernels.retraceWraps(wrap.row, ...wrap.end, ...wrap.path)) movement.forgetJump(wrap);
    }
  }
}

export const wallsPlugin = defineFeature({
  name: 'walls',
  memory: [wallsMemory],
  kernels: wallsKernels,
  start: (simulation) => new Walls(simulation, simulation.get(collisionPlugin)),
  steps: [
    {
      name: 'retraceWraps',
      at: collision,
      after: ['collision.indexStatics'],
      before: ['collision.findContacts'],
      modes: PREDICTED,
      run: (walls) => walls.stopWrappingRows(),
      runOnRow: (walls, { row }) => walls.stopRow(row),
    },
  ],
});
