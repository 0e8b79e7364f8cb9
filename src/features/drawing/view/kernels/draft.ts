// A draft says where one block's sprites are and what they show, in short columns of the thread's own. The common
// cases fill it four rows at a time, and the rare ones then correct single rows. pack.ts turns it into records.
import { BLOCK_ROWS, ROW_MASK } from '../../../../core/kernels/constants';
import { blockMayHave, getFloat, getFour, getInt, matchFour, setFloat } from '../../../../core/kernels/rows';
import { atan2Four, cos, cosFour, sin, sinFour } from '../../../../core/kernels/trigonometry';
import { Child, Collider, entities, game, has, movement, packing } from '../../../../generated/layout';
import { ScreenTransform, ScrollingBackground, Sprite, Transform, view } from '../../../../generated/layout';
import { WorldTransform } from '../../../../generated/layout';
import { orientedLanes } from '../../../physics/collision/kernels/shape';
import { CELL_DISC, LAYER_BACK, LAYER_FRONT, LAYER_WORLD, LENS_CUT, LENS_DOWN, LENS_PAN_X, LENS_PAN_Y } from './format';
import { LENS_VIEW_HEIGHT, LENS_VIEW_WIDTH, PLAIN_SIZE, TILED_X, TILED_Y } from './format';
import { cellCount, directionCount, directionOf, firstCell, frameOf, frameSide, sideOf } from './frame-table';
import { currentCell, lengthOf } from './playback';
import { lens } from './shared';

// The offsets of a draft's columns.
export const X = 0;
export const Y = 1 * BLOCK_ROWS * 4;
export const ANGLE = 2 * BLOCK_ROWS * 4;
export const SKEW = 3 * BLOCK_ROWS * 4;
export const SCALE_X = 4 * BLOCK_ROWS * 4;
export const SCALE_Y = 5 * BLOCK_ROWS * 4;
export const WIDTH = 6 * BLOCK_ROWS * 4;
export const HEIGHT = 7 * BLOCK_ROWS * 4;
/** From the entity to its collider's centre, for a sprite that takes that shape, or to an anchored cell's. */
export const OFFSET_X = 8 * BLOCK_ROWS * 4;
export const OFFSET_Y = 9 * BLOCK_ROWS * 4;
export const STYLE = 10 * BLOCK_ROWS * 4;
export const LAYER = 11 * BLOCK_ROWS * 4;

/** A row's place in the draft's first column. */
// @inline
export function draftOf(row: i32): usize {
  return packing.draft + ((<usize>(row & (BLOCK_ROWS - 1))) << 2);
}

// @inline
function replace(address: usize, values: v128, lanes: v128): void {
  v128.store(address, v128.bitselect(values, v128.load(address), lanes));
}

/** Takes the pose of some lanes from where their x and y axes point. */
function draftAxes(draft: usize, lanes: v128, xx: v128, xy: v128, yx: v128, yy: v128): void {
  const cross = f32x4.sub(f32x4.mul(xx, yy), f32x4.mul(xy, yx));
  const dot = f32x4.add(f32x4.mul(xx, yx), f32x4.mul(xy, yy));
  const mirrored = v128.and(cross, f32x4.splat(-0.0));
  const height = f32x4.sqrt(f32x4.add(f32x4.mul(yx, yx), f32x4.mul(yy, yy)));
  replace(draft + ANGLE, atan2Four(xy, xx), lanes);
  replace(draft + SKEW, atan2Four(f32x4.neg(v128.xor(dot, mirrored)), f32x4.abs(cross)), lanes);
  replace(draft + SCALE_X, f32x4.sqrt(f32x4.add(f32x4.mul(xx, xx), f32x4.mul(xy, xy))), lanes);
  replace(draft + SCALE_Y, v128.xor(height, mirrored), lanes);
}

/** A 3D game is drawn looking along z, so a sprite that is turned about x or y is foreshortened. */
function draftTilted(row: i32): void {
  const aboutX = getFour(Transform.rotationX, row);
  const aboutY = getFour(Transform.rotationY, row);
  const tilted = f32x4.ne(v128.or(aboutX, aboutY), f32x4.splat(0));
  if (!v128.any_true(tilted)) return;
  const sinZ = sinFour(getFour(Transform.rotation, row));
  const cosZ = cosFour(getFour(Transform.rotation, row));
  const cosX = cosFour(aboutX);
  const cosY = cosFour(aboutY);
  const sines = f32x4.mul(sinFour(aboutX), sinFour(aboutY));
  const scaleX = getFour(Transform.scaleX, row);
  const scaleY = getFour(Transform.scaleY, row);
  draftAxes(
    draftOf(row),
    tilted,
    f32x4.mul(f32x4.mul(cosY, cosZ), scaleX),
    f32x4.mul(f32x4.add(f32x4.mul(cosX, sinZ), f32x4.mul(sines, cosZ)), scaleX),
    f32x4.mul(f32x4.neg(f32x4.mul(cosY, sinZ)), scaleY),
    f32x4.mul(f32x4.sub(f32x4.mul(cosX, cosZ), f32x4.mul(sines, sinZ)), scaleY),
  );
}

