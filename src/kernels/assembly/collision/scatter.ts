// Building an index, first phase: each collider becomes a record, appended to a page of its bin.
// Every thread has its own open page in each bin, and takes new pages with an atomic add. So the order of records
// depends on the threads, and nothing that a game can see may depend on it.
import { has } from '../bits';
import { Collider, Transform } from '../columns';
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../constants';
import { at, blockMayHave, entities, finiteLanes, game, getFour, getInt, matchFour, setFloat, setInt } from '../rows';
import { noteNonFinite } from '../space/non-finite';
import {
  BIN_SHIFT,
  CELL_SHIFT,
  HEADER_PAGES,
  INDEX_COUNT,
  MOVING_INDEX,
  PAGE_RECORDS,
  REACH_PER_DISTANCE,
} from './format';
import { GROUP_CARE, GROUP_CELL_MASK, GROUP_FILTER, GROUP_FIRST_CELL, GROUP_LAYER_STEP, GROUP_REACH } from './format';
import {
  GROUP_ROW_STEP,
  GROUP_SCALE,
  GROUP_WORDS,
  SAVED_ROUND,
  STATIC_INDEX,
  SAVED_MOVING,
  SAVED_STATIC,
} from './format';
import { TAG_EVENTS, TAG_HUGE, TAG_ROUND, TAG_SOLID, TAG_SWEPT } from './format';
import {
  collision,
  depthAt,
  firstGroupOf,
  groupAt,
  highHalves,
  highLanes,
  lowHalves,
  lowLanes,
  PAD,
  PAD_FACTOR,
  recordAt,
} from './memory';
import { savedColumn } from './saved';
import {
  pathX,
  pathY,
  pathZ,
  readPath,
  readRow,
  shapeHalfX,
  shapeHalfY,
  shapeHalfZ,
  shapeX,
  shapeY,
  shapeZ,
  storeSweep,
} from './shape';

export declare namespace pages {
  /** For each thread and bin, two words: the next slot of its open page, and how many pages it has. */
  const cursors: usize;
  /** Bins to a thread, and to an index. */
  const binStride: i32;
  /** For each page, the one that its thread filled before it in the same bin. */
  const links: usize;
  /** This thread's four shapes that took the slow way: six vectors, then their tags. */
  const lanes: usize;
}

declare namespace pool {
  const thread: i32;
}

/** Adding this to a float below 2^22 rounds it to a whole number, which is then the low bits of the sum. */
export const ROUNDER: f32 = 12582912;
const HUGE_REACH: f32 = 1e18;

// @inline
export function firstPageSlot(): i32 {
  return INDEX_COUNT * collision.slotStride;
}

function openPage(cursor: usize): i32 {
  const page = atomic.add<i32>(at(collision.header, HEADER_PAGES), 1);
  setInt(pages.links, page, (load<i32>(cursor) - 1 - firstPageSlot()) / PAGE_RECORDS);
  store<i32>(cursor, load<i32>(cursor, 4) + 1, 4);
  return firstPageSlot() + page * PAGE_RECORDS;
}

// @inline
function append(cursors: usize, cell: i32, geometry: v128, identity: v128): i32 {
  const cursor = cursors + ((<usize>(cell >>> BIN_SHIFT)) << 3);
  let slot = load<i32>(cursor);
  if ((slot & (PAGE_RECORDS - 1)) == 0) slot = openPage(cursor);
  store<i32>(cursor, slot + 1);
  v128.store(recordAt(slot), geometry);
  v128.store(recordAt(slot), identity, 16);
  return slot;
}

// @inline
function fieldOf(group: usize, field: i32): v128 {
  return v128.load32_splat(at(group, field));
}

// @inline
function groupTakes(group: usize, filter: v128, reach: v128): v128 {
  const sameKind = i32x4.eq(v128.and(filter, fieldOf(group, GROUP_CARE)), fieldOf(group, GROUP_FILTER));
  return v128.and(sameKind, f32x4.le(reach, fieldOf(group, GROUP_REACH)));
}

// @inline
function padded(half: v128): v128 {
  return f32x4.add(f32x4.mul(half, f32x4.splat(PAD_FACTOR)), f32x4.splat(PAD));
}

