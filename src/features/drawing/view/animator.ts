// What a tick does for the view, in any world: animations and backgrounds advance, and cameras follow.
// The loops are in kernels/animate.ts.
import type { Simulation } from '../../../core/simulation.ts';
import type { Guess } from '../../../core/systems/guess.ts';
import { viewKernels, type ViewKernels } from '../../../generated/view.ts';
import { Child } from '../../physics/hierarchy/components.ts';
import type { Positions } from '../../physics/hierarchy/positions.ts';
import { Transform } from '../../physics/movement/components.ts';
import { Animation, Camera, ScrollingBackground } from './components.ts';
import { fillFrameTable } from './frame-table.ts';

const ANIMATED = { any: [Animation, ScrollingBackground] };
const FREE_CAMERAS = { all: [Camera, Transform], none: [Child] };

export class Animator {
  /** A server uses these to tell the game's own writes from the running of an animation. */
  readonly watchers: { beforeAdvance(): void; afterAdvance(): void }[] = [];
  private readonly kernels: ViewKernels;

  constructor(
    private readonly simulation: Simulation,
    private readonly positions: Positions,
  ) {
    const { heap, schema } = simulation.context;
    fillFrameTable(heap, schema.game.frames);
    this.kernels = heap.kernelsOf(viewKernels);
  }

  /** Also destroys each row whose animation has ended and asks for that, in row order. */
  advance(): void {
    const { pool, selector, edits, context } = this.simulation;
    for (const watcher of this.watchers) watcher.beforeAdvance();
    pool.run(this.kernels.animateChunk, selector.listChunks(ANIMATED), context.table.rowCount);
    for (const watcher of this.watchers) watcher.afterAdvance();
    edits.destroyMarked();
  }

  /** Moves each camera toward what it follows. In a guess, only the cameras that follow its row move. */
  follow(guess?: Guess): void {
    const { selector, context } = this.simulation;
    if (selector.listChunks(FREE_CAMERAS) === 0) return;
    const { table, schema } = context;
    const transform = table.slotOf(Transform);
    const { x, y } = transform.columns;
    const { follow, smoothing } = table.slotOf(Camera).columns;
    for (const row of selector.borrow(FREE_CAMERAS)) {
      const targetRow = table.rowOf(follow[row]);
      if (targetRow < 0 || !table.has(targetRow, transform) || (guess && targetRow !== guess.row)) continue;
      guess?.keep(row);
      const target = { x: this.positions.of(targetRow, 0), y: this.positions.of(targetRow, 1) };
      if (!Number.isFinite(target.x + target.y)) continue;
      const kept = smoothing[row] / (smoothing[row] + schema.dt);
      x[row] = target.x + (x[row] - target.x) * kept;
      y[row] = target.y + (y[row] - target.y) * kept;
    }
  }
}
