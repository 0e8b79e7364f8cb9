// A Colyseus room that holds a world and its server, and gives that a Link for each of its clients.
import { checkKeys, refuse } from '../core/checks.ts';
import type { ShoalError } from '../core/errors.ts';
import { SOCKET_MESSAGE_BYTES, type DropReason, type Link } from '../net/link.ts';
import { keepTime } from '../net/server/keep-time.ts';
import { DEFAULT_MAX_CLIENTS, SERVER_OPTION_KEYS, type ServerOptions } from '../net/server/options.ts';
import { Server } from '../net/server/server.ts';
import { createWorld } from '../world/create-world.ts';
import type { Game } from '../world/game.ts';
import type { Params } from '../world/plugins.ts';
import { WORLD_OPTION_KEYS, type WorldOptions } from '../world/settings.ts';
import { CONSENTED, farewell, MESSAGE_TYPE } from './link.ts';

/** What Shoal uses of a room's client. `admit` is given it as its `request`. */
export interface RoomClient {
  readonly sessionId: string;
  /** What the room's `onAuth` returned. */
  readonly auth?: unknown;
  readonly ref: object;
  sendBytes(type: string, bytes: Uint8Array): void;
  leave(): void;
}

/** What `gameRoom` takes: the options of `createWorld` and of `createServer`. */
export interface RoomOptions<P = Params> extends WorldOptions<P>, ServerOptions<RoomClient> {
  /** Hears that a tick has failed. That room closes, and the others play on. By default the error is logged. */
  onError?: (error: ShoalError) => void;
}

/** What `gameRoom` adds to a room. A subclass that has one of these methods must call it on `super`. */
export interface GameRoom {
  /** The room's server, and through that its world, from the end of `onCreate` on. */
  readonly shoal: Server<RoomClient>;
  onCreate(options: unknown): Promise<void>;
  onJoin(client: RoomClient): void;
  onLeave(client: RoomClient, consented?: boolean | number): Promise<void>;
  onDispose(): Promise<void>;
}

type OnBytes = (type: string, callback: (client: RoomClient, message: unknown) => void) => unknown;

/** What Shoal uses of Colyseus's own Room. */
interface BaseRoom {
  maxClients: number;
  onMessage: OnBytes;
  /** In 0.16, `onMessage` hears bytes too. */
  onMessageBytes?: OnBytes;
  onBeforeShutdown(): void;
  allowReconnection(client: RoomClient, seconds: number): PromiseLike<RoomClient>;
  disconnect(): Promise<unknown>;
}

class ClientLink implements Link {
  readonly reliable = true;
  readonly maxBytes = SOCKET_MESSAGE_BYTES;
  onMessage!: (message: Uint8Array) => void;
  onClose!: (reason?: DropReason) => void;

  constructor(private readonly client: RoomClient) {}

  /** With a transport that does not say, a client is still dropped for what it leaves unacknowledged. */
  get buffered(): number {
    return (this.client.ref as { bufferedAmount?: number }).bufferedAmount ?? 0;
  }

  send(message: Uint8Array): void {
    this.client.sendBytes(MESSAGE_TYPE, message);
  }

  listen(onMessage: ClientLink['onMessage'], onClose: ClientLink['onClose']): void {
    Object.assign(this, { onMessage, onClose });
  }

  close(): void {
    this.client.leave();
  }
}

/**
 * Makes a game a Colyseus room. Give it Colyseus's `Room`, and `define` the class that it returns, or a subclass.
 * `options` may be a function of what the room is created with, which comes from a client, so check that.
 */
export function gameRoom<Base extends abstract new () => object, P>(
  Room: Base,
  game: Game<P>,
  options:
    | RoomOptions<NoInfer<P>>
    | ((created: unknown) => RoomOptions<NoInfer<P>> | PromiseLike<RoomOptions<NoInfer<P>>>) = {},
): new () => InstanceType<Base> & GameRoom {
  if (typeof Room?.prototype?.allowReconnection !== 'function') refuse('the first argument', "Colyseus's Room", Room);
  if (game?.kind !== 'game') refuse('the game', 'what defineGame returns', game);
  const check = (given: RoomOptions<P>): RoomOptions<P> =>
    checkKeys('gameRoom', given, [...WORLD_OPTION_KEYS, ...SERVER_OPTION_KEYS, 'onError']);
  if (typeof options !== 'function') check(options);

  class ShoalRoom extends (Room as unknown as new () => BaseRoom) implements GameRoom {
    shoal!: Server<RoomClient>;
    // Truly private, so that they cannot clash with a member of Colyseus's or of a subclass.
    readonly #links = new Map<RoomClient, ClientLink>();
    #graceSeconds = 0;
    #stop: (() => void) | undefined;

    async onCreate(created: unknown): Promise<void> {
      const given = check(typeof options === 'function' ? await options(created) : options);
      const { graceSeconds = 0, onError = console.error } = given;
      const maxClients = given.maxClients ?? (Number.isFinite(this.maxClients) ? this.maxClients : DEFAULT_MAX_CLIENTS);
      const forWorld = Object.entries(given).filter(([key]) => WORLD_OPTION_KEYS.includes(key));
      const world = await createWorld(game, Object.fromEntries(forWorld));
      try {
        this.shoal = new Server(world, { ...given, maxClients });
      } catch (error) {
        await world.dispose();
        throw error;
      }
      this.maxClients = maxClients;
      this.#graceSeconds = graceSeconds;
      (this.onMessageBytes ?? this.onMessage).call(this, MESSAGE_TYPE, (client, message) => {
        const link = this.#links.get(client);
        if (message instanceof Uint8Array) link?.onMessage(message);
        else link?.onClose('malformed');
      });
      this.#stop = keepTime(this.shoal, (error) => {
        this.shoal.close();
        // This throws while a subclass's onCreate is still running. The room then closes when its clients have gone.
        new Promise((resolve) => resolve(this.disconnect())).catch(() => {});
        onError(error);
      });
    }

    onJoin(client: RoomClient): void {
      const link = new ClientLink(client);
      this.#links.set(client, link);
      this.shoal.accept(link, client);
    }

    /** 0.16 says whether the client consented, and later releases give the code that it closed with. */
    async onLeave(client: RoomClient, consented?: boolean | number): Promise<void> {
      const link = this.#links.get(client);
      if (!link) return;
      this.#links.delete(client);
      if (consented === true || consented === CONSENTED) {
        // The client must hear this first, or it takes the server's closing for an accident and tries to return.
        link.send(farewell());
        link.onMessage(farewell());
      }
      link.onClose();
      if (!this.shoal.keepsSeatFor(link)) return;
      // Colyseus keeps its own seat meanwhile, and with it the room.
      const returned = await this.allowReconnection(client, this.#graceSeconds).then(undefined, () => undefined);
      if (returned) ShoalRoom.prototype.onJoin.call(this, returned);
    }

    override onBeforeShutdown(): void {
      this.shoal?.close();
      super.onBeforeShutdown();
    }

    async onDispose(): Promise<void> {
      this.#stop?.();
      this.shoal?.close();
      await this.shoal?.world.dispose();
    }
  }
  return ShoalRoom as unknown as new () => InstanceType<Base> & GameRoom;
}
