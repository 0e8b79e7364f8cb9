// Finding rows by their components. A filter is three words (all, any, none) for each word of a mask, kept in the
// buffer where the kernels can read it.
import { checkKeys, refuse } from '../checks.ts';
import type { AnyComponent } from '../definitions/component.ts';
import { ALIVE, CHUNK_ROWS } from '../kernels/constants.ts';
import type { Heap } from '../memory/heap.ts';
import type { Rows } from './handles.ts';
import { entities } from './memory.ts';
import type { Table } from './table.ts';

/** Which rows to find: those with every component of `all`, at least one of `any`, and none of `none`. */
export interface Query {
  all?: readonly AnyComponent[];
  any?: readonly AnyComponent[];
  none?: readonly AnyComponent[];
}

/** A query that can cross to another thread: for each clause, its components' places in the game's list. */
export type QueryIndexes = number[][];

const QUERY_CLAUSES = ['all', 'any', 'none'] as const;

export function checkQuery(query: Query): Query {
  checkKeys('a query', query, QUERY_CLAUSES);
  for (const clause of QUERY_CLAUSES) {
    if (!Array.isArray(query[clause] ?? [])) refuse(`"${clause}"`, 'an array of components', query[clause]);
  }
  return query;
}

export function indexesOf(table: Table, query: Query): QueryIndexes {
  checkQuery(query);
  return QUERY_CLAUSES.map((clause) => (query[clause] ?? []).map((component) => table.slotOf(component).index));
}

export class Filter {
  private readonly address: number;

  constructor(
    private readonly heap: Heap,
    private readonly table: Table,
    private readonly words: Int32Array,
  ) {
    this.address = words.byteOffset;
  }

  /** Only the world's own thread writes a filter, and never during a phase. */
  write(query: Query): this {
    this.words.fill(0);
    this.words[0] = ALIVE;
    this.writeClause(0, query.all);
    this.writeClause(1, query.any);
    this.writeClause(2, query.none);
    return this;
  }

  private writeClause(offset: number, components: readonly AnyComponent[] | undefined): void {
    if (components === undefined) return;
    for (const component of components) {
      const { word, bit } = this.table.slotOf(component);
      this.words[word * QUERY_CLAUSES.length + offset] |= bit;
    }
  }

  /** Makes the chunks that may hold a match the next phase's work items, and returns how many there are. */
  listChunks(chunkRows: number): number {
    return this.heap.kernels.listChunks(this.address, chunkRows, this.table.rowCount);
  }

  /** Writes the matching rows of one chunk to the address `out`, and returns how many. */
  matchChunk(chunk: number, chunkRows: number, out: number): number {
    const start = chunk * chunkRows;
    return this.heap.kernels.matchRows(this.address, start, Math.min(start + chunkRows, this.table.rowCount), out);
  }
}

/** Queries that are made on the world's own thread, one at a time. */
export class Selector {
  private readonly filter: Filter;
  private readonly found: Uint32Array;

  constructor(
    heap: Heap,
    private readonly table: Table,
  ) {
    this.filter = new Filter(heap, table, heap.get(entities).filter);
    this.found = heap.get(entities).found;
  }

  /** The matching rows, ascending, in an array that the next call overwrites. */
  borrow(query: Query): Rows {
    return this.found.subarray(0, this.count(query)) as Rows;
  }

  count(query: Query): number {
    return this.filter.write(query).matchChunk(0, this.table.rowCount, this.found.byteOffset);
  }

  /** Whether any row matches. It stops at the first chunk that has one. */
  some(query: Query): boolean {
    this.filter.write(query);
    for (let chunk = 0; chunk * CHUNK_ROWS < this.table.rowCount; chunk++) {
      if (this.filter.matchChunk(chunk, CHUNK_ROWS, this.found.byteOffset) > 0) return true;
    }
    return false;
  }

  /** Makes the chunks that may hold all of these components the next kernel's work items, and returns how many. */
  listChunks(query: Query): number {
    return this.filter.write(query).listChunks(CHUNK_ROWS);
  }
}
