// What a run finds, as plain data. `--json` writes it, and the tables and the chart are made from it.

/** Calls of one contender, in milliseconds. */
export interface Timing {
  name: string;
  median: number;
  p99: number;
  samples: number;
  /** For work that is not Shoal's. */
  peer: boolean;
}

export type Target = { atLeast: number } | { atMost: number };

/** A ratio, a size or a count. Where it has a target, `met` says how it did. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  target?: Target;
  met?: boolean;
  /** For a ratio between Shoal and a peer: their timings' names, and how many times faster the peer was. */
  versus?: { own: string; peer: string; peerLead: number };
}

export interface TrialReport {
  suite: string;
  title: string;
  entities?: number;
  timings: Timing[];
  figures: Figure[];
  notes: string[];
  seconds: number;
  /** Why the trial did not finish. */
  error?: string;
}

export interface Hardware {
  cpu: string;
  cores: number;
  memoryGiB: number;
  system: string;
  node: string;
  /** Runnable processes over the minute before the run. Above 0.5 or so, something else had the cores too. */
  load: number;
}

export interface Report {
  version: 1;
  date: string;
  command: string;
  hardware: Hardware;
  trials: TrialReport[];
}

export function meets(value: number, target: Target): boolean {
  return 'atLeast' in target ? value >= target.atLeast : value <= target.atMost;
}
