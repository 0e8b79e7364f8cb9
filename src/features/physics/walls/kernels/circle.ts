// The walls for a circle in 2D that is not a solid.
import { lowHalves } from '../../collision/kernels/memory';
import { largest } from '../../movement/kernels/vectors';
import { pushOutOfWalls } from './escape';
import { beginMover, findWallsTowards } from './mover';
import { ALL_FILTERS } from './search';
import { comeToRest, slideTo } from './slide';

/**
 * Pushes a circle out of the walls that it is in, and slides it towards `to`. Both places are x, y, 0 and 0. A wall counts
 * if its mask has `layer`. Returns the x and y of where the circle ends, and then the normal of the last wall that it
 * met on its way, or zeros.
 */
export function slideCircle(from: v128, to: v128, radius: f32, layer: i32): v128 {
  const mover = beginMover(from, f32x4(0, 0, 0, radius), layer | (ALL_FILTERS << 16), largest(f32x4.sub(to, from)));
  // One search then serves all three steps.
  findWallsTowards(mover, to);
  pushOutOfWalls(mover);
  // A circle that was pushed out makes its move from there.
  const normal = slideTo(mover, f32x4.add(to, f32x4.sub(mover.centre, from))) ? mover.hitNormal : f32x4.splat(0);
  comeToRest(mover);
  return lowHalves(mover.centre, normal);
}
