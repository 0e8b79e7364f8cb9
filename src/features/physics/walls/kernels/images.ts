// For a mover that wraps, the far side of the bounds lies just beyond each edge. So it also meets the walls' images:
// the part of each wall that is within the bounds, moved by the size of the bounds along one or more axes.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, getFour, lanesOf } from '../../../../core/kernels/rows';
import { compareBlock, rowsWith } from '../../../../core/kernels/select';
import { bounds, Confine, game, has } from '../../../../generated/layout';
import { highEdges, lowEdges } from '../../movement/kernels/confine';
import { CONFINE_WRAP } from '../../movement/kernels/modes';
import { rowsStoppedByWalls } from '../../movement/kernels/paths';
import { FLOAT_EPSILON, halfExtents, radiusOf, scaled } from '../../movement/kernels/vectors';
import { Mover } from './mover';
import { findWallsBetween, nextWall, Wall } from './search';

/** A bit for each row of a block that wraps, and that walls stop. */
export function wrappingRowsOf(block: i32): u64 {
  const required = has.Transform | has.Collider | has.Confine;
  const rows = blockMayHave(block, required) ? compareBlock(at(Confine.mode, block), -1, CONFINE_WRAP) : 0;
  return rows == 0 ? 0 : rows & rowsStoppedByWalls(block) & rowsWith(block, required, has.Static | has.Child);
}

function rowsOverEdgesOn(centres: usize, halves: usize, low: f32, high: f32): u64 {
  let rows: u64 = 0;
  for (let i = 0; i < BLOCK_ROWS; i += 4) {
    const isBelow = f32x4.le(f32x4.sub(getFour(centres, i), getFour(halves, i)), f32x4.splat(low));
    const isAbove = f32x4.ge(f32x4.add(getFour(centres, i), getFour(halves, i)), f32x4.splat(high));
    rows |= (<u64>i32x4.bitmask(v128.or(isBelow, isAbove))) << i;
  }
  return rows;
}

/** Which of a block's boxes reach an edge. Their centres are a column for each axis, one after another. */
export function rowsOverEdges(centres: usize, halfX: usize, halfY: usize, halfZ: usize): u64 {
  let rows = rowsOverEdgesOn(centres, halfX, bounds.minX, bounds.maxX);
  rows |= rowsOverEdgesOn(at(centres, BLOCK_ROWS), halfY, bounds.minY, bounds.maxY);
  if (game.dimensions == 3) rows |= rowsOverEdgesOn(at(centres, 2 * BLOCK_ROWS), halfZ, bounds.minZ, bounds.maxZ);
  return rows;
}

/** How far an image is moved. Its number has a bit for each axis along which it goes down, and four higher for up. */
function shiftOf(image: i32): v128 {
  const size = f32x4.sub(highEdges(), lowEdges());
  return f32x4.sub(v128.and(size, lanesOf(image >> 4)), v128.and(size, lanesOf(image)));
}

/** Searches the next image that the mover's box reaches. Returns false if there is none. */
function searchNextImage(mover: Mover): bool {
  const axes = (1 << game.dimensions) - 1;
  const down = i32x4.bitmask(f32x4.le(mover.searchedLow, lowEdges())) & axes;
  const reached = down | ((i32x4.bitmask(f32x4.ge(mover.searchedHigh, highEdges())) & axes) << 4);
  // This counts through the subsets of `reached`. No image goes both ways along an axis.
  let image = (mover.image - reached) & reached;
  while (image & (image >> 4)) image = (image - reached) & reached;
  if (image == 0) return false;
  mover.image = image;
  findWallsBetween(
    f32x4.sub(mover.searchedLow, shiftOf(image)),
    f32x4.sub(mover.searchedHigh, shiftOf(image)),
    mover.filter,
  );
  return true;
}

/** Turns a wall into its image, and returns whether it has one. Of the walls that cross an edge, only a box can be cut. */
function makeImage(wall: Wall, image: i32): bool {
  const low = f32x4.sub(wall.centre, halfExtents(wall.size));
  const high = f32x4.add(wall.centre, halfExtents(wall.size));
  const isCut = v128.and(
    lanesOf(image | (image >> 4)),
    v128.or(f32x4.lt(low, lowEdges()), f32x4.gt(high, highEdges())),
  );
  if (v128.any_true(isCut)) {
    const cutLow = f32x4.pmax(low, lowEdges());
    const half = scaled(f32x4.sub(f32x4.pmin(high, highEdges()), cutLow), 0.5);
    // A wall that lines the bounds from outside may be a rounding inside them.
    const rounding = scaled(f32x4.add(f32x4.abs(wall.centre), wall.size), 2 * FLOAT_EPSILON);
    if (wall.turns || radiusOf(wall.size) > 0 || v128.any_true(v128.and(isCut, f32x4.le(half, rounding)))) return false;
    wall.centre = v128.bitselect(f32x4.add(cutLow, half), wall.centre, isCut);
    wall.form = wall.size = v128.bitselect(half, wall.size, isCut);
  }
  wall.centre = f32x4.add(wall.centre, shiftOf(image));
  return true;
}

function nextImage(mover: Mover, wall: Wall): bool {
  do while (mover.image != 0 && nextWall(wall)) if (makeImage(wall, mover.image)) return true;
  while (searchNextImage(mover));
  return false;
}

/** After `findWallsTowards`: fills `wall` with each wall, and then with each image. */
// @inline
export function nextWallOf(mover: Mover, wall: Wall): bool {
  return (mover.image == 0 && nextWall(wall)) || (mover.wraps && nextImage(mover, wall));
}
