// Fast solids against solids that move. A fast solid stops at its first impact, and the two exchange an impulse.
// Impacts go in order of time, on one thread, since an impact that stops a solid cancels all of that solid's later contacts.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { collision, contacts, game, has, Solid, solids } from '../../../../generated/layout';
import { HEADER_CONTACTS, TAG_SOLID, TAG_SWEPT } from '../../collision/kernels/format';
import { leastHalfOfForm } from '../../collision/kernels/forms';
import { isBent } from '../../collision/kernels/legs';
import { readRow } from '../../collision/kernels/shape';
import { pathOf, rowHas, setVelocity, velocityOf } from '../../movement/kernels/columns';
import { dot, largest, scaled, xOf, yOf, zOf } from '../../movement/kernels/vectors';
import { followPath, isFast } from '../../walls/kernels/rows';
import { addMark, canPushEachOther, isMarked, STOPPED } from './body';
import { inverseMassOf } from './rows';
import { normalOf } from './strips';

/** Two solids that start the tick touching only graze, if they close by less than this share of a half extent. */
const GRAZE: f32 = 0.01;

function leastHalfOf(row: i32): f32 {
  const shape = readRow(row);
  if (shape.turns) return leastHalfOfForm(shape.form);
  return min(min(xOf(shape.half), yOf(shape.half)), game.dimensions == 3 ? zOf(shape.half) : Infinity);
}

/** The length of a path that a wall has bent, or 0. Such a path no longer tells the direction of travel. */
// @inline
function bentLengthOf(row: i32): f32 {
  return isFast(row) && isBent(row) ? largest(pathOf(row)) : 0;
}

/** Two solids that move little against each other are parted as slow solids are, which lets them push and rest in piles. */
function isImpact(contact: i32): bool {
  const a = getInt(contacts.rowA, contact) & ROW_MASK;
  const b = getInt(contacts.rowB, contact);
  if (rowHas(a, has.Static) || rowHas(b, has.Static) || !canPushEachOther(a, b)) return false;
  const half = min(leastHalfOf(a), leastHalfOf(b));
  const relative = f32x4.sub(pathOf(a), pathOf(b));
  if (getFloat(contacts.time, contact) > 0) return max(largest(relative), max(bentLengthOf(a), bentLengthOf(b))) > half;
  return largest(relative) > half && dot(relative, normalOf(contact)) > GRAZE * half;
}

/** Lists the impacts in `solids.impacts`, and returns how many there are. */
export function listImpacts(): i32 {
  const tags = TAG_SOLID | TAG_SWEPT;
  let count = 0;
  for (let contact = getInt(collision.header, HEADER_CONTACTS) - 1; contact >= 0; contact--) {
    if ((getInt(contacts.rowA, contact) & tags) == tags && isImpact(contact)) setInt(solids.impacts, count++, contact);
  }
  return count;
}

// @inline
function stoppedBefore(row: i32, time: f32): bool {
  // Only the marks of solids that move are up to date.
  const isMovingSolid = rowHas(row, has.Solid) && !rowHas(row, has.Static);
  return isMovingSolid && isMarked(row, STOPPED) && getFloat(solids.stopTimes, row) < time;
}

/** Whether a contact lies on a part of a path that was never taken. */
function isCancelled(contact: i32): bool {
  const word = getInt(contacts.rowA, contact);
  if ((word & TAG_SWEPT) == 0) return false;
  const time = getFloat(contacts.time, contact);
  return stoppedBefore(word & ROW_MASK, time) || stoppedBefore(getInt(contacts.rowB, contact), time);
}

/** A solid that is hit from behind does not stop. */
function stop(row: i32, time: f32, towardsOther: v128): void {
  if (!isFast(row) || rowHas(row, has.Child) || isMarked(row, STOPPED)) return;
  if (!isBent(row) && !(dot(pathOf(row), towardsOther) > 0)) return;
  followPath(row, time);
  addMark(row, STOPPED);
  setFloat(solids.stopTimes, row, time);
}

function exchangeImpulse(a: i32, b: i32, normal: v128): void {
  const closing = dot(f32x4.sub(velocityOf(a), velocityOf(b)), normal);
  const inverseMasses = inverseMassOf(a) + inverseMassOf(b);
  if (!(closing > 0 && closing < Infinity && inverseMasses > 0)) return;
  const change = scaled(normal, closing * (1 + max(getFloat(Solid.bounce, a), getFloat(Solid.bounce, b))));
  setVelocity(a, f32x4.sub(velocityOf(a), scaled(change, inverseMassOf(a) / inverseMasses)));
  setVelocity(b, f32x4.add(velocityOf(b), scaled(change, inverseMassOf(b) / inverseMasses)));
}

// @inline
function copyWord(column: usize, from: i32, to: i32): void {
  setInt(column, to, getInt(column, from));
}

/** The other contacts keep their order, since a row's contacts with a grid of walls go by the order of its faces. */
function dropCancelled(): void {
  let count = 0;
  for (let contact = 0, end = getInt(collision.header, HEADER_CONTACTS); contact < end; contact++) {
    if (isCancelled(contact) || count++ == contact) continue;
    copyWord(contacts.rowA, contact, count - 1);
    copyWord(contacts.rowB, contact, count - 1);
    copyWord(contacts.normalX, contact, count - 1);
    copyWord(contacts.normalY, contact, count - 1);
    if (game.dimensions == 3) copyWord(contacts.normalZ, contact, count - 1);
    copyWord(contacts.depth, contact, count - 1);
    copyWord(contacts.time, contact, count - 1);
  }
  setInt(collision.header, HEADER_CONTACTS, count);
}

/** Resolves the listed impacts, which must be in order of time. */
export function resolveImpacts(count: i32): void {
  for (let i = 0; i < count; i++) {
    const contact = getInt(solids.impacts, i);
    if (isCancelled(contact)) continue;
    const word = getInt(contacts.rowA, contact);
    const b = getInt(contacts.rowB, contact);
    const normal = normalOf(contact);
    stop(word & ROW_MASK, getFloat(contacts.time, contact), normal);
    stop(b, getFloat(contacts.time, contact), f32x4.neg(normal));
    exchangeImpulse(word & ROW_MASK, b, normal);
    // The passes must skip a pair that does not overlap, since its two solids may now be far apart.
    if (getFloat(contacts.depth, contact) == 0) setInt(contacts.rowA, contact, word & ~TAG_SOLID);
  }
  dropCancelled();
}
