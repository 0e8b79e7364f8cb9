// The hooks for solids that turn; see collision/kernels/oriented.ts.

/** Gives TURNS, and a form, to the bodies of such rows in the block that has just been filled. */
export declare function orientBodies(block: i32, rows: u64): void;
/** The x and the y of the normal from one body to another, and their depth. */
export declare function meetBodies(a: usize, b: usize): v128;
