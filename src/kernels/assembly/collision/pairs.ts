// Finds the candidate pairs of a task, and hands them to narrow.ts.
//
// Within a group, a collider looks only ahead: at the rest of its cell and the next, then at runs of three cells in the
// next row and layer. It compares their quantised boxes four at a time, a byte to a side.
// Across groups, each seeker collects the targets that meet its bounds.
import { ROW_BITS } from '../constants';
import { at, game, getFloat, getInt } from '../rows';
import { aimAt, collectSlice } from './collect';
import { GROUP_CELL_MASK, GROUP_END, GROUP_FIRST_CELL, GROUP_LAYER_STEP, GROUP_ROW_STEP, GROUP_START } from './format';
import { NARROW_BATCH, RECORD_CELL, RECORD_HALF_X, RECORD_HALF_Y, RECORD_X, RECORD_Y } from './format';
import { TASK_BATCH, TASK_FIRST_ITEM, TASK_SEEKERS, TASK_SLICES, TASK_TARGETS, TASK_WORDS } from './format';
import { collision, depthAt, groupAt, recordAt } from './memory';
import { isOverLimit, narrow, testCandidates } from './narrow';

declare namespace pairs {
  const tasks: usize;
}

/** Candidates are tested once there are this many bytes of them, while their records are still in the cache. */
const TEST_BYTES = NARROW_BATCH * 3;

/**
 * Writes `addend + slot` for each slot of [slot, end) whose box meets the seeker's. `probe` is the seeker's box with
 * its halves swapped, so that adding a box gives low − high on every side, and none of those may be positive.
 */
// @inline
function scanRun(boxes: usize, table: usize, probe: v128, slot: i32, end: i32, addend: i32, out: usize): usize {
  const zero = i32x4.splat(0);
  do {
    const apart = i8x16.gt_s(i8x16.add(v128.load(at(boxes, slot)), probe), zero);
    const lanes = i32x4.bitmask(i32x4.eq(apart, zero)) & ~(-1 << min(end - slot, 4));
    v128.store(out, i32x4.add(v128.load(table + ((<usize>lanes) << 4)), i32x4.splat(addend + slot)));
    out = at(out, popcnt(lanes));
    slot += 4;
  } while (slot < end);
  return out;
}

/** Scans `count` cells from `first` on, which may lie past the end of the group's table. */
function scanWrapped(group: usize, probe: v128, first: i32, count: i32, addend: i32, out: usize): usize {
  const firstCell = getInt(group, GROUP_FIRST_CELL);
  for (let i = 0; i < count; i++) {
    const cell = at(collision.cells, firstCell + ((first + i) & getInt(group, GROUP_CELL_MASK)));
    out = scanRun(collision.boxes, narrow.laneTable, probe, getInt(cell, 0), getInt(cell, 1), addend, out);
  }
  return out;
}

function scanNeighboursWrapped(group: usize, probe: v128, slot: i32, cell: i32, addend: i32, out: usize): usize {
  const rowStep = getInt(group, GROUP_ROW_STEP);
  const local = cell - getInt(group, GROUP_FIRST_CELL);
  out = scanRun(collision.boxes, narrow.laneTable, probe, slot + 1, getInt(collision.cells, cell + 1), addend, out);
  out = scanWrapped(group, probe, local + 1, 1, addend, out);
  out = scanWrapped(group, probe, local + rowStep - 1, 3, addend, out);
  if (game.dimensions == 2) return out;
  const above = local + getInt(group, GROUP_LAYER_STEP) - 1;
  for (let row = -1; row <= 1; row++) out = scanWrapped(group, probe, above + row * rowStep, 3, addend, out);
  return out;
}

