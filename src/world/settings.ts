// A world's options, checked and with their defaults filled in.
import { checkFlag, checkInteger, refuse } from '../core/checks.ts';
import { MAX_CAPACITY } from '../core/entities/handles.ts';
import type { WorkerFactory } from '../core/platform/types.ts';
import { RULES, type Settings } from '../core/settings.ts';
import type { Params } from './plugins.ts';

declare module '../core/settings.ts' {
  interface Settings {
    /** Whether parallel systems get the quick check that is on by default. */
    spotCheck: boolean;
  }
}

/** What `createWorld` takes. */
export interface WorldOptions<P = Params> {
  /** The most entities that can be alive at once, up to 4,194,304. The default is 100,000. */
  capacity?: number;
  /** Threads in all, counting the world's own. The default is 1. */
  threads?: number;
  /** Starts a worker whose script calls `serve(game)`. Needed for more threads if the game has parallel systems. */
  worker?: WorkerFactory;
  /** A 32-bit integer that decides every random number. The default is 1. */
  seed?: number;
  /** Passed to the game's `setup`. */
  params?: P;
  /** The most contacts in one tick. The default is 250,000 + 3 × `capacity`. */
  maxContacts?: number;
  /** The most events of one type in one tick, and the most that wait through a pause. The default is 65,536 + `capacity`. */
  maxEvents?: number;
  /** The most that one system may queue in a tick, at 8 bytes a field. The default is 16 MiB + 128 × `capacity`. */
  maxCommandBytes?: number;
  /**
   * How long to wait for a worker's share of a system before the world fails. The default is 10,000, and no
   * limit in a page under vite's dev server. In Node, giving it
   * also cuts short a tick that holds the world's own thread for twice as long, at a small cost in every tick.
   */
  timeoutMs?: number;
  /**
   * With `true` the world runs slowly, and fails with `CHECK_FAILED` at the first system that breaks a rule which threads
   * depend on. By default it only spot-checks that parallel systems keep to their own rows. `false` turns that off too.
   */
  check?: boolean;
  /** Keeps the run for `recording()`. `hashEvery` is the ticks between its hashes; by default 1 for each 1,024 rows. */
  record?: boolean | { hashEvery?: number };
  /** A `recording()` to play. Its seed, parameters, capacity and limits take the place of those given here. */
  replay?: Uint8Array | ArrayBuffer;
}

export const WORLD_OPTION_KEYS = [
  'capacity',
  'threads',
  'worker',
  'seed',
  'params',
  'maxContacts',
  'maxEvents',
  'maxCommandBytes',
  'timeoutMs',
  'check',
  'record',
  'replay',
];
export const MAX_THREADS = 64;
export const DEFAULT_TIMEOUT_MS = 10_000;
export const NO_TIMEOUT = 2 ** 31;

/** There, a thread that does not answer has most likely stopped at a breakpoint. */
const isUnderDevServer = (): boolean => typeof document !== 'undefined' && import.meta.env?.DEV === true;

export function settingsOf(options: WorldOptions<unknown> & { rules?: number }): Settings {
  const whole = (
    name: Exclude<keyof Settings, 'check' | 'spotCheck' | 'pageUrl'>,
    fallback: number,
    min: number,
    max: number,
  ): number => checkInteger(`"${name}"`, options[name] ?? fallback, min, max);
  if (options.worker !== undefined && typeof options.worker !== 'function') {
    refuse('"worker"', 'a function that returns a new Worker', options.worker);
  }
  const { check = false } = options;
  checkFlag('"check"', check);
  const rules = whole('rules', RULES, 1, RULES);
  const capacity = whole('capacity', 100_000, 1, MAX_CAPACITY);
  const allPairs = (capacity * (capacity - 1)) / 2;
  return {
    capacity,
    threads: whole('threads', 1, 1, MAX_THREADS),
    seed: whole('seed', 1, -(2 ** 31), 2 ** 32 - 1) >>> 0,
    maxContacts: Math.min(whole('maxContacts', 250_000 + 3 * capacity, 0, 2 ** 28), allPairs),
    maxEvents: whole('maxEvents', 65_536 + capacity, 1, 2 ** 28),
    maxCommandBytes: whole('maxCommandBytes', 2 ** 24 + 128 * capacity, 0, 2 ** 31),
    timeoutMs: whole('timeoutMs', isUnderDevServer() ? NO_TIMEOUT : DEFAULT_TIMEOUT_MS, 1, NO_TIMEOUT),
    check,
    // A recording of earlier rules has to replay even if its game breaks the rule.
    spotCheck: options.check === undefined && rules >= 3,
    rules,
  };
}
