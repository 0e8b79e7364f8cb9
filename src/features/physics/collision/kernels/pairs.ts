// Finds the candidate pairs of a task, and hands them to a tester: for contacts, that of narrow.ts.
//
// Within a group, a collider looks only ahead: at the rest of its cell and the next, then at runs of three cells in the
// next row and layer. It compares their quantised boxes four at a time, a byte to a side.
// Across groups, each seeker collects the targets that meet its bounds.
import { ROW_BITS } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, getFloat, getInt } from '../../../../core/kernels/rows';
import { collision, game, narrow, pairs } from '../../../../generated/layout';
import { aimAt, collectSlice } from './collect';
import { NARROW_BATCH, RECORD_CELL, RECORD_HALF_X, RECORD_HALF_Y, RECORD_X, RECORD_Y, TASK_WORDS } from './format';
import { Group, groupAt } from './group';
import { depthAt, filterIn, filtersMeet, RECORD_BYTES, recordAt } from './memory';
import { isOverLimit, testCandidates } from './narrow';

/** The search for pairs within one group, or between two. pair-tasks.ts writes these, as words in this order. */
@unmanaged
class PairTask {
  firstItem: i32;
  seekers: i32;
  targets: i32;
  /** Each work item takes this many seekers, against one of `slices` parts of the targets. */
  batch: i32;
  slices: i32;
}

/** A tester is a class with these methods and no fields. Kernels cannot pass a function, so they pass its type. */
@unmanaged
class ContactTester {
  /** Whether only colliders whose filters meet make a pair. */
  // @inline
  heedsFilters(): bool {
    return true;
  }

  /** Takes the candidates up to the address `end`, and returns whether to go on. */
  // @inline
  test(end: usize, firstSeeker: i32, firstTarget: i32): bool {
    return testCandidates(end, firstSeeker, firstTarget);
  }
}

// @inline
function test<Tester>(end: usize, firstSeeker: i32, firstTarget: i32): bool {
  return changetype<Tester>(0).test(end, firstSeeker, firstTarget);
}

/** Candidates are tested once there are this many bytes of them, while their records are still in the cache. */
const TEST_BYTES = NARROW_BATCH * 3;

/**
 * Which of four boxes meet the seeker's. `probe` is the seeker's box with its halves swapped, so that adding a box gives
 * low − high on every side, and none of those may be positive.
 */
// @inline
function lanesThatMeet(boxes: usize, probe: v128): i32 {
  const zero = i32x4.splat(0);
  return i32x4.bitmask(i32x4.eq(i8x16.gt_s(i8x16.add(v128.load(boxes), probe), zero), zero));
}

// @inline
function writeLanes(table: usize, lanes: i32, first: v128, out: usize): usize {
  v128.store(out, i32x4.add(v128.load(table + ((<usize>lanes) << 4)), first));
  return at(out, popcnt(lanes));
}

/** Writes `first + i` for each i below `count` whose box meets the seeker's. Most runs fit one vector. */
// @inline
function scanRun(boxes: usize, count: i32, table: usize, probe: v128, first: v128, out: usize): usize {
  for (; count > 4; count -= 4, boxes += 16) {
    out = writeLanes(table, lanesThatMeet(boxes, probe), first, out);
    first = i32x4.add(first, i32x4.splat(4));
  }
  return writeLanes(table, lanesThatMeet(boxes, probe) & ~(-1 << count), first, out);
}

/** Scans the slots from those of the cell at the address `cell` up to `end`. */
// @inline
function scanFrom(cell: usize, end: i32, boxes: usize, table: usize, probe: v128, addend: v128, out: usize): usize {
  const start = load<i32>(cell);
  return scanRun(at(boxes, start), end - start, table, probe, i32x4.add(v128.load32_splat(cell), addend), out);
}

/** The slot after those of `count` cells, from the one at the address `cell` on. */
// @inline
function slotAfter(cell: usize, count: i32): i32 {
  return load<i32>(cell + count * 4);
}

// @inline
function probeOf(boxes: usize, slot: i32): v128 {
  return i32x4.splat(rotl(getInt(boxes, slot), 16));
}

/** Scans `count` cells from `first` on, which may lie past the end of the group's table. */
function scanWrapped(group: Group, probe: v128, first: i32, count: i32, addend: v128, out: usize): usize {
  for (let i = 0; i < count; i++) {
    const cell = at(group.cells, (first + i) & group.cellMask);
    out = scanFrom(cell, slotAfter(cell, 1), collision.boxes, narrow.laneTable, probe, addend, out);
  }
  return out;
}

/** Scans for one seeker whose neighbours may wrap. `addend` turns a target's slot into a candidate pair. */
function scanWrappingSeeker(group: Group, slot: i32, addend: v128, out: usize): usize {
  const rowStep = group.rowStep;
  const cell = getInt(recordAt(slot), RECORD_CELL);
  const local = cell - group.firstCell;
  const probe = probeOf(collision.boxes, slot);
  const rest = getInt(collision.cells, cell + 1) - slot - 1;
  const next = i32x4.add(addend, i32x4.splat(slot + 1));
  out = scanRun(at(collision.boxes, slot + 1), rest, narrow.laneTable, probe, next, out);
  out = scanWrapped(group, probe, local + 1, 1, addend, out);
  out = scanWrapped(group, probe, local + rowStep - 1, 3, addend, out);
  if (game.dimensions == 2) return out;
  const above = local + group.layerStep - 1;
  for (let row = -1; row <= 1; row++) out = scanWrapped(group, probe, above + row * rowStep, 3, addend, out);
  return out;
}

