// What the `mode` columns hold. This file is valid in both languages.

export const CONFINE_BOUNCE = 0;
export const CONFINE_CLAMP = 1;
export const CONFINE_WRAP = 2;
export const CONFINE_DESTROY = 3;

export const PATTERN_SINE = 1;
export const PATTERN_ZIGZAG = 2;
export const PATTERN_FOLLOW = 3;
