// The response's last phase: each body against the solid statics, and then back into the columns.
//
// A body does not jump to where the passes want it. It sets out from where it was before it moved, and slides along
// whatever it meets. So no crowd can squeeze it through a wall, and it does not catch on the seams between tiles.
import { ROW_MASK, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants';
import { at, getFloat, getFour, getInt, matchFour, setFloat } from '../../../core/kernels/rows';
import {
  collision,
  entities,
  game,
  has,
  movement,
  Solid,
  solids,
  Transform,
  Velocity,
  walls,
} from '../../../generated/layout';
import { confineRow } from '../../movement/kernels/move';
import { bodyAt, BOUNCE, rowStart, POSITION, SIZE, VELOCITY, velocityOf } from './bodies';
import { aimAt, collect } from '../../collision/kernels/collect';
import { RECORD_FILTER, RECORD_TAG, RESPONSE_PASSES, STATIC_INDEX, TAG_SOLID } from '../../collision/kernels/format';
import { MISS, timeOfImpact } from '../../collision/kernels/geometry';
import { endGroupOf, filtersMeet, firstGroupOf, groupAt, recordAt } from '../../collision/kernels/memory';
import { filterOfRow, readPath, readRow, readSlot } from '../../collision/kernels/shape';
import {
  dot,
  lastNormal,
  scaled,
  separationOf,
  shapeCentre,
  shapePath,
  shapeSize,
  vector,
} from '../../collision/kernels/vectors';

const MAX_SLIDES = 4;
const MAX_PUSHES = 8;

const PLACE = 0;
const SPEED = 4;
/** The box within which `collision.candidates` lists the statics that can stop the body. */
const NEARBY_CENTRE = 8;
const NEARBY_HALF = 12;

let body: usize = 0;
let bodyRow = 0;
let nearbyEnd: usize = 0;

// @inline
function get(vector: i32): v128 {
  return getFour(walls.scratch, vector);
}

// @inline
function set(vector: i32, value: v128): void {
  v128.store(at(walls.scratch, vector), value);
}

// @inline
function halfExtents(size: v128): v128 {
  return f32x4.replace_lane(f32x4.add(size, i32x4.shuffle(size, size, 3, 3, 3, 3)), 3, 0);
}

// @inline
function largest(vector: v128): f32 {
  const sizes = f32x4.abs(vector);
  return max(max(f32x4.extract_lane(sizes, 0), f32x4.extract_lane(sizes, 1)), f32x4.extract_lane(sizes, 2));
}

/** Makes sure that the list of nearby statics covers the body all along `path`. */
function lookAlong(path: v128): void {
  const extents = halfExtents(getFour(body, SIZE));
  const centre = f32x4.add(get(PLACE), scaled(path, 0.5));
  let half = f32x4.add(extents, scaled(f32x4.abs(path), 0.5));
  if (i32x4.all_true(f32x4.le(f32x4.add(f32x4.abs(f32x4.sub(centre, get(NEARBY_CENTRE))), half), get(NEARBY_HALF))))
    return;

  half = f32x4.add(half, scaled(extents, 0.5));
  set(NEARBY_CENTRE, centre);
  set(NEARBY_HALF, half);
  half = f32x4.add(half, scaled(f32x4.abs(centre), 0.000001));
  aimAt(
    f32x4.extract_lane(centre, 0),
    f32x4.extract_lane(centre, 1),
    f32x4.extract_lane(centre, 2),
    f32x4.extract_lane(half, 0),
    f32x4.extract_lane(half, 1),
    f32x4.extract_lane(half, 2),
  );
  let end = collision.candidates;
  for (let id = firstGroupOf(STATIC_INDEX); id < endGroupOf(STATIC_INDEX); id++) end = collect(groupAt(id), end);
  nearbyEnd = collision.candidates;
  for (let next = collision.candidates; next < end; next += 4) {
    const record = recordAt(load<i32>(next));
    const tag = getInt(record, RECORD_TAG);
    if ((tag & TAG_SOLID) == 0 || !filtersMeet(getInt(record, RECORD_FILTER), filterOfRow(bodyRow))) continue;
    store<i32>(nearbyEnd, load<i32>(next));
    nearbyEnd += 4;
  }
}

/** Reads a nearby static's shape, and returns its row. */
// @inline
function readStatic(next: usize): i32 {
  readSlot(load<i32>(next));
  return getInt(recordAt(load<i32>(next)), RECORD_TAG) & ROW_MASK;
}

/** Takes from a vector what goes into a surface, and gives back the share `bounce` of that. */
// @inline
function deflect(vector: v128, normal: v128, bounce: f32): v128 {
  const into = dot(vector, normal);
  return into < 0 ? f32x4.sub(vector, scaled(normal, into * (1 + bounce))) : vector;
}

// @inline
function bounceWith(staticRow: i32): f32 {
  return max(getFloat(body, BOUNCE), getFloat(Solid.bounce, staticRow));
}

/** Pushes the body out of the statics that it overlaps: the deepest first, and then it looks again. */
function pushOut(): void {
  for (let push = 0; push < MAX_PUSHES; push++) {
    lookAlong(f32x4.splat(0));
    // An overlap within the rounding of the position cannot be pushed out.
    let deepest = largest(get(PLACE)) * 0.0000001;
    let deepestRow = -1;
    let normal = f32x4.splat(0);
    for (let next = collision.candidates; next < nearbyEnd; next += 4) {
      const row = readStatic(next);
      const depth = -separationOf(f32x4.sub(get(PLACE), shapeCentre()), f32x4.add(getFour(body, SIZE), shapeSize()));
      if (!(depth > deepest || (depth == deepest && row < deepestRow))) continue;
      deepest = depth;
      deepestRow = row;
      normal = lastNormal();
    }
    if (deepestRow < 0) return;
    set(PLACE, f32x4.add(get(PLACE), scaled(normal, deepest)));
    set(SPEED, deflect(get(SPEED), normal, bounceWith(deepestRow)));
  }
}

/** When the body, less a skin, meets the static that was just read. The skin lets it glide over what it touches. */
function timeToMeet(path: v128, skin: f32): f64 {
  const offset = f32x4.sub(get(PLACE), shapeCentre());
  let size = f32x4.add(getFour(body, SIZE), shapeSize());
  const shrinking = f32x4.extract_lane(size, 3) >= skin ? f32x4(0, 0, 0, skin) : f32x4.splat(skin);
  size = f32x4.pmax(f32x4.sub(size, shrinking), f32x4.splat(0));
  if (separationOf(offset, size) <= 0) return dot(path, lastNormal()) < 0 ? 0 : MISS;
  return timeOfImpact(
    f32x4.extract_lane(offset, 0),
    f32x4.extract_lane(offset, 1),
    f32x4.extract_lane(offset, 2),
    f32x4.extract_lane(path, 0),
    f32x4.extract_lane(path, 1),
    f32x4.extract_lane(path, 2),
    f32x4.extract_lane(size, 0),
    f32x4.extract_lane(size, 1),
    f32x4.extract_lane(size, 2),
    f32x4.extract_lane(size, 3),
    1,
  );
}

/** Moves the body towards `target`. At each static it meets, the rest of its way is turned along the surface. */
function slideTo(target: v128, isFast: bool): void {
  for (let slide = 0; slide < MAX_SLIDES; slide++) {
    const path = f32x4.sub(target, get(PLACE));
    lookAlong(path);
    const extent = largest(halfExtents(getFour(body, SIZE)));
    const skin = extent * 0.001 + (largest(get(PLACE)) + largest(path)) * 0.0000005;
    let earliest: f64 = 1;
    let earliestRow = -1;
    let earliestAt: usize = 0;
    let normal = f32x4.splat(0);
    for (let next = collision.candidates; next < nearbyEnd; next += 4) {
      const row = readStatic(next);
      const time = timeToMeet(path, skin);
      if (time == MISS || !(time < earliest || (time == earliest && row < earliestRow))) continue;
      earliest = time;
      earliestRow = row;
      earliestAt = next;
      normal = lastNormal();
    }
    if (earliestRow < 0) return set(PLACE, target);

    // Step back out of the skin, to rest exactly on the surface.
    const reached = f32x4.add(get(PLACE), scaled(path, <f32>earliest));
    readStatic(earliestAt);
    const sunk = -separationOf(f32x4.sub(reached, shapeCentre()), f32x4.add(getFour(body, SIZE), shapeSize()));
    set(PLACE, f32x4.add(reached, scaled(normal, earliest > 0 ? min<f32>(sunk, 2 * skin) : 0)));
    set(SPEED, deflect(get(SPEED), normal, bounceWith(earliestRow)));
    target = f32x4.add(
      get(PLACE),
      deflect(f32x4.sub(target, get(PLACE)), normal, isFast ? bounceWith(earliestRow) : 0),
    );
  }
}

// @inline
function shift(column: usize, row: i32, from: f32, to: f32): void {
  setFloat(column, row, <f32>(<f64>getFloat(column, row) - from + to));
}

function settleBody(row: i32, hasStatics: bool): void {
  readRow(row);
  const isFast = readPath(row);
  const centre = shapeCentre();
  const target = f32x4.add(getFour(body, POSITION), isFast ? getFour(solids.restsOfPaths, row * 4) : f32x4.splat(0));
  set(PLACE, target);
  set(SPEED, getFour(body, VELOCITY));
  if (hasStatics) {
    // Only a fast collider's path is known. Another's is a guess, which must not reach past a wall.
    const steered = vector(getFloat(movement.movedX, row), getFloat(movement.movedY, row), 0);
    let path = isFast ? shapePath() : f32x4.add(scaled(velocityOf(row), game.dt), steered);
    const isShort = i32x4.all_true(f32x4.le(f32x4.abs(path), scaled(halfExtents(getFour(body, SIZE)), 2)));
    if (!isFast && !isShort) path = f32x4.splat(0);
    bodyRow = row;
    set(NEARBY_HALF, f32x4.splat(-1));
    set(PLACE, f32x4.sub(centre, path));
    pushOut();
    slideTo(target, isFast);
    pushOut();
  }

  // A neighbour with a mass or a velocity that is not finite must not spread it.
  const position = get(PLACE),
    speed = get(SPEED);
  if (!isFinite(dot(position, f32x4.splat(0))) || !isFinite(dot(speed, f32x4.splat(0)))) return;
  const masks = getInt(entities.masks, row);
  shift(Transform.x, row, f32x4.extract_lane(centre, 0), f32x4.extract_lane(position, 0));
  shift(Transform.y, row, f32x4.extract_lane(centre, 1), f32x4.extract_lane(position, 1));
  if (game.dimensions == 3) shift(Transform.z, row, f32x4.extract_lane(centre, 2), f32x4.extract_lane(position, 2));
  if (masks & has.Velocity) {
    setFloat(Velocity.x, row, f32x4.extract_lane(speed, 0));
    setFloat(Velocity.y, row, f32x4.extract_lane(speed, 1));
    if (game.dimensions == 3) setFloat(Velocity.z, row, f32x4.extract_lane(speed, 2));
  }
  if (masks & has.Confine) confineRow(row);
}

export function settleBodies(item: i32, list: i32, rowCount: i32, hasStatics: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  for (let four = start; four < min(start + SYSTEM_CHUNK_ROWS, rowCount); four += 4) {
    const solid = matchFour(getFour(entities.masks, four), has.Transform | has.Collider | has.Solid, has.Static);
    for (let lanes = i32x4.bitmask(solid); lanes != 0; lanes &= lanes - 1) {
      const row = four + ctz(lanes);
      if (rowStart(list, row) == rowStart(list, row + 1) || getInt(solids.slots, row) < 0) continue;
      body = bodyAt(getInt(solids.slots, row), RESPONSE_PASSES);
      settleBody(row, hasStatics != 0);
    }
  }
}
