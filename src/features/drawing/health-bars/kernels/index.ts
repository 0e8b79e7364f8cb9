// Packs bars four rows at a time. Each four that has a bar gets four records, of which only those in view get a key.
import { chunkEnd, chunkStart, getFour, matchFour, setFour } from '../../../../core/kernels/rows';
import { bars, entities, has, HealthBar, masksOf, movement, packing, Sprite } from '../../../../generated/layout';
import { addFour, beginPiece, endPiece, worldFour } from '../../view/kernels/extras';
import { BAR_STEPS, CELL_BAR, GLOWING, LENS_DOWN, SKEW_SHIFT } from '../../view/kernels/format';
import { LENS_REACH_X, LENS_REACH_Y, LENS_X, LENS_Y } from '../../view/kernels/format';
import { halves, inView, lens, STAMP_STEP, zeroLanes } from '../../view/kernels/shared';

// @inline
function barredLanes(row: i32): v128 {
  const hasHealth = matchFour(getFour(load<usize>(bars.masks), row), load<i32>(bars.bit), 0);
  return v128.and(hasHealth, matchFour(getFour(masksOf.HealthBar, row), has.HealthBar, 0));
}

/** From 0 to `BAR_STEPS`, as floats. Only a bar with no health is empty, and only one with all of it is full. */
// @inline
function fullnessOf(row: i32): v128 {
  const stored = getFour(load<usize>(bars.column), row);
  const health = load<i32>(bars.isFloat) ? stored : f32x4.convert_i32x4_s(stored);
  const share = f32x4.div(health, getFour(HealthBar.max, row));
  const clamped = f32x4.pmin(f32x4.pmax(f32x4.splat(0), share), f32x4.splat(1));
  const between = f32x4.ceil(f32x4.mul(clamped, f32x4.splat(<f32>(BAR_STEPS - 1))));
  return f32x4.add(between, v128.and(f32x4.eq(clamped, f32x4.splat(1)), f32x4.splat(1)));
}

// @inline
function addBars(row: i32, barred: v128, frameStamp: i32): void {
  const zero = f32x4.splat(0);
  const masks = getFour(entities.masks, row);
  const x = worldFour(row, masks, true);
  const above = f32x4.mul(getFour(HealthBar.above, row), f32x4.splat(lens(LENS_DOWN)));
  const y = f32x4.sub(worldFour(row, masks, false), above);

  // A bar glides only if this entity had one in the previous frame and has not jumped since.
  const stamp = i32x4.add(getFour(entities.handles, row), i32x4.splat(frameStamp));
  const glides = v128.and(i32x4.eq(getFour(bars.stamps, row), stamp), zeroLanes(movement.jumped, row));
  const stepX = v128.and(f32x4.sub(x, getFour(bars.lastX, row)), glides);
  const stepY = v128.and(f32x4.sub(y, getFour(bars.lastY, row)), glides);
  setFour(bars.lastX, row, x);
  setFour(bars.lastY, row, y);
  setFour(bars.stamps, row, v128.and(i32x4.add(stamp, i32x4.splat(STAMP_STEP)), barred));

  const width = getFour(HealthBar.width, row);
  const height = getFour(HealthBar.height, row);
  const near = v128.and(
    inView(x, stepX, width, lens(LENS_X), lens(LENS_REACH_X)),
    inView(y, stepY, height, lens(LENS_Y), lens(LENS_REACH_Y)),
  );
  const placed = v128.and(matchFour(masks, has.Transform, 0), zeroLanes(packing.hidden, row));
  const shown = v128.and(v128.and(barred, placed), v128.and(near, f32x4.gt(f32x4.mul(width, height), zero)));
  if (!v128.any_true(shown)) return;

  const fullness = fullnessOf(row);
  const isFull = f32x4.eq(fullness, f32x4.splat(<f32>BAR_STEPS));
  const spared = v128.andnot(isFull, i32x4.eq(getFour(HealthBar.hideWhenFull, row), zero));
  const ownDepth = v128.and(getFour(Sprite.zIndex, row), matchFour(masks, has.Sprite, 0));
  // Adding 2²³ leaves a whole number in the low bits.
  const steps = i32x4.shl(f32x4.add(fullness, f32x4.splat(8388608)), SKEW_SHIFT);
  addFour(
    row,
    i32x4.bitmask(v128.andnot(shown, spared)),
    f32x4.add(ownDepth, getFour(HealthBar.zIndex, row)),
    x,
    y,
    v128.or(halves(stepX), i32x4.shl(halves(stepY), 16)),
    getFour(HealthBar.emptyTint, row),
    width,
    height,
    v128.or(getFour(HealthBar.tint, row), i32x4.splat(<i32>0xff000000)),
    v128.or(steps, i32x4.splat(CELL_BAR | GLOWING)),
  );
}

export function packBars(item: i32, rowCount: i32, firstPiece: i32, frameNumber: i32): void {
  const start = chunkStart(item);
  const end = chunkEnd(item, rowCount);
  let count = 0;
  for (let row = start; row < end; row += 4) count += (<i32>v128.any_true(barredLanes(row))) << 2;
  beginPiece(count);
  for (let row = start; row < end; row += 4) {
    const barred = barredLanes(row);
    if (v128.any_true(barred)) addBars(row, barred, frameNumber * STAMP_STEP);
  }
  endPiece(firstPiece + item);
}