function draftLinked(row: i32): void {
  const linked = matchFour(getFour(entities.masks, row), has.Child | has.WorldTransform, 0);
  if (!v128.any_true(linked)) return;
  const draft = draftOf(row);
  replace(draft + X, getFour(WorldTransform.x, row), linked);
  replace(draft + Y, getFour(WorldTransform.y, row), linked);
  const xx = getFour(WorldTransform.xx, row);
  const xy = getFour(WorldTransform.xy, row);
  draftAxes(draft, linked, xx, xy, getFour(WorldTransform.yx, row), getFour(WorldTransform.yy, row));
}

export function draftPoses(block: i32): void {
  const end = block + BLOCK_ROWS;
  const zero = f32x4.splat(0);
  const world = i32x4.splat(LAYER_WORLD);
  for (let row = block, draft = packing.draft; row < end; row += 4, draft += 16) {
    v128.store(draft, getFour(Transform.x, row), X);
    v128.store(draft, getFour(Transform.y, row), Y);
    v128.store(draft, getFour(Transform.rotation, row), ANGLE);
    v128.store(draft, zero, SKEW);
    v128.store(draft, getFour(Transform.scaleX, row), SCALE_X);
    v128.store(draft, getFour(Transform.scaleY, row), SCALE_Y);
    v128.store(draft, world, LAYER);
  }
  if (game.dimensions == 3) for (let row = block; row < end; row += 4) draftTilted(row);
  if (blockMayHave(block, has.Child)) for (let row = block; row < end; row += 4) draftLinked(row);
}

/** How far a cell's centre is from its anchor, and by how much it is larger than its frame. All 0 for most. */
// @inline
function shapeOf(cell: i32): v128 {
  return getFour(view.cellShapes, cell << 2);
}

/**
 * Sets a sprite whose frame has directions upright, and returns the index of the direction that is nearest to its angle.
 * An odd count has only the right half of the circle, and the index is then negative for one to be mirrored.
 */
// @inline
function chooseDirection(row: i32, count: i32): i32 {
  const draft = draftOf(row);
  const isOnScreen = (getInt(entities.masks, row) & has.ScreenTransform) != 0;
  const clockwise = isOnScreen ? getFloat(ScreenTransform.rotation, row) : load<f32>(draft, ANGLE) * lens(LENS_DOWN);
  const turns = clockwise * <f32>(0.5 / Math.PI) + 0.25;
  const around = count & 1 ? 2 * (count - 1) : count;
  const index = (<i32>nearest((turns - floor(turns)) * <f32>around)) & (around - 1);
  store<f32>(draft, 0, ANGLE);
  store<f32>(draft, 0, SKEW);
  return index < count ? index : index - around;
}

// @inline
function draftPicture(row: i32): void {
  let frame = frameOf(row);
  if (frame == 0) {
    atomic.store<i32>(packing.unknownFrame, row + 1);
    return;
  }
  const masks = getInt(entities.masks, row);
  let cell = 0;
  if (masks & has.Animation) {
    const wanted = currentCell(row, frame);
    if (wanted > 0) cell = <i32>min(wanted, lengthOf(frame) - 1);
    if (cell >= cellCount(frame)) cell %= cellCount(frame);
  }
  const direction = directionCount(frame) > 0 ? chooseDirection(row, directionCount(frame)) : 0;
  if (directionCount(frame) > 0) frame = directionOf(frame, abs(direction));
  cell += firstCell(frame);
  let width = direction < 0 ? -sideOf(row, frame, true) : sideOf(row, frame, true);
  let height = sideOf(row, frame, false);
  const draft = draftOf(row);
  const shape = shapeOf(cell);
  if (v128.any_true(shape)) {
    width += width * f32x4.extract_lane(shape, 2);
    height += height * f32x4.extract_lane(shape, 3);
    const down = masks & has.ScreenTransform ? <f32>1 : lens(LENS_DOWN);
    store<f32>(draft, f32x4.extract_lane(shape, 0) * width, OFFSET_X);
    store<f32>(draft, f32x4.extract_lane(shape, 1) * height * down, OFFSET_Y);
  }
  store<f32>(draft, width, WIDTH);
  store<f32>(draft, height, HEIGHT);
  store<i32>(draft, cell, STYLE);
}

