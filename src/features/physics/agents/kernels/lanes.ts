// Arithmetic on four agents, or four pairs, at once.

// @inline
export function within(values: v128, limit: v128): v128 {
  return f32x4.pmin(limit, f32x4.pmax(f32x4.neg(limit), values));
}

// @inline
export function positivePart(values: v128): v128 {
  return f32x4.pmax(f32x4.splat(0), values);
}
