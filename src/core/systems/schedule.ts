// A tick is a list of turns: its start, each system's, and its end. A turn is a list of steps, which features and the
// game's systems supply. A networked client's tick, and its prediction, are the same loop over fewer steps.
import type { AnyComponent } from '../definitions/component.ts';
import type { Freshness } from './freshness.ts';
import type { System } from './system.ts';

/** An ordinary tick; a tick of a client, which follows a server; or a client's guess at what one input does. */
export type Mode = 'tick' | 'client' | 'prediction';

export const PREDICTED: readonly Mode[] = ['tick', 'prediction'];
export const ON_CLIENTS: readonly Mode[] = ['tick', 'client'];
export const ALWAYS: readonly Mode[] = ['tick', 'client', 'prediction'];

// Values of `order`.
export const EARLY = -1;
export const LATE = 1;
export const LAST = 2;

export interface Step<State = never> {
  readonly at: 'start' | System | 'end';
  /** Its place in that turn, by default 0. Ties go in the order of the plugins. */
  readonly order?: number;
  /** By default only 'tick'. */
  readonly modes?: readonly Mode[];
  readonly whilePaused?: boolean;
  /** Derived components, which are brought up to date before it. */
  readonly reads?: readonly AnyComponent[];
  /** Components whose columns it writes directly, and what every row that it writes has. */
  readonly writes?: readonly AnyComponent[];
  readonly with?: readonly AnyComponent[];
  run?(state: State, paused: boolean): void;
}

/** A step, with the state of the feature that it belongs to. */
export type BoundStep = readonly [step: Step, state: unknown];

interface Turn {
  readonly name: string;
  /** The index of its system, or −1. */
  readonly system: number;
  readonly steps: readonly BoundStep[];
}

export class Schedule {
  private readonly turns: Record<Mode, Turn[]>;

  constructor(
    systems: readonly System[],
    steps: readonly BoundStep[],
    private readonly freshness: Freshness,
    private readonly onTurn: (name: string, system: number) => void,
  ) {
    const ordered = [...steps].sort(([a], [b]) => (a.order ?? 0) - (b.order ?? 0));
    const turnsOf = (mode: Mode): Turn[] =>
      (['start', ...systems, 'end'] as const).map((at, i) => ({
        name: at === 'start' ? '(input)' : at === 'end' ? '(end of tick)' : at.name,
        system: typeof at === 'string' ? -1 : i - 1,
        steps: ordered.filter(([step]) => step.at === at && (step.modes ?? ['tick']).includes(mode)),
      }));
    this.turns = { tick: turnsOf('tick'), client: turnsOf('client'), prediction: turnsOf('prediction') };
  }

  run(mode: Mode, paused: boolean): void {
    const { freshness } = this;
    freshness.afterUserCode();
    for (const turn of this.turns[mode]) {
      if (mode !== 'prediction') this.onTurn(turn.name, turn.system);
      for (const { 0: step, 1: state } of turn.steps) {
        if (paused && !step.whilePaused) continue;
        if (step.reads) freshness.willRead(step.reads);
        step.run?.(state as never, paused);
        if (step.writes) freshness.wrote(step.writes, step.with);
      }
    }
  }
}
