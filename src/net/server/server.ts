// An authoritative world and its clients, over any transport and with no timer: whoever owns it calls `step`.
import { checkKeys, refuse } from '../../core/checks.ts';
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { messageOf, ShoalError } from '../../core/errors.ts';
import { inputPlugin } from '../../features/gameplay/input/index.ts';
import { checkInput, type CheckedInput } from '../../features/gameplay/input/input.ts';
import { sentBy } from '../../features/gameplay/replication/components.ts';
import { World } from '../../world/world.ts';
import { checkLink, type Link } from '../link.ts';
import { Judge } from '../lockstep/judge.ts';
import type { EventRecord } from '../wire/frame.ts';
import type { Credentials } from '../wire/handshake.ts';
import { decide, type Decision } from './admission.ts';
import { Connection, type ConnectionListener, type Ending } from './connection.ts';
import { Replication } from './frames/replication.ts';
import type { Mode } from './mode.ts';
import { SERVER_OPTION_KEYS, termsOf, type ServerOptions, type Terms } from './options.ts';
import { Seats, type TakenSeat } from './seats.ts';

/** Connections that have not yet been admitted. Beyond these, the oldest makes way. */
const MAX_GREETING = 256;
/** What all clients' events may cost in one tick. Their items then fill half of a log, and leave the rest to the game. */
const MAX_COST_A_TICK = 2048;
const HANDS_OFF = checkInput({ sequenceId: 0 })!;

/** A world that clients can join. `R` is the request that `accept` passes on to `admit`. */
export class Server<R = unknown> {
  readonly world: World;
  /** @internal */
  readonly terms: Terms;
  private readonly seats: Seats;
  private readonly mode: Mode;
  private readonly connections = new Set<Connection>();
  private tick = 0;
  private steppedAt = performance.now();
  private isClosed = false;
  /** The index of the seat whose events go first. It is the one at which the last tick ran out of room. */
  private firstToSend = 0;

  /** @internal `sessionOf` is for a transport that knows a client again by itself. */
  constructor(
    world: World,
    private readonly options: ServerOptions<R>,
    private readonly sessionOf?: (request: R) => string,
  ) {
    this.world = world;
    this.terms = termsOf(world, options);
    this.seats = new Seats(world, this.terms);
    this.mode = world.simulation.context.schema.game.replicate?.lockstep
      ? new Judge(world, this.terms)
      : new Replication(world, this.terms);
  }

  /** The numbers of the clients that are connected. */
  get clients(): number[] {
    return this.seats.all().flatMap(({ client, connection }) => (connection ? client : []));
  }

  /** Takes a new connection. It becomes a client when its hello has been accepted, and `admit` has seen the `request`. */
  accept(link: Link, request?: R): void {
    const listener: ConnectionListener = {
      maxMessageBytes: this.mode.maxMessageBytes ?? 0,
      applied: (credentials) => this.consider(connection, credentials, request),
      received: (kind, from) => this.mode.receive(connection, kind, from),
      ended: (ending) => this.forget(connection, ending),
    };
    const connection: Connection = new Connection(checkLink(link), this.terms, listener, this.tick);
    const greeting = [...this.connections.add(connection)].filter(({ client }) => client === 0);
    if (greeting.length > MAX_GREETING) greeting[0].drop('full', 'too many connections have not said hello');
    connection.listen();
    if (this.isClosed) connection.drop('shutdown', 'the server has shut down');
  }

  /** Drops a client, and tells it why. It loses its seat, even if it is away. Does nothing if it has already left. */
  kick(client: number, why = 'it was kicked'): void {
    const seat = this.seats.find((seat) => seat.client === client);
    if (seat?.connection) seat.connection.drop('kicked', String(why));
    else if (seat) this.seats.free(seat);
  }