// @inline
function reachOf(centre: v128, paddedHalf: v128): v128 {
  return f32x4.add(paddedHalf, f32x4.mul(f32x4.abs(centre), f32x4.splat(<f32>REACH_PER_DISTANCE)));
}

// @inline
function quanta(position: v128, scale: v128): v128 {
  return f32x4.add(f32x4.splat(ROUNDER), f32x4.mul(position, scale));
}

// @inline
function negatedQuanta(position: v128, scale: v128): v128 {
  return f32x4.sub(f32x4.splat(ROUNDER), f32x4.mul(position, scale));
}

// @inline
function asByte(value: v128, byte: i32): v128 {
  return i32x4.shr_u(i32x4.shl(value, 24), 24 - 8 * byte);
}

/** Writes the records of the `valid` lanes. A collider joins the first group that takes it; the last takes all. */
// @inline
function scatterFour(
  is3d: bool,
  group: usize,
  cursors: usize,
  valid: i32,
  x: v128,
  y: v128,
  z: v128,
  halfX: v128,
  halfY: v128,
  halfZ: v128,
  tag: v128,
  filter: v128,
): void {
  const padX = padded(halfX);
  const padY = padded(halfY);
  let reach = f32x4.pmax(reachOf(x, padX), reachOf(y, padY));
  if (is3d) reach = f32x4.pmax(reach, reachOf(z, padded(halfZ)));

  let scale = fieldOf(group, GROUP_SCALE);
  let rowStep = fieldOf(group, GROUP_ROW_STEP);
  let layerStep = is3d ? fieldOf(group, GROUP_LAYER_STEP) : rowStep;
  let cellMask = fieldOf(group, GROUP_CELL_MASK);
  let firstCell = fieldOf(group, GROUP_FIRST_CELL);
  for (let taken = groupTakes(group, filter, reach); (valid & ~i32x4.bitmask(taken)) != 0;) {
    group = at(group, GROUP_WORDS);
    scale = v128.bitselect(scale, fieldOf(group, GROUP_SCALE), taken);
    rowStep = v128.bitselect(rowStep, fieldOf(group, GROUP_ROW_STEP), taken);
    if (is3d) layerStep = v128.bitselect(layerStep, fieldOf(group, GROUP_LAYER_STEP), taken);
    cellMask = v128.bitselect(cellMask, fieldOf(group, GROUP_CELL_MASK), taken);
    firstCell = v128.bitselect(firstCell, fieldOf(group, GROUP_FIRST_CELL), taken);
    taken = v128.or(taken, groupTakes(group, filter, reach));
  }
  tag = v128.or(tag, v128.and(f32x4.gt(reach, f32x4.splat(HUGE_REACH)), i32x4.splat(TAG_HUGE)));

  // A collider is filed under the cell of its lowest corner.
  const lowX = quanta(f32x4.sub(x, padX), scale);
  const lowY = quanta(f32x4.sub(y, padY), scale);
  let cell = i32x4.add(i32x4.shr_u(lowX, CELL_SHIFT), i32x4.mul(i32x4.shr_u(lowY, CELL_SHIFT), rowStep));
  if (is3d) {
    const lowZ = quanta(f32x4.sub(z, padded(halfZ)), scale);
    cell = i32x4.add(cell, i32x4.mul(i32x4.shr_u(lowZ, CELL_SHIFT), layerStep));
  }
  cell = i32x4.add(v128.and(cell, cellMask), firstCell);
  const box = v128.or(
    v128.or(asByte(lowX, 0), asByte(lowY, 1)),
    v128.or(
      asByte(negatedQuanta(f32x4.add(x, padX), scale), 2),
      i32x4.shl(negatedQuanta(f32x4.add(y, padY), scale), 24),
    ),
  );

  let centres = lowLanes(x, y);
  let halves = lowLanes(halfX, halfY);
  let names = lowLanes(tag, filter);
  let places = lowLanes(cell, box);
  if (valid & 1) {
    const slot = append(cursors, i32x4.extract_lane(cell, 0), lowHalves(centres, halves), lowHalves(names, places));
    if (is3d) v128.store64_lane(depthAt(slot), lowLanes(z, halfZ), 0);
  }
  if (valid & 2) {
    const slot = append(cursors, i32x4.extract_lane(cell, 1), highHalves(centres, halves), highHalves(names, places));
    if (is3d) v128.store64_lane(depthAt(slot), lowLanes(z, halfZ), 1);
  }
  centres = highLanes(x, y);
  halves = highLanes(halfX, halfY);
  names = highLanes(tag, filter);
  places = highLanes(cell, box);
  if (valid & 4) {
    const slot = append(cursors, i32x4.extract_lane(cell, 2), lowHalves(centres, halves), lowHalves(names, places));
    if (is3d) v128.store64_lane(depthAt(slot), highLanes(z, halfZ), 0);
  }
  if (valid & 8) {
    const slot = append(cursors, i32x4.extract_lane(cell, 3), highHalves(centres, halves), highHalves(names, places));
    if (is3d) v128.store64_lane(depthAt(slot), highLanes(z, halfZ), 1);
  }
}

