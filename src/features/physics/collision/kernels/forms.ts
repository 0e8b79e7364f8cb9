// A form is a rounded box that may be turned, as one vector: its core's two half extents, its turn and its radius.
// The turn is the tangent of half its angle, from which a unit vector follows with no trigonometry. The angle is at most
// an eighth of a circle either way, since a box is the same after a quarter with its sides swapped.
// So a circle's or a plain box's size, with 0 for its z, is already its form.

/** A float32 angle that means a quarter turn misses it by less than this. */
const LEAST_SINE: f64 = 2e-7;

// @inline
export function coreXOf(form: v128): f64 {
  return f32x4.extract_lane(form, 0);
}

// @inline
export function coreYOf(form: v128): f64 {
  return f32x4.extract_lane(form, 1);
}

// @inline
export function turnOf(form: v128): f64 {
  return f32x4.extract_lane(form, 2);
}

// @inline
export function formRadiusOf(form: v128): f64 {
  return f32x4.extract_lane(form, 3);
}

// @inline
export function cosineOf(form: v128): f64 {
  return 2 / (1 + turnOf(form) * turnOf(form)) - 1;
}

// @inline
export function sineOf(form: v128): f64 {
  return turnOf(form) * (2 / (1 + turnOf(form) * turnOf(form)));
}

/** `x` and `y` are the direction of the core's x axis, at any length above 0. */
export function formAlong(x: f64, y: f64, coreX: f32, coreY: f32, radius: f32): v128 {
  const isSteep = abs(y) > abs(x);
  const slope = isSteep ? -x / y : y / x;
  const turn = abs(slope) < LEAST_SINE ? 0 : slope / (1 + sqrt(1 + slope * slope));
  return f32x4(isSteep ? coreY : coreX, isSteep ? coreX : coreY, <f32>turn, radius);
}

/** How far a form reaches from its centre along a unit vector. */
// @inline
export function reachOf(form: v128, x: f64, y: f64): f64 {
  const cosine = cosineOf(form);
  const sine = sineOf(form);
  return coreXOf(form) * abs(x * cosine + y * sine) + coreYOf(form) * abs(y * cosine - x * sine) + formRadiusOf(form);
}

/** Half of a form's thickness where it is thinnest. */
export function leastHalfOfForm(form: v128): f32 {
  return <f32>(min(coreXOf(form), coreYOf(form)) + formRadiusOf(form));
}

/** The form with a thin skin taken off: from its radius, and as far as that is not enough, from its core. */
export function shrunkForm(form: v128, skin: f32): v128 {
  const rest = max<f32>(skin - <f32>formRadiusOf(form), 0);
  return f32x4.pmax(f32x4.sub(form, f32x4(rest, rest, 0, skin)), f32x4(0, 0, -1, 0));
}

/** A side that is this close to square with a direction counts as a face, whose middle is taken. */
const SQUARE: f64 = 0.001;

// @inline
function endOf(core: f64, share: f64): f64 {
  return abs(share) < SQUARE ? 0 : copysign(core, share);
}

/** The point of a form that is furthest along a unit vector. */
export function furthestPoint(form: v128, x: f32, y: f32): v128 {
  const cosine = cosineOf(form);
  const sine = sineOf(form);
  const along = endOf(coreXOf(form), x * cosine + y * sine);
  const across = endOf(coreYOf(form), y * cosine - x * sine);
  const pointX = along * cosine - across * sine + x * formRadiusOf(form);
  return f32x4(<f32>pointX, <f32>(along * sine + across * cosine + y * formRadiusOf(form)), 0, 0);
}

/** Whether that point is alone, and not part of a flat side. */
export function isMetAtPoint(form: v128, x: f32, y: f32): bool {
  const isSquareToX = coreXOf(form) > 0 && abs(x * cosineOf(form) + y * sineOf(form)) < SQUARE;
  return !isSquareToX && !(coreYOf(form) > 0 && abs(y * cosineOf(form) - x * sineOf(form)) < SQUARE);
}
