// A walker that settles has arrived when it touches its goal, or another that has arrived. Contacts come in no fixed
// order, so all of them are read before any walker changes, and the highest row wins.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getFloat, getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { contacts, entities, Goal, has, masksOf, Navigate, navigation } from '../../../../generated/layout';
import { Transform, Velocity, WorldTransform } from '../../../../generated/layout';
import { ARRIVED, WALKING } from './format';

// @inline
function isGoalOf(row: i32, field: i32): bool {
  return (getInt(masksOf.Goal, row) & has.Goal) != 0 && getInt(Goal.field, row) == field;
}

// @inline
function navigates(row: i32, state: i32): bool {
  return getInt(Navigate.state, row) == state && (getInt(masksOf.Navigate, row) & has.Navigate) != 0;
}

// @inline
function touch(row: i32, other: i32): void {
  if (getInt(Navigate.settle, row) == 0 || !navigates(row, WALKING)) return;
  const field = getInt(Navigate.field, row);
  const stops = isGoalOf(other, field) || (navigates(other, ARRIVED) && getInt(Navigate.field, other) == field);
  if (stops) setInt(navigation.touched, row, max(getInt(navigation.touched, row), other + 1));
}

function settle(row: i32, other: i32): void {
  const isGoal = isGoalOf(other, getInt(Navigate.field, row));
  const isChild = (getInt(entities.masks, other) & has.Child) != 0;
  setFloat(Navigate.goalX, row, getFloat(!isGoal ? Navigate.goalX : isChild ? WorldTransform.x : Transform.x, other));
  setFloat(Navigate.goalY, row, getFloat(!isGoal ? Navigate.goalY : isChild ? WorldTransform.y : Transform.y, other));
  setInt(Navigate.state, row, ARRIVED);
  setFloat(Velocity.x, row, 0);
  setFloat(Velocity.y, row, 0);
  setInt(navigation.touched, row, 0);
}

export function settleWalkers(contactCount: i32, rowCount: i32): void {
  for (let contact = 0; contact < contactCount; contact++) {
    const a = getInt(contacts.rowA, contact) & ROW_MASK;
    const b = getInt(contacts.rowB, contact) & ROW_MASK;
    touch(a, b);
    touch(b, a);
  }
  for (let row = 0; row < rowCount; row++) {
    if (getInt(navigation.touched, row) != 0) settle(row, getInt(navigation.touched, row) - 1);
  }
}
