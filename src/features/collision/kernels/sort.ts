// Building an index, second phase: a counting sort of each bin's pages into its own run of slots.
import { Deep, Flat, isDeep } from '../../../core/kernels/dimensions';
import { at, getFloat, getFour, getInt, setFloat, setFour, setInt } from '../../../core/kernels/rows';
import { collision, game, pool, sorting } from '../../../generated/layout';
import { BIN_CELLS, BIN_SHIFT, BIN_WORDS, RECORD_BOX, RECORD_CELL } from './format';
import {
  GROUP_CELL_MASK,
  GROUP_CROWDING,
  GROUP_END,
  GROUP_FIRST_CELL,
  GROUP_HIGH,
  GROUP_HIGH_Z,
  GROUP_LOW,
} from './format';
import { GROUP_LOW_Z, GROUP_START } from './format';
import { accumulate, depthsByRecord, endGroupOf, firstGroupOf, groupAt, recordAt } from './memory';
import { cursorOf, freePages, pageStart, previousPageEnd, recordsUnder } from './pages';

// @inline
function binAt(item: i32): usize {
  return at(sorting.bins, item * BIN_WORDS);
}

/** Gives each bin of each group its slots, and returns how many bins there are to sort. */
export function listBins(index: i32): i32 {
  let slot = index * collision.slotStride;
  let items = 0;
  for (let id = firstGroupOf(index); id < endGroupOf(index); id++) {
    const group = groupAt(id);
    const firstCell = getInt(group, GROUP_FIRST_CELL);
    const cellMask = getInt(group, GROUP_CELL_MASK);
    setInt(group, GROUP_START, slot);
    for (let cell = firstCell; cell <= firstCell + cellMask; cell += BIN_CELLS) {
      const bin = binAt(items++);
      setInt(bin, GROUP_FIRST_CELL, cell);
      setInt(bin, GROUP_CELL_MASK, cellMask & (BIN_CELLS - 1));
      setInt(bin, GROUP_START, slot);
      for (let thread = 0; thread < pool.threads; thread++) slot += recordsUnder(cursorOf(thread, cell));
      setInt(bin, GROUP_END, slot);
    }
    setInt(group, GROUP_END, slot);
    setInt(collision.cells, firstCell + cellMask + 1, slot);
  }
  return items;
}

/** Counts a bin's records by cell, and returns how many pairs share a cell. */
function countCells(firstCell: i32): i64 {
  const cells = collision.cells;
  let crowding: i64 = 0;
  for (let thread = 0; thread < pool.threads; thread++) {
    const cursor = cursorOf(thread, firstCell);
    for (let end = getInt(cursor, 0); end != 0; end = previousPageEnd(end)) {
      for (let record = recordAt(pageStart(end)), last = recordAt(end); record < last; record += 32) {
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
function assignSlots(firstCell: i32): void {
  const cells = collision.cells;
  const boxes = collision.boxes;
  for (let thread = 0; thread < pool.threads; thread++) {
    const cursor = cursorOf(thread, firstCell);
    for (let end = getInt(cursor, 0); end != 0; end = previousPageEnd(end)) {
      for (let record = recordAt(pageStart(end)), last = recordAt(end); record < last; record += 32) {
        const counter = at(cells, load<i32>(record, RECORD_CELL * 4));
        const slot = load<i32>(counter) - 1;
        store<i32>(counter, slot);
        store<usize>(at(boxes, slot), record);
      }
    }
    store<i64>(cursor, 0);
  }
}

/** Fills the slots in order, since scattered loads overlap in the processor where scattered stores queue up. */
function gatherRecords<D>(bin: usize): void {
  const toDepth = depthsByRecord();
  let low = f32x4.splat(Infinity),
    high = f32x4.splat(-Infinity);
  let lowZ = low,
    highZ = high;
  let to = recordAt(getInt(bin, GROUP_START));
  const end = at(collision.boxes, getInt(bin, GROUP_END));
  for (let box = at(collision.boxes, getInt(bin, GROUP_START)); box < end; box += 4, to += 32) {
    const record = load<usize>(box);
    const geometry = v128.load(record);
    const identity = v128.load(record, 16);
    v128.store(to, geometry);
    v128.store(to, identity, 16);
    v128.store32_lane(box, identity, <u8>(RECORD_BOX - 4));
    low = f32x4.pmin(low, geometry);
    high = f32x4.pmax(high, geometry);
    if (isDeep<D>()) {
      const depth = v128.load64_zero(toDepth + (record >>> 2));
      v128.store64_lane(toDepth + (to >>> 2), depth, 0);
      lowZ = f32x4.pmin(lowZ, depth);
      highZ = f32x4.pmax(highZ, depth);
    }
  }
  setFour(bin, GROUP_LOW, low);
  setFour(bin, GROUP_HIGH, high);
  setFour(bin, GROUP_LOW_Z, lowZ);
  setFour(bin, GROUP_HIGH_Z, highZ);
}

export function sortBin(item: i32): void {
  const bin = binAt(item);
  const firstCell = getInt(bin, GROUP_FIRST_CELL);
  const cellCount = getInt(bin, GROUP_CELL_MASK) + 1;
  memory.fill(at(collision.cells, firstCell), 0, cellCount * 4);
  setFloat(bin, GROUP_CROWDING, <f32>countCells(firstCell));
  accumulate(at(collision.cells, firstCell), cellCount, getInt(bin, GROUP_START));
  assignSlots(firstCell);
  if (game.dimensions == 3) gatherRecords<Deep>(bin);
  else gatherRecords<Flat>(bin);
}

/** Sums up each group's bins, and frees the pages. */
export function finishIndex(index: i32): void {
  let item = 0;
  for (let id = firstGroupOf(index); id < endGroupOf(index); id++) {
    const group = groupAt(id);
    memory.copy(at(group, GROUP_CROWDING), at(binAt(item++), GROUP_CROWDING), (BIN_WORDS - GROUP_CROWDING) * 4);
    for (let more = getInt(group, GROUP_CELL_MASK) >>> BIN_SHIFT; more > 0; more--) {
      const bin = binAt(item++);
      setFloat(group, GROUP_CROWDING, getFloat(group, GROUP_CROWDING) + getFloat(bin, GROUP_CROWDING));
      setFour(group, GROUP_LOW, f32x4.pmin(getFour(group, GROUP_LOW), getFour(bin, GROUP_LOW)));
      setFour(group, GROUP_HIGH, f32x4.pmax(getFour(group, GROUP_HIGH), getFour(bin, GROUP_HIGH)));
      setFour(group, GROUP_LOW_Z, f32x4.pmin(getFour(group, GROUP_LOW_Z), getFour(bin, GROUP_LOW_Z)));
      setFour(group, GROUP_HIGH_Z, f32x4.pmax(getFour(group, GROUP_HIGH_Z), getFour(bin, GROUP_HIGH_Z)));
    }
  }
  freePages();
}
