// The pass's contacts in the orders that a game sees: by row for parallel systems and the response, as one list for
// `world.contacts`, and as the pairs that began and ended. Each is made only for a game that uses it.
import type { ReadonlyColumn } from '../../core/definitions/fields.ts';
import type { Entities, Rows } from '../../core/entities/handles.ts';
import type { Table } from '../../core/entities/table.ts';
import * as format from './kernels/format.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { collisionKernels, type CollisionKernels } from '../../generated/collision.ts';
import { collisionMemory, CONTACT_COLUMNS, orderedMemory, touchingMemory } from './memory.ts';

/**
 * The contacts of the latest collision pass as they were detected, before any response, ordered by `rowA` and then by
 * `rowB`. Read the columns anew after each pass.
 */
export interface Contacts {
  readonly count: number;
  /** The lower row of each pair. If it has died since, `entityAt` gives `NO_ENTITY`. */
  readonly rowA: ReadonlyColumn<Rows>;
  readonly rowB: ReadonlyColumn<Rows>;
  /** A unit vector from A to B. */
  readonly normalX: ReadonlyColumn<Float32Array>;
  readonly normalY: ReadonlyColumn<Float32Array>;
  readonly normalZ: ReadonlyColumn<Float32Array>;
  /** How far they overlap along the normal, in world units. */
  readonly depth: ReadonlyColumn<Float32Array>;
  /** The share of the tick at which a fast collider hit, and otherwise 0. */
  readonly time: ReadonlyColumn<Float32Array>;
}

/** Pairs of entities, ordered by their rows. Either may have died since. Read the columns anew after each pass. */
export interface ContactPairs {
  readonly count: number;
  readonly entityA: ReadonlyColumn<Entities>;
  readonly entityB: ReadonlyColumn<Entities>;
}

/** Below this many contacts, sorting them is over before another thread could join in. */
const MIN_FORKED_CONTACTS = 2048;

export class ContactLists {
  readonly contacts: Contacts;
  readonly began: ContactPairs;
  readonly ended: ContactPairs;
  /** How many pairs with events were touching at the latest pass. */
  touchingCount = 0;
  /** While the game is paused, `began` and `ended` read as empty, so that no system sees a pair twice or misses one. */
  holdsEvents = false;
  private readonly header: Int32Array;
  private readonly kernels: CollisionKernels;
  private isOrdered = false;

  constructor(
    heap: Heap,
    private readonly table: Table,
    private readonly pool: Pool,
  ) {
    this.header = heap.get(collisionMemory).header;
    this.kernels = heap.kernelsOf(collisionKernels);
    const columns = CONTACT_COLUMNS.map((name) => [name, heap.get(orderedMemory)[name]] as const);
    this.contacts = this.viewOf(
      () => this.count,
      columns,
      () => this.order(),
    ) as Contacts;
    this.began = this.pairsView(heap.get(touchingMemory).began, format.HEADER_BEGAN);
    this.ended = this.pairsView(heap.get(touchingMemory).ended, format.HEADER_ENDED);
  }

  get count(): number {
    return this.header[format.HEADER_CONTACTS];
  }

  /** Held or not. */
  get eventCounts(): { began: number; ended: number } {
    return { began: this.header[format.HEADER_BEGAN], ended: this.header[format.HEADER_ENDED] };
  }

  /** Whether any contact has this tag. */
  anyHas(tag: number): boolean {
    return (this.header[format.HEADER_TAGS] & tag) !== 0;
  }

  /** Which of the two per-row lists is this pass's. */
  get currentList(): number {
    return this.header[format.HEADER_CURRENT_LIST];
  }

  /** Drops the contacts, and makes their per-row list the last pass's. */
  beginPass(): void {
    const { header } = this;
    header[format.HEADER_CONTACTS] = header[format.HEADER_TAGS] = 0;
    header[format.HEADER_CURRENT_LIST] ^= 1;
    header[format.HEADER_LISTED_ROWS + this.currentList] = 0;
    this.isOrdered = false;
  }

  listByRow(): void {
    if (this.count === 0) return;
    this.sort(this.currentList);
    this.header[format.HEADER_LISTED_ROWS + this.currentList] = this.table.rowCount;
  }

  /** Compares the pairs that have events with those of the last pass. */
  updateEvents(): void {
    const touching = this.anyHas(format.TAG_EVENTS) ? this.sort(format.LIST_EVENTS) : 0;
    this.kernels.diffPairs(touching, this.touchingCount);
    this.touchingCount = touching;
  }

  /** Forgets the pairs that were touching, so that they never end. */
  forgetEvents(): void {
    this.touchingCount = this.header[format.HEADER_BEGAN] = this.header[format.HEADER_ENDED] = 0;
  }

  private order(): void {
    if (!this.isOrdered && this.count > 0) this.sort(format.LIST_ORDERED);
    this.isOrdered = true;
  }

  /** Returns how many entries the list has. */
  private sort(list: number): number {
    const { pool, count } = this;
    const { rowCount } = this.table;
    const ranges = this.kernels.countRanges(rowCount);
    pool.inline = count < MIN_FORKED_CONTACTS;
    pool.run(this.kernels.splitContacts, Math.ceil(count / format.CONTACT_BLOCK), list, rowCount);
    pool.run(this.kernels.sortRange, ranges, list, rowCount);
    pool.inline = false;
    return this.kernels.entriesBefore(ranges);
  }

  private pairsView(both: Uint32Array, countWord: number): ContactPairs {
    const columns = [
      ['entityA', both],
      ['entityB', both.subarray(both.length / 2)],
    ] as const;
    return this.viewOf(
      () => (this.holdsEvents ? 0 : this.header[countWord]),
      columns,
      () => {},
    ) as ContactPairs;
  }

  /** An object whose columns are as long as its count, and are filled by `prepare` when one is read. */
  private viewOf(
    count: () => number,
    columns: readonly (readonly [string, Uint32Array | Float32Array])[],
    prepare: () => void,
  ): object {
    const view = Object.defineProperty({}, 'count', { enumerable: true, get: count });
    for (const [name, column] of columns) {
      let filled = column.subarray(0, 0);
      const get = (): Uint32Array | Float32Array => {
        prepare();
        return filled.length === count() ? filled : (filled = column.subarray(0, count()));
      };
      Object.defineProperty(view, name, { enumerable: true, get });
    }
    return Object.freeze(view);
  }
}
