// A server's options, and the terms that follow from them for its connections.
import { checkInteger, refuse } from '../../core/checks.ts';
import type { World } from '../../world/world.ts';
import type { DropReason } from '../link.ts';
import type { Desync } from '../lockstep/desync.ts';
import { Catalogue } from '../wire/catalogue.ts';
import type { Applicant, Verdict } from './admission.ts';

export const DEFAULT_MAX_CLIENTS = 32;
const MAX_GRACE_SECONDS = 86_400;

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
  /** How long a client whose connection breaks keeps its number and its entities. The default is 0. */
  graceSeconds?: number;
  /** A client is dropped when this much waits for it, besides the state it joined with. The default is 4 MiB. */
  maxBufferedBytes?: number;
  /** Decides who may join, within `idleSeconds`. If it throws, that client is refused. By default all may. */
  admit?(applicant: Applicant<R>): Verdict | PromiseLike<Verdict>;
  /** Hears of every connection that ends or is refused. */
  onDrop?: (drop: Drop) => void;
  /** In lockstep, hears that a client's world differed and is being mended. By default each column is warned of once. */
  onDesync?: (desync: Desync) => void;
}

export const SERVER_OPTION_KEYS = [
  'maxClients',
  'sendRate',
  'idleSeconds',
  'graceSeconds',
  'maxBufferedBytes',
  'admit',
  'onDrop',
  'onDesync',
];

export interface Terms {
  readonly catalogue: Catalogue;
  readonly tickRate: number;
  /** Ticks between frames. */
  readonly interval: number;
  readonly idleTicks: number;
  readonly graceTicks: number;
  readonly maxClients: number;
  readonly maxBufferedBytes: number;
}

export function termsOf(world: World, options: ServerOptions<never>): Terms {
  const { context } = world.simulation;
  const { tickRate } = context.schema.game;
  const { sendRate = 20, idleSeconds = 10, graceSeconds = 0, admit, onDrop, onDesync } = options;
  for (const [name, value] of Object.entries({ sendRate, idleSeconds })) {
    if (!(Number.isFinite(value) && value >= 1)) refuse(`"${name}"`, 'a number, 1 or more', value);
  }
  if (!(Number.isFinite(graceSeconds) && graceSeconds >= 0 && graceSeconds <= MAX_GRACE_SECONDS)) {
    refuse('"graceSeconds"', 'a number from 0 to 86,400', graceSeconds);
  }
  for (const [name, value] of Object.entries({ admit, onDrop, onDesync })) {
    if (value !== undefined && typeof value !== 'function') refuse(`"${name}"`, 'a function', value);
  }
  return {
    catalogue: new Catalogue(context),
    tickRate,
    interval: Math.max(1, Math.round(tickRate / sendRate)),
    idleTicks: idleSeconds * tickRate,
    graceTicks: Math.ceil(graceSeconds * tickRate),
    maxClients: checkInteger('"maxClients"', options.maxClients ?? DEFAULT_MAX_CLIENTS, 1, 65_535),
    maxBufferedBytes: checkInteger('"maxBufferedBytes"', options.maxBufferedBytes ?? 2 ** 22, 1, 2 ** 31),
  };
}
