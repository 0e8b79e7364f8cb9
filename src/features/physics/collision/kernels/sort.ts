// Building an index, second phase: a counting sort of each bin's pages into its own run of slots.
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, setInt } from '../../../../core/kernels/rows';
import { collision, game, pool, sorting } from '../../../../generated/layout';
import { BIN_CELLS, GROUP_BYTES, RECORD_BOX, RECORD_CELL, RECORD_FILTER, RECORD_TAG } from './format';
import { endGroupToFill, firstGroupToFill, Group, groupAt } from './group';
import { accumulate, depthsByRecord, highHalves, lowHalves, RECORD_BYTES, recordAt } from './memory';
import { cursorOf, freePages, pagedDepthAt, pagedRecordAt, pageStart, previousPageEnd } from './pages';

// @inline
function binAt(number: i32): Group {
  return changetype<Group>(sorting.bins + <usize>number * GROUP_BYTES);
}

/** Gives each bin of each group its slots, from `slot` on, and returns how many bins there are to sort. */
export function listBins(slot: i32): i32 {
  let bins = 0;
  for (let id = firstGroupToFill(); id < endGroupToFill(); id++) {
    const group = groupAt(id);
    group.start = slot;
    for (let i = 0; i < group.binCount; i++, bins++) {
      const bin = binAt(bins);
      bin.firstCell = group.firstCell + i * BIN_CELLS;
      bin.cellMask = group.cellMask & (BIN_CELLS - 1);
      bin.start = slot;
      for (let thread = 0; thread < pool.threads; thread++) slot += cursorOf(thread, bins).recordCount;
      bin.end = slot;
    }
    group.end = slot;
    setInt(group.cells, group.cellMask + 1, slot);
  }
  return bins;
}

/** Counts a bin's records by cell, and returns how many pairs share a cell. */
function countCells(bin: i32): i64 {
  const cells = collision.cells;
  let crowding: i64 = 0;
  for (let thread = 0; thread < pool.threads; thread++) {
    for (let end = cursorOf(thread, bin).end; end != 0; end = previousPageEnd(end)) {
      const last = pagedRecordAt(end);
      for (let record = pagedRecordAt(pageStart(end)); record < last; record += RECORD_BYTES) {
        const counter = at(cells, load<i32>(record, RECORD_CELL * 4));
        const count = load<i32>(counter);
        store<i32>(counter, count + 1);
        crowding += <u32>count;
      }
    }
  }
  return crowding;
}

/**
 * Leaves the address of each slot's record in `collision.boxes`. Each cell's counter starts at the cell's end, and counts
 * down to its start.
 */
function assignSlots(bin: i32): void {
  const cells = collision.cells;
  const boxes = collision.boxes;
  for (let thread = 0; thread < pool.threads; thread++) {
    const cursor = cursorOf(thread, bin);
    for (let end = cursor.end; end != 0; end = previousPageEnd(end)) {
      const last = pagedRecordAt(end);
      for (let record = pagedRecordAt(pageStart(end)); record < last; record += RECORD_BYTES) {
        const counter = at(cells, load<i32>(record, RECORD_CELL * 4));
        const slot = load<i32>(counter) - 1;
        store<i32>(counter, slot);
        store<usize>(at(boxes, slot), record);
      }
    }
    cursor.end = cursor.pageCount = 0;
  }
}

/** Fills the slots in order, since scattered loads overlap in the processor where scattered stores queue up. */
function gatherRecords<D>(bin: Group): void {
  const fromDepths = pagedDepthAt(0) - (pagedRecordAt(0) >>> 2);
  const toDepths = depthsByRecord();
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  let lowZ = low;
  let highZ = high;
  let anyIdentity = i32x4.splat(0);
  let to = recordAt(bin.start);
  const end = at(collision.boxes, bin.end);
  for (let box = at(collision.boxes, bin.start); box < end; box += 4, to += RECORD_BYTES) {
    const record = load<usize>(box);
    const geometry = v128.load(record);
    const identity = v128.load(record, RECORD_TAG * 4);
    v128.store(to, geometry);
    v128.store(to, identity, RECORD_TAG * 4);
    v128.store32_lane(box, identity, <u8>(RECORD_BOX - RECORD_TAG));
    anyIdentity = v128.or(anyIdentity, identity);
    low = f32x4.pmin(low, geometry);
    high = f32x4.pmax(high, geometry);
    if (isDeep<D>()) {
      const depth = v128.load64_zero(fromDepths + (record >>> 2));
      v128.store64_lane(toDepths + (to >>> 2), depth, 0);
      lowZ = f32x4.pmin(lowZ, depth);
      highZ = f32x4.pmax(highZ, depth);
    }
  }
  bin.anyFilter = i32x4.extract_lane(anyIdentity, <u8>(RECORD_FILTER - RECORD_TAG));
  bin.lowestCentre = lowHalves(low, lowZ);
  bin.highestCentre = lowHalves(high, highZ);
  bin.largestHalf = highHalves(high, i32x4.shuffle(highZ, highZ, 1, 1, 1, 1));
}

export function sortBin(number: i32): void {
  const bin = binAt(number);
  memory.fill(bin.cells, 0, (bin.cellMask + 1) * 4);
  bin.crowding = <f32>countCells(number);
  accumulate(bin.cells, bin.cellMask + 1, bin.start);
  assignSlots(number);
  if (game.dimensions == 3) gatherRecords<Deep>(bin);
  else gatherRecords<Flat>(bin);
}

/** Sums up each group's bins, and frees the pages. */
export function finishIndex(): void {
  for (let id = firstGroupToFill(); id < endGroupToFill(); id++) {
    const group = groupAt(id);
    group.crowding = 0;
    group.anyFilter = 0;
    group.lowestCentre = f32x4.splat(Infinity);
    group.highestCentre = f32x4.splat(-Infinity);
    group.largestHalf = f32x4.splat(0);
    for (let i = 0; i < group.binCount; i++) {
      const bin = binAt(group.firstBin + i);
      group.crowding += bin.crowding;
      group.anyFilter |= bin.anyFilter;
      group.lowestCentre = f32x4.pmin(group.lowestCentre, bin.lowestCentre);
      group.highestCentre = f32x4.pmax(group.highestCentre, bin.highestCentre);
      group.largestHalf = f32x4.pmax(group.largestHalf, bin.largestHalf);
    }
  }
  freePages();
}
