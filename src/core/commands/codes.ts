// A command in a stream is its code, then its arguments.

export const SPAWN = 0;
export const DESTROY = 1;
export const ADD = 2;
export const REMOVE = 3;
export const SET = 4;
export const EMIT = 5;
export const INCREMENT = 6;
export const INCREMENT_RESOURCE = 7;
/** The features' own commands count from here, in the order of the schema. */
export const FIRST_FEATURE_CODE = 8;
