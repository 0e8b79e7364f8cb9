// The hooks for colliders that turn. Every use is under `ORIENTED`, so none is compiled into this feature's kernels.
// The plugin's own build of them puts features/physics/oriented/kernels/hooks/collision.ts in place of this file.

export const ORIENTED = false;

/** Whether the shape that was just read turns. Its half extents are then only its bounds. */
export declare function isOriented(): bool;
/** That shape, whether it turns or not, as a form: its core's half extents, its turn and its radius. */
export declare function shapeForm(): v128;

// These finish reading a shape.
export declare function orientRow(row: i32, scaleX: f32, scaleY: f32): void;
export declare function orientSlot(slot: i32): void;

/** Which rows of a block, or of four, have a collider that turns. */
export declare function orientedRows(firstRow: i32): u64;
export declare function orientedLanes(row: i32): v128;
/** Keeps the form of the row that was just read for the index last named, and returns the tag for its record. */
export declare function keepForm(tag: i32): i32;
export declare function keepFormsFor(index: i32): void;

/** What `separation` and `timeOfImpact` are for boxes that do not turn. */
export declare function gapBetweenForms(x: f64, y: f64, first: v128, second: v128): f64;
export declare function timeBetweenForms(x: f64, y: f64, dx: f64, dy: f64, first: v128, second: v128, limit: f64): f64;
export declare function reachOf(form: v128, x: f64, y: f64): f64;
export declare function leastHalfOfForm(form: v128): f32;
export declare function shrunkForm(form: v128, skin: f32): v128;
