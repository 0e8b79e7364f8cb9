// A row's contacts, as any thread reads them from the per-row lists. kernels/entries.ts has the format.
import type { Row } from '../../core/entities/handles.ts';
import { describe, ShoalError } from '../../core/errors.ts';
import { HEADER_ALL_TIMED, HEADER_CURRENT_LIST, HEADER_LISTED_ROWS, TAG_SWEPT } from './kernels/format.ts';
import { ROW_MASK } from '../../core/kernels/constants.ts';
import type { Heap } from '../../core/memory/heap.ts';
import { collisionMemory, contactsMemory, listsMemory } from './memory.ts';

/** One pass's list. An entry is two words: the contact with a bit for its side, then the other row. */
export class RowList {
  /** Rows from this one on are newer than the list, and have no contacts. */
  rows = 0;

  constructor(
    readonly starts: Int32Array,
    readonly entries: Int32Array,
  ) {}

  count(row: number): number {
    return row >= 0 && row < this.rows ? this.starts[row + 1] - this.starts[row] : 0;
  }

  other(row: number, i: number): Row {
    return (this.entries[2 * (this.starts[row] + i) + 1] & ROW_MASK) as Row;
  }

  /** A list is in order of the other row up to its swept contacts, so in a long one bisecting finds nearly all. */
  includes(row: number, other: number): boolean {
    const count = this.count(row);
    for (let low = 0, high = count; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.other(row, middle) > other) high = middle;
      else if (this.other(row, (low = middle)) === other) return true;
    }
    for (let i = 0; i < count; i++) if (this.other(row, i) === other) return true;
    return false;
  }
}

export class RowContacts {
  current: RowList;
  previous: RowList;
  private readonly header: Int32Array;
  private readonly lists: RowList[];
  private readonly tags: Uint32Array;
  private readonly normals: Float32Array[];
  private readonly depths: Float32Array;
  private readonly times: Float32Array;

  constructor(heap: Heap) {
    const { starts, startStride, entries } = heap.get(listsMemory);
    const { header, maxContacts } = heap.get(collisionMemory);
    const { rowA, normalX, normalY, normalZ, depth, time } = heap.get(contactsMemory);
    this.header = header;
    this.lists = [0, 1].map(
      (list) => new RowList(starts.subarray(list * startStride), entries.subarray(list * 4 * maxContacts)),
    );
    [this.current, this.previous] = this.lists;
    [this.tags, this.normals, this.depths, this.times] = [rowA, [normalX, normalY, normalZ], depth, time];
  }

  /** Catches up with the latest pass. */
  refresh(): this {
    const current = this.header[HEADER_CURRENT_LIST];
    this.current = this.lists[current];
    this.previous = this.lists[current ^ 1];
    this.current.rows = this.header[HEADER_LISTED_ROWS + current];
    this.previous.rows = this.header[HEADER_LISTED_ROWS + (current ^ 1)];
    return this;
  }

  otherRow(row: Row, i: number): Row {
    this.reference(row, i);
    return this.current.other(row, i);
  }

  /** The stored normal points from A to B, so B sees it reversed. */
  normal(row: Row, i: number, axis: number): number {
    const reference = this.reference(row, i);
    const normal = this.normals[axis][reference >>> 1];
    return reference & 1 ? 0 - normal : normal;
  }

  depth(row: Row, i: number): number {
    return this.depths[this.reference(row, i) >>> 1];
  }

  time(row: Row, i: number): number {
    const contact = this.reference(row, i) >>> 1;
    return (this.tags[contact] | this.header[HEADER_ALL_TIMED]) & TAG_SWEPT ? this.times[contact] : 0;
  }

  /** Looks in the shorter of the two rows' old lists, so that a giant's contacts do not cost their square. */
  began(row: Row, i: number): boolean {
    const { previous } = this;
    const other = this.otherRow(row, i);
    return !(previous.count(row) <= previous.count(other)
      ? previous.includes(row, other)
      : previous.includes(other, row));
  }

  private reference(row: Row, i: number): number {
    const { current } = this;
    if (i >= 0 && i < current.count(row)) return current.entries[2 * (current.starts[row] + i)];
    const detail = `row ${describe(row)} has ${current.count(row)} contacts, so it has no contact ${describe(i)}.`;
    throw new ShoalError('INVALID_ARGUMENT', detail);
  }
}