/** This thread's cursors, shifted so that a cell of this index finds its bin's. */
// @inline
function cursorsFor(index: i32): usize {
  return pages.cursors + <usize>((pool.thread - index) * pages.binStride * 8);
}

/** Writes one axis of a lane: the shape's own extent, or with a path the bounds of all of it. */
// @inline
function setAxis(lane: i32, axis: i32, centre: f32, half: f32, path: f32, swept: bool): void {
  const wider = half + abs(path) * 0.5;
  setFloat(pages.lanes, axis * 4 + lane, centre - path * 0.5);
  setFloat(pages.lanes, (axis + 3) * 4 + lane, swept ? wider + (abs(centre) + wider) * (PAD_FACTOR - 1) : half);
}

/** Reads the shapes of four rows one at a time, as offsets, parents and sweeps need. */
function readLanes(firstRow: i32, valid: i32, sweeps: bool): void {
  for (; valid != 0; valid &= valid - 1) {
    const lane = ctz(valid);
    const swept = readRow(firstRow + lane) && sweeps && readPath(firstRow + lane);
    if (swept) storeSweep(firstRow + lane);
    setAxis(lane, 0, shapeX, shapeHalfX, pathX, swept);
    setAxis(lane, 1, shapeY, shapeHalfY, pathY, swept);
    setAxis(lane, 2, shapeZ, shapeHalfZ, pathZ, swept);
    setInt(pages.lanes, 24 + lane, swept ? TAG_SWEPT : 0);
  }
}

// @inline
function halfSize(size: usize, row: i32, scale: v128): v128 {
  return f32x4.mul(f32x4.mul(f32x4.abs(getFour(size, row)), f32x4.splat(0.5)), scale);
}

