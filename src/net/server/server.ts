// An authoritative world and its clients, over any transport and with no timer: whoever owns it calls `step`.
import { checkInteger, checkKeys, refuse } from '../../core/checks.ts';
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { formatCount, ShoalError } from '../../core/errors.ts';
import { PlayerInput } from '../../features/input/components.ts';
import { Joined, Left, Owner } from '../../features/replication/components.ts';
import { World } from '../../world/world.ts';
import { checkLink, Violation, type DropReason, type Link } from '../link.ts';
import { Catalogue } from '../wire/catalogue.ts';
import { playerStateOf } from '../wire/status.ts';
import { Connection, type Terms } from './connection.ts';
import { Publisher } from './publisher.ts';
import { inputPlugin } from '../../features/input/index.ts';

/** Connections that have not yet said hello. Beyond these, the oldest makes way. */
const MAX_GREETING = 256;
/** From one client. The rest wait. */
const EVENTS_A_TICK = 8;

/** A connection that has ended. */
export interface Drop {
  /** 0 if it never became a client. */
  client: number;
  reason: DropReason;
  detail: string;
}

/** What `createServer` takes, and `host` too. */
export interface ServerOptions {
  /** The default is 32. */
  maxClients?: number;
  /** Frames a second, rounded so that one goes every so many ticks. The default is 20. */
  sendRate?: number;
  /** A client is dropped when it has sent nothing, or read nothing, for this many seconds of ticks. The default is 10. */
  idleSeconds?: number;
  /** A client is dropped when this much waits for it, besides the state it joined with. The default is 4 MiB. */
  maxBufferedBytes?: number;
  /** Hears of every connection that ends or is refused. */
  onDrop?: (drop: Drop) => void;
}

export const SERVER_OPTION_KEYS = ['maxClients', 'sendRate', 'idleSeconds', 'maxBufferedBytes', 'onDrop'];

/** A world that clients can join. */
export class Server {
  readonly world: World;
  private readonly terms: Terms;
  private readonly publisher: Publisher;
  private readonly connections = new Set<Connection>();
  /** Clients that have gone, and of whom the world has not been told. */
  private readonly departed: number[] = [];
  private lastClient = 0;
  private tick = 0;
  private resets: number;
  private steppedAt = performance.now();
  private isClosed = false;

  /** @internal */
  constructor(world: World, options: ServerOptions) {
    const { simulation } = world;
    const { tickRate } = simulation.context.schema.game;
    const { sendRate = 20, idleSeconds = 10, onDrop } = options;
    for (const [name, value] of Object.entries({ sendRate, idleSeconds })) {
      if (!(Number.isFinite(value) && value >= 1)) refuse(`"${name}"`, 'a number, 1 or more', value);
    }
    if (onDrop !== undefined && typeof onDrop !== 'function') refuse('"onDrop"', 'a function', onDrop);
    const maxClients = checkInteger('"maxClients"', options.maxClients ?? 32, 1, 65_535);
    const interval = Math.max(1, Math.round(tickRate / sendRate));
    this.world = world;
    this.resets = simulation.resets;
    this.terms = {
      catalogue: new Catalogue(simulation.context),
      tickRate,
      interval,
      idleTicks: idleSeconds * tickRate,
      maxBufferedBytes: checkInteger('"maxBufferedBytes"', options.maxBufferedBytes ?? 2 ** 22, 1, 2 ** 31),
      admit: () => {
        if (this.clients.length < maxClients) return this.newClient();
        throw new Violation('full', `the server is full, with ${formatCount(maxClients)} clients`);
      },
      dropped: (connection, reason, detail) => {
        this.connections.delete(connection);
        if (connection.hasJoined) this.departed.push(connection.client);
        onDrop?.({ client: connection.client, reason, detail });
      },
    };
    this.publisher = new Publisher(simulation, this.terms.catalogue);
  }

  /** The numbers of the clients that are connected. */
  get clients(): number[] {
    return [...this.connections].map(({ client }) => client).filter((client) => client > 0);
  }

  /** Takes a new connection. It becomes a client when its hello has been accepted. */
  accept(link: Link): void {
    const connection = new Connection(checkLink(link), this.terms, this.tick);
    const greeting = [...this.connections.add(connection)].filter(({ client }) => client === 0);
    if (greeting.length > MAX_GREETING) greeting[0].drop('full', 'too many connections have not said hello');
    connection.listen();
    if (this.isClosed) connection.drop('shutdown', 'the server has shut down');
  }

