// A server's options, and the terms that follow from them for its connections.
import { checkInteger, refuse } from '../../core/checks.ts';
import { wrapError, type ShoalError } from '../../core/errors.ts';
import type { World } from '../../world/world.ts';
import type { DropReason } from '../link.ts';
import type { Desync } from '../lockstep/desync.ts';
import { Catalogue } from '../wire/catalogue.ts';
import { DEFAULT_EVENT_RATE } from '../wire/events.ts';
import type { Applicant, Verdict } from './admission.ts';

export const DEFAULT_MAX_CLIENTS = 32;
const MAX_GRACE_SECONDS = 86_400;
/** By default, how long players have to come back to the seats of a save. */
export const RESTART_GRACE_SECONDS = 300;

/** A connection that has ended. */
export interface Drop {
  /** 0 if it never became a client. */
  client: number;
  reason: DropReason;
  detail: string;
  /** True if the client's seat is kept for `graceSeconds`. */
  mayReturn?: true;
}

/** What `createServer` takes, and `host` too. `R` is the request that `accept` passes on to `admit`. */
export interface ServerOptions<R = unknown> {
  /** The default is 32. A seat that is kept for a client counts. */
  maxClients?: number;
  /** Frames a second, rounded so that one goes every so many ticks. The default is 20. */
  sendRate?: number;
  /** A client is dropped when it has sent nothing, or read nothing, for this many seconds of ticks. The default is 10. */
  idleSeconds?: number;
  /**
   * How long a client keeps its number and its entities after its connection breaks, or after a load. The default is 0,
   * but 300 for the accounts in a loaded save, and for every client of a host with a `saveFile`.
   */
  graceSeconds?: number;
  /** Events a second from each client, who paces itself to this. 256 items in lists count as one more. The default is 600. */
  eventRate?: number;
  /** A client is dropped when this much waits for it, besides the state it joined with. The default is 4 MiB. */
  maxBufferedBytes?: number;
  /** Decides who may join or come back, within `idleSeconds`. If it throws, that client is refused. By default all may. */
  admit?(applicant: Applicant<R>): Verdict | PromiseLike<Verdict>;
  /** Hears of every connection that ends or is refused. */
  onDrop?: (drop: Drop) => void;
  /** In lockstep, hears that a client's world differed and is being mended. By default each column is warned of once. */
  onDesync?: (desync: Desync) => void;
  /**
   * Hears `CALLBACK_FAILED` and `SAVE_FAILED`, after which the game goes on. With `host` and `gameRoom` it also hears that a
   * tick has failed. The clients have then been dropped, and the world can be saved until this has finished.
   */
  onError?: (error: ShoalError, world: World) => unknown;
}

export const SERVER_OPTION_KEYS = [
  'maxClients',
  'sendRate',
  'idleSeconds',
  'graceSeconds',
  'eventRate',
  'maxBufferedBytes',
  'admit',
  'onDrop',
  'onDesync',
  'onError',
];

export interface Terms {
  readonly catalogue: Catalogue;
  readonly tickRate: number;
  /** Ticks between frames. */
  readonly interval: number;
  readonly idleTicks: number;
  readonly graceTicks: number;
  /** The same for an account whose seat has come from a save. */
  readonly loadGraceTicks: number;
  readonly eventRate: number;
  readonly maxClients: number;
  readonly maxBufferedBytes: number;
  /** The game's callbacks, which here never throw. */
  readonly onDrop: ServerOptions['onDrop'];
  readonly onDesync: ServerOptions['onDesync'];
}

export const logError = (error: ShoalError): void => console.error(error);

export function termsOf(world: World, options: ServerOptions<never>): Terms {
  const { context } = world.simulation;
  const { tickRate } = context.schema.game;
  const { sendRate = 20, idleSeconds = 10, graceSeconds = 0, admit, onDrop, onDesync, onError = logError } = options;
  for (const [name, value] of Object.entries({ sendRate, idleSeconds })) {
    if (!(Number.isFinite(value) && value >= 1)) refuse(`"${name}"`, 'a number, 1 or more', value);
  }
  if (!(Number.isFinite(graceSeconds) && graceSeconds >= 0 && graceSeconds <= MAX_GRACE_SECONDS)) {
    refuse('"graceSeconds"', 'a number from 0 to 86,400', graceSeconds);
  }
  for (const [name, value] of Object.entries({ admit, onDrop, onDesync, onError })) {
    if (value !== undefined && typeof value !== 'function') refuse(`"${name}"`, 'a function', value);
  }
  const guarded = <T>(name: string, callback: ((value: T) => unknown) | undefined): typeof callback =>
    callback &&
    ((value) =>
      new Promise((resolve) => resolve(callback(value))).catch((thrown) =>
        onError(wrapError('CALLBACK_FAILED', `"${name}" threw`, thrown), world),
      ));
  return {
    onDrop: guarded('onDrop', onDrop),
    onDesync: guarded('onDesync', onDesync),
    catalogue: new Catalogue(context),
    tickRate,
    interval: Math.max(1, Math.round(tickRate / sendRate)),
    idleTicks: idleSeconds * tickRate,
    graceTicks: Math.ceil(graceSeconds * tickRate),
    loadGraceTicks: Math.ceil((options.graceSeconds ?? RESTART_GRACE_SECONDS) * tickRate),
    eventRate: checkInteger('"eventRate"', options.eventRate ?? DEFAULT_EVENT_RATE, 1, 10_000),
    maxClients: checkInteger('"maxClients"', options.maxClients ?? DEFAULT_MAX_CLIENTS, 1, 65_535),
    maxBufferedBytes: checkInteger('"maxBufferedBytes"', options.maxBufferedBytes ?? 2 ** 22, 1, 2 ** 31),
  };
}
