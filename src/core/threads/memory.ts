import { array, constant, defineMemory, perThread, threadNumber } from '../memory/regions.ts';

/** Words that one thread writes often get a stretch this long, so that no other thread's share its cache line. */
export const LINE_BYTES = 128;

export const pool = defineMemory('pool', {
  thread: threadNumber,
  threads: constant('i32', ({ threads }) => threads),
  signals: array(Int32Array, 64),
  /** The first failure, as JSON. */
  report: array(Uint8Array, 32_768),
  shares: array(Int32Array, ({ threads }) => (threads * LINE_BYTES) / 4),
  /** See kernels/prefetch.ts. */
  unread: perThread(Int32Array, 1),
  stopwatch: array(Float64Array, ({ threads }) => (threads * LINE_BYTES) / 8),
});

/** What the lead of a page's world says of itself; see workers/lead-status.ts. */
export const leadStatus = defineMemory('leadStatus', {
  words: array(Int32Array, 2),
  stats: array(Float64Array, 32),
});
