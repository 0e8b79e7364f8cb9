// Packs the lights in view, and the casters that may lie between them and the view. Both run on one thread, so when
// there are too many, the same ones are left out of every frame. Both return a count that includes those.
import { chunkEnd, chunkStart, getFloat, getFour, getInt, matchFour, setInt } from '../../../../core/kernels/rows';
import { atan2 } from '../../../../core/kernels/trigonometry';
import { Collider, entities, has, Light, lighting, masksOf, movement } from '../../../../generated/layout';
import { ShadowCaster, Transform, WorldTransform } from '../../../../generated/layout';
import { readRow, worldScaleOf } from '../../../physics/collision/kernels/shape';
import { xOf, yOf } from '../../../physics/movement/kernels/vectors';
import { worldX, worldY } from '../../../physics/hierarchy/kernels/positions';
import { isLinked, isOwnSprite, mayBeSeen, ownerOf, recordOf } from '../../view/kernels/extras';
import { GLOWING, LENS_REACH_X, LENS_REACH_Y, LENS_X, LENS_Y, PLAIN_SIZE } from '../../view/kernels/format';
import { STYLE_WORD, TEXEL_BYTES } from '../../view/kernels/format';
import { keysEndOf, keysOf } from '../../view/kernels/order';
import { isHidden, lens, STAMP_STEP } from '../../view/kernels/shared';
import { MAX_CASTERS, MAX_LIGHTS, RECORD_WORDS } from './format';

const TURN: f32 = 6.283185307179586;

function rotationOf(row: i32): f32 {
  if (!isLinked(row)) return getFloat(Transform.rotation, row);
  return atan2(getFloat(WorldTransform.xy, row), getFloat(WorldTransform.xx, row));
}

// @inline
function shortWay(angle: f32): f32 {
  return angle - nearest(angle / TURN) * TURN;
}

/** Writes a record's first two texels. */
function writeMotion(record: usize, row: i32, tracks: usize, x: f32, y: f32, angle: f32, frameNumber: i32): void {
  const now = f32x4(x, y, shortWay(angle), 0);
  const track = tracks + ((<usize>row) << 4);
  const stamp = getInt(entities.handles, row) + frameNumber * STAMP_STEP;
  const glides = getInt(track, 3) == stamp && !load<u8>(movement.jumped + row);
  const step = glides ? f32x4.sub(now, i32x4.replace_lane(v128.load(track), 3, 0)) : f32x4.splat(0);
  v128.store(track, i32x4.replace_lane(now, 3, stamp + STAMP_STEP));
  v128.store(record, now);
  v128.store(record, f32x4.replace_lane(step, 2, shortWay(f32x4.extract_lane(step, 2))), TEXEL_BYTES);
}

function writeLight(row: i32, record: usize, frameNumber: i32): void {
  const halfSpread = min(getFloat(Light.spread, row), TURN) / 2;
  // The shadows of a point light must not shimmer when its entity turns.
  const angle: f32 = halfSpread < TURN / 2 ? rotationOf(row) + getFloat(Light.angle, row) : 0;
  writeMotion(record, row, lighting.lightTracks, worldX(row), worldY(row), angle, frameNumber);
  const look = f32x4(0, getFloat(Light.intensity, row), getFloat(Light.radius, row), getFloat(Light.falloff, row));
  const softness = getInt(Light.shadows, row) ? max<f32>(getFloat(Light.softness, row), 0) : -1;
  v128.store(record, i32x4.replace_lane(look, 0, getInt(Light.tint, row)), 2 * TEXEL_BYTES);
  v128.store(record, f32x4(halfSpread, softness, getFloat(Light.height, row), 0), 3 * TEXEL_BYTES);
  if (softness < 0) return;
  const now = v128.load(record);
  const before = f32x4.sub(now, v128.load(record, TEXEL_BYTES));
  const low = f32x4.pmin(v128.load64_zero(lighting.sources), f32x4.pmin(now, before));
  const high = f32x4.pmax(v128.load64_zero(lighting.sources, 8), f32x4.pmax(now, before));
  v128.store(lighting.sources, f32x4.shuffle(low, high, 0, 1, 4, 5));
}

