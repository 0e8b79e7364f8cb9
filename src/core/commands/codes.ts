// A command in a stream is its code, then its arguments.

export const SPAWN = 0;
export const DESTROY = 1;
export const ADD = 2;
export const REMOVE = 3;
export const SET = 4;
export const EMIT = 5;
export const INCREMENT = 6;
export const INCREMENT_RESOURCE = 7;
/**
 * Most spawns. Only the position of the parts follows, and the mask that they give. The parts are in a side stream, so
 * that the lead need not read them. SPAWN is for parts that name a provisional handle, and for the race checker.
 */
export const QUICK_SPAWN = 8;
export const INCREMENT_ELEMENT = 9;
/** The features' own commands count from here, in the order of the schema. */
export const FIRST_FEATURE_CODE = 10;