// @inline
function pairWithin(is3d: bool, group: usize, first: i32, end: i32): void {
  const boxes = collision.boxes;
  const cells = collision.cells;
  const table = narrow.laneTable;
  const start = getInt(group, GROUP_START);
  const rowStep = getInt(group, GROUP_ROW_STEP);
  const layerStep = is3d ? getInt(group, GROUP_LAYER_STEP) : 0;
  const firstToWrap = getInt(group, GROUP_FIRST_CELL) + getInt(group, GROUP_CELL_MASK) - layerStep - rowStep;
  const full = collision.candidates + TEST_BYTES;
  let out = collision.candidates;
  let addend = -start;
  let slot = first;
  while (slot < end) {
    for (let record = recordAt(slot); slot < end && out < full; slot++, record += 32, addend += 1 << ROW_BITS) {
      const cell = load<i32>(record, RECORD_CELL * 4);
      if (cell >= firstToWrap) break;
      const probe = i32x4.splat(rotl(getInt(boxes, slot), 16));
      out = scanRun(boxes, table, probe, slot + 1, load<i32>(at(cells, cell), 8), addend, out);
      let run = at(cells, cell + rowStep - 1);
      out = scanRun(boxes, table, probe, load<i32>(run), load<i32>(run, 12), addend, out);
      if (!is3d) continue;
      run = at(run, layerStep);
      out = scanRun(boxes, table, probe, load<i32>(run), load<i32>(run, 12), addend, out);
      run = at(run, -rowStep);
      out = scanRun(boxes, table, probe, load<i32>(run), load<i32>(run, 12), addend, out);
      run = at(run, -rowStep);
      out = scanRun(boxes, table, probe, load<i32>(run), load<i32>(run, 12), addend, out);
    }
    if (slot < end && out < full) {
      const probe = i32x4.splat(rotl(getInt(boxes, slot), 16));
      out = scanNeighboursWrapped(group, probe, slot, getInt(recordAt(slot), RECORD_CELL), addend, out);
      slot++;
      addend += 1 << ROW_BITS;
    }
    if (slot < end && out < full) continue;
    if (!testCandidates(out, first, start)) return;
    out = collision.candidates;
  }
}

function pairAcross(targets: usize, from: i32, to: i32, first: i32, end: i32): void {
  const start = getInt(targets, GROUP_START);
  const is3d = game.dimensions == 3;
  let out = collision.candidates;
  for (let slot = first; slot < end; slot++) {
    const record = recordAt(slot);
    aimAt(
      getFloat(record, RECORD_X),
      getFloat(record, RECORD_Y),
      is3d ? getFloat(depthAt(slot), 0) : 0,
      getFloat(record, RECORD_HALF_X),
      getFloat(record, RECORD_HALF_Y),
      is3d ? getFloat(depthAt(slot), 1) : 0,
    );
    out = collectSlice(targets, from, to, ((slot - first) << ROW_BITS) - start, out);
    if (slot + 1 < end && out < collision.candidates + TEST_BYTES) continue;
    if (!testCandidates(out, first, start)) return;
    out = collision.candidates;
  }
}

function taskOf(item: i32, taskCount: i32): usize {
  let low = 0;
  for (let high = taskCount - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (getInt(pairs.tasks, middle * TASK_WORDS + TASK_FIRST_ITEM) <= item) low = middle;
    else high = middle - 1;
  }
  return at(pairs.tasks, low * TASK_WORDS);
}

export function findPairs(item: i32, taskCount: i32): void {
  if (isOverLimit()) return;
  const task = taskOf(item, taskCount);
  const seekers = groupAt(getInt(task, TASK_SEEKERS));
  const targets = groupAt(getInt(task, TASK_TARGETS));
  const slices = getInt(task, TASK_SLICES);
  const share = item - getInt(task, TASK_FIRST_ITEM);
  const first = getInt(seekers, GROUP_START) + (share / slices) * getInt(task, TASK_BATCH);
  const end = min(first + getInt(task, TASK_BATCH), getInt(seekers, GROUP_END));
  if (seekers != targets) {
    const sliceSlots = (getInt(targets, GROUP_END) - getInt(targets, GROUP_START) + slices - 1) / slices;
    const from = getInt(targets, GROUP_START) + (share % slices) * sliceSlots;
    pairAcross(targets, from, min(from + sliceSlots, getInt(targets, GROUP_END)), first, end);
  } else if (game.dimensions == 3) {
    pairWithin(true, seekers, first, end);
  } else {
    pairWithin(false, seekers, first, end);
  }
}
