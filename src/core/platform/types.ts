// What the two platforms, browser.ts and node.ts, have in common. `#platform` resolves to one of them.

/** A Web Worker, or Shoal's `Worker` in Node. */
export interface WorkerHandle {
  terminate(): unknown;
}

/** Starts one worker whose script calls `serve(game)`. */
export type WorkerFactory = () => WorkerHandle;
