// A replay, read and checked whole against a game before any world is made for it.
import type { AnyEventType } from '../core/definitions/event.ts';
import { COLUMN_TYPES } from '../core/definitions/fields.ts';
import { isListKind } from '../core/definitions/list-fields.ts';
import { ShoalError } from '../core/errors.ts';
import type { CheckedInput } from '../features/gameplay/input/input.ts';
import type { Schema } from '../core/schema.ts';
import { RULES, type Settings } from '../core/settings.ts';
import { FileReader, REPLAY } from '../core/files/file.ts';
import { readData } from './plain-data.ts';
import { INPUT_WORDS, inputAt } from '../features/gameplay/input/saving.ts';
import { EVENT, HASH, INPUT, LOAD, PAUSED, RECORDED_SETTINGS, recordedGame, RESET, SAME_INPUT, TICK } from './steps.ts';

/** An event type as it was recorded: where each of the game's own fields is among its words, or −1. */
interface RecordedEvent {
  name: string;
  width: number;
  type: AnyEventType | undefined;
  places: number[];
  /** The places of the recorded lists. */
  lists: number[];
}

/** Whoever goes through the log. */
export interface LogVisitor {
  input?(target: number, input: CheckedInput): void;
  event?(type: AnyEventType, values: number[]): void;
  paused?(paused: boolean): void;
  reset?(params: unknown): void;
  load?(snapshot: Uint8Array, dropUnknown: boolean): void;
  hash?(high: number, low: number): void;
}

/** The options that a replay was recorded with. */
export function recordedOptions(bytes: Uint8Array | ArrayBuffer): Partial<Settings> {
  const file = new FileReader(REPLAY, bytes);
  const stored = file.record(file.manifest.settings, 'settings');
  const settings = Object.entries(RECORDED_SETTINGS).map(([key, [min, max]]) => [
    key,
    file.int(stored[key], 'settings', min, max),
  ]);
  const rules = file.int(file.manifest.rules ?? 1, 'version of the rules', 1, 2 ** 31);
  if (rules > RULES) file.refuse(`was made under rules ${rules}, and this release knows up to ${RULES}. Update Shoal.`);
  return { ...Object.fromEntries(settings), rules };
}

/** A recording of version 1 does not say what game it is of. */
function checkGame(file: FileReader, { game }: Schema): void {
  if (file.manifest.game === undefined) return;
  const stored = file.record(file.manifest.game, 'game');
  for (const [key, ours] of Object.entries(recordedGame(game))) {
    const theirs = file.text(stored[key], 'game').slice(0, 300);
    if (theirs === ours) continue;
    const detail = `this replay is of a game with "${key}" ${theirs}, and this one has ${ours}.`;
    throw new ShoalError('GAME_MISMATCH', `${detail} Replay it in the game that recorded it.`);
  }
}

export class ReplayFile {
  readonly params: unknown;
  /** The components and fields that its hashes cover: those that the game had then. */
  readonly hashed: ReadonlySet<string>;
  readonly ticks: number = 0;
  private readonly file: FileReader;
  private readonly log: Int32Array;
  private readonly resets: unknown[];
  private readonly loads: { snapshot: Uint8Array; dropUnknown: boolean }[];
  private readonly events: RecordedEvent[];
  private readonly lastInputs = new Map<number, CheckedInput>();
  private at = 0;

