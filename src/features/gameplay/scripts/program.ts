// Checks a script's steps, and links them into instructions.
//
// An entity's progress holds the id of an instruction, and not its place. The id is a hash of the instruction's label
// and of all the steps from that label up to the instruction. So an id that a save holds is found after the script has
// changed only if the way to it is still the same.
import type { Component } from '../../../core/definitions/component.ts';
import type { Field, Fields } from '../../../core/definitions/fields.ts';
import { describe, ShoalError } from '../../../core/errors.ts';
import { hashText } from '../../../core/math/random.ts';
import { curveOf } from './easings.ts';
import { TWEEN_FIELDS } from './progress.ts';
import type { Callback, Declared, ScriptSteps } from './steps.ts';

export const Op = {
  label: 0,
  wait: 1,
  waitUntil: 2,
  run: 3,
  during: 4,
  tween: 5,
  goTo: 6,
  /** The start and the end of a repeat. */
  repeat: 7,
  again: 8,
  end: 9,
} as const;

/** The id of a script's start, which a new entity has. */
export const START = 0;
const MAX_TWEENED = Object.keys(TWEEN_FIELDS).length;
const MAX_SECONDS = 2 ** 20;
/** A tween's curve is a table with an entry for each tick. */
const MAX_TWEEN_SECONDS = 3600;

export interface Track {
  alias: string;
  field: string;
  amount: number;
  /** 1 if `amount` is the value to end at, and 0 if it is to be added. */
  isTarget: number;
  /** Set for each call, since every world has columns of its own. */
  column: Float32Array;
}

const NONE = new Float32Array(0);

/** One class for all, so that the loop which runs them sees one shape. */
export class Instruction {
  next: Instruction = this;
  /** Where a `goTo` or an `again` jumps to. */
  target: Instruction = this;
  callback: Callback | undefined = undefined;
  ticks = 0;
  /** The turns of all counted repeats are the digits of one number. `stride` is the unit of the innermost one. */
  stride = 2 ** 31 - 1;
  /** A repeat's count, or 0 if it is endless. */
  times = 0;
  tracks: Track[] = [];
  /** How far a tween has come, by the ticks that it has left. */
  curve = new Float64Array(0);
  /** Scratch: the latest turn that passed it. */
  passedIn = -0.5;

  constructor(
    readonly op: number,
    readonly id: number,
  ) {}
}

/** Above 0, and small enough for V8 to keep as an integer. */
const idOf = (path: string): number => (hashText(path) >>> 3) + 1;

export const labelId = (label: string): number => idOf(`label ${label}`);

export type Sections = ScriptSteps<string> | Record<string, ScriptSteps<string>>;

export const labelsOf = (sections: Sections): string[] => (Array.isArray(sections) ? [] : Object.keys(sections ?? {}));

export class Program {
  private readonly byId = new Map<number, Instruction>();
  readonly tracks: Track[] = [];
  private readonly jumps: [from: Instruction, label: string, where: string][] = [];
  /** By the low bits of their ids, which is faster than the map. Of two that share a slot, one is only in the map. */
  private readonly slots: Instruction[];
  private last: Instruction;
  /** All that the next id depends on. */
  private path = '';

  constructor(
    private readonly name: string,
    sections: Sections,
    private readonly writes: Record<string, unknown>,
    private readonly dt: number,
  ) {
    this.byId.set(START, (this.last = new Instruction(Op.label, START)));
    if (Array.isArray(sections)) this.addSteps(sections, 'its list', 1);
    else if (typeof sections !== 'object' || !sections || typeof (sections as { kind?: unknown }).kind === 'string')
      this.refuse('"steps"', 'must return a list of steps, or an object with such a list for each label');
    else
      for (const [label, steps] of Object.entries(sections as Record<string, ScriptSteps<string>>))
        this.addSection(label, steps);
    this.path = '';
    this.add(Op.end, 'end');
    for (const [jump, label, where] of this.jumps) {
      const known = labelsOf(sections).join(', ') || 'none';
      jump.target =
        this.byId.get(labelId(label)) ?? this.refuse(where, `goes to ${describe(label)}. The labels are: ${known}`);
    }
    this.slots = new Array<Instruction>(32 << (32 - Math.clz32(this.byId.size))).fill(this.last);
    for (const [id, instruction] of this.byId) this.slots[id & (this.slots.length - 1)] = instruction;
  }

  find(id: number): Instruction | undefined {
    const likely = this.slots[id & (this.slots.length - 1)];
    return likely.id === id ? likely : this.byId.get(id);
  }

  private refuse(where: string, problem: string): never {
    throw new ShoalError('INVALID_DEFINITION', `in the script ${this.name}, ${where} ${problem}.`);
  }

  private add(op: number, signature: string, id = idOf(`${this.path} ${signature}`)): Instruction {
    if (this.byId.has(id))
      this.refuse(`the step "${signature}"`, 'has the hash of another. Give it another name or time');
    const instruction = (this.last = this.last.next = new Instruction(op, id));
    this.byId.set(id, instruction);
    this.path = `${id}`;
    return instruction;
  }

  private addSection(label: string, steps: ScriptSteps<string>): void {
    if (/^\d+$/.test(label)) this.refuse(`the label "${label}"`, 'is a number, and an object sorts those. Use a word');
    this.add(Op.label, label, labelId(label));
    this.addSteps(steps, `"${label}"`, 1);
  }

