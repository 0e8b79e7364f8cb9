// A row's contacts, as any thread reads them from the per-row lists. kernels/entries.ts has the format.
import type { Row } from '../../../core/entities/handles.ts';
import { describe, ShoalError } from '../../../core/errors.ts';
import * as format from './kernels/format.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import type { Heap } from '../../../core/memory/heap.ts';
import { collisionMemory, contactsMemory, listsMemory } from './memory.ts';

/** If only one of two rows is listed, `began` searches that row's list up to this length, and else lists every row. */
const MAX_SCANNED = 1024;

/** A stable counting sort of rows, which takes `values` along. */
function sortByRow(keys: Uint32Array, values: Uint32Array, rowCount: number): Uint32Array[] {
  const ends = new Uint32Array(rowCount + 1);
  const [sortedKeys, sortedValues] = [new Uint32Array(keys.length), new Uint32Array(keys.length)];
  for (let i = 0; i < keys.length; i++) ends[keys[i]]++;
  for (let row = 0; row < rowCount; row++) ends[row + 1] += ends[row];
  for (let i = keys.length - 1; i >= 0; i--) {
    const to = --ends[keys[i]];
    sortedKeys[to] = keys[i];
    sortedValues[to] = values[i];
  }
  return [sortedKeys, sortedValues];
}

/** One pass's list. An entry is two words: the contact with a bit for its side, then the other row. */
class RowList {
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

  /** A row's list is ordered by the other row, except for swept contacts. So a scan follows the bisection. */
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

/** The kernels' list of one pass, which may leave rows out. A thread that needs such a row makes its own full list. */
class SharedList extends RowList {
  /** How many contacts the pass had, if rows are left out. Their A rows and then their B rows follow the entries. */
  private partialContacts = 0;
  private own: RowList | undefined;

  constructor(
    starts: Int32Array,
    entries: Int32Array,
    private readonly leftOut: Uint8Array,
  ) {
    super(starts, entries);
  }

  reset(rows: number, partialContacts: number): void {
    [this.rows, this.partialContacts, this.own] = [rows, partialContacts, undefined];
  }

  has(row: number): boolean {
    return this.partialContacts === 0 || !(row < this.rows) || this.leftOut[row] !== 1;
  }

  /** A list with every row. `timeOf` gives a contact's time, where the order matters. */
  whole(timeOf: (contact: number) => number = () => 0): RowList {
    return this.partialContacts === 0 ? this : (this.own ??= this.listAll(timeOf));
  }

  /** The A rows and the B rows of all its contacts, in order of A and then of B. */
  pairs(): Uint32Array[] {
    const [rowA, rowB] = this.unsortedPairs();
    const [byB, ofThoseA] = sortByRow(rowB, rowA, this.rows);
    return sortByRow(ofThoseA, byB, this.rows);
  }

  unsortedPairs(): Uint32Array[] {
    const { rows, entries, partialContacts } = this;
    const count = partialContacts || (rows > 0 ? this.starts[rows] / 2 : 0);
    const [rowA, rowB] = [new Uint32Array(count), new Uint32Array(count)];
    if (partialContacts > 0) {
      for (let i = 0; i < count; i++) {
        rowA[i] = entries[4 * count + i] & ROW_MASK;
        rowB[i] = entries[5 * count + i] & ROW_MASK;
      }
    } else {
      for (let row = 0, next = 0; row < rows; row++) {
        for (let i = 0; i < this.count(row); i++) {
          if (this.other(row, i) < row) continue;
          rowA[next] = row;
          rowB[next++] = this.other(row, i);
        }
      }
    }
    return [rowA, rowB];
  }