  constructor(bytes: Uint8Array | ArrayBuffer, schema: Schema) {
    // It is read for as long as it plays, and the caller may reuse the bytes meanwhile.
    const file = (this.file = new FileReader(
      REPLAY,
      ArrayBuffer.isView(bytes) ? new Uint8Array(bytes) : bytes.slice(0),
    ));
    const { manifest } = file;
    this.params = readData(file, manifest.params);
    this.hashed = new Set(
      file.list(manifest.hashed, 'list of fields').map((name) => file.text(name, 'list of fields')),
    );
    this.log = file.sectionOf(Int32Array, manifest.log, 'log');
    this.resets = file.list(manifest.resets, 'list of resets').map((params) => readData(file, params));
    this.loads = file.list(manifest.loads, 'list of loads').map((entry) => {
      const { snapshot, dropUnknown } = file.record(entry, 'list of loads');
      return {
        snapshot: file.sectionOf(Uint8Array, snapshot, 'list of loads'),
        dropUnknown: file.flag(dropUnknown, 'list of loads'),
      };
    });
    this.events = [...file.named(manifest.events, 'list of events')].map(([name, { fields }]) => {
      const stored = [...file.named(fields, 'list of events').values()];
      const type = schema.events.find((each) => each.name === name);
      const { names = [], kinds = [] } = type?.list ?? {};
      const places = names.map((field, i) => stored.findIndex((each) => each.name === field && each.kind === kinds[i]));
      const lists = stored.flatMap(({ kind }, place) => (isListKind(kind) ? [place] : []));
      return { name, width: stored.length, type, places, lists };
    });

    while (this.next !== undefined) if (this.visit({}) === TICK) this.ticks++;
    this.at = 0;
    checkGame(file, schema);
  }

  /** The code of the next entry, or nothing at the end. */
  get next(): number | undefined {
    return this.log[this.at];
  }

  /** Moves past the next entry, tells the visitor of it and returns its code. */
  visit(visitor: LogVisitor): number {
    const { file, log } = this;
    const code = log[this.at++];
    if (code === INPUT || code === SAME_INPUT) {
      const target = log[this.take(1)] >>> 0;
      const input = code === INPUT ? inputAt(file, log, this.take(INPUT_WORDS)) : this.repeated(target);
      this.lastInputs.set(target, input);
      visitor.input?.(target, input);
    } else if (code === EVENT) {
      this.visitEvent(visitor);
    } else if (code === PAUSED) {
      const paused = log[this.take(1)] !== 0;
      visitor.paused?.(paused);
    } else if (code === RESET) {
      const params = this.entryOf(this.resets);
      visitor.reset?.(params);
    } else if (code === LOAD) {
      const { snapshot, dropUnknown } = this.entryOf(this.loads);
      visitor.load?.(snapshot, dropUnknown);
    } else if (code === HASH) {
      const at = this.take(2);
      visitor.hash?.(log[at], log[at + 1]);
    } else if (code !== TICK) {
      file.damaged('log');
    }
    return code;
  }

  private visitEvent(visitor: LogVisitor): void {
    const { name, width, type, places, lists } = this.entryOf(this.events);
    const first = this.take(width);
    const address = this.log.byteOffset + 4 * first;
    const starts = lists.map((place) => this.take(this.file.int(this.log[first + place], 'log', 0, this.log.length)));
    if (!type) {
      throw new ShoalError(
        'GAME_MISMATCH',
        `this replay sends the event ${name.slice(0, 200)}, which this game lacks.`,
      );
    }
    const valueAt = (place: number, i: number): number =>
      place < 0 ? NaN : new COLUMN_TYPES[type.list.kinds[i]](this.log.buffer as ArrayBuffer, address + 4 * place, 1)[0];
    const values = places.map(valueAt);
    for (const { field, maxLength } of type.list.lists) {
      if (values[field] > maxLength) {
        throw new ShoalError(
          'GAME_MISMATCH',
          `this replay has a longer ${name}.${type.list.names[field]} than this game allows.`,
        );
      }
      const start = starts[lists.indexOf(places[field])];
      for (let i = 0; i < values[field]; i++) values.push(this.log[start + i] >>> 0);
    }
    visitor.event?.(type, values);
  }

  private repeated(target: number): CheckedInput {
    const last = this.lastInputs.get(target) ?? this.file.damaged('log');
    return { ...last, sequenceId: (last.sequenceId + 1) & 0xffff };
  }

  private entryOf<T>(list: T[]): T {
    return list[this.file.int(this.log[this.take(1)], 'log', 0, list.length - 1)];
  }

  /** Moves past some operands, and returns where they start. */
  private take(words: number): number {
    if (this.at + words > this.log.length) this.file.damaged('log');
    return (this.at += words) - words;
  }
}
