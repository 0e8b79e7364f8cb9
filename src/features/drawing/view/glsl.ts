// Pieces of GLSL that several shaders share.

export const float = (value: number): string => value.toExponential();
export const vector = (values: readonly number[]): string => `vec${values.length}(${values.map(float)})`;
/** A `vec3`, from 0xRRGGBB. */
export const colour = (tint: number): string => vector([16, 8, 0].map((shift) => ((tint >> shift) & 255) / 255));

/** What pixi gives a vertex shader, and how six vertices make a quad. */
export const QUAD_VERTEX = `
uniform mat3 uProjectionMatrix;
uniform mat3 uWorldTransformMatrix;
uniform mat3 uTransformMatrix;
uniform vec4 uWorldColorAlpha;
uniform vec4 uColor;

// As a position, it leaves the quad undrawn.
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

// From 0, 0 to 1, 1.
vec2 cornerOfQuad() {
  return vec2((0x16 >> (gl_VertexID % 6)) & 1, (0x34 >> (gl_VertexID % 6)) & 1);
}

vec4 clipOf(vec2 place) {
  return vec4((uProjectionMatrix * uWorldTransformMatrix * uTransformMatrix * vec3(place, 1.0)).xy, 0.0, 1.0);
}`;

/** The declaration of a pixi uniform. */
export function vec4Uniform(x = 0, y = 0, z = 0, w = 0): { value: Float32Array; type: 'vec4<f32>' } {
  return { value: Float32Array.of(x, y, z, w), type: 'vec4<f32>' };
}
