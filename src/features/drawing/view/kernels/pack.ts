// The first phase of a frame: for each visible sprite of a chunk, a record (see format.ts) and a sort key.
// The thread that claims a chunk owns its rows in every region here. Nothing that a tick reads is written.
import { BLOCK_ROWS, ROW_MASK } from '../../../../core/kernels/constants';
import {
  blockMayHave,
  chunkEnd,
  chunkStart,
  finiteLanes,
  getFour,
  getInt,
  setFour,
} from '../../../../core/kernels/rows';
import { noteNonFinite } from '../../../physics/movement/kernels/non-finite';
import { cosFour, sinFour } from '../../../../core/kernels/trigonometry';
import { Child, entities, has, movement, packing, Parent, Sprite } from '../../../../generated/layout';
import { ANGLE, HEIGHT, LAYER, OFFSET_X, OFFSET_Y, SCALE_X, SCALE_Y, SKEW, STYLE, WIDTH, X, Y } from './draft';
import { downOf, draftOf, draftSprites } from './draft';
import { ADDITIVE, LAYER_WORLD, RECORD_BYTES, SKEW_SHIFT, TEXEL_BYTES, TILED_X, TILED_Y } from './format';
import { LENS_REACH_X, LENS_REACH_Y, LENS_X, LENS_Y } from './format';
import { describePiece } from './order';
import { addKeys, countIn, halves, inView, lens, STAMP_STEP, storeAcross, zeroLanes } from './shared';

const TURN: f32 = 6.283185307179586;
/** Adding this to a small float32 leaves it rounded in the low bits. */
const ROUNDER: f32 = 12582912;

/** In 65,536ths of a turn. */
// @inline
function turnsOf(angles: v128): v128 {
  const turns = f32x4.mul(angles, f32x4.splat(1 / TURN));
  const steps = f32x4.mul(f32x4.sub(turns, f32x4.nearest(turns)), f32x4.splat(65536));
  return v128.and(f32x4.add(steps, f32x4.splat(ROUNDER)), i32x4.splat(0xffff));
}

// @inline
function colours(row: i32, alpha: v128): v128 {
  const byte = f32x4.add(f32x4.mul(f32x4.pmin(alpha, f32x4.splat(1)), f32x4.splat(255)), f32x4.splat(ROUNDER));
  return v128.or(i32x4.shl(byte, 24), v128.and(getFour(Sprite.tint, row), i32x4.splat(0xffffff)));
}

// @inline
function styles(row: i32, draft: usize): v128 {
  const skew = f32x4.pmin(f32x4.mul(v128.load(draft, SKEW), f32x4.splat(4096 / TURN)), f32x4.splat(1023));
  const additive = v128.and(i32x4.ne(getFour(Sprite.additive, row), i32x4.splat(0)), i32x4.splat(ADDITIVE));
  const skewBits = i32x4.shl(f32x4.add(skew, f32x4.splat(ROUNDER)), SKEW_SHIFT);
  return v128.or(v128.or(v128.load(draft, STYLE), additive), skewBits);
}

/** How far an anchor off the centre moves a picture, along x or y, when it is turned by `angle`. */
// @inline
function shifted(alongX: bool, shiftX: v128, shiftY: v128, angle: v128, skew: v128): v128 {
  const angleOfY = f32x4.add(angle, skew);
  return alongX
    ? f32x4.sub(f32x4.mul(shiftX, cosFour(angle)), f32x4.mul(shiftY, sinFour(angleOfY)))
    : f32x4.add(f32x4.mul(shiftX, sinFour(angle)), f32x4.mul(shiftY, cosFour(angleOfY)));
}

