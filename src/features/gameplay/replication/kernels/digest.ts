// 32-bit hashes at the speed of memory. Each lane is a chain of steps that can all be undone, so a change to one value
// shows in its lane for certain. Four chains run side by side, to hide the latency of the multiply.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { at, getFour, getInt, setInt } from '../../../../core/kernels/rows';
import { digest, entities } from '../../../../generated/layout';

// @inline
function absorb(hash: v128, values: v128): v128 {
  const product = i32x4.mul(v128.xor(hash, values), i32x4.splat(<i32>0x9e3779b1));
  return v128.xor(product, i32x4.shr_u(product, 15));
}

// @inline
function join(a: v128, b: v128, c: v128, d: v128): v128 {
  return absorb(absorb(absorb(absorb(a, i32x4.splat(1)), b), c), d);
}

function finish(hash: v128): i32 {
  const all = join(
    hash,
    i32x4.splat(i32x4.extract_lane(hash, 1)),
    i32x4.splat(i32x4.extract_lane(hash, 2)),
    i32x4.splat(i32x4.extract_lane(hash, 3)),
  );
  return i32x4.extract_lane(all, 0);
}

/** The values of four rows: 0 where the row lacks the component, and all ones for any NaN. */
// @inline
function presentFour(column: usize, masks: usize, bit: v128, floats: v128, row: i32): v128 {
  const values = getFour(column, row);
  const nans = v128.and(floats, f32x4.ne(values, values));
  return v128.and(v128.or(values, nans), i32x4.eq(v128.and(getFour(masks, row), bit), bit));
}

/** Hashes one column over the rows that have its component. */
export function digestColumn(item: i32, rowCount: i32): void {
  const column = <usize>getInt(digest.columns, item);
  const word = getInt(digest.maskWords, item);
  const masks = at(entities.masks, word * entities.rowStride);
  const summaries = at(entities.summaries, word * entities.blockStride);
  const bit = getInt(digest.bits, item);
  const bits = i32x4.splat(bit);
  const floats = i32x4.splat(-getInt(digest.areFloats, item));
  const zero = i32x4.splat(0);
  let hash = zero;
  for (let block = 0; block < rowCount; block += BLOCK_ROWS) {
    if ((getInt(summaries, block / BLOCK_ROWS) & bit) == 0) continue;
    let a = zero;
    let b = zero;
    let c = zero;
    let d = zero;
    for (let row = block; row < block + BLOCK_ROWS; row += 16) {
      a = absorb(a, presentFour(column, masks, bits, floats, row));
      b = absorb(b, presentFour(column, masks, bits, floats, row + 4));
      c = absorb(c, presentFour(column, masks, bits, floats, row + 8));
      d = absorb(d, presentFour(column, masks, bits, floats, row + 12));
    }
    // Two equal worlds may have different summaries, so a block of zeros counts as one that was skipped.
    if (v128.any_true(v128.or(v128.or(a, b), v128.or(c, d))))
      hash = absorb(absorb(hash, i32x4.splat(block + 1)), join(a, b, c, d));
  }
  setInt(digest.results, item, finish(hash));
}

// @inline
function canonical(values: v128, singles: v128, doubles: v128): v128 {
  const nans = v128.or(v128.and(singles, f32x4.ne(values, values)), v128.and(doubles, f64x2.ne(values, values)));
  return v128.or(values, nans);
}

/** Hashes `count` times 64 bytes. `floatBytes` is 4 or 8 if they hold floats of that size. */
export function digestVectors(address: usize, count: i32, floatBytes: i32): i32 {
  const singles = i32x4.splat(floatBytes == 4 ? -1 : 0);
  const doubles = i32x4.splat(floatBytes == 8 ? -1 : 0);
  let a = i32x4.splat(1);
  let b = a;
  let c = a;
  let d = a;
  for (; count > 0; count--, address += 64) {
    a = absorb(a, canonical(v128.load(address), singles, doubles));
    b = absorb(b, canonical(v128.load(address, 16), singles, doubles));
    c = absorb(c, canonical(v128.load(address, 32), singles, doubles));
    d = absorb(d, canonical(v128.load(address, 48), singles, doubles));
  }
  return finish(join(a, b, c, d));
}
