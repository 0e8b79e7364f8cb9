// Oriented shapes in the debug overlay.
import { atan2 } from '../../../../../core/kernels/trigonometry';
import { shapeX, shapeY } from '../../../collision/kernels/shape';
import { CELL_BOX_OUTLINE, CELL_DISC_OUTLINE } from '../../../../drawing/view/kernels/format';
import { add } from '../../../../drawing/view/kernels/overlay';
import { coreXOf, coreYOf, cosineOf, radiusOf, sineOf } from '../forms';
import { shapeForm } from './collision';

/** A capsule is a box between two circles. */
export function outlineOriented(colour: i32): void {
  const form = shapeForm();
  const isUpright = coreYOf(form) > coreXOf(form);
  const alongX = <f32>(isUpright ? -sineOf(form) : cosineOf(form));
  const alongY = <f32>(isUpright ? cosineOf(form) : sineOf(form));
  const half = <f32>max(coreXOf(form), coreYOf(form));
  const across = <f32>(2 * (min(coreXOf(form), coreYOf(form)) + radiusOf(form)));
  add(shapeX, shapeY, 2 * half, across, atan2(alongY, alongX), colour, CELL_BOX_OUTLINE);
  if (radiusOf(form) == 0) return;
  add(shapeX - alongX * half, shapeY - alongY * half, across, across, 0, colour, CELL_DISC_OUTLINE);
  add(shapeX + alongX * half, shapeY + alongY * half, across, across, 0, colour, CELL_DISC_OUTLINE);
}

/** A side that is this close to square with a direction counts as a face, whose middle is taken. */
const SQUARE: f64 = 0.001;

// @inline
function endOf(core: f64, share: f64): f64 {
  return abs(share) < SQUARE ? 0 : copysign(core, share);
}

export function furthestPoint(form: v128, x: f32, y: f32): v128 {
  const cosine = cosineOf(form);
  const sine = sineOf(form);
  const along = endOf(coreXOf(form), x * cosine + y * sine);
  const across = endOf(coreYOf(form), y * cosine - x * sine);
  const pointX = along * cosine - across * sine + x * radiusOf(form);
  return f32x4(<f32>pointX, <f32>(along * sine + across * cosine + y * radiusOf(form)), 0, 0);
}

export function isMetAtPoint(form: v128, x: f32, y: f32): bool {
  const isSquareToX = coreXOf(form) > 0 && abs(x * cosineOf(form) + y * sineOf(form)) < SQUARE;
  return !isSquareToX && !(coreYOf(form) > 0 && abs(y * cosineOf(form) - x * sineOf(form)) < SQUARE);
}
