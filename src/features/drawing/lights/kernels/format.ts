// What the kernel and the shaders agree on. This file is valid in both languages.
//
// A record is four texels of four words, all float32 but the tint. That of a light:
//   x, y and its angle
//   how far each of those has moved since the previous frame
//   its tint, intensity, radius and falloff
//   half of its cone's width, its softness or −1 for no shadows, and its height
// A shadow caster's has the same first two, and then its width, its height, and 1 if it is round.
export const RECORD_TEXELS = 4;
export const RECORD_WORDS = 4 * RECORD_TEXELS;
export const RECORDS_PER_ROW = 256;
/** Two lights share a row of the shadow map, and WebGL2 promises 2,048 rows. */
export const MAX_LIGHTS = 4096;
export const MAX_CASTERS = 16384;
