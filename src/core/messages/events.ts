// Each event type is a log: a column for each field, appended to by the world's own thread. Each system has a cursor
// into every log, and sees what lies between that cursor and the log's end when its turn begins. So each sees each
// event exactly once. What every reader has passed is dropped between ticks.
//
// The limit is on the events of one tick. A log has room for as many again, which some reader has yet to see.
import type { AnyEventType, GameEvent } from '../definitions/event.ts';
import { COLUMN_TYPES, type Column } from '../definitions/fields.ts';
import { describe, formatCount, ShoalError, warn } from '../errors.ts';
import type { Heap } from '../memory/heap.ts';
import type { LayoutPlan } from '../memory/layout.ts';
import { ItemLog } from './item-log.ts';

// A log's positions. The window is what the current reader sees, on any thread.
const LENGTH = 0;
const WINDOW_START = 1;
const WINDOW_END = 2;
const CURSORS = 3;

export class EventLog {
  readonly columns: readonly Column[];
  readonly positions: Int32Array;
  /** One for each reader: how many of the log's events it has had. */
  readonly cursors: Int32Array;
  /** One for each list field. */
  readonly lists: readonly ItemLog[];
  /** Counts the changes to the lists. A view holds copies of those, so it is made anew after one. */
  private readonly version: Int32Array | undefined;
  private viewVersion: number | undefined;
  private view: object | undefined;
  private viewStart = 0;
  private viewEnd = 0;

  constructor(
    heap: Heap,
    readonly type: AnyEventType,
    readonly index: number,
    private readonly limit: number,
  ) {
    this.columns = type.list.kinds.map((kind, i) => heap.view<Column>(COLUMN_TYPES[kind], `events.${index}.${i}`));
    this.positions = heap.view(Int32Array, `events.${index}`);
    this.cursors = this.positions.subarray(CURSORS);
    this.lists = type.list.lists.map((list) => new ItemLog(heap, `events.${index}.${list.field}`, list, limit));
    if (this.lists.length > 0) this.version = heap.view(Int32Array, `events.${index}.version`);
  }

  /** How many events some reader has yet to pass. Setting it drops the newest, which no reader may have had. */
  get length(): number {
    return this.positions[LENGTH];
  }

  set length(length: number) {
    this.positions[LENGTH] = length;
  }

  /** Where the current window starts and ends. */
  get window(): [number, number] {
    return [this.positions[WINDOW_START], this.positions[WINDOW_END]];
  }

  /** Puts the log as it was between two ticks. `seen` has each system's cursor. */
  restore(length: number, windowStart: number, windowEnd: number, seen: readonly number[]): void {
    this.positions.set([length, windowStart, windowEnd]);
    this.cursors.fill(windowEnd).set(seen);
    if (this.version) this.version[0]++;
  }

  /** `values` is in field order, with NaN for the defaults, and then the items of the lists. */
  append(values: ArrayLike<number>): void {
    const at = this.positions[LENGTH];
    if (at - this.cursors[this.cursors.length - 1] >= this.limit) {
      throw new ShoalError(
        'EVENT_LIMIT',
        `more than ${formatCount(this.limit)} ${this.type.name} events came in one tick. Raise "maxEvents" in createWorld or play.`,
      );
    }
    if (this.version) this.appendItems(at, values);
    const { defaults } = this.type.list;
    for (let i = 0; i < defaults.length; i++) this.columns[i][at] = values[i] === values[i] ? values[i] : defaults[i];
    this.positions[LENGTH] = at + 1;
  }

  private appendItems(at: number, values: ArrayLike<number>): void {
    const tickStart = this.cursors[this.cursors.length - 1];
    let from = this.columns.length;
    for (const log of this.lists) {
      const count = values[log.list.field] || 0;
      if (log.starts[at] - log.starts[tickStart] + count > log.limit) {
        const field = `${this.type.name}.${this.type.list.names[log.list.field]}`;
        const detail = `one tick's events have a length of more than ${formatCount(log.limit)} in all in ${field}.`;
        throw new ShoalError('EVENT_LIMIT', `${detail} Spread them over several ticks.`);
      }
      log.write(at, values, from, count);
      from += count;
    }
    this.version![0]++;
  }

  /** One event as `append` takes it. A float that is not finite becomes its default. */
  valuesAt(at: number): number[] {
    const values = this.columns.map((column) => (Number.isFinite(column[at]) ? column[at] : NaN));
    for (const log of this.lists) for (const item of log.between(at, at + 1)) values.push(item);
    return values;
  }

  /** Shows a reader what is new since its last turn. */
  open(reader: number): void {
    this.positions[WINDOW_START] = this.cursors[reader];
    this.positions[WINDOW_END] = this.cursors[reader] = this.positions[LENGTH];
  }

