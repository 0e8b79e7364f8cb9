// The latest readings of a running scene, one for each frame in which a new tick had ended.

export interface Reading {
  /** Since the scene started. */
  seconds: number;
  tick: number;
  tickMs: number;
  packMs: number;
  mainThreadMs: number;
  frameMs: number;
  entities: number;
  contacts: number;
}

export type Measure = Exclude<keyof Reading, 'seconds' | 'tick'>;

export interface Spread {
  median: number;
  p99: number;
}

export const WINDOW_SECONDS = 10;
const RATE_SECONDS = 1.5;

/** By nearest rank. `values` must not be empty. */
export function spreadOf(values: number[]): Spread {
  const sorted = [...values].sort((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1];
  return { median: at(0.5), p99: at(0.99) };
}

export class History {
  readings: Reading[] = [];

  add(reading: Reading): void {
    this.readings.push(reading);
    const oldest = reading.seconds - WINDOW_SECONDS;
    while (this.readings.length > 2 && this.readings[0].seconds < oldest) this.readings.shift();
  }

  column(name: keyof Reading): number[] {
    return this.readings.map((reading) => reading[name]);
  }

  /** Ticks a second of late, once there is enough to go by. */
  tickRate(): number | undefined {
    const last = this.readings.at(-1);
    const first = last && this.readings.findLast(({ seconds }) => seconds <= last.seconds - RATE_SECONDS);
    return first && (last.tick - first.tick) / (last.seconds - first.seconds);
  }

  spread(measure: Measure): Spread | undefined {
    return this.readings.length > 0 ? spreadOf(this.column(measure)) : undefined;
  }
}