// @inline
function scatterRowsIn(is3d: bool, item: i32, index: i32, rowCount: i32, excluded: i32): void {
  const required = has.Transform | has.Collider | (index == STATIC_INDEX ? has.Static : 0);
  const group = groupAt(firstGroupOf(index));
  const cursors = cursorsFor(index);
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  const end = min(start + SYSTEM_CHUNK_ROWS, rowCount);
  const zero = i32x4.splat(0);

  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (!blockMayHave(block, required)) continue;
    const mayBeLinked = blockMayHave(block, has.Child);
    const mayBeSolid = blockMayHave(block, has.Solid);
    for (let row = block; row < block + BLOCK_ROWS; row += 4) {
      const masks = getFour(entities.masks, row);
      const matches = matchFour(masks, required, excluded);
      let valid = i32x4.bitmask(matches);
      if (valid == 0) continue;

      const radius = getFour(Collider.radius, row);
      const round = f32x4.gt(radius, zero);
      let tag = v128.or(i32x4.add(i32x4.splat(row), i32x4(0, 1, 2, 3)), v128.and(round, i32x4.splat(TAG_ROUND)));
      tag = v128.or(tag, v128.andnot(i32x4.splat(TAG_EVENTS), i32x4.eq(getFour(Collider.events, row), zero)));
      if (mayBeSolid) tag = v128.or(tag, v128.and(matchFour(masks, has.Solid, 0), i32x4.splat(TAG_SOLID)));

      let unusual = v128.or(
        v128.or(getFour(Collider.offsetX, row), getFour(Collider.offsetY, row)),
        getFour(Collider.fast, row),
      );
      if (is3d) unusual = v128.or(unusual, getFour(Collider.offsetZ, row));
      if (mayBeLinked) unusual = v128.or(unusual, v128.and(masks, i32x4.splat(has.Child)));

      let x: v128, y: v128, halfX: v128, halfY: v128;
      let z = zero,
        halfZ = zero;
      if (v128.any_true(v128.and(unusual, matches))) {
        readLanes(row, valid, index == MOVING_INDEX);
        x = getFour(pages.lanes, 0);
        y = getFour(pages.lanes, 4);
        z = getFour(pages.lanes, 8);
        halfX = getFour(pages.lanes, 12);
        halfY = getFour(pages.lanes, 16);
        halfZ = getFour(pages.lanes, 20);
        tag = v128.or(tag, getFour(pages.lanes, 24));
      } else {
        const scaleX = f32x4.abs(getFour(Transform.scaleX, row));
        const scaleY = f32x4.abs(getFour(Transform.scaleY, row));
        const scaleZ = is3d ? f32x4.abs(getFour(Transform.scaleZ, row)) : zero;
        // As integers, sizes keep their order and NaN is the largest.
        const largest = i32x4.max_s(scaleX, scaleY);
        const scaledRadius = f32x4.mul(radius, is3d ? i32x4.max_s(largest, scaleZ) : largest);
        x = getFour(Transform.x, row);
        y = getFour(Transform.y, row);
        halfX = v128.bitselect(scaledRadius, halfSize(Collider.width, row, scaleX), round);
        halfY = v128.bitselect(scaledRadius, halfSize(Collider.height, row, scaleY), round);
        if (is3d) {
          z = getFour(Transform.z, row);
          halfZ = v128.bitselect(scaledRadius, halfSize(Collider.depth, row, scaleZ), round);
        }
      }

      let finite = v128.and(finiteLanes(f32x4.add(f32x4.abs(x), halfX)), finiteLanes(f32x4.add(f32x4.abs(y), halfY)));
      if (is3d) finite = v128.and(finite, finiteLanes(f32x4.add(f32x4.abs(z), halfZ)));
      const broken = valid & ~i32x4.bitmask(finite);
      if (broken != 0) {
        noteNonFinite(row + ctz(broken));
        valid &= ~broken;
      }

      const layers = i32x4.shr_u(i32x4.shl(getFour(Collider.layer, row), 16), 16);
      const filter = v128.or(layers, i32x4.shl(getFour(Collider.mask, row), 16));
      scatterFour(is3d, group, cursors, valid, x, y, z, halfX, halfY, halfZ, tag, filter);
    }
  }
}

/** Scatters the colliders of one chunk that belong in an index, leaving out rows with a bit of `excluded`. */
export function scatterRows(item: i32, index: i32, rowCount: i32, excluded: i32): void {
  if (game.dimensions == 3) scatterRowsIn(true, item, index, rowCount, excluded);
  else scatterRowsIn(false, item, index, rowCount, excluded);
}

/** The same from the shapes of a snapshot, which have been checked. */
export function scatterSaved(item: i32, index: i32, rowCount: i32): void {
  const wanted = index == STATIC_INDEX ? SAVED_STATIC : SAVED_MOVING;
  for (let row = item * SYSTEM_CHUNK_ROWS; row < min((item + 1) * SYSTEM_CHUNK_ROWS, rowCount); row += 4) {
    const flags = getFour(savedColumn(7), row);
    const rows = i32x4.add(i32x4.splat(row), i32x4(0, 1, 2, 3));
    const valid = i32x4.bitmask(v128.and(matchFour(flags, wanted, 0), i32x4.lt_s(rows, i32x4.splat(rowCount))));
    if (valid == 0) continue;
    scatterFour(
      game.dimensions == 3,
      groupAt(firstGroupOf(index)),
      cursorsFor(index),
      valid,
      getFour(savedColumn(0), row),
      getFour(savedColumn(1), row),
      getFour(savedColumn(2), row),
      getFour(savedColumn(3), row),
      getFour(savedColumn(4), row),
      getFour(savedColumn(5), row),
      v128.or(rows, v128.and(matchFour(flags, SAVED_ROUND, 0), i32x4.splat(TAG_ROUND))),
      getFour(savedColumn(6), row),
    );
  }
}
