// The built-in `movement`: velocity into position, then confinement. The loops are in kernels/assembly/space/move.ts.
import { Collider } from '../collision/components.ts';
import { Filter, reserveFilter, type Selector } from '../../core/entities/filter.ts';
import type { Entity } from '../../core/entities/handles.ts';
import type { Store } from '../../core/entities/store.ts';
import { paddedRows } from '../../core/entities/table.ts';
import { warn } from '../../core/errors.ts';
import { SYSTEM_CHUNK_ROWS } from '../../core/kernels/constants.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { LayoutPlan } from '../../core/memory/layout.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { UNBOUNDED, type Bounds } from './bounds.ts';
import { Confine, Transform, Velocity } from './components.ts';
import { Pattern } from './patterns.ts';

const STEERED = { all: [Pattern] };
const MOVED_REGIONS = ['space.movedX', 'space.movedY', 'space.movedZ'];

export class Movement {
  /** True from the first path of a tick until collision has followed them. */
  hasPaths = false;
  private readonly movers: Filter;
  /** Fast colliders that `Confine.destroy` has caught in this tick. */
  private readonly leavers: Entity[] = [];
  private readonly anyMoved: Int32Array;
  private readonly jumped: Uint8Array;
  private readonly moved: Float32Array[];
  private readonly escaped: Uint32Array;
  private readonly escapedCounts: Int32Array;

  static reserve(plan: LayoutPlan, capacity: number, bounds: Bounds | undefined, componentCount: number): void {
    const rows = paddedRows(capacity);
    for (const [name, open] of Object.entries(UNBOUNDED)) {
      plan.constant(`bounds.${name}`, bounds?.[name as keyof Bounds] ?? open);
    }
    reserveFilter(plan, 'space.movers', componentCount);
    plan.reserve('space.anyMoved', 4);
    plan.reserve('space.jumped', rows);
    for (const name of [...MOVED_REGIONS, 'space.escaped']) plan.reserve(name, rows * 4);
    plan.reserve('space.escapedCounts', Math.ceil(rows / SYSTEM_CHUNK_ROWS) * 4);
  }

  constructor(
    private readonly heap: Heap,
    private readonly store: Store,
    private readonly selector: Selector,
    private readonly pool: Pool,
    bounds: Bounds | undefined,
  ) {
    this.movers = new Filter(heap, store.table, 'space.movers').write({ all: [Transform], any: [Velocity, Confine] });
    this.anyMoved = heap.view(Int32Array, 'space.anyMoved');
    this.jumped = heap.view(Uint8Array, 'space.jumped');
    this.moved = MOVED_REGIONS.map((name) => heap.view(Float32Array, name));
    this.escaped = heap.view(Uint32Array, 'space.escaped');
    this.escapedCounts = heap.view(Int32Array, 'space.escapedCounts');
    if (!bounds) warnOfConfine(store);
  }

  /** Calls `destroy` for each row that `Confine.destroy` caught, in row order, unless its path has yet to be swept. */
  run(destroy: (row: number) => void): void {
    const { table } = this.store;
    this.pool.runKernel('steerChunk', this.selector.listChunks(STEERED), table.rowCount);
    const items = this.movers.listChunks(SYSTEM_CHUNK_ROWS);
    this.pool.runKernel('moveChunk', items, table.rowCount);
    this.hasPaths = this.anyMoved[0] === 1;
    for (let item = 0; item < items; item++) {
      const start = table.chunks[item] * SYSTEM_CHUNK_ROWS;
      for (let i = 0; i < this.escapedCounts[item]; i++) {
        const row = this.escaped[start + i];
        if (this.hasPaths && this.isFast(row)) this.leavers.push(table.handles[row]);
        else destroy(row);
      }
    }
  }

  /** At the end of the tick, calls `destroy` for those of the rest that nothing has stopped or brought back. */
  destroyLeavers(destroy: (row: number) => void): void {
    for (const entity of this.leavers) {
      const row = this.store.table.rowOf(entity);
      if (row >= 0 && this.heap.kernels.isOutOfBounds(row)) destroy(row);
    }
    this.leavers.length = 0;
  }

  /** Tells collision how far a row has moved by other means than its velocity. */
  addPath(row: number, dx: number, dy: number): void {
    this.moved[0][row] += dx;
    this.moved[1][row] += dy;
    this.anyMoved[0] = 1;
    this.hasPaths = true;
  }

  private isFast(row: number): boolean {
    const { table } = this.store;
    const slot = table.slotOf(Collider);
    return table.has(row, slot) && slot.columns.fast[row] !== 0;
  }

  /** Once they have been swept, paths are not state: a later tick must find none. */
  forgetPaths(): void {
    if (this.hasPaths) for (const axis of this.moved) axis.fill(0, 0, this.store.table.rowCount);
    this.hasPaths = false;
    this.anyMoved[0] = 0;
  }

  /** A row that is put somewhere did not travel there, so nothing is swept on the way. */
  forgetPath(row: number): void {
    for (const axis of this.moved) if (axis[row] !== 0) axis[row] = 0;
  }

  /** Keeps drawing from interpolating the row's next move. */
  markJump(row: number): void {
    this.jumped[row] = 1;
  }
}

function warnOfConfine(store: Store): void {
  const { bit } = store.table.slotOf(Confine);
  let warned = false;
  const changed = (): void => {
    if (!warned) warn('Confine does nothing, because the game has no "bounds".');
    warned = true;
  };
  store.watch({ rowBits: bit, changeBits: bit, changed });
}
