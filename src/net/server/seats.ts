// A seat is a client as the game knows it: a number, an identity and a player. It outlasts a connection that breaks,
// for the grace period, and it is saved with the world, in the roster. The game hears of changes only as a tick begins,
// through events.
import type { EventType, GameEvent } from '../../core/definitions/event.ts';
import type { Field } from '../../core/definitions/fields.ts';
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { formatCount } from '../../core/errors.ts';
import { PlayerInput } from '../../features/gameplay/input/components.ts';
import { Disconnected, Joined, Left, Owner } from '../../features/gameplay/replication/components.ts';
import { Reconnected, sentBy } from '../../features/gameplay/replication/components.ts';
import { replicationPlugin } from '../../features/gameplay/replication/index.ts';
import type { Roster, RosterEntry } from '../../features/gameplay/replication/roster.ts';
import type { World } from '../../world/world.ts';
import type { Decision } from './admission.ts';
import type { Connection } from './connection.ts';
import type { Terms } from './options.ts';

const PLAYERS = { all: [Owner, PlayerInput] };

class Seat implements RosterEntry {
  ticket: string = crypto.randomUUID();
  account: string | undefined;
  /** The transport's own name for the client, if it has one that outlasts a connection. */
  session: string | undefined;
  identity: GameEvent | undefined;
  /** None while the client is away. */
  connection: Connection | undefined;
  /** The connection that is served. It follows `connection` as a frame begins. */
  served: Connection | undefined;
  /** The entity that its inputs go to. */
  player: Entity = NO_ENTITY;
  /** What the game has been told. */
  hasJoined = false;
  isConnected = false;
  /** The world has started over without this client, so `Joined` is due again. */
  rejoins = false;
  /** It came from a save, and its client has not yet connected to this server. */
  isUnclaimed = false;
  /** While the client is away, the tick after which it loses the seat. */
  keptUntil = 0;

  constructor(public client: number) {}
}

/** A seat whose client is there to be served, for one tick. The connection may end meanwhile, and then ignores all. */
export interface TakenSeat {
  readonly client: number;
  readonly connection: Connection;
  /** As the client is given it. */
  readonly ticket: string;
  readonly player: Entity;
}

/** What shows that a seat and an entry of a saved roster belong to the same person. */
const keyOf = ({ account, ticket }: RosterEntry): string => (account === undefined ? ticket : `account ${account}`);

export class Seats {
  private byClient = new Map<number, Seat>();
  private readonly roster: Roster;
  /** A client's ticket begins with this, so that the server can tell one that was given before a restart. */
  private readonly run = crypto.randomUUID().slice(0, 8);
  private lastClient = 0;
  private resets = -1;
  private tick = 0;

  constructor(
    private readonly world: World,
    private readonly terms: Terms,
  ) {
    this.roster = world.simulation.get(replicationPlugin).roster;
  }

  /** The seats that are taken or kept. Every use begins here, since the world may be reset or loaded at any time. */
  all(): Seat[] {
    const { resets } = this.world.simulation;
    if (this.resets !== resets) {
      this.resets = resets;
      this.followRoster();
    }
    return [...this.byClient.values()];
  }

  find(test: (seat: Seat) => boolean): Seat | undefined {
    return this.all().find(test);
  }

  /** The seat that a client's ticket is for. */
  holderOf(ticket: string): Seat | undefined {
    return this.find((seat) => seat.ticket === ticket.slice(this.run.length));
  }

  /** Seats a connection that has been admitted, or drops it. `ticket` is empty unless its client is back after a break. */
  admit(connection: Connection, { identity, account }: Decision, ticket: string, session: string | undefined): void {
    const { maxClients } = this.terms;
    const held = this.holderOf(ticket);
    const own = this.find((seat) =>
      account === undefined ? session !== undefined && seat.session === session : seat.account === account,
    );
    if (held && account !== undefined && held.account !== account) {
      return connection.drop('refused', 'its ticket is for the seat of another account');
    }
    // A save may be older than the ticket of its seat's client.
    if (ticket && !held && !own?.isUnclaimed) {
      if (own) return connection.drop('replaced', 'another connection has taken its seat');
      if (ticket.startsWith(this.run)) return connection.drop('expired', 'the server no longer keeps its seat');
      return connection.drop('restarted', 'the server has restarted, and has no seat for it');
    }
    if (!held && !own && this.byClient.size >= maxClients) {
      return connection.drop('full', `the server is full, with ${formatCount(maxClients)} clients`);
    }
    const seat = held ?? own ?? new Seat(this.newClient());
    // The client that is replaced must not be able to take the seat back.
    if (!held && account !== undefined) seat.ticket = crypto.randomUUID();
    const replaced = seat.connection;
    Object.assign(seat, { connection, session, isUnclaimed: false });
    seat.account ??= account;
    if (identity || !held) seat.identity = identity;
    this.byClient.set(seat.client, seat);
    connection.admitAs(seat.client);
    // The server may not have noticed yet that the seat's last connection has broken.
    replaced?.drop('replaced', 'another connection has taken its seat');
  }