  /** `rounds` is the product of the counts of the repeats around the steps, and `stride` that without the innermost. */
  private addSteps(steps: ScriptSteps<string>, list: string, rounds: number, stride?: number): void {
    if (!Array.isArray(steps)) this.refuse(list, `is ${describe(steps)}, not a list of steps`);
    (steps as unknown[]).flat(Infinity).forEach((item, i) => {
      const [step, where] = [item as Declared, `step ${i + 1} of ${list}`];
      if (step?.callback === null) this.refuse(where, 'needs a function that is neither async nor a generator');
      if (step?.kind === 'repeat') return this.addRepeat(step, where, rounds, stride);
      const instruction = this.addStep(step, where);
      instruction.callback = step.callback;
      instruction.stride = stride ?? instruction.stride;
    });
  }

  private addStep(step: Declared, where: string): Instruction {
    const named = (): string =>
      typeof step.name === 'string' && step.name ? step.name : this.refuse(where, 'needs a name before its function');
    switch (step?.kind) {
      case 'wait':
        return step.callback ? this.add(Op.wait, 'wait') : this.addTimed(Op.wait, 'wait', step, where);
      case 'during':
        return this.addTimed(Op.during, `during ${named()}`, step, where);
      case 'waitUntil':
      case 'run':
        return this.add(Op[step.kind], `${step.kind} ${named()}`);
      case 'tween':
        return this.addTween(step, where);
      case 'goTo':
        this.jumps.push([this.add(Op.goTo, `goTo ${step.target} ${Boolean(step.callback)}`), step.target!, where]);
        return this.last;
      default:
        return this.refuse(where, `is ${describe(step)}, not a step`);
    }
  }

  private addTimed(op: number, signature: string, { seconds }: Declared, where: string): Instruction {
    const most = op === Op.tween ? MAX_TWEEN_SECONDS : MAX_SECONDS;
    if (!isDuration(seconds, most)) this.refuse(where, `lasts ${describe(seconds)}, not from 0 to ${most} seconds`);
    return Object.assign(this.add(op, `${signature} ${seconds}`), { ticks: ticksOf(seconds, this.dt) });
  }

  private addRepeat({ times, steps }: Declared, where: string, rounds: number, stride?: number): void {
    if (times !== Infinity && !(Number.isInteger(times) && times! >= 0))
      this.refuse(where, `repeats ${describe(times)} times. Give a whole number, or Infinity`);
    if (times === 0) return;
    const isEndless = times === Infinity;
    if (!isEndless && rounds * times! >= 2 ** 31)
      this.refuse(where, 'makes over 2,147,483,647 turns with the repeats around it');
    const head = Object.assign(this.add(Op.repeat, `repeat ${times}`), { times: isEndless ? 0 : times });
    if (isEndless) this.addSteps(steps!, `the repeat in ${where}`, rounds, stride);
    else this.addSteps(steps!, `the repeat in ${where}`, rounds * times!, rounds);
    Object.assign(this.add(Op.again, 'again'), { target: head, times: head.times, stride: rounds });
  }

  private addTween(step: Declared, where: string): Instruction {
    const unknown = Object.keys(step).find((key) => !['kind', 'seconds', 'to', 'by', 'ease'].includes(key));
    if (unknown) this.refuse(where, `has the option "${unknown}". A tween takes seconds, to, by and ease`);
    const tracks = [...this.tracksOf(step.to, 1, where), ...this.tracksOf(step.by, 0, where)];
    const fields = tracks.map(({ alias, field }) => `${alias}.${field}`);
    if (tracks.length === 0 || tracks.length > MAX_TWEENED || new Set(fields).size < fields.length)
      this.refuse(
        where,
        `must tween from 1 to ${MAX_TWEENED} different fields, but has: ${fields.join(', ') || 'none'}`,
      );
    const ease = curveOf(step.ease ?? 'linear') ?? this.refuse(where, `has the unknown easing ${describe(step.ease)}`);
    const tween = this.addTimed(Op.tween, `tween ${fields}`, step, where);
    tween.curve = Float64Array.from({ length: tween.ticks }, (_, left) => ease((tween.ticks - left) / tween.ticks));
    if (!tween.curve.every(Number.isFinite)) this.refuse(where, 'has an easing that does not give finite numbers');
    tween.tracks = tracks;
    this.tracks.push(...tracks);
    return tween;
  }

  private tracksOf(values: object = {}, isTarget: number, where: string): Track[] {
    return Object.entries(values ?? {}).flatMap(([alias, amounts]) => {
      if (!Object.hasOwn(this.writes, alias))
        this.refuse(where, `tweens "${alias}", which is not in the script's "writes"`);
      const { name, fields } = this.writes[alias] as Component<Fields>;
      return Object.entries((amounts ?? {}) as Record<string, number>).map(([field, amount]) => {
        if (typeof fields[field] !== 'number' && (fields[field] as Field | undefined)?.kind !== 'float')
          this.refuse(where, `tweens ${name}.${field}, which is not a float field`);
        if (typeof amount !== 'number' || !Number.isFinite(Math.fround(amount)))
          this.refuse(where, `has ${describe(amount)} for ${name}.${field}, not a finite number`);
        return { alias, field, amount, isTarget, column: NONE };
      });
    });
  }
}

export const isDuration = (seconds: unknown, most = MAX_SECONDS): seconds is number =>
  typeof seconds === 'number' && seconds >= 0 && seconds <= most;

export const ticksOf = (seconds: number, dt: number): number =>
  Math.min(Math.max(Math.round(seconds / dt), 1), 2 ** 31 - 1);