  /** Drops a client, and tells it why. Does nothing if it has already gone. */
  kick(client: number, why = 'it was kicked'): void {
    for (const connection of this.connections) if (connection.client === client) connection.drop('kicked', String(why));
  }

  /** One tick: gives the world what has arrived, steps it, and sends what is due. Use it instead of `world.step`. */
  step(): void {
    this.tick++;
    const now = performance.now();
    const seconds = Math.max((now - this.steppedAt) / 1000, this.world.dt);
    this.steppedAt = now;
    for (const connection of this.connections) connection.beginTick(this.tick, seconds);

    const beginsFrame = (this.tick - 1) % this.terms.interval === 0;
    this.announce(beginsFrame);
    const present = this.findPlayers();
    for (const connection of present.values()) this.deliver(connection);
    this.world.step();

    if (present.size > 0) {
      this.publisher.gatherEvents(beginsFrame);
      if (this.tick % this.terms.interval === 0) this.broadcast();
    }
    for (const connection of this.connections) connection.flush();
  }

  /** Drops every client. The world stays. */
  close(): void {
    this.isClosed = true;
    for (const connection of this.connections) connection.drop('shutdown', 'the server has shut down');
  }

  /** A loaded world may hold entities of clients from an earlier run, which a newcomer must not inherit. */
  private newClient(): number {
    const owners = this.world.columns(Owner).client;
    for (const row of this.world.query({ all: [Owner] })) this.lastClient = Math.max(this.lastClient, owners[row]);
    return ++this.lastClient;
  }

  /** Newcomers join as a frame begins, so that they get every event from their `Joined` on and none from before. */
  private announce(beginsFrame: boolean): void {
    const { world } = this;
    const wasReset = this.resets !== world.simulation.resets;
    this.resets = world.simulation.resets;
    for (const client of this.departed.splice(0)) if (!wasReset) world.emit(Left({ client }));
    for (const connection of this.connections) {
      if (connection.client === 0 || !(connection.hasJoined ? wasReset : beginsFrame)) continue;
      connection.hasJoined = true;
      world.emit(Joined({ client: connection.client }));
    }
  }

  /** Gives each client the first entity that it owns and that has PlayerInput, and returns the clients by number. */
  private findPlayers(): Map<number, Connection> {
    const present = new Map<number, Connection>();
    for (const connection of this.connections) {
      connection.player = NO_ENTITY;
      if (connection.hasJoined) present.set(connection.client, connection);
    }
    const owners = this.world.columns(Owner).client;
    for (const row of this.world.simulation.selector.borrow({ all: [Owner, PlayerInput] })) {
      const connection = present.get(owners[row]);
      if (connection) connection.player ||= this.world.entityAt(row);
    }
    return present;
  }

  private deliver(connection: Connection): void {
    const { simulation } = this.world;
    const input = connection.takeInput();
    if (input && connection.player !== NO_ENTITY) simulation.get(inputPlugin).offerChecked(connection.player, input);
    for (const { event, words } of connection.events.splice(0, EVENTS_A_TICK)) {
      const { type, shape, senderFields } = event;
      const values = shape.valuesOf(shape.translate(words, this.publisher.visible));
      try {
        this.world.emit({ type, values: values.map((value, i) => (senderFields[i] ? connection.client : value)) });
      } catch (thrown) {
        if (!(thrown instanceof ShoalError && thrown.code === 'EVENT_LIMIT')) throw thrown;
        return connection.drop('flooding', `the world has no room for more ${type.name} events`);
      }
    }
  }

  private broadcast(): void {
    const { publisher, tick, world } = this;
    const frame = publisher.publish(tick);
    let whole: Uint8Array | undefined;
    for (const connection of this.findPlayers().values()) {
      if (!connection.hasState) connection.sendState((whole ??= publisher.whole(tick)));
      else {
        if (frame) connection.sendFrame(frame);
        connection.sendLoose(publisher.poses.looseMessages(tick, connection.link.maxBytes));
      }
      connection.flush();
      const row = world.rowOf(connection.player as Entity);
      connection.sendStatus(
        world.paused,
        row < 0 ? [] : playerStateOf(world.simulation.context.table, this.terms.catalogue, row),
      );
    }
  }
}

/** Lets clients join a world, over links that you give to `accept`. `host` does this for WebSockets, with a timer. */
export function createServer(world: World, options: ServerOptions = {}): Server {
  if (!(world instanceof World)) refuse('the world', 'what createWorld resolves to', world);
  return new Server(world, checkKeys('createServer', options, SERVER_OPTION_KEYS));
}
