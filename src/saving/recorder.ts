// Records a run from its start. A world is deterministic, so the file needs only how it was set up and what reached it
// from outside its own systems. Hashes along the way let a replay say where it went differently.
import type { CheckedInput } from '../features/gameplay/input/input.ts';
import { hashedNames, hashParts, sumOf } from './hash.ts';
import type { Simulation } from '../core/simulation.ts';
import { FileWriter, REPLAY } from '../core/files/file.ts';
import { describeFields } from './matcher.ts';
import { writeData } from './plain-data.ts';
import { inputWords } from '../features/gameplay/input/saving.ts';
import { wordsOf } from '../core/memory/words.ts';
import { EVENT, HASH, HASH_PARTS, INPUT, LOAD, PAUSED, RESET, SAME_INPUT, TICK } from './replay-format.ts';
import { RECORDED_SETTINGS, recordedGame, wordsOfHash } from './replay-format.ts';

/** By default, each this many rows put one more tick between hashes, so the cost per tick does not grow with the world. */
const ROWS_HASHED_PER_TICK = 1024;
/** A hash in parts is larger, so it is rare. A later version of the game can leave out the parts that it has dropped. */
const TICKS_BETWEEN_PARTS = 600;

export class Recorder {
  private log = new Int32Array(1024);
  private length = 0;
  /** Holds the sections of the parameters and snapshots so far. */
  private readonly file = new FileWriter();
  private readonly params: unknown;
  private readonly resets: unknown[] = [];
  private readonly loads: object[] = [];
  private readonly lastInputs = new Map<number, number[]>();
  /** The world as the last entry left it. What differs at the next tick has come from outside. */
  private eventCounts: number[] = [];
  private paused = false;
  private ticksSinceHash = 0;
  private ticksSinceParts = 0;
  private readonly partNames: string[] = [];
  private inTick = false;

  constructor(
    private readonly simulation: Simulation,
    params: unknown,
    private readonly hashEvery: number | undefined,
  ) {
    this.params = writeData(this.file, simulation.paramsForFile(params));
  }

  input(target: number, input: CheckedInput): void {
    const words = inputWords(input);
    const last = this.lastInputs.get(target);
    const repeats = last?.every((word, i) => words[i] === (i === 0 ? (word + 1) & 0xffff : word));
    this.write(repeats ? [SAME_INPUT, target] : [INPUT, target, ...words]);
    this.lastInputs.set(target, words);
  }

  /** Throws, and records nothing, if the parameters cannot be stored. */
  beforeReset(params: unknown): void {
    this.write([RESET, this.resets.push(writeData(this.file, this.simulation.paramsForFile(params))) - 1]);
  }

  /** A load that was refused is not recorded. */
  afterLoad(bytes: Uint8Array | ArrayBuffer, dropUnknown: boolean): void {
    const copy = ArrayBuffer.isView(bytes) ? new Uint8Array(bytes) : new Uint8Array(bytes.slice(0));
    this.write([LOAD, this.loads.push({ snapshot: this.file.add(copy), dropUnknown }) - 1]);
  }

  /** After the first `setup`, and after a reset or a load from outside. */
  afterRestart(): void {
    this.lastInputs.clear();
    this.writeHash(true);
    this.noteEventsAndPause();
  }

  /** A tick is logged before it runs, so that a replay also runs a tick that failed. */
  beforeTick(): void {
    this.simulation.context.events.logs.forEach((log, type) => {
      for (let at = this.eventCounts[type]; at < log.length; at++) {
        this.write([EVENT, type, ...log.columns.map((column) => wordsOf(column)[at])]);
        for (const items of log.lists) this.write(items.between(at, at + 1));
      }
    });
    if (this.simulation.paused !== this.paused) this.write([PAUSED, Number(this.simulation.paused)]);
    this.write([TICK]);
    this.inTick = true;
  }

  afterTick(): void {
    this.inTick = false;
    const { rowCount } = this.simulation.context.table;
    const isDue = ++this.ticksSinceHash >= (this.hashEvery ?? rowCount / ROWS_HASHED_PER_TICK);
    this.ticksSinceParts++;
    if (isDue) this.writeHash(this.ticksSinceParts >= TICKS_BETWEEN_PARTS);
    this.noteEventsAndPause();
  }

  /** The run so far. Recording goes on. */
  toBytes(): Uint8Array<ArrayBuffer> {
    const { context } = this.simulation;
    const end = this.length;
    if (!this.inTick) this.write(this.hashEntry(true));
    const file = this.file.fork();
    const log = file.add(this.log.subarray(0, this.length));
    this.length = end;
    return file.finish(REPLAY, {
      rules: context.settings.rules,
      gameVersion: context.schema.game.version,
      game: recordedGame(context.schema.game),
      settings: Object.fromEntries(Object.entries(context.settings).filter(([key]) => key in RECORDED_SETTINGS)),
      params: this.params,
      resets: this.resets,
      loads: this.loads,
      events: context.schema.events.map(({ name, list }) => ({ name, fields: describeFields(list) })),
      hashed: hashedNames(this.simulation),
      parts: this.partNames,
      log,
    });
  }

  private noteEventsAndPause(): void {
    this.eventCounts = this.simulation.context.events.logs.map((log) => log.length);
    this.paused = this.simulation.paused;
  }

  private writeHash(inParts: boolean): void {
    this.ticksSinceHash = 0;
    if (inParts) this.ticksSinceParts = 0;
    this.write(this.hashEntry(inParts));
  }

  private hashEntry(inParts: boolean): number[] {
    const { partNames } = this;
    const parts = hashParts(this.simulation);
    if (!inParts) return [HASH, ...wordsOfHash(sumOf(parts.values()))];
    for (const name of parts.keys()) if (!partNames.includes(name)) partNames.push(name);
    return [
      HASH_PARTS,
      parts.size,
      ...[...parts].flatMap(([name, part]) => [partNames.indexOf(name), ...wordsOfHash(part)]),
    ];
  }

  private write(words: ArrayLike<number>): void {
    if (this.length + words.length > this.log.length) {
      const larger = new Int32Array(2 * this.log.length + words.length);
      larger.set(this.log);
      this.log = larger;
    }
    this.log.set(words, this.length);
    this.length += words.length;
  }
}
