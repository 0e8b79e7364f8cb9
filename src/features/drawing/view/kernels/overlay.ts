// The debug overlay: a record for the outline of each visible collider and for the normal of each visible contact.
// They follow the sprites' records in no order. A thread gathers a batch in its draft, then claims room for it.
import { isOriented, ORIENTED, shapeForm } from '../../../physics/collision/kernels/oriented';
import {
  readRow,
  shapeHalfX,
  shapeHalfY,
  shapeIsRound,
  shapeX,
  shapeY,
} from '../../../physics/collision/kernels/shape';
import { BLOCK_ROWS, CHUNK_ROWS, ROW_MASK } from '../../../../core/kernels/constants';
import { chunkEnd, chunkStart, getFloat, getInt } from '../../../../core/kernels/rows';
import { atan2 } from '../../../../core/kernels/trigonometry';
import { contacts, entities, has, packing } from '../../../../generated/layout';
import { CELL_BOX, CELL_BOX_OUTLINE, CELL_DISC_OUTLINE, LAYER_OVERLAY, RECORD_BYTES, TEXEL_BYTES } from './format';
import { LENS_REACH_X, LENS_REACH_Y, LENS_X, LENS_Y, LENS_ZOOM } from './format';
import { furthestPoint, isMetAtPoint, outlineOriented } from './oriented';
import { countIn, isHidden, lens } from './shared';

const MOVER_COLOUR = <i32>0xff40ff70;
const STATIC_COLOUR = <i32>0xff40a0ff;
const NORMAL_COLOUR = <i32>0xffffe030;
/** In view units. */
const NORMAL_LENGTH: f32 = 12;
const NORMAL_WIDTH: f32 = 1.5;

/** How many records wait in this thread's draft. */
let waiting = 0;

/** `room` is how many records fit at `poses`. What does not fit is counted but not written. */
function flush(poses: usize, room: i32): void {
  const first = countIn(LAYER_OVERLAY, waiting);
  const fitting = min(waiting, room - first);
  for (let i = 0; i < fitting; i++) {
    const pose = poses + <usize>(first + i) * TEXEL_BYTES;
    v128.store(pose, v128.load(packing.draft + i * RECORD_BYTES));
    v128.store(pose + packing.looksOffset, v128.load(packing.draft + i * RECORD_BYTES, TEXEL_BYTES));
  }
  waiting = 0;
}

export function add(x: f32, y: f32, width: f32, height: f32, angle: f32, colour: i32, cell: i32): void {
  const reach = max(width, height) / 2;
  if (abs(x - lens(LENS_X)) > lens(LENS_REACH_X) + reach || abs(y - lens(LENS_Y)) > lens(LENS_REACH_Y) + reach) return;
  const turns = (<i32>nearest(angle * <f32>(32768 / Math.PI))) & 0xffff;
  const record = packing.draft + waiting * RECORD_BYTES;
  v128.store(record, i32x4(reinterpret<i32>(x), reinterpret<i32>(y), 0, turns | (turns << 16)));
  v128.store(record, i32x4(reinterpret<i32>(width), reinterpret<i32>(height), colour, cell), TEXEL_BYTES);
  waiting++;
}

// @inline
function readCollider(row: i32): bool {
  const needed = has.Collider | has.Transform;
  return (getInt(entities.masks, row) & needed) == needed && !isHidden(row) && readRow(row);
}

export function outlineChunk(item: i32, rowCount: i32, poses: usize, room: i32): void {
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row++) {
    if (!readCollider(row)) continue;
    const colour = getInt(entities.masks, row) & has.Static ? STATIC_COLOUR : MOVER_COLOUR;
    const cell = shapeIsRound ? CELL_DISC_OUTLINE : CELL_BOX_OUTLINE;
    if (ORIENTED && isOriented()) outlineOriented(colour);
    else add(shapeX, shapeY, 2 * shapeHalfX, 2 * shapeHalfY, 0, colour, cell);
    if (waiting >= BLOCK_ROWS) flush(poses, room);
  }
  flush(poses, room);
}

// @inline
function middleOfOverlap(a: f32, halfA: f32, b: f32, halfB: f32): f32 {
  return (max(a - halfA, b - halfB) + min(a + halfA, b + halfB)) / 2;
}

/** A normal starts where the shapes meet: on the edge of a round one, or in the middle of what two boxes share. */
function addNormal(contact: i32): void {
  const normalX = getFloat(contacts.normalX, contact);
  const normalY = getFloat(contacts.normalY, contact);
  if ((normalX == 0 && normalY == 0) || !readCollider(getInt(contacts.rowB, contact) & ROW_MASK)) return;
  const otherX = shapeX;
  const otherY = shapeY;
  const otherHalfX = shapeHalfX;
  const otherHalfY = shapeHalfY;
  const otherIsRound = shapeIsRound;
  const otherTurns = ORIENTED && isOriented();
  const otherForm = ORIENTED ? shapeForm() : f32x4.splat(0);
  if (!readCollider(getInt(contacts.rowA, contact) & ROW_MASK)) return;

  let x = middleOfOverlap(shapeX, shapeHalfX, otherX, otherHalfX);
  let y = middleOfOverlap(shapeY, shapeHalfY, otherY, otherHalfY);
  if (shapeIsRound) {
    x = shapeX + normalX * shapeHalfX;
    y = shapeY + normalY * shapeHalfX;
  } else if (otherIsRound) {
    x = otherX - normalX * otherHalfX;
    y = otherY - normalY * otherHalfX;
  } else if (ORIENTED && (otherTurns || isOriented())) {
    const isSmaller = shapeHalfX + shapeHalfY < otherHalfX + otherHalfY;
    const isOwn =
      isMetAtPoint(shapeForm(), normalX, normalY) || (isSmaller && !isMetAtPoint(otherForm, normalX, normalY));
    const point = isOwn ? furthestPoint(shapeForm(), normalX, normalY) : furthestPoint(otherForm, -normalX, -normalY);
    x = (isOwn ? shapeX : otherX) + f32x4.extract_lane(point, 0);
    y = (isOwn ? shapeY : otherY) + f32x4.extract_lane(point, 1);
  }
  const half = NORMAL_LENGTH / 2 / lens(LENS_ZOOM);
  const width = NORMAL_WIDTH / lens(LENS_ZOOM);
  add(x + normalX * half, y + normalY * half, 2 * half, width, atan2(normalY, normalX), NORMAL_COLOUR, CELL_BOX);
}

/** A work item is `CHUNK_ROWS` contacts. */
export function normalsChunk(item: i32, contactCount: i32, poses: usize, room: i32): void {
  for (let contact = item * CHUNK_ROWS, end = min(contact + CHUNK_ROWS, contactCount); contact < end; contact++) {
    addNormal(contact);
    if (waiting == BLOCK_ROWS) flush(poses, room);
  }
  flush(poses, room);
}
