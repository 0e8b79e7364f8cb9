// The latest stamps lie in a ring, which the lead writes and the page uploads. A stamp is a sprite's record (see
// view/kernels/format.ts) that never moves, so the words for its motion say instead in which tick it is gone, and for
// how many ticks before that it fades. One that stays has 0 in both.
import { array, defineDrawnMemory, type Sizing } from '../../../core/memory/regions.ts';
import { TEXEL_WORDS } from '../view/kernels/format.ts';

export const END_WORD = 2;
export const FADE_SHIFT = 16;

// What each of the three frames says. Stamps are numbered as they come.
export const FIRST = 0;
export const NEXT = 1;
/** Ticks that the world has run unpaused. */
export const CLOCK = 2;
/** Goes up when all stamps are wiped. */
export const EPOCH = 3;
const HEADER_LENGTH = 4;

const ringWords = ({ ringSize }: Sizing & { ringSize: number }): number => ringSize * TEXEL_WORDS;

export const stampsMemory = defineDrawnMemory('stamps', {
  poses: array(Uint32Array, ringWords),
  looks: array(Uint32Array, ringWords),
  headers: array(Float64Array, 3 * HEADER_LENGTH),
});
