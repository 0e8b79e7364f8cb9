// The pass's contacts in the orders that a game sees: by row for parallel systems, as one list for `world.contacts`,
// and as the pairs that began and ended. Each is made only for a game that uses it.
import type { ReadonlyColumn } from '../../../core/definitions/fields.ts';
import type { Query, Selector } from '../../../core/entities/filter.ts';
import type { Entities, Rows } from '../../../core/entities/handles.ts';
import type { Table } from '../../../core/entities/table.ts';
import * as format from './kernels/format.ts';
import type { Heap } from '../../../core/memory/heap.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { collisionKernels, type CollisionKernels } from '../../../generated/collision.ts';
import { collisionMemory, CONTACT_COLUMNS, contactsMemory, listsMemory } from './memory.ts';
import { PairEvents, type PairList } from './touching.ts';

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

/** Fewer contacts than this are sorted before another thread could join in. */
const MIN_FORKED_CONTACTS = 2048;
/** In making a list, this many rows take as long as one contact. */
const ROWS_PER_CONTACT = 32;
/** For each contact: two entries of two words each, and a copy of its two rows. */
const WORDS_PER_PARTIAL_CONTACT = 6;

export class ContactLists {
  readonly contacts: Contacts;
  readonly began: ContactPairs;
  readonly ended: ContactPairs;
  readonly events = new PairEvents();
  /** True from when a pass has found its contacts until it has listed their events. */
  hasUnlistedEvents = false;
  /** While the game is paused, `began` and `ended` read as empty, so that no system sees a pair twice or misses one. */
  isPaused = false;
  private readonly header: Int32Array;
  private readonly kernels: CollisionKernels;
  private readonly memory: Views<typeof listsMemory>;

  constructor(
    heap: Heap,
    private readonly table: Table,
    private readonly pool: Pool,
  ) {
    this.header = heap.get(collisionMemory).header;
    this.memory = heap.get(listsMemory);
    this.kernels = heap.kernelsOf(collisionKernels);
    const columns = heap.get(contactsMemory);
    this.contacts = viewOf(
      CONTACT_COLUMNS,
      () => this.count,
      (name) => (this.order(), columns[name]),
    ) as Contacts;
    this.began = this.pairsView(this.events.began);
    this.ended = this.pairsView(this.events.ended);
  }

  get count(): number {
    return this.header[format.HEADER_CONTACTS];
  }

  /** Whether any contact has this tag. */
  anyHas(tag: number): boolean {
    return (this.header[format.HEADER_TAGS] & tag) !== 0;
  }

  /** Which of the two per-row lists is this pass's. */
  get currentList(): number {
    return this.header[format.HEADER_CURRENT_LIST];
  }

  /** Drops the contacts. Their per-row list is kept, as that of the previous pass. */
  beginPass(): void {
    const { header } = this;
    header[format.HEADER_CONTACTS] = header[format.HEADER_TAGS] = header[format.HEADER_ALL_TIMED] = 0;
    header[format.HEADER_CURRENT_LIST] ^= 1;
    header[format.HEADER_LISTED_ROWS + this.currentList] = 0;
    header[format.HEADER_PARTIAL_CONTACTS + this.currentList] = 0;
    header[format.HEADER_LIST_VERSION]++;
  }

  /**
   * Most systems ask only for the contacts of their own rows. If those rows are few, this pass's per-row list leaves out
   * all others. A system can still ask about another row (row-contacts.ts). That is slow, so later lists have every row.
   */
  limitToRowsOf(readers: readonly Query[], selector: Selector): void {
    const { header, count, currentList } = this;
    const { leftOut, startStride, entries } = this.memory;
    const hasRoomForPairs = WORDS_PER_PARTIAL_CONTACT * count <= entries.length / 2;
    if (count < MIN_FORKED_CONTACTS || !hasRoomForPairs || header[format.HEADER_NEEDS_ALL_ROWS]) return;
    this.kernels.leaveOutColliders(currentList, this.table.rowCount);
    for (const query of readers) {
      const rows = selector.borrow(query);
      if (rows.length > count / 4) return;
      for (let i = 0; i < rows.length; i++) leftOut[currentList * startStride + rows[i]] = 0;
    }
    header[format.HEADER_PARTIAL_CONTACTS + currentList] = count;
  }

  listByRow(): void {
    if (this.count === 0) return;
    this.sort(this.currentList);
    this.header[format.HEADER_LIST_VERSION]++;
    this.header[format.HEADER_LISTED_ROWS + this.currentList] = this.table.rowCount;
  }

  /** Compares the pairs that have events with those of the last pass. */
  updateEvents(): void {
    if (!this.hasUnlistedEvents) return;
    this.hasUnlistedEvents = false;
    this.events.update(this.memory.sorted, this.anyHas(format.TAG_EVENTS) ? this.sort(format.LIST_EVENTS) : 0);
  }

  /** Sorts the contacts in place. That drops the tags that events need, and outdates the per-row list. */
  private order(): void {
    const { header } = this;
    if (header[format.HEADER_ALL_TIMED] !== 0 || this.count === 0) return;
    this.updateEvents();
    this.sort(format.LIST_ORDERED);
    header[format.HEADER_ALL_TIMED] = format.TAG_SWEPT;
    if (header[format.HEADER_LISTED_ROWS + this.currentList] > 0) this.listByRow();
  }

  /** Returns how many entries the list has. */
  private sort(list: number): number {
    const { pool, count } = this;
    const { rowCount } = this.table;
    const ranges = this.kernels.countRanges(rowCount);
    pool.inline = count + rowCount / ROWS_PER_CONTACT < MIN_FORKED_CONTACTS;
    pool.run(this.kernels.splitContacts, Math.ceil(count / format.CONTACT_BLOCK), list, rowCount);
    pool.run(this.kernels.sortRange, ranges, list, rowCount);
    pool.inline = false;
    return this.kernels.entriesBefore(ranges);
  }

  private pairsView(pairs: PairList): ContactPairs {
    const count = (): number => (this.isPaused ? 0 : pairs.count);
    return viewOf(['entityA', 'entityB'], count, (name) => pairs[name]) as ContactPairs;
  }
}

/** An object with a count, and columns of that length. Each read of a column calls `columnOf`. */
function viewOf<Name extends string>(
  names: readonly Name[],
  count: () => number,
  columnOf: (name: Name) => Uint32Array | Float32Array,
): object {
  const view = Object.defineProperty({}, 'count', { enumerable: true, get: count });
  for (const name of names) {
    let whole: Uint32Array | Float32Array, filled: typeof whole;
    const get = (): typeof whole => {
      const column = columnOf(name);
      if (column !== whole || filled.length !== count()) [whole, filled] = [column, column.subarray(0, count())];
      return filled;
    };
    Object.defineProperty(view, name, { enumerable: true, get });
  }
  return Object.freeze(view);
}
