// Oriented solids as bodies. Each is a box, its bounds, and the passes ask here for its true normals and depths.
import { BLOCK_ROWS } from '../../../../core/kernels/constants';
import { getInt } from '../../../../core/kernels/rows';
import { oriented, scatter, solids } from '../../../../generated/layout';
import { BLOCK_TAG } from '../../collision/kernels/block';
import { gapBetweenForms } from '../../collision/kernels/form-geometry';
import { TAG_ORIENTED } from '../../collision/kernels/format';
import { shrunkForm } from '../../collision/kernels/forms';
import { lastNormal } from '../../collision/kernels/geometry';
import { formAt } from '../../collision/kernels/shape';
import { FLOAT_EPSILON } from '../../movement/kernels/vectors';
import { bodyOf, FLAGS, HALF_X, HALF_Y, isRound, ORIENTED, X, Y } from './body';

/** A 2D body is two vectors and its form is one, so the forms are half as far apart. */
// @inline
function bodyFormAt(body: usize): usize {
  return oriented.bodyForms + ((body - solids.bodies) >>> 1);
}

/** Gives ORIENTED, and a form, to the bodies of the oriented rows in the block that has just been filled. */
export function orientBodies(block: i32, rows: u64): void {
  for (let i = 0; i < BLOCK_ROWS; i++) {
    if (((rows >> i) & 1) == 0 || (getInt(scatter.block + BLOCK_TAG, i) & TAG_ORIENTED) == 0) continue;
    const body = bodyOf(block + i);
    // Like every body it is a rounding smaller than its shape, so that two that have been parted still touch.
    const furthest = max(abs(load<f32>(body, X)), abs(load<f32>(body, Y)));
    const slop = (furthest + max(load<f32>(body, HALF_X), load<f32>(body, HALF_Y))) * FLOAT_EPSILON;
    v128.store(bodyFormAt(body), shrunkForm(v128.load(formAt(block + i, false)), slop));
    store<i32>(body, load<i32>(body, FLAGS) | ORIENTED, FLAGS);
  }
}

// @inline
function formOf(body: usize): v128 {
  if (load<i32>(body, FLAGS) & ORIENTED) return v128.load(bodyFormAt(body));
  const halfX = load<f32>(body, HALF_X);
  return isRound(body) ? f32x4(0, 0, 0, halfX) : f32x4(halfX, load<f32>(body, HALF_Y), 0, 0);
}

/** The x and the y of the normal from one body to another, and their depth. */
export function collideBodies(a: usize, b: usize): v128 {
  const x = <f64>load<f32>(b, X) - load<f32>(a, X);
  const y = <f64>load<f32>(b, Y) - load<f32>(a, Y);
  const gap = gapBetweenForms(x, y, formOf(a), formOf(b));
  return f32x4(<f32>lastNormal().x, <f32>lastNormal().y, gap < 0 ? <f32>-gap : 0, 0);
}