/**
 * Scans for seekers whose neighbours do not wrap, until there are enough candidates to test. Returns the next seeker in
 * lane 0, and the end of the candidates in lane 1.
 */
function scanSeekers<D>(group: Group, slot: i32, end: i32, addend: v128): v128 {
  const boxes = collision.boxes;
  const cells = collision.cells;
  const table = narrow.laneTable;
  const rowStep = group.rowStep;
  const layerStep = group.layerStep;
  const full = collision.candidates + TEST_BYTES;
  const nextSeeker = i32x4.splat(1 << ROW_BITS);
  let out = collision.candidates;
  let record = recordAt(slot);
  do {
    const cell = at(cells, load<i32>(record, RECORD_CELL * 4));
    const probe = probeOf(boxes, slot++);
    out = scanRun(at(boxes, slot), slotAfter(cell, 2) - slot, table, probe, i32x4.add(addend, i32x4.splat(slot)), out);
    let run = at(cell, rowStep - 1);
    out = scanFrom(run, slotAfter(run, 3), boxes, table, probe, addend, out);
    if (isDeep<D>()) {
      run = at(run, layerStep);
      out = scanFrom(run, slotAfter(run, 3), boxes, table, probe, addend, out);
      run = at(run, -rowStep);
      out = scanFrom(run, slotAfter(run, 3), boxes, table, probe, addend, out);
      run = at(run, -rowStep);
      out = scanFrom(run, slotAfter(run, 3), boxes, table, probe, addend, out);
    }
    addend = i32x4.add(addend, nextSeeker);
    record += RECORD_BYTES;
    if (out >= full) break;
  } while (slot < end);
  return i32x4(slot, <i32>out, 0, 0);
}

/** Pairs up to MAX_BATCH seekers within their group. In 2D, a target is at most `rowStep + 1` cells further on. */
export function pairWithin<Tester>(group: Group, first: i32, end: i32): void {
  const start = group.start;
  const is3d = game.dimensions == 3;
  const reach = group.rowStep + (is3d ? group.layerStep : 0);
  const firstToWrap = group.firstCell + max(group.cellMask - reach, 0);
  const straightEnd = min(getInt(collision.cells, firstToWrap), end);
  let slot = first;
  while (slot < straightEnd) {
    const addend = i32x4.splat(((slot - first) << ROW_BITS) - start);
    const reached = is3d
      ? scanSeekers<Deep>(group, slot, straightEnd, addend)
      : scanSeekers<Flat>(group, slot, straightEnd, addend);
    slot = i32x4.extract_lane(reached, 0);
    if (!test<Tester>(i32x4.extract_lane(reached, 1), first, start)) return;
  }
  while (slot < end) {
    let out = collision.candidates;
    for (; slot < end && out < collision.candidates + TEST_BYTES; slot++) {
      out = scanWrappingSeeker(group, slot, i32x4.splat(((slot - first) << ROW_BITS) - start), out);
    }
    if (!test<Tester>(out, first, start)) return;
  }
}

function pairAcross<Tester>(targets: Group, from: i32, to: i32, first: i32, end: i32): void {
  const start = targets.start;
  const is3d = game.dimensions == 3;
  let out = collision.candidates;
  for (let slot = first; slot < end; slot++) {
    const record = recordAt(slot);
    if (changetype<Tester>(0).heedsFilters() && !filtersMeet(filterIn(slot), targets.anyFilter)) continue;
    aimAt(
      getFloat(record, RECORD_X),
      getFloat(record, RECORD_Y),
      is3d ? getFloat(depthAt(slot), 0) : 0,
      getFloat(record, RECORD_HALF_X),
      getFloat(record, RECORD_HALF_Y),
      is3d ? getFloat(depthAt(slot), 1) : 0,
    );
    out = collectSlice(targets, from, to, ((slot - first) << ROW_BITS) - start, out);
    if (out < collision.candidates + TEST_BYTES) continue;
    if (!test<Tester>(out, first, start)) return;
    out = collision.candidates;
  }
  test<Tester>(out, first, start);
}

// @inline
function taskAt(number: i32): PairTask {
  return changetype<PairTask>(at(pairs.tasks, number * TASK_WORDS));
}

function taskOf(item: i32, taskCount: i32): PairTask {
  let low = 0;
  for (let high = taskCount - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (taskAt(middle).firstItem <= item) low = middle;
    else high = middle - 1;
  }
  return taskAt(low);
}

export function runPairTask<Tester>(item: i32, taskCount: i32): void {
  const task = taskOf(item, taskCount);
  const seekers = groupAt(task.seekers);
  const targets = groupAt(task.targets);
  const slices = task.slices;
  const share = item - task.firstItem;
  const first = seekers.start + (share / slices) * task.batch;
  const end = min(first + task.batch, seekers.end);
  if (seekers != targets) {
    const sliceSlots = (targets.end - targets.start + slices - 1) / slices;
    const from = targets.start + (share % slices) * sliceSlots;
    pairAcross<Tester>(targets, from, min(from + sliceSlots, targets.end), first, end);
  } else {
    pairWithin<Tester>(seekers, first, end);
  }
}

export function findPairs(item: i32, taskCount: i32): void {
  if (!isOverLimit()) runPairTask<ContactTester>(item, taskCount);
}