// @inline
function shinesInView(row: i32): bool {
  const radius = getFloat(Light.radius, row);
  const isOn = radius > 0 && getFloat(Light.intensity, row) > 0 && getFloat(Light.spread, row) > 0;
  return isOn && mayBeSeen(row, radius, radius);
}

export function packLights(items: i32, rowCount: i32, records: usize, frameNumber: i32): i32 {
  v128.store(lighting.sources, f32x4(Infinity, Infinity, -Infinity, -Infinity));
  let count = 0;
  for (let item = 0; item < items; item++) {
    for (let four = chunkStart(item), end = chunkEnd(item, rowCount); four < end; four += 4) {
      let lanes = i32x4.bitmask(matchFour(getFour(masksOf.Light, four), has.Light, 0));
      for (; lanes != 0; lanes &= lanes - 1) {
        const row = four + ctz(lanes);
        if (!shinesInView(row)) continue;
        if (count < MAX_LIGHTS) writeLight(row, records + <usize>count * RECORD_WORDS * 4, frameNumber);
        count++;
      }
    }
  }
  return count;
}

/** Whether something that reaches this far from `at` lies among the view and the lights, along one axis. */
// @inline
function isAmongSources(axis: i32, at: f32, reach: f32): bool {
  const middle = lens(axis == 0 ? LENS_X : LENS_Y);
  const half = lens(axis == 0 ? LENS_REACH_X : LENS_REACH_Y);
  const low = min(middle - half, getFloat(lighting.sources, axis));
  return at + reach >= low && at - reach <= max(middle + half, getFloat(lighting.sources, 2 + axis));
}

/** Returns whether the caster matters. A `record` of 0 is not written. */
function writeCaster(row: i32, record: usize, frameNumber: i32): bool {
  let x = worldX(row);
  let y = worldY(row);
  let width = getFloat(ShadowCaster.width, row);
  let height = getFloat(ShadowCaster.height, row);
  let isRound = getInt(ShadowCaster.round, row) != 0;
  const shaped = has.Transform | has.Collider;
  const takesCollider = width == 0 && height == 0 && (getInt(entities.masks, row) & shaped) == shaped;
  if (takesCollider) {
    const scale = worldScaleOf(row);
    const diameter = getFloat(Collider.radius, row) * 2 * max(xOf(scale), yOf(scale));
    width = getFloat(Collider.width, row) * xOf(scale);
    height = getFloat(Collider.height, row) * yOf(scale);
    // An oriented box has a radius too, but only a circle or a capsule has round ends.
    isRound = isRound || (diameter > 0 && min(width, height) == 0);
    width += diameter;
    height += diameter;
    const centre = readRow(row).centre;
    x = xOf(centre);
    y = yOf(centre);
  }
  if (width == 0) width = height == 0 ? <f32>PLAIN_SIZE : height;
  if (height == 0) height = width;
  const reach = (width + height) / 2;
  if (isHidden(row) || !isAmongSources(0, x, reach) || !isAmongSources(1, y, reach)) return false;
  if (record == 0) return true;
  writeMotion(record, row, lighting.casterTracks, x, y, rotationOf(row), frameNumber);
  v128.store(record, f32x4(width, height, <f32>isRound, 0), 2 * TEXEL_BYTES);
  return true;
}

export function packCasters(items: i32, rowCount: i32, records: usize, frameNumber: i32): i32 {
  let count = 0;
  for (let item = 0; item < items; item++) {
    for (let four = chunkStart(item), end = chunkEnd(item, rowCount); four < end; four += 4) {
      let lanes = i32x4.bitmask(matchFour(getFour(masksOf.ShadowCaster, four), has.ShadowCaster, 0));
      for (; lanes != 0; lanes &= lanes - 1) {
        const record = count < MAX_CASTERS ? records + <usize>count * RECORD_WORDS * 4 : 0;
        if (writeCaster(four + ctz(lanes), record, frameNumber)) count++;
      }
    }
  }
  return count;
}

export function markGlowing(piece: i32): void {
  for (let key = keysOf(piece, 0), end = keysEndOf(piece, 0); key < end && isOwnSprite(key); key += 8) {
    if ((getInt(masksOf.Glow, ownerOf(key)) & has.Glow) == 0) continue;
    const look = recordOf(key) + TEXEL_BYTES;
    setInt(look, STYLE_WORD, getInt(look, STYLE_WORD) | GLOWING);
  }
}
