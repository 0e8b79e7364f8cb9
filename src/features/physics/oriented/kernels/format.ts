// Numbers that the kernels and the TypeScript around them must agree on. This file is valid in both languages.

/** 2^-60, the radius of a shape with sharp corners. It marks the shape as one that turns, and counts as 0. */
export const LEAST_RADIUS = 8.673617379884035e-19;
/** A form is one vector; see forms.ts. */
export const FORM_NUMBERS = 4;
/** In a record's tag: the record has only the bounds of its shape. */
export const TAG_ORIENTED = 1 << 27;
