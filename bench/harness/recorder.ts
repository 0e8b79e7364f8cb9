// What a trial measures with, and reports to.
//
// A machine's speed drifts from one second to the next. So contenders take turns, in rounds of short bursts, and each
// one's samples are pooled: whatever slows a round slows them all.
import { Bench } from 'tinybench';
import { meets, type Figure, type Target, type Timing } from './report.ts';

export interface Contender {
  name: string;
  /** The timed call. */
  run(): unknown;
  /** Untimed, before each call. */
  beforeEach?(): void;
  /** True if this is not Shoal's. */
  peer?: boolean;
}

export interface Effort {
  /** How long each contender is timed for, over all rounds. The default is 600. */
  ms?: number;
  /** A contender is called at least once in each. The default is 8. */
  rounds?: number;
  /** How long each contender runs first. V8 optimises WebAssembly only between calls. The default is 400. */
  warmUpMs?: number;
  /** In place of `ms`: exactly this many calls in each burst, which keeps simulations in step. */
  calls?: number;
}

/** A call this short is made once more at the start of a burst, untimed, to win back the caches and wake the helpers. */
const SHORT_CALL_MS = 40;
const FULL_EFFORT = 3;

function percentile(sorted: readonly number[], share: number): number {
  const at = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return below + (above - below) * (at % 1);
}

/** Times calls for `time` ms, and at least `iterations` of them. Gives each one's length, shortest first. */
export function burst({ name, run, beforeEach }: Contender, time: number, iterations: number): number[] {
  const bench = new Bench({ time, iterations, warmup: false, retainSamples: true, throws: true });
  // Whatever `run` returns stays out of tinybench's sight, which would read it as a duration or a promise.
  const [{ result }] = bench.add(name, () => void run(), { async: false, beforeEach }).runSync();
  if (result.state !== 'completed') throw new Error(`${name} was ${result.state}.`);
  return result.latency.samples!;
}

export class Recorder {
  readonly timings: Timing[] = [];
  readonly figures: Figure[] = [];
  readonly notes: string[] = [];

  /** `progress` shows what the trial is doing now. */
  constructor(
    private readonly full: boolean,
    readonly progress: (activity: string) => void,
  ) {}

  /** Warms the contenders up and times them in turns. Reports their timings, and returns them in the same order. */
  compare(contenders: Contender[], { ms = 600, rounds = 8, warmUpMs = 400, calls }: Effort = {}): Timing[] {
    const burstMs = calls ? 0 : ms / rounds;
    if (this.full && !calls) rounds *= FULL_EFFORT;
    const isShort = contenders.map((contender) => {
      if (warmUpMs === 0) return false;
      this.progress(`warming up ${contender.name}`);
      return burst(contender, warmUpMs, 1)[0] < SHORT_CALL_MS && !calls;
    });
    globalThis.gc?.();

    const bursts = contenders.map((): number[][] => []);
    for (let round = 1; round <= rounds; round++) {
      this.progress(`round ${round} of ${rounds}`);
      contenders.forEach((contender, i) => {
        if (isShort[i]) burst(contender, 0, 1);
        bursts[i].push(burst(contender, burstMs, calls ?? 1));
      });
    }
    return contenders.map(({ name, peer }, i) => this.timing(name, bursts[i].flat(), peer));
  }

  /** Reports milliseconds that were measured elsewhere, such as in a browser. */
  timing(name: string, samples: readonly number[], peer = false): Timing {
    if (samples.length === 0) throw new Error(`${name} has no samples.`);
    const sorted = [...samples].sort((a, b) => a - b);
    const timing = {
      name,
      median: percentile(sorted, 0.5),
      p99: percentile(sorted, 0.99),
      samples: sorted.length,
      peer,
    };
    this.timings.push(timing);
    return timing;
  }

  /** Reports one median divided by another. */
  ratio(name: string, numerator: Timing, denominator: Timing, target?: Target): void {
    this.figure(name, numerator.median / denominator.median, '×', target);
    if (numerator.peer === denominator.peer) return;
    const [peer, own] = numerator.peer ? [numerator, denominator] : [denominator, numerator];
    this.figures.at(-1)!.versus = { own: own.name, peer: peer.name, peerLead: own.median / peer.median };
  }

  figure(name: string, value: number, unit: string, target?: Target): void {
    if (!Number.isFinite(value)) throw new Error(`"${name}" came out as ${value}.`);
    this.figures.push({ name, value, unit, ...(target && { target, met: meets(value, target) }) });
  }

  /** A sentence under the table: what a peer does more or less of, or which renderer ran. */
  note(text: string): void {
    this.notes.push(text);
  }
}

export function fastest(timings: Timing[]): Timing {
  return timings.reduce((best, timing) => (timing.median < best.median ? timing : best));
}
