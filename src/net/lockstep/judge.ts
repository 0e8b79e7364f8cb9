// The server's mode for lockstep. The host runs the game and is the judge: it seals what reached each tick, and never
// waits for a client. One that is new, is back, or has been found to differ gets a snapshot, and the ticks from there on.
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { formatCount, ShoalError, warn } from '../../core/errors.ts';
import { replicationPlugin } from '../../features/gameplay/replication/index.ts';
import type { World } from '../../world/world.ts';
import { malformed } from '../link.ts';
import type { Connection } from '../server/connection.ts';
import type { Mode } from '../server/mode.ts';
import type { Terms } from '../server/options.ts';
import type { TakenSeat } from '../server/seats.ts';
import { Writer, type Reader } from '../wire/bytes.ts';
import { describeDesync, type Desync } from './desync.ts';
import { Digest, totalOf } from './digest.ts';
import { DIFFERENCE, MAX_STATE_BYTES, maxDifferenceBytes, PART, readDifference } from './messages.ts';
import { writeStateHead, type Difference, type Finding } from './messages.ts';
import { compressPart, PART_BYTES } from './parts.ts';
import { Sealer } from './sealed-ticks.ts';

/** How fast a snapshot is compressed. It takes about a sixth of one core. */
const STATE_BYTES_A_SECOND = 8 * 2 ** 20;
/** The share of the host's time that saving may take, and how much of that can be saved up. Joiners wait for more. */
const SAVING_SHARE = 0.1;
const MAX_SAVING_CREDIT_MS = 100;
/** A lost message holds up all later ticks for a round trip, so a lossy link gets copies of it, within this rate. */
const TICK_BYTES_A_SECOND = 6500;
const MAX_COPIES = 2;
/** A client that has more than this to read gets no further state yet, so that asking for them cannot fill the memory. */
const MAX_BACKLOG_BYTES = 2 ** 16;
/** A client that is further behind than this many digests is mended, but cannot be told where it differed. */
const KEPT_DIGESTS = 120;

/** What the host knows of one connection. */
class Member {
  /** Whether the sealed ticks lead on from a state that it has been sent. */
  follows = false;
  needsState = true;
  /** The first tick after its latest state. */
  since = 0;
  difference: Difference | undefined;
}

/** A snapshot that is being compressed and sent. There is one at a time, shared by all who waited for it. */
interface Transfer {
  rest: Uint8Array;
  connections: readonly Connection[];
}

