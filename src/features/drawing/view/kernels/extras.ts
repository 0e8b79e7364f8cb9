// For plugins' kernels: sprites that are not an entity's own, such as a health bar or a letter. Their records and keys
// lie after the rows', so they are sorted and drawn with all the others. A work item counts its extras, claims room for
// them and fills a piece. Pieces keep their order wherever their room lies, so ties never depend on the threads.
import { ROW_BITS, ROW_MASK } from '../../../../core/kernels/constants';
import { getFloat, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import {
  Child,
  entities,
  has,
  movement,
  packing,
  Sprite,
  Transform,
  WorldTransform,
} from '../../../../generated/layout';
import { worldX, worldY } from '../../../physics/hierarchy/kernels/positions';
import { EXTRA_COUNT, EXTRA_WORDS, LAYER_WORLD, RECORD_BYTES, TEXEL_BYTES, TRACK_WORDS } from './format';
import { GLOWING, LENS_REACH_X, LENS_REACH_Y, LENS_X, LENS_Y } from './format';
import { describePiece } from './order';
import { addKeys, countIn, depthsOf, halves, isHidden, lens, storeAcross } from './shared';

// @unmanaged
class Extra {
  /** First, where run-lister.ts reads it. */
  zIndex!: f32;
  /** The row that it belongs to. */
  owner!: i32;
}

/** Where a row's extras were in an earlier frame. */
// @unmanaged
class Track {
  x!: f32;
  y!: f32;
  entity!: i32;
  frameNumber!: i32;
}

// The room of this thread's piece.
let first = 0;
let next = 0;
let end = 0;
/** Where its next key goes. */
let keysEnd: usize = 0;
// What the next sprites share.
let owner = 0;
let zIndex: f32 = 0;
let layer = 0;
let step = 0;

// @inline
function extraAt(index: i32): Extra {
  return changetype<Extra>(packing.extras + <usize>(index - entities.rowStride) * EXTRA_WORDS * 4);
}

/** Whether the record of this key is an entity's own sprite. */
// @inline
export function isOwnSprite(key: usize): bool {
  return (load<i32>(key) & ROW_MASK) < entities.rowStride;
}

/** The row that the record of this key belongs to. */
// @inline
export function ownerOf(key: usize): i32 {
  const index = load<i32>(key) & ROW_MASK;
  return index < entities.rowStride ? index : extraAt(index).owner;
}

// @inline
export function recordOf(key: usize): usize {
  return packing.records + <usize>(load<i32>(key) & ROW_MASK) * RECORD_BYTES;
}

/** The row itself or its nearest ancestor with the component of this plane and bit, or −1. */
// @inline
export function nearestWith(row: i32, masks: usize, bit: i32): i32 {
  while (row >= 0 && (getInt(masks, row) & bit) == 0) {
    row = getInt(entities.masks, row) & has.Child ? getInt(Child.parent, row) & ROW_MASK : -1;
  }
  return row;
}

// @inline
export function isLinked(row: i32): bool {
  return (getInt(entities.masks, row) & (has.Child | has.WorldTransform)) == (has.Child | has.WorldTransform);
}

/** The x or the y in the world of four rows with these masks. */
// @inline
export function worldFour(row: i32, masks: v128, isX: bool): v128 {
  const local = getFour(isX ? Transform.x : Transform.y, row);
  const linked = matchFour(masks, has.Child | has.WorldTransform, 0);
  if (!v128.any_true(linked)) return local;
  return v128.bitselect(getFour(isX ? WorldTransform.x : WorldTransform.y, row), local, linked);
}

/** Whether something that reaches this far from the row may be in view. */
// @inline
export function mayBeSeen(row: i32, reachX: f32, reachY: f32): bool {
  return (
    !isHidden(row) &&
    abs(worldX(row) - lens(LENS_X)) <= lens(LENS_REACH_X) + reachX &&
    abs(worldY(row) - lens(LENS_Y)) <= lens(LENS_REACH_Y) + reachY
  );
}

/** The `zIndex` of the row's own sprite, which those of its extras count from. */
// @inline
export function zIndexOf(row: i32): f32 {
  return getInt(entities.masks, row) & has.Sprite ? getFloat(Sprite.zIndex, row) : 0;
}

/** 0xAARRGGBB. */
// @inline
export function colourOf(tint: i32, alpha: f32): i32 {
  return ((<i32>nearest(min<f32>(alpha, 1) * 255)) << 24) | (tint & 0xffffff);
}

/** Claims room for a piece. Sprites that do not fit are counted, and left out. */
export function beginPiece(count: i32): void {
  first = next = min(entities.rowStride + countIn(EXTRA_COUNT, count), packing.recordSlots);
  end = min(first + count, packing.recordSlots);
  keysEnd = packing.keys + ((<usize>first) << 3);
  layer = LAYER_WORLD;
}

export function endPiece(piece: i32): void {
  const count = <i32>((keysEnd - packing.keys) >> 3) - first;
  describePiece(piece, first, count);
  if (layer != LAYER_WORLD) countIn(layer, count);
}

/**
 * Says whose the next sprites are, and that they glide with a point that is now at `x`, `y`. `tracks` is the plugin's
 * own array, with TRACK_WORDS for each row. All the sprites of a piece have one layer.
 */
// @inline
export function beginOwner(row: i32, inLayer: i32, z: f32, tracks: usize, x: f32, y: f32, frameNumber: i32): void {
  const track = changetype<Track>(tracks + <usize>row * TRACK_WORDS * 4);
  const entity = getInt(entities.handles, row);
  const glides = track.entity == entity && track.frameNumber == frameNumber - 1 && !load<u8>(movement.jumped + row);
  const steps = halves(f32x4.replace_lane(f32x4.splat(x - track.x), 1, y - track.y));
  step = glides ? i32x4.extract_lane(steps, 0) | (i32x4.extract_lane(steps, 1) << 16) : 0;
  track.x = x;
  track.y = y;
  track.entity = entity;
  track.frameNumber = frameNumber;
  owner = row;
  layer = inLayer;
  zIndex = z;
}

/** An upright sprite, by its centre, which no light dims. Those of one owner are drawn in the order in which they are added. */
// @inline
export function addSprite(x: f32, y: f32, width: f32, height: f32, colour: i32, cell: i32): void {
  if (next == end) return;
  const record = packing.records + <usize>next * RECORD_BYTES;
  v128.store(record, i32x4(reinterpret<i32>(x), reinterpret<i32>(y), step, 0));
  v128.store(record, i32x4(reinterpret<i32>(width), reinterpret<i32>(height), colour, cell | GLOWING), TEXEL_BYTES);
  extraAt(next).owner = owner;
  extraAt(next).zIndex = zIndex;
  const depth = <u32>i32x4.extract_lane(depthsOf(f32x4.splat(zIndex)), 0);
  store<u64>(keysEnd, ((((<u64>layer) << 32) | depth) << ROW_BITS) | next);
  keysEnd += 8;
  next++;
}

/**
 * Takes room for a sprite in the world for each of four rows, and adds those whose bit is set in `visible`. The last
 * eight arguments are the words of their records.
 */
// @inline
export function addFour(
  row: i32,
  visible: i32,
  zIndexes: v128,
  x: v128,
  y: v128,
  steps: v128,
  angles: v128,
  widths: v128,
  heights: v128,
  colours: v128,
  styles: v128,
): void {
  if (visible == 0 || next + 4 > end) return;
  const records = packing.records + <usize>next * RECORD_BYTES;
  storeAcross(records, x, y, steps, angles);
  storeAcross(records + TEXEL_BYTES, widths, heights, colours, styles);
  const owners = i32x4.add(i32x4.splat(row), i32x4(0, 1, 2, 3));
  v128.store(changetype<usize>(extraAt(next)), i32x4.shuffle(zIndexes, owners, 0, 4, 1, 5));
  v128.store(changetype<usize>(extraAt(next + 2)), i32x4.shuffle(zIndexes, owners, 2, 6, 3, 7));
  keysEnd = addKeys(keysEnd, next, i32x4.splat(LAYER_WORLD), zIndexes, visible);
  next += 4;
}
