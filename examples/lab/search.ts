// "Find my limit": the most entities whose median tick fits in a sixtieth of a second.
// Time grows about in step with the count, so each measurement predicts the next count to try. That narrows a bracket
// of one count that holds and one that does not. Other work on the machine can only slow a probe, so a count that has
// held is believed, and the slow count at the bracket's end is tried twice.
import { MAX_ENTITIES, MIN_ENTITIES } from './settings.ts';

export const BUDGET_MS = 1000 / 60;
const FIRST_COUNT = 10_000;
/** A prediction is trusted this far, since too large a world is slow even to build. */
const MAX_LEAP = 5;
/** The search ends when the bracket's ends are within this ratio. */
const PRECISION = 1.06;
const MAX_PROBES = 24;

/** What one count did on one thread count. */
export interface Probe {
  threads: number;
  /** The count that was asked for. */
  entities: number;
  /** How many the world really had, if it ran: some scenes round the count, add walls, or spawn as they go. */
  alive?: number;
  /** Null if the world could not run; `error` then says why. */
  medianMs: number | null;
  p99Ms: number | null;
  error?: string;
}

export const holds = ({ medianMs }: Probe): boolean => medianMs !== null && medianMs <= BUDGET_MS;

/** 1, 2, 4 and so on, and `most` itself. */
export function threadCountsUpTo(most: number): number[] {
  const counts = [];
  for (let count = 1; count < most; count *= 2) counts.push(count);
  return [...counts, most];
}

/** The largest count that held, or 0. */
export function limitOf(probes: Probe[]): number {
  return Math.max(0, ...probes.filter(holds).map(({ entities }) => entities));
}

/** How many entities the world really had at the limit, or 0. */
export function aliveAtLimit(probes: Probe[]): number {
  const limit = limitOf(probes);
  return probes.find((probe) => probe.entities === limit && holds(probe))?.alive ?? 0;
}

/** What to try after these probes of one thread count, or undefined if the limit is known. */
export function nextCount(probes: Probe[]): number | undefined {
  const last = probes.at(-1);
  if (!last) return FIRST_COUNT;
  const low = limitOf(probes);
  const high = Math.min(...probes.map(({ entities }) => entities).filter((entities) => entities > low));
  if (low >= MAX_ENTITIES || probes.length >= MAX_PROBES) return undefined;
  if (high <= low * PRECISION || high <= MIN_ENTITIES) {
    const [first, second] = probes.filter(({ entities }) => entities === high);
    return second || first.error ? undefined : high;
  }

  const scale = Math.min(last.medianMs === null ? 1 / MAX_LEAP : BUDGET_MS / last.medianMs, MAX_LEAP);
  // Aiming a little past the prediction tends to close the bracket from its other end.
  const guess = last.entities * scale * PRECISION ** (holds(last) ? 0.8 : -0.8);
  const margin = (high / low) ** 0.15;
  const isBracketed = low > 0 && high < Infinity;
  const count = !isBracketed || (guess > low * margin && guess < high / margin) ? guess : Math.sqrt(low * high);
  return Math.min(Math.max(Number(count.toPrecision(3)), MIN_ENTITIES), MAX_ENTITIES);
}
