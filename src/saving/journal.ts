// Stands between a world and the outside when the world is recorded, replayed or both. Other worlds have none.
import { checkInteger, checkKeys, refuse } from '../core/checks.ts';
import { ShoalError } from '../core/errors.ts';
import type { Journal } from '../core/journal.ts';
import type { Simulation } from '../core/simulation.ts';
import { inputPlugin } from '../features/gameplay/input/index.ts';
import { Playback } from './playback.ts';
import { Recorder } from './recorder.ts';
import { recordedOptions, ReplayFile } from './replay-file.ts';

export interface JournalOptions {
  params?: unknown;
  record?: boolean | { hashEvery?: number };
  replay?: Uint8Array | ArrayBuffer;
}

/** A world's options, with those that its replay was recorded with in place of the caller's. */
export function withRecordedOptions<O extends JournalOptions>(options: O): O {
  return options.replay === undefined ? options : { ...options, ...recordedOptions(options.replay) };
}

export class SessionJournal implements Journal {
  /** For the first `setup`. */
  readonly params: unknown;
  private readonly recorder: Recorder | undefined;
  private playback: Playback | undefined;

  constructor(simulation: Simulation, { params = {}, record = false, replay }: JournalOptions) {
    const file = replay && new ReplayFile(replay, simulation.context.schema);
    this.params = file ? file.params : params;
    this.playback = file && new Playback(simulation, file);
    this.recorder = record === false ? undefined : new Recorder(simulation, this.params, hashEveryOf(record));
    const inputs = simulation.get(inputPlugin);
    inputs.gates.push(() => !this.playback || this.playback.isFeeding);
    inputs.listeners.push((target, input) => this.recorder?.input(target, input));
  }

  get ticksLeft(): number {
    return this.playback?.ticksLeft ?? 0;
  }

  afterSetup(): void {
    this.recorder?.afterRestart();
    this.advancePlayback();
  }

  beforeTick(): void {
    this.playback?.beforeTick();
    this.recorder?.beforeTick();
  }

  afterTick(): void {
    this.recorder?.afterTick();
    this.advancePlayback();
  }

  beforeReset(params: unknown): void {
    this.recorder?.beforeReset(params);
  }

  afterLoad(bytes: Uint8Array | ArrayBuffer, dropUnknown: boolean): void {
    this.recorder?.afterLoad(bytes, dropUnknown);
    this.afterRestart();
  }

  /** A reset or a load that is not the replay's own ends the replay. */
  afterRestart(): void {
    this.recorder?.afterRestart();
    if (!this.playback?.isFeeding) this.playback = undefined;
  }

  recording(): Uint8Array<ArrayBuffer> | undefined {
    return this.recorder?.toBytes();
  }

  private advancePlayback(): void {
    const { playback } = this;
    if (!playback) return;
    playback.afterTick();
    if (playback.ticksLeft === 0) this.playback = undefined;
    const divergence = playback.takeDivergence();
    if (divergence) throw divergence;
  }
}

export function notRecording(): ShoalError {
  return new ShoalError('NOT_RECORDING', 'this world keeps no recording. Pass "record: true" to createWorld or play.');
}

function hashEveryOf(record: true | { hashEvery?: number }): number | undefined {
  if (record === true) return undefined;
  if (typeof record !== 'object') refuse('"record"', 'true, false or { hashEvery }', record);
  const { hashEvery } = checkKeys('"record"', record, ['hashEvery']);
  return hashEvery === undefined ? undefined : checkInteger('"hashEvery"', hashEvery, 1, 2 ** 31);
}
