// A model of a machine with many cores, from the profile of a tick on one thread. Each timed work item goes to the core
// that is free first, and all else stays on one core. The cores are ideal: they share no cache and wake at once.
import type { TickProfile } from 'shoal-engine';

export function dealtTo(cores: number, itemMs: readonly number[]): number {
  const busy = new Array<number>(cores).fill(0);
  for (const ms of itemMs) busy[busy.indexOf(Math.min(...busy))] += ms;
  return Math.max(...busy);
}

/** How long the tick would take. */
export function modelledMs({ threads: [spans] }: TickProfile, cores: number): number {
  return spans.reduce((sum, { start, end, itemMs }) => sum + (itemMs ? dealtTo(cores, itemMs) : end - start), 0);
}
