// The hooks for drawing colliders that turn; see collision/kernels/oriented.ts.

/** Adds up to three records for the shape that was just read. */
export declare function outlineOriented(colour: i32): void;
/** The point of a form that is furthest along a unit vector, and whether it is alone in that or part of a flat side. */
export declare function furthestPoint(form: v128, x: f32, y: f32): v128;
export declare function isMetAtPoint(form: v128, x: f32, y: f32): bool;
