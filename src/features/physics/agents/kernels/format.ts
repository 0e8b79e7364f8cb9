// The agents' data in the buffer. This file is valid as AssemblyScript and as TypeScript.

export const MIN_MASS = 1e-15;
export const MAX_MASS = 1e15;
/** An agent that is scaled down further than this parts from nothing. */
export const MIN_RADIUS = 1e-6;
/** A mass beside which every agent's is nothing. */
export const IMMOVABLE = 1e30;

/**
 * Each row that has a moving collider has a body, which lasts for one collision pass. It is two vectors, on one cache line:
 *   - The x and y of its step in this tick, its mass and its team. The mass is IMMOVABLE for a moving solid, and 0 for a
 *     collider that takes no part. Its lowest bits hold the agent's drive.
 *   - Sums over its neighbours, as whole numbers: the x and y of their pushes, its steering, and its shares of the parting.
 */
export const BODY_WORDS = 8;
export const BODY_MASS = 8;
export const BODY_SUMS = 16;
/** Pushes count this many quanta to the agent's radius, and shares as many to 1. */
export const QUANTA = 8192;
/** Steering is the brake in the low 16 bits and the turn to the right in the high 16, with this many quanta to a step. */
export const STEERING_QUANTA = 256;
/**
 * An agent that walks has a drive of 4. One that stands has one less than the most driven friend that it overlaps, so the
 * drive of a walker reaches three agents far. Such an agent has no use for steering: that word counts its friends with
 * a drive above 1, 2 and 3, in its three high bytes.
 */
export const WALKING_DRIVE = 4;
export const DRIVE_BITS = 3;
/** Few agents are shoved, so those sums are apart: x, y, and their squares in 64 bits. They are 0 between passes. */
export const SHOVE_WORDS = 4;

/** Overlaps wait in columns for their pushes to be worked out, at most this many at a time. */
export const OVERLAP_BATCH = 256;
export const OVERLAP_COLUMNS = 22;

/** The room for a `LoneWall`. */
export const LONE_WALL_BYTES = 64;

// The header, in words.
/** The OR of the agents' layers, and that of the moving solids'. Each has NO_LAYER too, for one that is in none. */
export const HEADER_AGENT_LAYERS = 0;
export const HEADER_SOLID_LAYERS = 1;
/** One more than a row whose Agent is misused. */
export const HEADER_MISUSED = 2;
/** Set once a wall has stopped a long step. */
export const HEADER_ANY_STOPPED = 3;
export const HEADER_ANY_SHOVED = 4;
export const HEADER_WORDS = 5;
export const NO_LAYER = 1 << 16;
