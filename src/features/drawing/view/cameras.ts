// Which shot a frame has: the best camera's, the last one's if none is left, or the home shot if there never was one.
import type { Selector } from '../../../core/entities/filter.ts';
import type { Table } from '../../../core/entities/table.ts';
import { Child, WorldTransform } from '../../physics/hierarchy/components.ts';
import { Transform } from '../../physics/movement/components.ts';
import { Camera } from './components.ts';
import type { BoundHooks } from './pack-hooks.ts';
import type { Shot } from './projection.ts';

const CAMERAS = { all: [Camera, Transform] };

export class Cameras {
  /** The latest shot that a camera gave. */
  shot: Shot | undefined;
  /** Whether the view did not travel to that shot, and so must not glide there. */
  cut = false;
  private entity = 0;

  constructor(
    private readonly table: Table,
    private readonly selector: Selector,
    private readonly jumped: Uint8Array,
  ) {}

  reset(): void {
    this.shot = undefined;
    this.entity = 0;
  }

  /** Returns the row of the camera that gave the shot, or −1. */
  update(hooks: readonly BoundHooks[]): number {
    const { table } = this;
    const { zoom, priority, follow, smoothing } = table.slotOf(Camera).columns;
    const [child, composed, local] = [Child, WorldTransform, Transform].map((component) => table.slotOf(component));
    let [best, bestRank] = [-1, 0];
    for (const row of this.selector.borrow(CAMERAS)) {
      const rank = hooks.reduce((sum, [{ rankCamera }, state]) => sum + (rankCamera?.(state, row) ?? 0), 0);
      const wins = best < 0 || priority[row] > priority[best] || (priority[row] === priority[best] && rank > bestRank);
      if (rank < 0 || !wins) continue;
      const { x, y } = (table.has(row, child) && table.has(row, composed) ? composed : local).columns;
      if (!Number.isFinite(x[row] + y[row] + zoom[row]) || zoom[row] <= 0) continue;
      [best, bestRank] = [row, rank];
      this.shot = { x: x[row], y: y[row], zoom: zoom[row] };
    }
    this.cut = false;
    if (best < 0) return best;
    const heldToJumper = smoothing[best] === 0 && this.jumped[table.rowOf(follow[best])] > 0;
    this.cut = table.handles[best] !== this.entity || this.jumped[best] > 0 || heldToJumper;
    this.entity = table.handles[best];
    return best;
  }
}