/** Writes the records of four rows, remembers their poses, and returns a bit for each that is visible. */
// @inline
function packFour(row: i32, drawn: v128, frameStamp: i32): i32 {
  const draft = draftOf(row);
  const zero = f32x4.splat(0);
  let x = v128.load(draft, X);
  let y = v128.load(draft, Y);
  const width = f32x4.mul(v128.load(draft, WIDTH), v128.load(draft, SCALE_X));
  const height = f32x4.mul(v128.load(draft, HEIGHT), v128.load(draft, SCALE_Y));

  // A sprite glides only if this entity was packed in the previous frame and has not jumped since.
  const stamp = i32x4.add(getFour(entities.handles, row), i32x4.splat(frameStamp));
  let stepX = f32x4.sub(x, getFour(packing.lastX, row));
  let stepY = f32x4.sub(y, getFour(packing.lastY, row));
  const known = v128.and(i32x4.eq(getFour(packing.stamps, row), stamp), zeroLanes(movement.jumped, row));
  const glides = v128.and(known, finiteLanes(f32x4.add(stepX, stepY)));
  stepX = v128.and(stepX, glides);
  stepY = v128.and(stepY, glides);
  // Mirroring a child can turn its angle half round, so the top bit notes it, and such a turn is not played.
  const turns = turnsOf(v128.load(draft, ANGLE));
  const facing = v128.or(turns, i32x4.shl(i32x4.shr_u(height, 31), 31));
  const lastFacing = getFour(packing.lastAngle, row);
  const turnsOn = v128.andnot(glides, i32x4.shr_s(v128.xor(facing, lastFacing), 31));
  const lastTurns = v128.bitselect(lastFacing, facing, turnsOn);
  setFour(packing.lastX, row, x);
  setFour(packing.lastY, row, y);
  setFour(packing.lastAngle, row, facing);
  setFour(packing.stamps, row, v128.and(i32x4.add(stamp, i32x4.splat(STAMP_STEP)), drawn));

  const middle = f32x4.splat(0.5);
  const fromAnchorX = f32x4.sub(middle, getFour(Sprite.anchorX, row));
  const fromAnchorY = f32x4.sub(middle, getFour(Sprite.anchorY, row));
  const offsets = v128.or(v128.load(draft, OFFSET_X), v128.load(draft, OFFSET_Y));
  if (v128.any_true(v128.and(drawn, v128.or(v128.or(fromAnchorX, fromAnchorY), offsets)))) {
    const offsetX = f32x4.mul(v128.load(draft, OFFSET_X), v128.load(draft, SCALE_X));
    const offsetY = f32x4.mul(v128.load(draft, OFFSET_Y), v128.load(draft, SCALE_Y));
    const shiftX = f32x4.add(f32x4.mul(fromAnchorX, width), offsetX);
    const shiftY = f32x4.add(f32x4.mul(f32x4.mul(fromAnchorY, downOf(draft)), height), offsetY);
    const angle = v128.load(draft, ANGLE);
    const skew = v128.load(draft, SKEW);
    const lastAngle = f32x4.mul(
      f32x4.convert_i32x4_s(v128.and(lastTurns, i32x4.splat(0xffff))),
      f32x4.splat(TURN / 65536),
    );
    const nowX = shifted(true, shiftX, shiftY, angle, skew);
    const nowY = shifted(false, shiftX, shiftY, angle, skew);
    x = f32x4.add(x, nowX);
    y = f32x4.add(y, nowY);
    stepX = f32x4.add(stepX, v128.and(turnsOn, f32x4.sub(nowX, shifted(true, shiftX, shiftY, lastAngle, skew))));
    stepY = f32x4.add(stepY, v128.and(turnsOn, f32x4.sub(nowY, shifted(false, shiftX, shiftY, lastAngle, skew))));
  }

  const reach = f32x4.mul(f32x4.add(f32x4.abs(width), f32x4.abs(height)), middle);
  const finite = v128.and(
    v128.and(finiteLanes(x), finiteLanes(y)),
    finiteLanes(f32x4.add(reach, v128.load(draft, ANGLE))),
  );
  const broken = i32x4.bitmask(v128.andnot(drawn, finite));
  if (broken != 0) noteNonFinite(row + ctz(broken));
  const endless = i32x4.ne(v128.and(v128.load(draft, STYLE), i32x4.splat(TILED_X | TILED_Y)), zero);
  const onScreen = i32x4.ne(v128.load(draft, LAYER), i32x4.splat(LAYER_WORLD));
  const near = v128.and(
    inView(x, stepX, reach, lens(LENS_X), lens(LENS_REACH_X)),
    inView(y, stepY, reach, lens(LENS_Y), lens(LENS_REACH_Y)),
  );
  const alpha = getFour(Sprite.alpha, row);
  const showing = v128.and(
    v128.and(drawn, finite),
    v128.and(f32x4.gt(alpha, zero), f32x4.ne(f32x4.mul(width, height), zero)),
  );
  const visible = i32x4.bitmask(v128.and(showing, v128.or(near, v128.or(endless, onScreen))));
  if (visible == 0) return 0;

  const records = packing.records + <usize>row * RECORD_BYTES;
  const steps = v128.or(halves(stepX), i32x4.shl(halves(stepY), 16));
  storeAcross(records, x, y, steps, v128.or(turns, i32x4.shl(lastTurns, 16)));
  storeAcross(records + TEXEL_BYTES, width, height, colours(row, alpha), styles(row, draft));
  return visible;
}

