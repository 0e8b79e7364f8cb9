import { SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import { constant, defineMemory, perThread } from '../memory/regions.ts';

export const game = defineMemory('game', {
  dimensions: constant('i32', ({ game }) => game.dimensions),
  /** Seconds a tick. */
  dt: constant('f32', ({ game }) => 1 / game.tickRate),
  tickRate: constant('f64', ({ game }) => game.tickRate),
});

export const systems = defineMemory('systems', {
  /** The rows that this thread's current call is given. */
  rows: perThread(Uint32Array, SYSTEM_CHUNK_ROWS),
});

/** A job, or a system with `rowsPerCall`, is cut into at most this many work items, whatever the number of threads. */
export const MAX_FINE_ITEMS = 256;
