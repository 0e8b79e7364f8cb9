// Between ticks, queries see the world as it is now. They get an index of their own, so that they alter no later tick.
// It is built at the first query, and rows that change after that are tested one by one until there are too many.
import type { Store } from '../../core/entities/store.ts';
import { Child, Parent, WorldTransform } from '../hierarchy/components.ts';
import { SEARCH_CHANGED_ROWS } from './kernels/format.ts';
import type { Heap } from '../../core/memory/heap.ts';
import { Static, Transform } from '../movement/components.ts';
import { Collider } from './components.ts';
import { queriesMemory } from './memory.ts';

export class Present {
  /** The indexes to search, or 0 if they must be built first. */
  private indexes = 0;
  /** A count, then the rows. */
  private readonly changedRows: Int32Array;
  private readonly isChanged: Uint8Array;

  /** `build` builds the index and returns the bits of those that cover the world. */
  constructor(
    heap: Heap,
    store: Store,
    private readonly build: () => number,
  ) {
    ({ changedRows: this.changedRows, isChanged: this.isChanged } = heap.get(queriesMemory));
    const linkBits = store.table.bitsOf(Parent, Child, WorldTransform);
    store.watch({
      rowBits: store.table.bitsOf(Collider) | linkBits,
      changeBits: store.table.bitsOf(Transform, Collider, Static) | linkBits,
      changed: (row, rowBits) => {
        if (this.indexes === 0 || (this.isChanged[row] === 1 && (rowBits & linkBits) === 0)) return;
        // A linked row moves others with it.
        if (rowBits & linkBits || this.changedRows[0] === this.changedRows.length - 1) return this.invalidate();
        this.changedRows[++this.changedRows[0]] = row;
        this.isChanged[row] = 1;
      },
    });
  }

  invalidate(): void {
    const { changedRows } = this;
    this.indexes = 0;
    while (changedRows[0] > 0) this.isChanged[changedRows[changedRows[0]--]] = 0;
  }

  /** What a query is to search, up to date. */
  search(): number {
    this.indexes ||= this.build();
    return this.changedRows[0] > 0 ? this.indexes | SEARCH_CHANGED_ROWS : this.indexes;
  }
}
