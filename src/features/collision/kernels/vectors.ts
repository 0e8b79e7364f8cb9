// The response's arithmetic. A vector is x, y, z and 0. A size is a core's half extents, then the radius.
import { normalX, normalY, normalZ, separation } from './geometry';
import { pathX, pathY, pathZ, shapeCoreX, shapeCoreY, shapeCoreZ, shapeRadius, shapeX, shapeY, shapeZ } from './shape';

// @inline
export function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}

// @inline
export function scaled(a: v128, factor: f32): v128 {
  return f32x4.mul(a, f32x4.splat(factor));
}

/** The dot product, in every lane. */
// @inline
export function dots(a: v128, b: v128): v128 {
  const products = f32x4.mul(a, b);
  const pairs = f32x4.add(products, i32x4.shuffle(products, products, 1, 0, 3, 2));
  return f32x4.add(pairs, i32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
}

// @inline
export function dot(a: v128, b: v128): f32 {
  const products = f32x4.mul(a, b);
  return f32x4.extract_lane(products, 0) + f32x4.extract_lane(products, 1) + f32x4.extract_lane(products, 2);
}

/** The normal that geometry.ts last found. */
// @inline
export function lastNormal(): v128 {
  return vector(<f32>normalX, <f32>normalY, <f32>normalZ);
}

/** `separation` for vectors. */
// @inline
export function separationOf(offset: v128, size: v128): f32 {
  return <f32>(
    separation(
      f32x4.extract_lane(offset, 0),
      f32x4.extract_lane(offset, 1),
      f32x4.extract_lane(offset, 2),
      f32x4.extract_lane(size, 0),
      f32x4.extract_lane(size, 1),
      f32x4.extract_lane(size, 2),
      f32x4.extract_lane(size, 3),
    )
  );
}

// The shape that shape.ts last read.

// @inline
export function shapeCentre(): v128 {
  return vector(shapeX, shapeY, shapeZ);
}

// @inline
export function shapeSize(): v128 {
  return f32x4(<f32>shapeCoreX(), <f32>shapeCoreY(), <f32>shapeCoreZ(), <f32>shapeRadius());
}

// @inline
export function shapePath(): v128 {
  return vector(pathX, pathY, pathZ);
}
