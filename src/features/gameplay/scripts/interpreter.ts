// Runs a program for some rows, for one tick. All that lasts from tick to tick is in the rows' progress.
//
// In its turn a row runs instructions until one takes time. It passes a label, the start of an endless repeat or a
// `waitUntil` only once in a turn, so an endless loop without a wait goes round once in each tick.
import type { Columns } from '../../../core/definitions/fields.ts';
import { describe, ShoalError, warn } from '../../../core/errors.ts';
import { TWEEN_FIELDS, type ScriptProgress } from './progress.ts';
import { isDuration, Op, ticksOf, type Instruction, type Program } from './program.ts';

/** What differs between a parallel script and a serial one. */
export interface Host<Context> {
  /** Takes the script off a row. */
  finish(row: number, context: Context): void;
  /** Whether a step's function has destroyed the row's entity or taken its script off. Commands do neither at once. */
  isGone?(row: number, context: Context): boolean;
}

/** Waiting rows are looked at this often, in ticks, in case their wait has left the script. */
const CHECK_INTERVAL = 16;

export class Interpreter<Context> {
  private progress!: Columns<ScriptProgress>;
  private starts: Float32Array[] = [];
  private columns: unknown;
  private context!: Context;
  private readonly oneRow = new Uint32Array(1);
  private turn = 0.5;
  private tickNumber = 0;
  private warnedAt = -Infinity;

  constructor(
    private readonly name: string,
    private readonly program: Program,
    private readonly host: Host<Context>,
    private readonly dt: number,
  ) {}

  /** Before `run`: takes one world's columns, and the tick or world that the steps' functions get. */
  bind(progress: Columns<ScriptProgress>, columns: object, context: Context): void {
    [this.progress, this.columns, this.context] = [progress, columns, context];
    this.starts = Object.keys(TWEEN_FIELDS).map((field) => Reflect.get(progress, field) as Float32Array);
    for (const track of this.program.tracks)
      track.column = (columns as Record<string, Record<string, Float32Array>>)[track.alias][track.field];
  }

  /** Rows that were spawned together are mostly at the same step, so waits and tweens are done in runs of rows. */
  run(rows: Uint32Array, tickNumber: number): void {
    const { step, left } = this.progress;
    const trustsWaits = tickNumber % CHECK_INTERVAL !== 0;
    this.tickNumber = tickNumber;
    for (let i = 0; i < rows.length;) {
      if (trustsWaits && (i = countDownWaits(rows, i, step)) === rows.length) return;
      const row = rows[i];
      const at = this.program.find(step[row] < 0 ? left[row] : step[row]);
      const end = at?.op === Op.tween ? this.continueTween(at, rows, i) : i;
      if (end > i) i = end;
      else if (at && step[row] < -1) step[rows[i++]]++;
      else this.takeTurn(rows[i++], at);
    }
  }

  /** Spends a tick for the rows from `start` on that are in the middle of this tween. Returns where they end. */
  private continueTween({ id, ticks, tracks, curve }: Instruction, rows: Uint32Array, start: number): number {
    const { step, left } = this.progress;
    // Within a run all rows have as many ticks left, and so the same share of the way.
    const before = left[rows[start]];
    if (before <= 0 || before > ticks) return start;
    let end = start;
    for (; end < rows.length; end++) {
      const row = rows[end];
      if (step[row] !== id || left[row] !== before) break;
      left[row] = before - 1;
    }
    for (let i = 0; i < tracks.length; i++) {
      const { column, amount, isTarget } = tracks[i];
      const starts = this.starts[i];
      const kept = 1 - isTarget * curve[before - 1];
      const added = amount * curve[before - 1];
      for (let at = start; at < end; at++) column[rows[at]] = starts[rows[at]] * kept + added;
    }
    return end;
  }

  private takeTurn(row: number, stored: Instruction | undefined): void {
    const { step, left } = this.progress;
    let at = stored ?? this.recover(row);
    if (at.op === Op.end) return this.host.finish(row, this.context);
    // A save can come from a world with more ticks in a second.
    const ticksLeft = at.op === Op.wait ? 0 : Math.min(left[row], at.ticks);
    if (ticksLeft > 0) return this.spendTick(at, row, ticksLeft - 1);
    if (at.op === Op.wait || at.ticks > 0) at = at.next;
    this.turn++;
    for (let next: Instruction | undefined = at; next;) {
      step[row] = next.id;
      next = this.execute(next, row);
    }
  }

