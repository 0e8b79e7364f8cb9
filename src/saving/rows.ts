// Which rows hold which entities, and the order in which the free ones will be handed out again.
import { MAX_CAPACITY } from '../core/entities/handles.ts';
import { formatCount, ShoalError } from '../core/errors.ts';
import { ROW_MASK } from '../core/kernels/constants.ts';
import { KeptRows } from '../core/files/kept-rows.ts';
import type { Simulation } from '../core/simulation.ts';
import type { FileReader, FileWriter } from '../core/files/file.ts';
import type { Install } from '../core/files/matching.ts';
import { StoredColumn, writeColumn } from './runs.ts';
import { wordsOf } from '../core/memory/words.ts';

export interface StoredRows {
  /** Each row's entity, or 0. */
  readonly handles: Int32Array;
  readonly kept: KeptRows;
  readonly install: Install;
}

const rowsOf = (handles: Uint32Array): Uint32Array => handles.map((handle) => handle & ROW_MASK);

export function saveRows(file: FileWriter, { context: { heap, table }, store }: Simulation): [object, KeptRows] {
  const { allocator } = store;
  const free = allocator.freeHandles();
  const leftOut = store.clearsLeftovers ? rowsOf(free) : new Uint32Array(0);
  // A free row is cleared when it gets its next entity. Clearing it now makes this world the same as a loaded one.
  for (const row of leftOut) store.clearLeftovers(row);
  const kept = new KeptRows(table.rowCount, leftOut);
  const record = {
    count: table.rowCount,
    packed: kept.list !== undefined,
    handles: writeColumn(file, heap, kept, table.handles),
    free: file.add(free),
    waiting: file.add(allocator.held.subarray(0, allocator.heldCount)),
    births: writeColumn(file, heap, kept, allocator.births),
    passes: allocator.epoch,
    named: allocator.isHolding,
  };
  return [record, kept];
}

export function readRows(file: FileReader, stored: unknown, simulation: Simulation): StoredRows {
  const { table, allocator } = simulation.store;
  const record = file.record(stored, 'rows');
  const count = file.int(record.count, 'number of rows', 0, MAX_CAPACITY);
  if (count > table.capacity) {
    throw new ShoalError(
      'CAPACITY',
      `this snapshot uses ${formatCount(count)} rows; this world holds ${formatCount(table.capacity)}. ` +
        'Raise "capacity" in createWorld or play.',
    );
  }
  const free = file.sectionOf(Uint32Array, record.free, 'list of free rows');
  const leftOut = file.flag(record.packed ?? false, 'rows') ? rowsOf(free) : new Uint32Array(0);
  // A row that is listed twice, or out of range, is found below.
  const kept = leftOut.length <= count ? new KeptRows(count, leftOut) : file.damaged('list of free rows');
  const handles = new StoredColumn(file, record.handles, 'list of entities', kept).decode();
  const births = new StoredColumn(file, record.births, 'list of births', kept);
  const waiting = file.sectionOf(Uint32Array, record.waiting, 'list of waiting rows');
  const passes = file.int(record.passes, 'number of collision passes', 0, 2 ** 32 - 1);
  const named = file.flag(record.named, 'rows');
  if (!accountsForEveryRow(handles, [free, waiting])) file.damaged('list of entities');

  const install = (): void => {
    table.rowCount = count;
    wordsOf(table.handles).set(handles);
    for (let i = 0; i < free.length; i++) allocator.enqueue(free[i]);
    allocator.held.set(waiting);
    allocator.heldCount = waiting.length;
    allocator.births.set(births.decode());
    allocator.epoch = passes;
    allocator.isHolding = named;
  };
  return { handles, kept, install };
}

/** Whether each row has either an entity of its own, or exactly one place in the lists of free rows. */
function accountsForEveryRow(handles: Int32Array, freeLists: Uint32Array[]): boolean {
  let empty = 0;
  for (let row = 0; row < handles.length; row++) {
    const handle = handles[row];
    if (handle === 0) empty++;
    else if ((handle & ROW_MASK) !== row || handle === row) return false;
  }
  const listed = new Uint8Array(empty > 0 ? handles.length : 0);
  for (const list of freeLists) {
    for (let i = 0; i < list.length; i++) {
      const row = list[i] & ROW_MASK;
      if (list[i] === row || handles[row] !== 0 || listed[row]++ > 0) return false;
    }
    empty -= list.length;
  }
  return empty === 0;
}