  /** The current window, as `{ count, …columns }`. */
  read(): object {
    const start = this.positions[WINDOW_START];
    const end = this.positions[WINDOW_END];
    const version = this.version?.[0];
    if (!this.view || start !== this.viewStart || end !== this.viewEnd || version !== this.viewVersion) {
      const columns = this.type.list.names.map((name, i): unknown[] => [name, this.columns[i].subarray(start, end)]);
      for (const log of this.lists)
        columns[log.list.field][1] = Object.freeze(Array.from({ length: end - start }, (_, i) => log.read(start + i)));
      this.viewVersion = version;
      this.view = Object.freeze(Object.fromEntries([['count', end - start], ...columns]));
      this.viewStart = start;
      this.viewEnd = end;
    }
    return this.view as object;
  }

  /** How many events every reader has had. */
  get passed(): number {
    let passed = this.length;
    for (let i = 0; i < this.cursors.length; i++) passed = Math.min(passed, this.cursors[i]);
    return passed;
  }

  /** Drops the oldest events. */
  drop(count: number): void {
    if (count === 0) return;
    for (const log of this.lists) log.drop(count, this.length);
    if (this.version) this.version[0]++;
    for (const column of this.columns) column.copyWithin(0, count, this.length);
    for (let i = 0; i < this.positions.length; i++) this.positions[i] = Math.max(this.positions[i] - count, 0);
  }

  /** Keeps the window, and leaves room for the next tick. Returns whether some reader will miss events for that. */
  makeRoom(): boolean {
    const seen = Math.min(this.passed, this.positions[WINDOW_START]);
    let excess = this.length - this.limit;
    if (this.version) for (const log of this.lists) excess = Math.max(excess, log.excess(this.length));
    this.drop(Math.max(seen, excess));
    return excess > seen;
  }
}

export class Events {
  readonly logs: readonly EventLog[];
  private readonly byType: Map<AnyEventType, EventLog>;
  private warned = false;

  static reserve(plan: LayoutPlan, types: readonly AnyEventType[]): void {
    const { systems, maxEvents } = plan.sizing;
    types.forEach((type, index) => {
      plan.reserve(`events.${index}`, (CURSORS + systems.length + 1) * 4);
      type.list.names.forEach((_, i) => plan.reserve(`events.${index}.${i}`, 2 * maxEvents * 4));
      for (const list of type.list.lists) ItemLog.reserve(plan, `events.${index}.${list.field}`, list);
      if (type.list.lists.length > 0) plan.reserve(`events.${index}.version`, 4);
    });
  }

  /** Readers are the systems, by their index, and then whoever reads between ticks. */
  constructor(
    heap: Heap,
    types: readonly AnyEventType[],
    private readonly outsideReader: number,
    limit: number,
  ) {
    this.logs = types.map((type, index) => new EventLog(heap, type, index, limit));
    this.byType = new Map(this.logs.map((log) => [log.type, log]));
  }

  logOf(type: AnyEventType): EventLog {
    const log = this.byType.get(type);
    if (log) return log;
    if (type?.kind !== 'event') {
      throw new ShoalError('INVALID_ARGUMENT', `expected an event type, but got ${describe(type)}.`);
    }
    throw new ShoalError(
      'NOT_LISTED',
      `this game does not know the event ${type.name}. List it under "events" in defineGame.`,
    );
  }

  logFor(event: GameEvent): EventLog {
    if (event?.type?.kind === 'event') return this.logOf(event.type);
    throw new ShoalError(
      'INVALID_ARGUMENT',
      `expected an event, but got ${describe(event)}. Call its type to make one.`,
    );
  }

  beginTick(): void {
    for (const log of this.logs) log.drop(log.passed);
  }

  openFor(system: number): void {
    for (const log of this.logs) log.open(system);
  }

  /** Runs work, and forgets the events that it emits. */
  discarding(work: () => void): void {
    const lengths = this.logs.map((log) => log.length);
    work();
    this.logs.forEach(({ positions }, log) => {
      for (let i = 0; i < positions.length; i++) positions[i] = Math.min(positions[i], lengths[log]);
    });
  }

  endTick(): void {
    this.openFor(this.outsideReader);
    for (const log of this.logs) {
      // Systems that a pause holds back get their events when it ends, but a long one must not end in an error.
      if (!log.makeRoom() || this.warned) continue;
      this.warned = true;
      warn(`paused systems will miss the oldest ${log.type.name} events, since more than "maxEvents" were waiting.`);
    }
  }

  reset(): void {
    for (const log of this.logs) log.positions.fill(0);
  }
}
