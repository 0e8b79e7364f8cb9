// A hot loop is compiled once for 2D and once for 3D. A type parameter does that; a constant argument would not.

export type Flat = u16;
export type Deep = u32;

// @inline
export function isDeep<D>(): bool {
  return sizeof<D>() == sizeof<Deep>();
}
