// Feeds a world from a replay as it steps, and shuts out live input and events until the replay ends.
import { formatCount, ShoalError, warn } from '../core/errors.ts';
import { hashParts, sumOf } from './hash.ts';
import type { Simulation } from '../core/simulation.ts';
import { RULES } from '../core/settings.ts';
import { inputPlugin } from '../features/gameplay/input/index.ts';
import type { ReplayFile } from './replay-file.ts';
import type { LogVisitor } from './replay-log.ts';
import { loadSnapshot } from './snapshot.ts';
import { HASH, HASH_PARTS, TICK } from './replay-format.ts';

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
  private isChecking = true;

  constructor(
    private readonly simulation: Simulation,
    private readonly file: ReplayFile,
  ) {
    this.ticksLeft = file.log.ticks;
    this.visitor = {
      input: (target, input) => simulation.get(inputPlugin).offerChecked(target, input),
      event: (...recorded) => {
        const event = file.eventOf(...recorded);
        if (event) simulation.context.events.logOf(event[0]).append(event[1]);
      },
      paused: (paused) => (simulation.paused = paused),
      reset: (params) => simulation.restarter.reset(params),
      load: (snapshot, dropUnknown) => loadSnapshot(simulation, snapshot, { dropUnknown }),
      hash: (hash, parts) => this.compare(hash, parts),
    };
  }

  beforeTick(): void {
    this.simulation.context.events.logs.forEach((log, type) => (log.length = this.eventCounts[type]));
    this.simulation.paused = this.paused;
    this.feedWhile((code) => code !== TICK);
    this.file.log.visit({});
    this.ticksLeft--;
  }

  /** Also called after the first `setup`. After the final tick, it applies all the entries that are left. */
  afterTick(): void {
    this.feedWhile((code) => code === HASH || code === HASH_PARTS || this.ticksLeft === 0);
    this.eventCounts = this.simulation.context.events.logs.map((log) => log.length);
    this.paused = this.simulation.paused;
  }

  /** Returns the first difference, and then never again. */
  takeDivergence(): ShoalError | undefined {
    const { divergence } = this;
    this.divergence = undefined;
    return divergence;
  }

  private feedWhile(wanted: (code: number) => boolean): void {
    const { log } = this.file;
    this.isFeeding = true;
    try {
      while (log.next !== undefined && wanted(log.next)) log.visit(this.visitor);
    } finally {
      this.isFeeding = false;
    }
  }

  /** What the game has dropped since can be taken out of a hash only if that comes with its parts. */
  private compare(hash: bigint, parts?: ReadonlyMap<string, bigint>): void {
    if (!this.isChecking) return;
    const { hashed, dropped, log } = this.file;
    const ours = hashParts(this.simulation, hashed);
    if (sumOf([...ours.values(), ...dropped.map((name) => parts?.get(name) ?? 0n)]) === hash) {
      this.agreedAt = this.simulation.tickNumber;
    } else if (parts || dropped.length === 0) {
      const differs = (name: string): boolean => sumOf([ours.get(name) ?? 0n]) !== (parts!.get(name) ?? 0n);
      const names = parts ? [...parts.keys()].filter((name) => !dropped.includes(name) && differs(name)) : [];
      this.divergence = this.diverged(names);
      this.isChecking = false;
    } else if (log.partNames.length === 0) {
      warn(`this replay runs unchecked: its hashes cover ${dropped[0]}, which "renamed" has dropped.`);
      this.isChecking = false;
    }
  }

  private diverged(names: string[]): ShoalError {
    const { context, tickNumber } = this.simulation;
    const [{ rules }, { version }] = [context.settings, context.schema.game];
    const since =
      this.agreedAt === undefined ? 'straight after "setup"' : `having agreed at tick ${formatCount(this.agreedAt)}`;
    const sentences = [
      `the world differs from the recording at tick ${formatCount(tickNumber)}, ${since}.`,
      names.length > 0 &&
        `It differs in ${names.slice(0, 3).join(', ').slice(0, 200)}${names.length > 3 ? ' and more' : ''}.`,
      'Either the game has changed, or it uses Math.random, a clock or state outside the world, or the run was edited between ticks.',
      this.file.version < version &&
        `Version ${this.file.version} of the game recorded it, and this is version ${version}.`,
      rules < RULES &&
        `It was made under earlier rules (rules ${rules}, and this release has rules ${RULES}), and may have met a fault ` +
          "that has since been corrected: see Shoal's CHANGELOG.md.",
    ];
    return new ShoalError('REPLAY_DIVERGED', sentences.filter(Boolean).join(' '));
  }
}