/** Drafts four rows at once if they show one still picture at its own size, as a swarm's do, and says whether it did. */
// @inline
function draftTwins(row: i32, draft: usize): bool {
  const id = getInt(Sprite.frame, row);
  if (id == 0) return false;
  const still = matchFour(getFour(entities.masks, row), has.Sprite, has.Animation);
  const unsized = i32x4.eq(v128.or(getFour(Sprite.width, row), getFour(Sprite.height, row)), i32x4.splat(0));
  if (!i32x4.all_true(v128.and(v128.and(still, unsized), i32x4.eq(getFour(Sprite.frame, row), i32x4.splat(id))))) {
    return false;
  }
  const frame = frameOf(row);
  if (frame == 0 || directionCount(frame) > 0 || v128.any_true(shapeOf(firstCell(frame)))) return false;
  v128.store(draft, f32x4.splat(frameSide(frame, true)), WIDTH);
  v128.store(draft, f32x4.splat(frameSide(frame, false)), HEIGHT);
  v128.store(draft, i32x4.splat(0), OFFSET_X);
  v128.store(draft, i32x4.splat(0), OFFSET_Y);
  v128.store(draft, i32x4.splat(firstCell(frame)), STYLE);
  return true;
}

function draftShapes(block: i32): void {
  const zero = f32x4.splat(0);
  const plainSize = f32x4.splat(<f32>PLAIN_SIZE);
  const disc = i32x4.splat(CELL_DISC);
  const sprite = i32x4.splat(has.Sprite);
  const collider = i32x4.splat(has.Collider);
  for (let row = block, draft = packing.draft; row < block + BLOCK_ROWS; row += 4, draft += 16) {
    if (draftTwins(row, draft)) continue;
    const masks = getFour(entities.masks, row);
    const plain = i32x4.eq(getFour(Sprite.frame, row), zero);
    const ownWidth = getFour(Sprite.width, row);
    const ownHeight = getFour(Sprite.height, row);
    const lacksWidth = f32x4.eq(ownWidth, zero);
    const lacksHeight = f32x4.eq(ownHeight, zero);
    const unsized = v128.and(plain, v128.and(lacksWidth, lacksHeight));
    let width = v128.bitselect(plainSize, v128.bitselect(ownHeight, ownWidth, lacksWidth), unsized);
    let height = v128.bitselect(width, ownHeight, lacksHeight);
    let round = i32x4.ne(getFour(Sprite.round, row), zero);
    let offsetX = zero;
    let offsetY = zero;

    const borrows = v128.and(unsized, i32x4.eq(v128.and(masks, collider), collider));
    if (v128.any_true(borrows)) {
      const radius = getFour(Collider.radius, row);
      const turns = orientedLanes(row);
      const isCircle = v128.andnot(f32x4.gt(radius, zero), turns);
      const diameter = f32x4.add(radius, radius);
      width = v128.bitselect(v128.bitselect(diameter, getFour(Collider.width, row), isCircle), width, borrows);
      height = v128.bitselect(v128.bitselect(diameter, getFour(Collider.height, row), isCircle), height, borrows);
      const margin = v128.and(diameter, v128.and(turns, borrows));
      width = f32x4.add(width, margin);
      height = f32x4.add(height, margin);
      round = v128.or(round, v128.and(isCircle, borrows));
      offsetX = v128.and(getFour(Collider.offsetX, row), borrows);
      offsetY = v128.and(getFour(Collider.offsetY, row), borrows);
    }
    v128.store(draft, width, WIDTH);
    v128.store(draft, height, HEIGHT);
    v128.store(draft, offsetX, OFFSET_X);
    v128.store(draft, offsetY, OFFSET_Y);
    v128.store(draft, v128.and(round, disc), STYLE);

    const pictured = v128.andnot(i32x4.eq(v128.and(masks, sprite), sprite), plain);
    for (let lanes = i32x4.bitmask(pictured); lanes != 0; lanes &= lanes - 1) draftPicture(row + ctz(lanes));
  }
}

