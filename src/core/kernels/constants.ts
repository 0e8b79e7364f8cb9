// Numbers that the kernels and the TypeScript around them must agree on. This file is valid in both languages.

export const ROW_BITS = 22;
export const ROW_MASK = (1 << ROW_BITS) - 1;

/** Rows under one summary word. A block's matches fit a 64-bit mask. */
export const BLOCK_ROWS = 64;
/** Rows in one call of a user's system. Results may depend on it, so it never varies. */
export const SYSTEM_CHUNK_ROWS = 2048;
/** Rows in one call of a built-in kernel, which does less per row than a user's system. */
export const CHUNK_ROWS = 8192;
/** A costly kernel takes a system's chunk in this many slices, so that many threads finish together. */
export const SLICES = 4;
export const SLICE_ROWS = SYSTEM_CHUNK_ROWS / SLICES;

/** The mask bit that every live entity has. */
export const ALIVE = 1;

/** Numbers in a page of queued commands. The last of them says where the stream goes on. */
export const PAGE_LENGTH = 512;
export const PAGE_LINK = PAGE_LENGTH - 1;
/** Queued spawns whose fields one work item writes, and how many can wait for that. */
export const SPAWN_BATCH = 16;
export const MAX_UNWRITTEN = 16384;
/** The rows of this many commands are fetched before any is applied. More would not stay in the cache. */
export const MAX_PREFETCHED = 2048;
