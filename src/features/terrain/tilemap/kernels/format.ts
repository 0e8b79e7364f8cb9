// Numbers that the kernels and the TypeScript around them must agree on. This file is valid in both languages.

/** The most faces that one collider is reported to touch in a tick. */
export const MAX_FACES = 1024;
/** Room for the class `Face`. */
export const FACE_BYTES = 32;
/** A work item finds the walls' contacts with this many colliders. */
export const SLOTS_PER_ITEM = 4096;