  /** One tick: gives the world what has arrived, steps it, and sends what is due. Use it instead of `world.step`. */
  step(): void {
    const { seats } = this;
    const tick = ++this.tick;
    const now = performance.now();
    const seconds = Math.max((now - this.steppedAt) / 1000, this.world.dt);
    this.steppedAt = now;
    for (const connection of this.connections) connection.beginTick(tick, seconds);

    const cutOff = seats.announce(tick, (tick - 1) % this.terms.interval === 0);
    const taken = seats.findPlayers();
    // A button stays down until an input says otherwise.
    for (const seat of cutOff) this.offer(seat, HANDS_OFF, true);
    for (const seat of taken) {
      const input = seat.connection.takeInput();
      if (input) this.offer(seat, input);
    }
    this.deliverEvents(taken);
    this.mode.beforeTick?.(tick, taken);
    this.world.step();

    this.mode.afterTick(tick, seats.findPlayers());
    for (const connection of this.connections) connection.flush();
  }

  /** Drops every client. The world stays, and so do the seats in what it saves. */
  close(): void {
    this.isClosed = true;
    for (const connection of this.connections) connection.drop('shutdown', 'the server has shut down');
  }

  /** @internal Whether a seat is kept for the client of a session, which has no connection now. */
  keepsSeatFor(session: string): boolean {
    return !this.isClosed && this.seats.all().some((seat) => seat.session === session && !seat.connection);
  }

  /** @internal */
  get isFull(): boolean {
    return this.seats.all().length >= this.terms.maxClients;
  }

  private consider(connection: Connection, { token, ticket }: Credentials, request: R | undefined): void {
    const { admit } = this.options;
    const seat = (decision: Decision): void => {
      if (decision.refuse !== undefined) connection.drop('refused', decision.refuse);
      else if (connection.isOpen) this.seats.admit(connection, decision, ticket, this.sessionOf?.(request!));
    };
    if (!admit) return seat({});
    const held = this.seats.holderOf(ticket);
    const returning = held && { client: held.client, account: held.account };
    decide(admit, { token, request, ...(returning && { returning }) }, this.world).then(seat, (thrown) => {
      const secret = `"admit" failed: ${messageOf(thrown)}`;
      connection.drop('refused', 'the server could not check this client', { secret });
    });
  }

  private forget(connection: Connection, { reason, detail, isAccident }: Ending): void {
    this.connections.delete(connection);
    const mayReturn = this.seats.vacate(connection, isAccident, this.isClosed);
    this.terms.onDrop?.({ client: connection.client, reason, detail, ...(mayReturn && { mayReturn }) });
  }

  /** Each client has a budget of its own. What the world has no room for waits, and the next tick begins with it. */
  private deliverEvents(seats: readonly TakenSeat[]): void {
    let room = Math.min(this.world.simulation.context.settings.maxEvents / 2, MAX_COST_A_TICK);
    for (let i = 0; i < seats.length; i++) {
      const at = (this.firstToSend + i) % seats.length;
      const { client, connection } = seats[at];
      for (let waiting; (waiting = connection.events.next); connection.events.shift()) {
        if (room <= 0 || !this.emit(client, waiting)) return void (this.firstToSend = i > 0 ? at : at + 1);
        room -= waiting.cost;
      }
    }
    this.firstToSend = 0;
  }

  /** Returns false if the event's log is full. */
  private emit(client: number, { event: { type, shape }, words }: EventRecord): boolean {
    const values = shape.valuesOf(shape.translate(words, (handle) => this.mode.entityOf(handle)));
    try {
      this.world.emit(sentBy(client, { type, values }));
      return true;
    } catch (thrown) {
      if (thrown instanceof ShoalError && thrown.code === 'EVENT_LIMIT') return false;
      throw thrown;
    }
  }

  /** Each connection counts its inputs afresh, so those of a client that has come back may need new numbers. */
  private offer({ player }: { player: Entity }, input: CheckedInput, renumbers = false): void {
    const inputs = this.world.simulation.get(inputPlugin);
    if (player === NO_ENTITY || (!renumbers && inputs.offerChecked(player, input) !== 'stale')) return;
    inputs.offerChecked(player, { ...input, sequenceId: inputs.nextSequence(player) });
  }
}

/** Lets clients join a world, over links that you give to `accept`. `host` does this for WebSockets, with a timer. */
export function createServer<R = unknown>(world: World, options: ServerOptions<R> = {}): Server<R> {
  if (!(world instanceof World)) refuse('the world', 'what createWorld resolves to', world);
  return new Server(world, checkKeys('createServer', options, SERVER_OPTION_KEYS));
}
