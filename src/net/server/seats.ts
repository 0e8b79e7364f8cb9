// A seat is a client as the game knows it: a number, an identity and a player. It outlasts a connection that breaks,
// for the grace period. The world hears of changes only as a tick begins, through events.
import type { EventType, GameEvent } from '../../core/definitions/event.ts';
import type { Field } from '../../core/definitions/fields.ts';
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { formatCount } from '../../core/errors.ts';
import { PlayerInput } from '../../features/gameplay/input/components.ts';
import {
  Disconnected,
  Joined,
  Left,
  Owner,
  Reconnected,
  sentBy,
} from '../../features/gameplay/replication/components.ts';
import type { World } from '../../world/world.ts';
import type { Decision } from './admission.ts';
import type { Connection } from './connection.ts';
import type { Terms } from './options.ts';

class Seat {
  /** None while the client is away. */
  connection: Connection | undefined;
  /** The secret that lets its client back in. */
  ticket = crypto.randomUUID();
  identity: GameEvent | undefined;
  /** The entity that its inputs go to. */
  player: Entity = NO_ENTITY;
  /** The connection that the world has been told of, which is the one that is served. */
  announced: Connection | undefined;
  hasJoined = false;
  /** While the client is away, the tick at which it loses the seat. */
  keptUntil = 0;

  constructor(
    readonly client: number,
    readonly account: string | undefined,
  ) {}
}

/** A seat whose client is there to be served, for one tick. The connection may end meanwhile, and then ignores all. */
export interface TakenSeat {
  readonly client: number;
  readonly connection: Connection;
  readonly ticket: string;
  readonly player: Entity;
}

export class Seats {
  readonly byClient = new Map<number, Seat>();
  /** Clients that have gone, and of whom the world has not been told. */
  private readonly departed: number[] = [];
  private lastClient = 0;
  private resets: number;

  constructor(
    private readonly world: World,
    private readonly terms: Terms,
  ) {
    this.resets = world.simulation.resets;
  }

  /** Seats a connection that has been admitted. */
  admit(connection: Connection, { identity, account }: Decision): void {
    const { maxClients } = this.terms;
    let seat = account === undefined ? undefined : this.find((seat) => seat.account === account);
    // The client that is replaced must not be able to take the seat back.
    if (seat) seat.ticket = crypto.randomUUID();
    else if (this.byClient.size < maxClients) seat = new Seat(this.newClient(), account);
    else return connection.drop('full', `the server is full, with ${formatCount(maxClients)} clients`);
    seat.identity = identity && sentBy(seat.client, identity);
    this.byClient.set(seat.client, seat);
    this.occupy(seat, connection);
  }

  /** Gives a connection the seat of its ticket. */
  readmit(connection: Connection, ticket: string): void {
    const seat = this.find((seat) => seat.ticket === ticket);
    if (seat) this.occupy(seat, connection);
    else connection.drop('expired', 'the server no longer keeps a seat for this client');
  }

  /** Hears that a connection has ended. Returns whether its seat is kept for it. */
  vacate(connection: Connection, isAccident: boolean, tick: number): boolean {
    const seat = this.byClient.get(connection.client);
    if (seat?.connection !== connection) return false;
    const { graceTicks } = this.terms;
    const canReturn = connection.reconnects || seat.account !== undefined;
    const isKept = isAccident && graceTicks > 0 && canReturn && seat.hasJoined;
    seat.connection = undefined;
    seat.keptUntil = tick + graceTicks;
    if (!isKept) this.free(seat);
    return isKept;
  }

  free(seat: Seat): void {
    if (this.byClient.delete(seat.client) && seat.hasJoined) this.departed.push(seat.client);
  }

  /**
   * Tells the world who has come and gone, and returns the seats that have just lost their connection. Clients come in
   * as a frame begins, so that they get every event from then on and none from before.
   */
  announce(tick: number, beginsFrame: boolean): { player: Entity }[] {
    const { world } = this;
    const wasReset = this.resets !== world.simulation.resets;
    this.resets = world.simulation.resets;
    for (const seat of this.byClient.values()) if (!seat.connection && tick > seat.keptUntil) this.free(seat);
    for (const client of this.departed.splice(0)) if (!wasReset) world.emit(Left({ client }));
    const cutOff: Seat[] = [];
    for (const seat of this.byClient.values()) {
      const { client, connection, announced, hasJoined } = seat;
      const isLost = announced !== undefined && announced !== connection;
      const arrives = connection !== undefined && connection !== announced && beginsFrame;
      if (isLost) cutOff.push(seat);
      if (isLost || arrives) seat.announced = arrives ? connection : undefined;
      if (hasJoined ? wasReset : arrives) this.join(seat);
      if (!hasJoined) continue;
      if (isLost || (wasReset && !announced)) this.emitIfListed(Disconnected, client);
      if (arrives) this.emitIfListed(Reconnected, client);
    }
    return cutOff;
  }

  /** Gives each seat the first entity that its client owns and that has PlayerInput. Returns the seats to serve. */
  findPlayers(): TakenSeat[] {
    const { world, byClient } = this;
    for (const seat of byClient.values()) seat.player = NO_ENTITY;
    const owners = world.columns(Owner).client;
    for (const row of world.simulation.selector.borrow({ all: [Owner, PlayerInput] })) {
      const seat = byClient.get(owners[row]);
      if (seat) seat.player ||= world.entityAt(row);
    }
    const taken: TakenSeat[] = [];
    for (const { client, connection, announced, ticket, player } of byClient.values()) {
      if (connection && connection === announced) taken.push({ client, connection, ticket, player });
    }
    return taken;
  }

  private join(seat: Seat): void {
    seat.hasJoined = true;
    this.world.emit(Joined({ client: seat.client }));
    if (seat.identity) this.world.emit(seat.identity);
  }

  private emitIfListed(type: EventType<{ client: Field<'int'> }>, client: number): void {
    if (this.world.simulation.context.schema.events.includes(type)) this.world.emit(type({ client }));
  }

  /** The server may not have noticed yet that the seat's last connection has broken. */
  private occupy(seat: Seat, connection: Connection): void {
    const replaced = seat.connection;
    seat.connection = connection;
    connection.admitAs(seat.client);
    replaced?.drop('replaced', 'another connection has taken its seat');
  }

  private find(test: (seat: Seat) => boolean): Seat | undefined {
    return [...this.byClient.values()].find(test);
  }

  /** A loaded world may hold entities of clients from an earlier run, which a newcomer must not inherit. */
  private newClient(): number {
    const owners = this.world.columns(Owner).client;
    for (const row of this.world.query({ all: [Owner] })) this.lastClient = Math.max(this.lastClient, owners[row]);
    return ++this.lastClient;
  }
}
