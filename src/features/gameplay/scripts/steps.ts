// The steps of a script, as a game writes them. They are plain data here; program.ts checks them.
import type { Component } from '../../../core/definitions/component.ts';
import type { Field } from '../../../core/definitions/fields.ts';
import type { Easing } from './easings.ts';

/** One step of a script. `Label` is where it can jump to. */
export interface ScriptStep<Label extends string = never> {
  readonly kind: 'wait' | 'waitUntil' | 'run' | 'during' | 'tween' | 'repeat' | 'goTo';
  readonly target?: Label;
}

/** Steps in order. A list within the list counts as its steps. */
export type ScriptSteps<Label extends string = never> = readonly (ScriptStep<Label> | ScriptSteps<Label>)[];

type FloatFields<C> =
  C extends Component<infer F>
    ? { [K in keyof F as F[K] extends number | Field<'float'> ? K : never]?: number }
    : never;

/** What a tween takes. `to` and `by` name up to four float fields, under the names in the script's `writes`. */
export interface TweenOptions<Writes> {
  seconds: number;
  /** The values to end at. */
  to?: { [K in keyof Writes]?: FloatFields<Writes[K]> };
  /** The amounts to add. */
  by?: { [K in keyof Writes]?: FloatFields<Writes[K]> };
  /** The default is `'linear'`. */
  ease?: Easing;
}

/**
 * Makes steps. Their functions get `Args`, which says for which entity they are called. A step's `name` tells it from
 * the others when a save is loaded after the script has changed. Times are rounded to whole ticks, and are at least one.
 */
export interface StepMakers<Args extends unknown[], Writes> {
  wait(seconds: number | ((...args: Args) => number)): ScriptStep;
  /** Asks once in each tick, and goes on at once when the answer is true. */
  waitUntil(name: string, condition: (...args: Args) => boolean): ScriptStep;
  /** Calls a function, and goes on at once. `round` counts the turns of the innermost counted `repeat`, from 0. */
  run(name: string, action: (...args: [...Args, round: number]) => void): ScriptStep;
  /** Calls a function in each tick for a time. `share` rises to 1 in the last. */
  during(name: string, seconds: number, action: (...args: [...Args, share: number]) => void): ScriptStep;
  tween(options: TweenOptions<Writes>): ScriptStep;
  /** `times` may be `Infinity`. */
  repeat<Label extends string = never>(times: number, steps: ScriptSteps<Label>): ScriptStep<Label>;
  /** With a condition, it jumps only if that is true, and otherwise goes on. */
  goTo<const Label extends string>(label: Label, condition?: (...args: Args) => boolean): ScriptStep<Label>;
}

/** A step's function, which gets a row, the columns, and a tick or the world. */
export type Callback = (row: number, columns: never, context: never, extra: number) => unknown;

/** Any step, with all that it can hold. */
export interface Declared extends ScriptStep<string>, Partial<Omit<TweenOptions<object>, 'seconds'>> {
  name?: string;
  seconds?: number;
  callback?: Callback;
  times?: number;
  steps?: ScriptSteps<string>;
}

/** `adapt` turns a game's function into a `Callback`. What is no function is left as it is, to be refused. */
export function stepMakers(adapt: (given: never) => Callback): StepMakers<never, never> {
  const callbackOf = (given: unknown): Callback => (isPlainFunction(given) ? adapt(given as never) : (null as never));
  const step = (declared: Declared): never => declared as never;
  return {
    wait: (time) =>
      step({ kind: 'wait', ...(typeof time === 'function' ? { callback: callbackOf(time) } : { seconds: time }) }),
    waitUntil: (name, condition) => step({ kind: 'waitUntil', name, callback: callbackOf(condition) }),
    run: (name, action) => step({ kind: 'run', name, callback: callbackOf(action) }),
    during: (name, seconds, action) => step({ kind: 'during', name, seconds, callback: callbackOf(action) }),
    tween: (options) => step({ ...(options as object), kind: 'tween' }),
    repeat: (times, steps) => step({ kind: 'repeat', times, steps }),
    goTo: (target, condition) =>
      step({ kind: 'goTo', target, callback: condition === undefined ? undefined : callbackOf(condition) }),
  };
}

/** An async function or a generator would keep its progress where no save can find it. */
const isPlainFunction = (given: unknown): boolean =>
  typeof given === 'function' && given.constructor.name === 'Function';
