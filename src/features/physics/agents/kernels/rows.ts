// What each agent has under its row.
import { getFour, matchFour, sizesOf } from '../../../../core/kernels/rows';
import { agents, Collider, entities, has, masksOf, Transform } from '../../../../generated/layout';
import { BODY_WORDS, SHOVE_WORDS } from './format';

/** Which of four rows are agents with a shape. */
// @inline
export function agentLanes(row: i32): v128 {
  const hasShape = matchFour(getFour(entities.masks, row), has.Transform | has.Collider, 0);
  return v128.and(matchFour(getFour(masksOf.Agent, row), has.Agent, 0), hasShape);
}

// @inline
export function radiiOf(row: i32): v128 {
  const scale = f32x4.pmax(sizesOf(Transform.scaleX, row), sizesOf(Transform.scaleY, row));
  return f32x4.mul(getFour(Collider.radius, row), scale);
}

// @inline
export function bodyOf(row: i32): usize {
  return agents.bodies + <usize>row * (BODY_WORDS * 4);
}

// @inline
export function shovesOf(row: i32): usize {
  return agents.shoves + <usize>row * (SHOVE_WORDS * 4);
}
