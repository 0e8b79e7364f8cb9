// The debug overlay: a record for the outline of each visible collider and for the normal of each visible contact.
// They follow the sprites' records in no order. A thread gathers a batch in its draft, then claims room for it.
import { BLOCK_ROWS, CHUNK_ROWS, ROW_MASK } from '../../../../core/kernels/constants';
import { chunkEnd, chunkStart, getFloat, getInt } from '../../../../core/kernels/rows';
import { atan2 } from '../../../../core/kernels/trigonometry';
import { contacts, entities, has, packing } from '../../../../generated/layout';
import { coreXOf, coreYOf, cosineOf, formRadiusOf, furthestPoint } from '../../../physics/collision/kernels/forms';
import { isMetAtPoint, sineOf } from '../../../physics/collision/kernels/forms';
import { lastShape, readRow } from '../../../physics/collision/kernels/shape';
import { scaled, xOf, yOf } from '../../../physics/movement/kernels/vectors';
import { CELL_BOX, CELL_BOX_OUTLINE, CELL_DISC_OUTLINE, LAYER_OVERLAY, LENS_REACH_X, LENS_REACH_Y } from './format';
import { LENS_X, LENS_Y, LENS_ZOOM, RECORD_BYTES, TEXEL_BYTES } from './format';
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

function add(x: f32, y: f32, width: f32, height: f32, angle: f32, colour: i32, cell: i32): void {
  const reach = max(width, height) / 2;
  if (abs(x - lens(LENS_X)) > lens(LENS_REACH_X) + reach || abs(y - lens(LENS_Y)) > lens(LENS_REACH_Y) + reach) return;
  const turns = (<i32>nearest(angle * <f32>(32768 / Math.PI))) & 0xffff;
  const record = packing.draft + waiting * RECORD_BYTES;
  v128.store(record, i32x4(reinterpret<i32>(x), reinterpret<i32>(y), 0, turns | (turns << 16)));
  v128.store(record, i32x4(reinterpret<i32>(width), reinterpret<i32>(height), colour, cell), TEXEL_BYTES);
  waiting++;
}

/** A capsule is a box between two circles. */
function outlineOriented(x: f32, y: f32, form: v128, colour: i32): void {
  const isUpright = coreYOf(form) > coreXOf(form);
  const alongX = <f32>(isUpright ? -sineOf(form) : cosineOf(form));
  const alongY = <f32>(isUpright ? cosineOf(form) : sineOf(form));
  const half = <f32>max(coreXOf(form), coreYOf(form));
  const across = <f32>(2 * (min(coreXOf(form), coreYOf(form)) + formRadiusOf(form)));
  add(x, y, 2 * half, across, atan2(alongY, alongX), colour, CELL_BOX_OUTLINE);
  if (formRadiusOf(form) == 0) return;
  add(x - alongX * half, y - alongY * half, across, across, 0, colour, CELL_DISC_OUTLINE);
  add(x + alongX * half, y + alongY * half, across, across, 0, colour, CELL_DISC_OUTLINE);
}

/** Reads a row into `lastShape`, and returns whether it has a shape to show. */
// @inline
function readCollider(row: i32): bool {
  const needed = has.Collider | has.Transform;
  return (getInt(entities.masks, row) & needed) == needed && !isHidden(row) && readRow(row).isFinite;
}

export function outlineChunk(item: i32, rowCount: i32, poses: usize, room: i32): void {
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row++) {
    if (!readCollider(row)) continue;
    const shape = lastShape();
    const colour = getInt(entities.masks, row) & has.Static ? STATIC_COLOUR : MOVER_COLOUR;
    const cell = shape.isRound ? CELL_DISC_OUTLINE : CELL_BOX_OUTLINE;
    if (shape.turns) outlineOriented(xOf(shape.centre), yOf(shape.centre), shape.form, colour);
    else add(xOf(shape.centre), yOf(shape.centre), 2 * xOf(shape.half), 2 * yOf(shape.half), 0, colour, cell);
    if (waiting >= BLOCK_ROWS) flush(poses, room);
  }
  flush(poses, room);
}

/** A normal starts where the shapes meet: on the edge of a round one, or in the middle of what two boxes share. */
function addNormal(contact: i32): void {
  const normalX = getFloat(contacts.normalX, contact);
  const normalY = getFloat(contacts.normalY, contact);
  if ((normalX == 0 && normalY == 0) || !readCollider(getInt(contacts.rowB, contact) & ROW_MASK)) return;
  const shape = lastShape();
  const otherCentre = shape.centre;
  const otherHalf = shape.half;
  const otherForm = shape.form;
  const otherIsRound = shape.isRound;
  const otherTurns = shape.turns;
  if (!readCollider(getInt(contacts.rowA, contact) & ROW_MASK)) return;

  const low = f32x4.max(f32x4.sub(shape.centre, shape.half), f32x4.sub(otherCentre, otherHalf));
  const high = f32x4.min(f32x4.add(shape.centre, shape.half), f32x4.add(otherCentre, otherHalf));
  let start = scaled(f32x4.add(low, high), 0.5);
  if (shape.isRound || otherIsRound || shape.turns || otherTurns) {
    const isSmaller = xOf(shape.half) + yOf(shape.half) < xOf(otherHalf) + yOf(otherHalf);
    const isPointed =
      isMetAtPoint(shape.form, normalX, normalY) || (isSmaller && !isMetAtPoint(otherForm, normalX, normalY));
    if (shape.isRound || (!otherIsRound && isPointed))
      start = f32x4.add(shape.centre, furthestPoint(shape.form, normalX, normalY));
    else start = f32x4.add(otherCentre, furthestPoint(otherForm, -normalX, -normalY));
  }
  const x = xOf(start);
  const y = yOf(start);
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