export class Judge implements Mode {
  readonly maxMessageBytes: number;
  private readonly sealer: Sealer;
  private readonly digest: Digest;
  /** In ticks. It is a multiple of the interval, so that a digest is sent at once. */
  private readonly digestEvery: number;
  private readonly digests = new Map<number, { worldTick: number; hashes: Int32Array }>();
  private readonly members = new WeakMap<Connection, Member>();
  private transfer: Transfer | undefined;
  private savingCreditMs = MAX_SAVING_CREDIT_MS;
  private readonly out = new Writer();
  private hasDigest = false;
  /** The world as the last tick left it. */
  private last = { resets: 0, tickNumber: 0 };
  /** Kept until the tick is sealed, since `onDesync` may use the world. */
  private readonly desyncs: Desync[] = [];
  private readonly warnedOf = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly terms: Terms,
  ) {
    this.sealer = new Sealer(world.simulation);
    this.digest = new Digest(world.simulation);
    this.digestEvery = Math.max(1, Math.floor(terms.tickRate / terms.interval)) * terms.interval;
    this.maxMessageBytes = maxDifferenceBytes(this.digest.names.length);
  }

  receive(connection: Connection, kind: number, from: Reader): void {
    if (kind !== DIFFERENCE) malformed('it is of an unknown kind');
    const difference = readDifference(from, this.digest.names.length);
    const member = this.memberOf(connection);
    // A state that is on its way mends it already.
    if (member.needsState || difference.tick < member.since) return;
    const newest = [...this.digests.keys()].at(-1) ?? 0;
    if (difference.tick > newest || difference.tick % this.digestEvery !== 0) malformed('it answers no digest');
    Object.assign(member, { needsState: true, difference });
  }

  entityOf(handle: number): number {
    return this.world.isAlive(handle as Entity) ? handle : NO_ENTITY;
  }

  beforeTick(tick: number, seats: readonly TakenSeat[]): void {
    const { resets, tickNumber } = this.world.simulation;
    // The host's own code has reset, loaded or stepped the world, which no sealed tick can say.
    if (resets !== this.last.resets || tickNumber !== this.last.tickNumber) {
      this.sendTicks(seats);
      for (const { connection } of seats)
        Object.assign(this.memberOf(connection), { follows: false, needsState: true });
    }
    for (const { connection, ticket } of seats) {
      if (connection.isWelcomed) continue;
      // A client that is welcomed again, under another number, starts over.
      this.members.delete(connection);
      if (this.transfer) this.transfer.connections = this.transfer.connections.filter((other) => other !== connection);
      connection.welcome(ticket);
    }
    this.savingCreditMs = Math.min(this.savingCreditMs + SAVING_SHARE * this.world.dt * 1000, MAX_SAVING_CREDIT_MS);
    if (!this.transfer && this.savingCreditMs > 0) this.beginTransfer(tick, seats);
    this.hasDigest = seats.length > 0 && tick % this.digestEvery === 0;
    if (seats.length > 0) this.sealer.open(this.hasDigest);
  }

  afterTick(tick: number, seats: readonly TakenSeat[]): void {
    const { resets, tickNumber, paused } = this.world.simulation;
    this.last = { resets, tickNumber };
    this.sealer.close(this.hasDigest ? this.takeDigest(tick) : undefined);
    this.continueTransfer();
    for (const desync of this.desyncs.splice(0)) this.tell(desync);
    if (tick % this.terms.interval !== 0) return;
    this.sendTicks(seats);
    for (const { connection } of seats) connection.sendStatus(paused, NO_ENTITY, []);
  }

  private memberOf(connection: Connection): Member {
    if (!this.members.has(connection)) this.members.set(connection, new Member());
    return this.members.get(connection)!;
  }

  private sendTicks(seats: readonly TakenSeat[]): void {
    if (this.sealer.count === 0) return;
    const message = this.sealer.take();
    const budget = (TICK_BYTES_A_SECOND * this.terms.interval) / this.terms.tickRate;
    const copies = Math.min(Math.floor(budget / message.length) - 1, MAX_COPIES);
    for (const { connection } of seats) if (this.memberOf(connection).follows) connection.send(message, copies);
  }

  private takeDigest(tick: number): number {
    const { digests } = this;
    const hashes = this.digest.take();
    digests.set(tick, { worldTick: this.world.tick, hashes });
    if (digests.size > KEPT_DIGESTS) digests.delete(digests.keys().next().value!);
    return totalOf(hashes);
  }

  /** The snapshot is taken when this tick's inputs and events are in the world, so a joiner runs the tick of its `Joined`. */
  private beginTransfer(tick: number, seats: readonly TakenSeat[]): void {
    const connections = seats
      .map(({ connection }) => connection)
      .filter((connection) => this.memberOf(connection).needsState && connection.backlog <= MAX_BACKLOG_BYTES);
    if (connections.length === 0) return;
    this.sendTicks(seats);
    const started = performance.now();
    const snapshot = this.world.simulation.get(replicationPlugin).roster.withheldFrom(() => this.world.save());
    this.savingCreditMs -= performance.now() - started;
    if (snapshot.length > MAX_STATE_BYTES) {
      const detail = `the world's snapshot has ${formatCount(snapshot.length)} bytes, and lockstep can send 1 GiB.`;
      throw new ShoalError('MEMORY', `${detail} Make its resources or its params smaller.`);
    }
    this.transfer = { rest: snapshot, connections };
    for (const connection of connections) {
      const member = this.memberOf(connection);
      const finding = member.difference && this.examine(connection.client, member.difference);
      Object.assign(member, { follows: true, needsState: false, since: tick, difference: undefined });
      connection.send(writeStateHead(this.out, { nextTick: tick, bytes: snapshot.length, finding }).take());
    }
  }

  private continueTransfer(): void {
    for (let left = STATE_BYTES_A_SECOND / this.terms.tickRate; left > 0 && this.transfer; left -= PART_BYTES) {
      const { rest, connections } = this.transfer;
      const message = this.out
        .u8(PART)
        .raw(compressPart(rest.subarray(0, PART_BYTES)))
        .take();
      for (const connection of connections) connection.sendState(message);
      this.transfer.rest = rest.subarray(PART_BYTES);
      if (rest.length <= PART_BYTES || !connections.some(({ isOpen }) => isOpen)) this.transfer = undefined;
    }
  }

  private tell(desync: Desync): void {
    if (this.terms.onDesync) this.terms.onDesync(desync);
    else if (!this.warnedOf.has(desync.column)) warn(describeDesync(`client ${desync.client}`, desync));
    this.warnedOf.add(desync.column);
  }

  /** Finds the columns that differ. */
  private examine(client: number, { tick, hashes }: Difference): Finding | undefined {
    const { names } = this.digest;
    const ours = this.digests.get(tick);
    const columns = names.filter((_, i) => ours && ours.hashes[i] !== hashes[i]);
    if (!ours || columns.length === 0) return undefined;
    const desync = { client, tick: ours.worldTick, column: columns[0], columns };
    this.desyncs.push(desync);
    return { tick: desync.tick, column: names.indexOf(desync.column) };
  }
}