  /** Returns the instruction to go on with, or undefined if the row's turn is over. */
  private execute(at: Instruction, row: number): Instruction | undefined {
    const { label, left, rounds } = this.progress;
    if (at.op === Op.label || at.op === Op.waitUntil || (at.op === Op.repeat && at.times === 0)) {
      if (at.passedIn === this.turn) return undefined;
      at.passedIn = this.turn;
    }
    switch (at.op) {
      case Op.label:
        label[row] = at.id;
        rounds[row] = left[row] = 0;
        return at.next;
      case Op.repeat:
        return at.next;
      case Op.again: {
        const isLast = at.times > 0 && rounds[row] >= (at.times - 1) * at.stride;
        if (at.times > 0) rounds[row] = isLast ? rounds[row] % at.stride : rounds[row] + at.stride;
        return isLast ? at.next : at.target;
      }
      case Op.run:
      case Op.waitUntil:
      case Op.goTo: {
        const answer = !at.callback || this.call(at, row, Math.floor(rounds[row] / at.stride));
        if (this.isInterrupted(at, row) || (at.op === Op.waitUntil && !answer)) return undefined;
        return at.op === Op.goTo && answer ? at.target : at.next;
      }
      case Op.end:
        // The script comes off in the next turn, so that its last step can still start it again by a command.
        return undefined;
      default:
        return void this.begin(at, row);
    }
  }

  /** The first tick of a step that takes time. */
  private begin(at: Instruction, row: number): void {
    for (let i = 0; i < at.tracks.length; i++) this.starts[i][row] = at.tracks[i].column[row];
    if (at.op !== Op.wait) return this.spendTick(at, row, at.ticks - 1);
    const ticks = at.ticks || this.askTicks(at, row);
    if (this.isInterrupted(at, row)) return;
    this.progress.step[row] = -ticks;
    this.progress.left[row] = at.id;
  }

  private askTicks(wait: Instruction, row: number): number {
    const seconds = this.call(wait, row, 0);
    if (isDuration(seconds)) return ticksOf(seconds, this.dt);
    throw new ShoalError(
      'INVALID_VALUE',
      `a wait of ${this.name} was given ${describe(seconds)}, not a time in seconds.`,
    );
  }

  /** One tick of a tween or of a `during`, after which it has `left` more. */
  private spendTick(at: Instruction, row: number, left: number): void {
    if (at.op === Op.during) {
      this.progress.left[row] = left;
      this.call(at, row, (at.ticks - left) / at.ticks);
    } else {
      this.progress.left[row] = left + 1;
      this.oneRow[0] = row;
      this.continueTween(at, this.oneRow, 0);
    }
  }

  private call({ callback }: Instruction, row: number, extra: number): unknown {
    return callback!(row, this.columns as never, this.context as never, extra);
  }

  /** A serial step can also send its own script elsewhere. */
  private isInterrupted(at: Instruction, row: number): boolean {
    return this.host.isGone !== undefined && (this.host.isGone(row, this.context) || this.progress.step[row] !== at.id);
  }

  /** The row's step is not in the script any more, so it goes back to the last label that it passed. */
  private recover(row: number): Instruction {
    const { name } = this;
    const label = this.labelOf(this.progress.label[row]);
    if (Math.abs(this.tickNumber - this.warnedAt) > CHECK_INTERVAL)
      warn(
        `the script ${name} has changed since the save. Where earlier steps differ, entities start again from their last label.`,
      );
    this.warnedAt = this.tickNumber;
    return label;
  }

  /** Throws if saved progress has neither its step nor its label in the script. */
  checkProgress(step: number, left: number, label: number): void {
    if (!this.program.find(step < 0 ? left : step)) this.labelOf(label);
  }

  private labelOf(id: number): Instruction {
    const label = this.program.find(id);
    if (label?.op === Op.label) return label;
    throw new ShoalError(
      'GAME_MISMATCH',
      `an entity was saved under a label that the script ${this.name} no longer has. ` +
        'Keep the label, or in "migrate" set its "step" to another.',
    );
  }
}

/** Returns the index of the first row from `start` on that does not go on waiting. */
function countDownWaits(rows: Uint32Array, start: number, step: Int32Array): number {
  for (let i = start; i < rows.length; i++) {
    const row = rows[i];
    const count = step[row];
    if (count >= -1) return i;
    step[row] = count + 1;
  }
  return rows.length;
}
