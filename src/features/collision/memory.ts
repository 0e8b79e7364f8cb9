// The regions that collision needs. kernels/assembly/collision says what each holds.
import { paddedRows } from '../../core/entities/table.ts';
import * as format from './kernels/format.ts';
import { BLOCK_ROWS } from '../../core/kernels/constants.ts';
import type { LayoutPlan } from '../../core/memory/layout.ts';

export const CONTACT_COLUMNS = ['rowA', 'rowB', 'normalX', 'normalY', 'normalZ', 'depth', 'time'] as const;
/** A group's table has a power of two of cells, and at least this many for each member. */
export const CELLS_PER_MEMBER = 1.5;
/** Each group with itself, with each other moving group, and with each static one. */
const MAX_TASKS = 2 * format.MAX_GROUPS * format.MAX_GROUPS;

export function reserveCollision(
  plan: LayoutPlan,
  capacity: number,
  maxContacts: number,
  threads: number,
  is3d: boolean,
): void {
  const rows = paddedRows(capacity);
  plan.constant('collision.maxContacts', maxContacts);
  plan.reserve('collision.header', format.HEADER_WORDS * 4);
  plan.reservePerThread('collision.candidates', rows * 8 + 2 * format.NARROW_BATCH * 4);
  reserveIndexes(plan, rows, threads, is3d);
  reserveContacts(plan, rows, maxContacts);

  plan.reservePerThread('queries.numbers', format.QUERY_LENGTH * 8);
  plan.reserve('queries.changedRows', 1024);
  plan.reserve('queries.isChanged', rows);

  plan.reserve('solids.bodies', 2 * rows * format.BODY_WORDS * 4);
  plan.reserve('solids.restsOfPaths', rows * 16);
  plan.reserve('solids.slots', rows * 4);
  plan.reserve('solids.linkSpans', Math.ceil(rows / format.BODY_BATCH) * 8);
  plan.reservePerThread('walls.scratch', 64);
}

function reserveIndexes(plan: LayoutPlan, rows: number, threads: number, is3d: boolean): void {
  const { INDEX_COUNT, MAX_GROUPS, BIN_CELLS, PAGE_RECORDS } = format;
  // Rounded up so that two threads' cursors never share a cache line.
  const bins = (Math.ceil((2 * CELLS_PER_MEMBER * rows) / BIN_CELLS) + MAX_GROUPS + 8) & -8;
  const pages = rows / PAGE_RECORDS + threads * bins;
  const slots = INDEX_COUNT * rows + pages * PAGE_RECORDS;
  plan.constant('collision.slotStride', rows);
  plan.reserve('collision.records', slots * format.RECORD_WORDS * 4);
  plan.reserve('collision.depths', is3d ? slots * 8 : 0);
  plan.reserve('collision.boxes', INDEX_COUNT * rows * 4);
  plan.reserve('collision.cells', INDEX_COUNT * bins * BIN_CELLS * 4);
  plan.reserve('collision.groups', INDEX_COUNT * MAX_GROUPS * format.GROUP_WORDS * 4);
  plan.reserve('collision.sweeps', rows * format.SWEEP_WORDS * 4);
  plan.constant('pages.binStride', bins);
  plan.reserve('pages.cursors', threads * bins * 8);
  plan.reserve('pages.links', pages * 4);
  plan.constant('pages.count', pages);
  plan.reservePerThread('scatter.block', format.SAVED_COLUMNS * BLOCK_ROWS * 4);
  plan.reservePerThread('scatter.unread', 32);
  plan.reserve('sorting.bins', bins * format.BIN_WORDS * 4);
}

function reserveContacts(plan: LayoutPlan, rows: number, maxContacts: number): void {
  const { RANGE_ROWS } = format;
  const ranges = Math.ceil(rows / RANGE_ROWS);
  plan.reserve('pairs.tasks', MAX_TASKS * format.TASK_WORDS * 4);
  plan.reserve('narrow.laneTable', 2 * 16 * 16);
  plan.reservePerThread('narrow.hits', 6 * (format.NARROW_BATCH + 16) * 4);
  for (const column of CONTACT_COLUMNS) {
    plan.reserve(`contacts.${column}`, maxContacts * 4);
    plan.reserve(`ordered.${column}`, maxContacts * 4);
  }
  plan.reserve('lists.split', 2 * maxContacts * 8);
  plan.reserve('lists.splitStarts', Math.ceil(maxContacts / format.CONTACT_BLOCK) * (ranges + 4) * 4);
  plan.reserve('lists.entries', 5 * maxContacts * 8);
  plan.constant('lists.startStride', ranges * RANGE_ROWS + 4);
  plan.reserve('lists.starts', 2 * (ranges * RANGE_ROWS + 4) * 4);
  plan.reservePerThread('lists.counters', (RANGE_ROWS + 4 + 256) * 4);
  for (const name of ['current', 'previous', 'began', 'ended']) plan.reserve(`touching.${name}`, 2 * maxContacts * 4);
}