  private listAll(timeOf: (contact: number) => number): RowList {
    const count = this.partialContacts;
    const pairs = this.entries.subarray(4 * count);
    const rowOf = (reference: number): number => pairs[(reference >>> 1) + (reference & 1) * count] & ROW_MASK;
    const list = new RowList(new Int32Array(this.rows + 1), new Int32Array(4 * count));
    const references = Int32Array.from({ length: 2 * count }, (_, reference) => reference).sort(
      (a, b) => rowOf(a) - rowOf(b) || timeOf(a >>> 1) - timeOf(b >>> 1) || rowOf(a ^ 1) - rowOf(b ^ 1) || a - b,
    );
    references.forEach((reference, i) => {
      list.starts[rowOf(reference) + 1]++;
      list.entries[2 * i] = reference;
      list.entries[2 * i + 1] = rowOf(reference ^ 1);
    });
    for (let row = 0; row < this.rows; row++) list.starts[row + 1] += list.starts[row];
    list.rows = this.rows;
    return list;
  }
}

export class RowContacts {
  previous: SharedList;
  private current: SharedList;
  private version = -1;
  private readonly header: Int32Array;
  private readonly lists: SharedList[];
  private readonly tags: Uint32Array;
  private readonly normals: Float32Array[];
  private readonly depths: Float32Array;
  private readonly times: Float32Array;

  constructor(heap: Heap) {
    const { starts, startStride, entries, leftOut } = heap.get(listsMemory);
    const { header, maxContacts } = heap.get(collisionMemory);
    const { rowA, normalX, normalY, normalZ, depth, time } = heap.get(contactsMemory);
    this.header = header;
    this.lists = [0, 1].map(
      (list) =>
        new SharedList(
          starts.subarray(list * startStride),
          entries.subarray(list * 4 * maxContacts),
          leftOut.subarray(list * startStride),
        ),
    );
    [this.current, this.previous] = this.lists;
    [this.tags, this.normals, this.depths, this.times] = [rowA, [normalX, normalY, normalZ], depth, time];
  }

  /** Catches up with the latest pass. */
  refresh(): this {
    const { header, lists } = this;
    if (this.version === header[format.HEADER_LIST_VERSION]) return this;
    this.version = header[format.HEADER_LIST_VERSION];
    this.current = lists[header[format.HEADER_CURRENT_LIST]];
    this.previous = lists[header[format.HEADER_CURRENT_LIST] ^ 1];
    lists.forEach((list, i) =>
      list.reset(header[format.HEADER_LISTED_ROWS + i], header[format.HEADER_PARTIAL_CONTACTS + i]),
    );
    return this;
  }

  count(row: Row): number {
    return this.listOf(row).count(row);
  }

  otherRow(row: Row, i: number): Row {
    this.reference(row, i);
    return this.listOf(row).other(row, i);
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
    return this.timeOf(this.reference(row, i) >>> 1);
  }

  /** Looks in the shorter of the two rows' old lists, so that a row with many contacts does not take quadratic time. */
  began(row: Row, i: number): boolean {
    const { previous } = this;
    const other = this.otherRow(row, i);
    if (!previous.has(other) && previous.has(row) && previous.count(row) <= MAX_SCANNED)
      return !previous.includes(row, other);
    const list = previous.has(row) && previous.has(other) ? previous : this.completed(previous);
    return !(list.count(row) <= list.count(other) ? list.includes(row, other) : list.includes(other, row));
  }

  private readonly timeOf = (contact: number): number =>
    (this.tags[contact] | this.header[format.HEADER_ALL_TIMED]) & format.TAG_SWEPT ? this.times[contact] : 0;

  private listOf(row: Row): RowList {
    return this.current.has(row) ? this.current : this.completed(this.current);
  }

  private completed(list: SharedList): RowList {
    this.header[format.HEADER_NEEDS_ALL_ROWS] ||= 1;
    return list.whole(list === this.current ? this.timeOf : undefined);
  }

  private reference(row: Row, i: number): number {
    const list = this.listOf(row);
    if (i >= 0 && i < list.count(row)) return list.entries[2 * (list.starts[row] + i)];
    const detail = `row ${describe(row)} has ${list.count(row)} contacts, so it has no contact ${describe(i)}.`;
    throw new ShoalError('INVALID_ARGUMENT', detail);
  }
}
