// A recording's log, checked whole. It knows no game: replay-file.ts matches it with one.
import { isListKind } from '../core/definitions/list-fields.ts';
import { FileReader, REPLAY } from '../core/files/file.ts';
import type { CheckedInput } from '../features/gameplay/input/input.ts';
import { INPUT_WORDS, inputAt } from '../features/gameplay/input/saving.ts';
import { sumOf } from './hash.ts';
import { readData } from './plain-data.ts';
import { EVENT, HASH, HASH_PARTS, hashOfWords, INPUT, LOAD, PAUSED, RESET, SAME_INPUT, TICK } from './replay-format.ts';

/** An event type as it was recorded. */
export interface RecordedType {
  readonly name: string;
  /** The manifest's record of each field. */
  readonly fields: Record<string, unknown>[];
}

/** Whoever goes through the log. */
export interface LogVisitor {
  input?(target: number, input: CheckedInput): void;
  /** `words` has a word for each field, and `lists` the items of each field that is a list. */
  event?(type: RecordedType, words: Int32Array, lists: (Int32Array | undefined)[]): void;
  paused?(paused: boolean): void;
  reset?(params: unknown): void;
  load?(snapshot: Uint8Array, dropUnknown: boolean): void;
  /** Only some hashes come with their parts. */
  hash?(hash: bigint, parts?: ReadonlyMap<string, bigint>): void;
}

export class ReplayLog {
  readonly file: FileReader;
  readonly ticks: number = 0;
  readonly eventTypes: RecordedType[];
  /** The names of the hashes' parts. The recordings of releases 0.1 and 0.2 have none. */
  readonly partNames: string[];
  private readonly words: Int32Array;
  private readonly resets: unknown[];
  private readonly loads: { snapshot: Uint8Array; dropUnknown: boolean }[];
  private readonly lastInputs = new Map<number, CheckedInput>();
  private at = 0;

  constructor(bytes: Uint8Array | ArrayBuffer) {
    const file = (this.file = new FileReader(REPLAY, bytes));
    const { manifest } = file;
    this.words = file.sectionOf(Int32Array, manifest.log, 'log');
    this.partNames = file.list(manifest.parts ?? [], 'list of parts').map((name) => file.text(name, 'list of parts'));
    this.resets = file.list(manifest.resets, 'list of resets').map((params) => readData(file, params));
    this.loads = file.list(manifest.loads, 'list of loads').map((entry) => {
      const { snapshot, dropUnknown } = file.record(entry, 'list of loads');
      return {
        snapshot: file.sectionOf(Uint8Array, snapshot, 'list of loads'),
        dropUnknown: file.flag(dropUnknown, 'list of loads'),
      };
    });
    this.eventTypes = [...file.named(manifest.events, 'list of events')].map(([name, { fields }]) => ({
      name,
      fields: [...file.named(fields, 'list of events').values()],
    }));
    this.ticks = this.visitAll({});
  }

  /** The code of the next entry, or nothing at the end. */
  get next(): number | undefined {
    return this.words[this.at];
  }

  /** Goes through the whole log and back to its start. Returns the number of ticks. */
  visitAll(visitor: LogVisitor): number {
    let ticks = 0;
    while (this.next !== undefined) if (this.visit(visitor) === TICK) ticks++;
    this.at = 0;
    return ticks;
  }

  /** Moves past the next entry, tells the visitor of it and returns its code. */
  visit(visitor: LogVisitor): number {
    const { file, words } = this;
    const code = words[this.at++];
    if (code === INPUT || code === SAME_INPUT) {
      const target = words[this.take(1)] >>> 0;
      const input = code === INPUT ? inputAt(file, words, this.take(INPUT_WORDS)) : this.repeated(target);
      this.lastInputs.set(target, input);
      visitor.input?.(target, input);
    } else if (code === EVENT) {
      const type = this.entryOf(this.eventTypes);
      const values = this.takeWords(type.fields.length);
      const lists = type.fields.map(({ kind }, i) => (isListKind(kind) ? this.takeWords(values[i]) : undefined));
      visitor.event?.(type, values, lists);
    } else if (code === PAUSED) {
      const paused = words[this.take(1)] !== 0;
      visitor.paused?.(paused);
    } else if (code === RESET) {
      const params = this.entryOf(this.resets);
      visitor.reset?.(params);
    } else if (code === LOAD) {
      const { snapshot, dropUnknown } = this.entryOf(this.loads);
      visitor.load?.(snapshot, dropUnknown);
    } else if (code === HASH) {
      const hash = this.takeHash();
      visitor.hash?.(hash);
    } else if (code === HASH_PARTS) {
      const length = file.int(words[this.take(1)], 'log', 0, this.partNames.length);
      const parts = new Map(Array.from({ length }, () => [this.entryOf(this.partNames), this.takeHash()]));
      visitor.hash?.(sumOf(parts.values()), parts);
    } else if (code !== TICK) {
      file.damaged('log');
    }
    return code;
  }

  private repeated(target: number): CheckedInput {
    const last = this.lastInputs.get(target) ?? this.file.damaged('log');
    return { ...last, sequenceId: (last.sequenceId + 1) & 0xffff };
  }

  private entryOf<T>(list: T[]): T {
    return list[this.file.int(this.words[this.take(1)], 'log', 0, list.length - 1)];
  }

  private takeHash(): bigint {
    return hashOfWords(this.words[this.take(1)], this.words[this.take(1)]);
  }

  private takeWords(count: number): Int32Array {
    return this.words.subarray(this.take(count), this.at);
  }

  /** Moves past some operands, and returns where they start. */
  private take(count: number): number {
    if (count < 0 || this.at + count > this.words.length) this.file.damaged('log');
    return (this.at += count) - count;
  }
}
