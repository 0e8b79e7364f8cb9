// Feeds a world from a replay as it steps, and shuts out live input and events until the replay ends.
import { formatCount, ShoalError } from '../core/errors.ts';
import { hashWorld } from './hash.ts';
import type { Simulation } from '../core/simulation.ts';
import { RULES } from '../core/settings.ts';
import { inputPlugin } from '../features/gameplay/input/index.ts';
import type { LogVisitor, ReplayFile } from './replay-file.ts';
import { loadSnapshot } from './snapshot.ts';
import { HASH, hashWords, TICK } from './steps.ts';

const EARLIER_RULES =
  ' It was made under earlier rules, and may have met a fault that has since been corrected: see CHANGELOG.md.';

export class Playback {
  ticksLeft: number;
  /** True while the replay itself is calling the world. */
  isFeeding = false;
  private readonly visitor: LogVisitor;
  private eventCounts: number[] = [];
  private paused = false;
  /** The latest tick at which the world was as recorded. */
  private agreedAt: number | undefined;
  /** The first difference. It is thrown once, and the replay can then go on unchecked. */
  private divergence: ShoalError | undefined;
  private hasDiverged = false;

  constructor(
    private readonly simulation: Simulation,
    private readonly file: ReplayFile,
  ) {
    this.ticksLeft = file.ticks;
    this.visitor = {
      input: (target, input) => simulation.get(inputPlugin).offerChecked(target, input),
      event: (type, values) => simulation.context.events.logOf(type).append(values),
      paused: (paused) => (simulation.paused = paused),
      reset: (params) => simulation.reset(params),
      load: (snapshot, dropUnknown) => loadSnapshot(simulation, snapshot, { dropUnknown }),
      hash: (high, low) => this.compare(high, low),
    };
  }

  beforeTick(): void {
    this.simulation.context.events.logs.forEach((log, type) => (log.length = this.eventCounts[type]));
    this.simulation.paused = this.paused;
    this.feedWhile((code) => code !== TICK);
    this.file.visit({});
    this.ticksLeft--;
  }

  /** Also after the first `setup`. What was recorded after the last tick happens with that tick. */
  afterTick(): void {
    this.feedWhile((code) => code === HASH || this.ticksLeft === 0);
    this.eventCounts = this.simulation.context.events.logs.map((log) => log.length);
    this.paused = this.simulation.paused;
  }

  /** The first difference, once. */
  takeDivergence(): ShoalError | undefined {
    const { divergence } = this;
    this.divergence = undefined;
    return divergence;
  }

  private feedWhile(wanted: (code: number) => boolean): void {
    const { file } = this;
    this.isFeeding = true;
    try {
      while (file.next !== undefined && wanted(file.next)) file.visit(this.visitor);
    } finally {
      this.isFeeding = false;
    }
  }

  private compare(high: number, low: number): void {
    if (this.hasDiverged) return;
    const { context, tickNumber } = this.simulation;
    const [ourHigh, ourLow] = hashWords(hashWorld(this.simulation, this.file.hashed));
    if (ourHigh === high && ourLow === low) return void (this.agreedAt = tickNumber);
    const since =
      this.agreedAt === undefined ? 'straight after "setup"' : `having agreed at tick ${formatCount(this.agreedAt)}`;
    this.hasDiverged = true;
    this.divergence = new ShoalError(
      'REPLAY_DIVERGED',
      `the world differs from the recording at tick ${formatCount(tickNumber)}, ${since}. Either the game has changed, ` +
        'or it uses Math.random, a clock or state outside the world, or the run was edited between ticks.' +
        (context.settings.rules < RULES ? EARLIER_RULES : ''),
    );
  }
}