/** The row's own choice, or that of the nearest screen-space ancestor that has made one, or 0. */
function inherited(column: usize, row: i32): i32 {
  while (getInt(column, row) == 0 && getInt(entities.masks, row) & has.Child) {
    row = getInt(Child.parent, row) & ROW_MASK;
    if ((getInt(entities.masks, row) & has.ScreenTransform) == 0) return 0;
  }
  return getInt(column, row);
}

function draftOnScreen(row: i32): void {
  const draft = draftOf(row);
  // Anchors count from 1, across and then down a grid of three by three.
  const anchor = max(inherited(ScreenTransform.anchor, row) - 1, 0);
  const viewWidth = lens(LENS_VIEW_WIDTH);
  const viewHeight = lens(LENS_VIEW_HEIGHT);
  store<f32>(draft, <f32>(anchor % 3) * 0.5 * viewWidth + getFloat(ScreenTransform.x, row), X);
  store<f32>(draft, <f32>(anchor / 3) * 0.5 * viewHeight + getFloat(ScreenTransform.y, row), Y);
  const frame = frameOf(row);
  store<f32>(draft, frame != 0 && directionCount(frame) > 0 ? 0 : getFloat(ScreenTransform.rotation, row), ANGLE);
  store<f32>(draft, 0, SKEW);
  store<f32>(draft, getFloat(ScreenTransform.scaleX, row), SCALE_X);
  store<f32>(draft, getFloat(ScreenTransform.scaleY, row), SCALE_Y);
  store<i32>(draft, inherited(ScreenTransform.layer, row) == 1 ? LAYER_BACK : LAYER_FRONT, LAYER);
  const widthFraction = getFloat(ScreenTransform.widthFraction, row);
  const heightFraction = getFloat(ScreenTransform.heightFraction, row);
  if (widthFraction > 0) store<f32>(draft, widthFraction * viewWidth, WIDTH);
  if (heightFraction > 0) store<f32>(draft, heightFraction * viewHeight, HEIGHT);
}

function draftBackground(row: i32): void {
  const draft = draftOf(row);
  const horizontal = getInt(ScrollingBackground.horizontal, row) != 0;
  const angle = load<f32>(draft, ANGLE);
  const alongX = horizontal ? cos(angle) : -sin(angle);
  const alongY = horizontal ? sin(angle) : cos(angle);
  const offset = getFloat(ScrollingBackground.offset, row);
  const parallax: f32 = load<i32>(draft, LAYER) == LAYER_WORLD ? getFloat(ScrollingBackground.parallax, row) : 0;
  const x = load<f32>(draft, X) + offset * alongX + parallax * lens(LENS_PAN_X);
  const y = load<f32>(draft, Y) + offset * alongY + parallax * lens(LENS_PAN_Y);
  store<f32>(draft, x, X);
  store<f32>(draft, y, Y);
  if (parallax != 0 && lens(LENS_CUT) != 0) store<u8>(movement.jumped + row, 1);
  if (!getInt(ScrollingBackground.repeat, row)) return;

  const tiled = getInt(ScrollingBackground.fill, row) ? TILED_X | TILED_Y : horizontal ? TILED_X : TILED_Y;
  store<i32>(draft, load<i32>(draft, STYLE) | tiled, STYLE);
  // When the offset wraps, the layer glides on from the tile that was nearest, which looked the same.
  const period = horizontal
    ? load<f32>(draft, WIDTH) * load<f32>(draft, SCALE_X)
    : load<f32>(draft, HEIGHT) * load<f32>(draft, SCALE_Y);
  const lastX = getFloat(packing.lastX, row);
  const lastY = getFloat(packing.lastY, row);
  const wrap = nearest(((x - lastX) * alongX + (y - lastY) * alongY) / period) * period;
  setFloat(packing.lastX, row, lastX + wrap * alongX);
  setFloat(packing.lastY, row, lastY + wrap * alongY);
}

/** Which way along their layer's y is down, for four rows of the draft. */
// @inline
export function downOf(draft: usize): v128 {
  const inWorld = i32x4.eq(v128.load(draft, LAYER), i32x4.splat(LAYER_WORLD));
  return v128.bitselect(f32x4.splat(lens(LENS_DOWN)), f32x4.splat(1), inWorld);
}

export function draftSprites(block: i32): void {
  draftPoses(block);
  draftShapes(block);
  if (!blockMayHave(block, has.ScreenTransform) && !blockMayHave(block, has.ScrollingBackground)) return;
  for (let row = block; row < block + BLOCK_ROWS; row++) {
    const mask = getInt(entities.masks, row);
    if (mask & has.ScreenTransform) draftOnScreen(row);
    if (mask & has.ScrollingBackground) draftBackground(row);
  }
}