  /** Hears that a connection has ended. Returns whether its seat is kept, for a client that may come back. */
  vacate(connection: Connection, isAccident: boolean, isShutdown: boolean): boolean {
    const seat = this.find((seat) => seat.connection === connection);
    if (!seat) return false;
    const { graceTicks } = this.terms;
    const canReturn = connection.reconnects || seat.account !== undefined;
    const isKept = isAccident && graceTicks > 0 && canReturn && seat.hasJoined;
    seat.connection = undefined;
    seat.keptUntil = this.tick + graceTicks;
    // The world may still be saved after a shutdown, and the save needs the seats.
    if (!isKept && !isShutdown) this.free(seat);
    return isKept;
  }

  /** The seat stays in the roster until the game has been told, but nobody can claim it. */
  free(seat: Seat): void {
    this.byClient.delete(seat.client);
    Object.assign(seat, { ticket: '', account: undefined });
  }

  /**
   * Tells the game who has come and gone, and returns the seats that have just lost their connection. Clients come in
   * as a frame begins, so that they get every event from then on and none from before.
   */
  announce(tick: number, beginsFrame: boolean): { player: Entity }[] {
    for (const seat of this.all()) if (!seat.connection && tick > seat.keptUntil) this.free(seat);
    this.tick = tick;
    for (const entry of this.roster.entries) {
      if (entry.ticket !== '') continue;
      this.roster.entries.delete(entry);
      this.world.emit(Left({ client: entry.client }));
    }
    const cutOff: Seat[] = [];
    for (const seat of this.byClient.values()) {
      const { connection, served } = seat;
      const isLost = served !== undefined && served !== connection;
      if (served !== connection) seat.served = beginsFrame ? connection : undefined;
      if (seat.rejoins || (seat.served && !seat.hasJoined)) this.join(seat);
      else if (isLost) this.setConnected(seat, false);
      if (isLost || (seat.isConnected && !connection)) cutOff.push(seat);
      if (seat.hasJoined && (seat.served || !connection)) this.setConnected(seat, connection !== undefined);
    }
    return cutOff;
  }

  /** Gives each seat the first entity that its client owns and that has PlayerInput. Returns the seats to serve. */
  findPlayers(): TakenSeat[] {
    const { world } = this;
    const seats = this.all();
    for (const seat of seats) seat.player = NO_ENTITY;
    const owners = world.columns(Owner).client;
    for (const row of world.simulation.selector.borrow(PLAYERS)) {
      const seat = this.byClient.get(owners[row]);
      if (seat) seat.player ||= world.entityAt(row);
    }
    return seats.flatMap(({ client, connection, served, ticket, player }) =>
      connection && connection === served ? { client, connection, ticket: this.run + ticket, player } : [],
    );
  }

  private join(seat: Seat): void {
    const { client, identity } = Object.assign(seat, { hasJoined: true, isConnected: true, rejoins: false });
    this.roster.entries.add(seat);
    this.world.emit(Joined({ client }));
    if (identity) this.world.emit(sentBy(client, identity));
  }

  private setConnected(seat: Seat, isConnected: boolean): void {
    if (seat.isConnected === isConnected) return;
    seat.isConnected = isConnected;
    const type: EventType<{ client: Field<'int'> }> = isConnected ? Reconnected : Disconnected;
    if (this.world.simulation.context.schema.events.includes(type)) this.world.emit(type({ client: seat.client }));
  }

  private newClient(): number {
    return (this.roster.lastClient = ++this.lastClient);
  }

  /**
   * The world has started over, and its roster is that of a save, or is empty. A game may keep a client's number anywhere
   * in its state, so the saved numbers stay as they are, and it is the clients who get other numbers.
   */
  private followRoster(): void {
    const { roster } = this;
    const { entries } = roster;
    const lastSaved = Math.max(roster.lastClient, roster.lastUnknownOwner);
    const claimed = [...this.byClient.values()].filter((seat) => !seat.isUnclaimed);
    const unmatched = new Map(claimed.map((seat) => [keyOf(seat), seat]));
    this.lastClient = roster.lastClient = Math.max(this.lastClient, lastSaved);
    this.byClient = new Map();
    roster.entries = new Set();

    for (const entry of entries) {
      const { client, account, ticket, isConnected } = entry;
      const keptUntil = this.tick + (account === undefined ? this.terms.graceTicks : this.terms.loadGraceTicks);
      const seat =
        unmatched.get(keyOf(entry)) ??
        Object.assign(new Seat(client), { account, ticket, keptUntil, isUnclaimed: true });
      unmatched.delete(keyOf(entry));
      roster.entries.add(Object.assign(seat, { hasJoined: true, isConnected, rejoins: false }));
      if (ticket !== '') this.place(seat, client);
    }
    for (const seat of unmatched.values()) {
      const isNumberTaken = seat.client <= lastSaved;
      if (isNumberTaken) seat.hasJoined = seat.isConnected = false;
      seat.rejoins = seat.hasJoined;
      this.place(seat, isNumberTaken ? this.newClient() : seat.client);
    }
  }

  /** A client that gets another number is served afresh, so that nothing meant for that number's last holder reaches it. */
  private place(seat: Seat, client: number): void {
    this.byClient.set(client, seat);
    if (client === seat.client) return;
    Object.assign(seat, { client, served: undefined });
    seat.connection?.admitAs(client);
  }
}
