// Arithmetic on four agents, or four pairs, at once.

// @inline
export function within(values: v128, limit: v128): v128 {
  return f32x4.pmin(limit, f32x4.pmax(f32x4.neg(limit), values));
}

// @inline
export function times(values: v128, factor: f32): v128 {
  return f32x4.mul(values, f32x4.splat(factor));
}

// @inline
export function dots(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by));
}

// @inline
export function positivePart(values: v128): v128 {
  return f32x4.pmax(f32x4.splat(0), values);
}

/** All bits of each lane that has its bit in `bits`. */
// @inline
export function lanesOf(bits: i32): v128 {
  return i32x4.ne(v128.and(i32x4.splat(bits), i32x4(1, 2, 4, 8)), i32x4.splat(0));
}
