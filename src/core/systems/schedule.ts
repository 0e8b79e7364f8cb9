// A tick is a list of turns: its start, each system's, and its end. A turn is a list of steps, which features and the
// game's systems supply. A networked client's tick, and its prediction, are the same loop over fewer steps. So is a lockstep
// client's guess at its own player, on that one row.
import type { AnyComponent } from '../definitions/component.ts';
import { ShoalError } from '../errors.ts';
import type { Freshness } from './freshness.ts';
import type { Guess } from './guess.ts';
import type { System } from './system.ts';

/** An ordinary tick; a tick of a client, which follows a server; or a client's guess at what one input does. */
export type Mode = 'tick' | 'client' | 'prediction';

export const PREDICTED: readonly Mode[] = ['tick', 'prediction'];
export const ON_CLIENTS: readonly Mode[] = ['tick', 'client'];
export const ALWAYS: readonly Mode[] = ['tick', 'client', 'prediction'];

export interface Step<State = never> {
  /** Other steps know it as `<plugin>.<name>`, such as 'collision.findContacts'. */
  readonly name: string;
  readonly at: 'start' | System | 'end';
  /** Steps of the same turn. A step of a plugin that the game does not have is ignored. */
  readonly before?: readonly string[];
  readonly after?: readonly string[];
  /** By default only 'tick'. */
  readonly modes?: readonly Mode[];
  readonly whilePaused?: boolean;
  /** Derived components, which are brought up to date before it. */
  readonly reads?: readonly AnyComponent[];
  /** Components whose columns it writes directly, and what every row that it writes has and lacks. */
  readonly writes?: readonly AnyComponent[];
  readonly with?: readonly AnyComponent[];
  readonly without?: readonly AnyComponent[];
  run?(state: State, paused: boolean): void;
  /** Does what `run` does to one row. It may change only components, which the guess then puts back. */
  runOnRow?(state: State, guess: Guess): void;
}

/** A step, with the name and the state of the plugin that it belongs to. */
export interface BoundStep {
  readonly step: Step;
  readonly plugin: string;
  readonly state: unknown;
}

/**
 * The steps in the order of their plugins, except that a step moves up to just before the first that must wait for it.
 * A plugin's own steps in a turn keep the order in which it lists them.
 */
function orderSteps(steps: readonly BoundStep[]): BoundStep[] {
  const nameOf = ({ plugin, step }: BoundStep): string => `${plugin}.${step.name}`;
  const waitsFor = new Map(steps.map((bound): [BoundStep, BoundStep[]] => [bound, []]));
  const find = (name: string, from: BoundStep): BoundStep[] => {
    const found = steps.filter((other) => other.step.at === from.step.at && nameOf(other) === name);
    if (found.length > 0 || !steps.some(({ plugin }) => name.startsWith(`${plugin}.`))) return found;
    throw new ShoalError(
      'NOT_LISTED',
      `the step ${nameOf(from)} is ordered against ${name}, which is not in its turn.`,
    );
  };
  steps.forEach((bound, i) => {
    const { at, before = [], after = [] } = bound.step;
    const own = steps.slice(0, i).filter(({ plugin, step }) => plugin === bound.plugin && step.at === at);
    waitsFor.get(bound)!.push(...own, ...after.flatMap((name) => find(name, bound)));
    for (const later of before.flatMap((name) => find(name, bound))) waitsFor.get(later)!.push(bound);
  });

  const ordered = new Set<BoundStep>();
  const visit = (bound: BoundStep, path: BoundStep[]): void => {
    if (ordered.has(bound)) return;
    if (path.includes(bound)) {
      throw new ShoalError('ORDER_CYCLE', `these steps wait for each other: ${path.map(nameOf).join(', ')}.`);
    }
    for (const earlier of waitsFor.get(bound)!) visit(earlier, [...path, bound]);
    ordered.add(bound);
  };
  for (const bound of steps) visit(bound, []);
  return [...ordered];
}

/** A step as a tick reads it. Steps come in many shapes, which V8 is slow to read, and these copies all have one. */
interface ReadyStep extends Pick<Step, 'whilePaused' | 'reads' | 'writes' | 'with' | 'without'> {
  run?(paused: boolean): void;
}

function ready({ step, state }: BoundStep): ReadyStep {
  const { whilePaused, reads, writes, without } = step;
  return { whilePaused, reads, writes, with: step.with, without, run: step.run?.bind(step, state as never) };
}

interface Turn {
  readonly name: string;
  /** The index of its system, or −1. */
  readonly system: number;
  readonly steps: readonly ReadyStep[];
}

export class Schedule {
  private readonly turns: Record<Mode, Turn[]>;
  private readonly steps: readonly BoundStep[];

  constructor(
    systems: readonly System[],
    steps: readonly BoundStep[],
    private readonly freshness: Freshness,
    private readonly onTurn: (name: string, system: number) => void,
  ) {
    const ordered = orderSteps(steps);
    const places = ['start', ...systems, 'end'] as const;
    this.steps = places.flatMap((at) => ordered.filter(({ step }) => step.at === at));
    const turnsOf = (mode: Mode): Turn[] =>
      places.map((at, i) => ({
        name: at === 'start' ? '(input)' : at === 'end' ? '(end of tick)' : at.name,
        system: typeof at === 'string' ? -1 : i - 1,
        steps: ordered.filter(({ step }) => step.at === at && (step.modes ?? ['tick']).includes(mode)).map(ready),
      }));
    this.turns = { tick: turnsOf('tick'), client: turnsOf('client'), prediction: turnsOf('prediction') };
  }

  runOnRow(guess: Guess): void {
    for (const { step, state } of this.steps) step.runOnRow?.(state as never, guess);
    guess.tickNumber++;
  }

  run(mode: Mode, paused: boolean): void {
    const { freshness } = this;
    freshness.afterUserCode();
    for (const turn of this.turns[mode]) {
      if (mode !== 'prediction') this.onTurn(turn.name, turn.system);
      for (const step of turn.steps) {
        if (paused && !step.whilePaused) continue;
        if (step.reads) freshness.willRead(step.reads);
        step.run?.(paused);
        if (step.writes) freshness.wrote(step.writes, step.with, step.without);
      }
    }
  }
}
