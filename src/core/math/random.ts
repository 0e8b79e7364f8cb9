// Seeded randomness from 32-bit integer arithmetic, which every JavaScript engine does alike.

const TO_UNIT = 1 / 2 ** 32;

/** The step between the states of a mulberry32 generator. */
export const MULBERRY_STEP = 0x6d2b79f5;

/** The number in [0, 1) that mulberry32 gives for a state. */
export function mulberryOutput(state: number): number {
  let bits = Math.imul(state ^ (state >>> 15), state | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) * TO_UNIT;
}

/** Folds a value into a 32-bit hash, so that each bit of either changes about half of the result. */
export function mix(hash: number, value: number): number {
  let bits = (hash + Math.imul(value + 1, 0x9e3779b1)) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

export function hashText(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return hash;
}

export function unitFromHash(hash: number): number {
  return (hash >>> 0) * TO_UNIT;
}
