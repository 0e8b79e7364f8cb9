// A server's timer.
import { asShoalError, ShoalError } from '../../core/errors.ts';
import type { Server } from './server.ts';

/** Ticks that are later than this are not made up: a slow machine slows the game. */
const MAX_LATE_MS = 100;

/** Steps at a fixed rate, and lets the sockets be read between any two ticks. Returns how to stop. */
export function keepTime(server: Pick<Server, 'world' | 'step'>, onError: (error: ShoalError) => void): () => void {
  const period = server.world.dt * 1000;
  let due = performance.now();
  let timer: NodeJS.Timeout | undefined = setTimeout(function tick() {
    try {
      server.step();
    } catch (thrown) {
      return onError(asShoalError('SYSTEM_FAILED', 'the server failed', thrown));
    }
    const now = performance.now();
    due = Math.max(due + period, now - MAX_LATE_MS);
    timer &&= setTimeout(tick, Math.max(due - now, 0));
  });
  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}