export function packChunk(item: i32, rowCount: i32, frameNumber: i32): void {
  const start = chunkStart(item);
  const end = chunkEnd(item, rowCount);
  const sprite = i32x4.splat(has.Sprite);
  const placed = i32x4.splat(has.Transform | has.ScreenTransform);
  const keys = packing.keys + ((<usize>start) << 3);
  let keysEnd = keys;
  for (let block = start; block < end; block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Sprite)) continue;
    draftSprites(block);
    for (let row = block; row < block + BLOCK_ROWS; row += 4) {
      const masks = getFour(entities.masks, row);
      const drawn = v128.andnot(
        v128.and(i32x4.eq(v128.and(masks, sprite), sprite), zeroLanes(packing.hidden, row)),
        i32x4.eq(v128.and(masks, placed), i32x4.splat(0)),
      );
      if (!v128.any_true(drawn)) continue;
      const visible = packFour(row, drawn, frameNumber * STAMP_STEP);
      if (visible == 0) continue;
      const layers = v128.load(draftOf(row), LAYER);
      const onScreen = visible & i32x4.bitmask(i32x4.ne(layers, i32x4.splat(LAYER_WORLD)));
      for (let lanes = onScreen; lanes != 0; lanes &= lanes - 1)
        countIn(load<i32>(draftOf(row + ctz(lanes)), LAYER), 1);
      keysEnd = addKeys(keysEnd, row, layers, getFour(Sprite.zIndex, row), visible);
    }
  }
  describePiece(item, start, <i32>((keysEnd - keys) >> 3));
}

// @inline
function jumpWithDescendants(root: i32): void {
  // 2 marks a row that a walk has reached, so that each is walked once.
  let row = root;
  do {
    const fresh = load<u8>(movement.jumped + row) != 2;
    store<u8>(movement.jumped + row, 2);
    if (fresh && getInt(entities.masks, row) & has.Parent && getInt(Parent.firstChild, row) != 0) {
      row = getInt(Parent.firstChild, row) & ROW_MASK;
      continue;
    }
    while (row != root && getInt(Child.nextSibling, row) == 0) row = getInt(Child.parent, row) & ROW_MASK;
    if (row != root) row = getInt(Child.nextSibling, row) & ROW_MASK;
  } while (row != root);
}

/** What hangs from an entity that has jumped has jumped too. Runs on the world's own thread. */
export function spreadJumps(rowCount: i32): void {
  for (let block = 0; block < rowCount; block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Parent)) continue;
    for (let row = block; row < block + BLOCK_ROWS; row += 16) {
      const jumped = i8x16.bitmask(i8x16.eq(v128.load(movement.jumped + row), i8x16.splat(1)));
      for (let lanes = jumped; lanes != 0; lanes &= lanes - 1) jumpWithDescendants(row + ctz(lanes));
    }
  }
}
