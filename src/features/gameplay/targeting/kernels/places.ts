// Gives each collider of the tree's layers a place in the tree's leaves: the one that it had, or else one by sorting.
import { at, getFloat, getFour, getInt, setInt } from '../../../../core/kernels/rows';
import { collision, targets } from '../../../../generated/layout';
import {
  accumulate,
  filterIn,
  highHalves,
  loadPairs,
  lowHalves,
  recordAt,
  rowIn,
} from '../../../physics/collision/kernels/memory';
import {
  CURVE_BITS,
  DIGIT_BITS,
  ITEM_COLLIDERS,
  LANES,
  LAYER_PLACES,
  SORTED_PLACES,
  FILED_LAYERS,
  STRAYS,
} from './format';

/** Puts the colliders in some of the slots [0, slotCount) at their places, or lists them as strays. */
export function keepPlaces(item: i32, slotCount: i32): void {
  const filed = getInt(targets.header, FILED_LAYERS);
  const sorted = <u32>getInt(targets.header, SORTED_PLACES);
  const flipped = i32x4(0, 0, 1 << 31, 1 << 31);
  const placeOfRow = targets.placeOfRow;
  const fences = targets.fences;
  const slots = targets.slots;
  const strays = collision.candidates;
  let count = 0;
  for (let slot = item * ITEM_COLLIDERS, end = min(slot + ITEM_COLLIDERS, slotCount); slot < end; slot++) {
    if ((filterIn(slot) & filed) == 0) continue;
    const place = <u32>getInt(placeOfRow, rowIn(slot));
    const centre = v128.xor(v128.load64_splat(recordAt(slot)), flipped);
    if (place < sorted && i32x4.all_true(f32x4.ge(centre, getFour(fences, 4 * (place / LANES))))) {
      setInt(slots, place, slot);
    } else {
      setInt(strays, count++, slot);
    }
  }
  memory.copy(at(targets.strays, atomic.add<i32>(at(targets.header, STRAYS), count)), strays, count * 4);
}

// @inline
function cellsOf(positions: v128, axis: i32): v128 {
  const offsets = f32x4.sub(positions, f32x4.splat(getFloat(targets.curve, axis)));
  const cells = i32x4.trunc_sat_f32x4_s(f32x4.mul(offsets, f32x4.splat(getFloat(targets.curve, 2))));
  return i32x4.min_s(i32x4.max_s(cells, i32x4.splat(0)), i32x4.splat((1 << CURVE_BITS) - 1));
}

/** How far along a Hilbert curve four cells are. Any run of that curve is compact, and so is any node of the tree. */
// @inline
function alongCurve(x: v128, y: v128): v128 {
  const two = i32x4.splat(2);
  const one = i32x4.splat(1);
  let distance = i32x4.splat(0);
  x = i32x4.shl(x, 32 - CURVE_BITS);
  y = i32x4.shl(y, 32 - CURVE_BITS);
  for (let bit = 0; bit < CURVE_BITS; bit++) {
    const isRight = i32x4.shr_s(x, 31);
    const isFar = i32x4.shr_s(y, 31);
    const quarter = v128.or(v128.and(isRight, two), v128.and(v128.xor(isRight, isFar), one));
    distance = v128.or(i32x4.shl(distance, 2), quarter);
    // In its first and its last quarter, the curve is mirrored along a diagonal.
    const change = v128.andnot(v128.xor(v128.xor(x, y), isRight), isFar);
    x = i32x4.shl(v128.xor(x, change), 1);
    y = i32x4.shl(v128.xor(y, change), 1);
  }
  return distance;
}

/** A key is the collider's first layer that the tree takes, and then its position. So few nodes mix friends and enemies. */
export function writeKeys(item: i32, count: i32): void {
  const filed = getInt(targets.header, FILED_LAYERS);
  const strays = targets.strays;
  const distances = collision.candidates;
  const last = count - 1;
  for (let i = item * ITEM_COLLIDERS, end = min(i + ITEM_COLLIDERS, count); i < end; i += 4) {
    const front = loadPairs(recordAt(getInt(strays, i)), recordAt(getInt(strays, min(i + 1, last))));
    const back = loadPairs(recordAt(getInt(strays, min(i + 2, last))), recordAt(getInt(strays, min(i + 3, last))));
    v128.store(distances, alongCurve(cellsOf(lowHalves(front, back), 0), cellsOf(highHalves(front, back), 1)));
    for (let lane = 0; lane < min(4, end - i); lane++) {
      const slot = getInt(strays, i + lane);
      setInt(targets.keys, 2 * (i + lane), slot);
      setInt(
        targets.keys,
        2 * (i + lane) + 1,
        (ctz(filterIn(slot) & filed) << (2 * CURVE_BITS)) | getInt(distances, lane),
      );
    }
  }
}

// @inline
function counterOf(key: usize, shift: i32): usize {
  return at(targets.digits, (load<u32>(key, 4) >>> shift) & ((1 << DIGIT_BITS) - 1));
}

/** Gives the strays the places from `place` on, by a radix sort of their keys. Returns the place after the last. */
export function sortStrays(count: i32, place: i32): i32 {
  let from = targets.keys;
  let to = targets.spareKeys;
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    const end = at(from, 2 * count);
    memory.fill(targets.digits, 0, 4 << DIGIT_BITS);
    for (let key = from; key < end; key += 8) store<i32>(counterOf(key, shift), load<i32>(counterOf(key, shift)) + 1);
    accumulate(targets.digits, 1 << DIGIT_BITS, 0);
    for (let key = end; key > from;) {
      const counter = counterOf((key -= 8), shift);
      const index = load<i32>(counter) - 1;
      store<i32>(counter, index);
      store<u64>(at(to, 2 * index), load<u64>(key));
    }
    const sorted = to;
    to = from;
    from = sorted;
  }
  for (let i = 0; i < count; i++) {
    setInt(targets.slots, place++, getInt(from, 2 * i));
    const endsLayer = i == count - 1 || (getInt(from, 2 * i + 1) ^ getInt(from, 2 * i + 3)) >>> (2 * CURVE_BITS) != 0;
    while (endsLayer && place & (LAYER_PLACES - 1)) setInt(targets.slots, place++, -1);
  }
  return place;
}
