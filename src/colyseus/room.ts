// A Colyseus room that holds a world and its server, and gives that a Link for each of its clients.
import { checkKeys, refuse } from '../core/checks.ts';
import { keepTime } from '../net/server/keep-time.ts';
import { DEFAULT_MAX_CLIENTS, logError, SERVER_OPTION_KEYS, type ServerOptions } from '../net/server/options.ts';
import { Server } from '../net/server/server.ts';
import { createWorld } from '../world/create-world.ts';
import type { Game } from '../world/game.ts';
import type { Params } from '../world/plugins.ts';
import { WORLD_OPTION_KEYS, type WorldOptions } from '../world/settings.ts';
import { ClientLink, type RoomClient } from './client-link.ts';
import { CONSENTED, MESSAGE_TYPE } from './link.ts';

/** What `gameRoom` takes: the options of `createWorld` and of `createServer`. */
export interface RoomOptions<P = Params> extends WorldOptions<P>, ServerOptions<RoomClient> {}

/** What `gameRoom` adds to a room. A subclass that has one of these methods must call it on `super`. */
export interface GameRoom {
  /** The room's server, and through that its world, from the end of `onCreate` on. */
  readonly shoal: Server<RoomClient>;
  onCreate(options: unknown): Promise<void>;
  onJoin(client: RoomClient): void;
  onLeave(client: RoomClient, consented?: boolean | number): Promise<void>;
  onDispose(): Promise<void>;
}

type Reservation = PromiseLike<unknown> & { reject?(reason: unknown): void };

/** A client that has gone, and whose seat the server keeps. */
interface Absence {
  /** Colyseus's own hold on the seat, unless a subclass has asked for that, and so decides when it ends. */
  readonly reservation: Reservation | undefined;
  end(): void;
}

type OnBytes = (type: string, callback: (client: RoomClient, message: unknown) => void) => unknown;

/** What Shoal uses of Colyseus's own Room. */
interface BaseRoom {
  maxClients: number;
  onMessage: OnBytes;
  /** In 0.16, `onMessage` hears bytes too. */
  onMessageBytes?: OnBytes;
  onBeforeShutdown(): void;
  allowReconnection(client: RoomClient, seconds: number | 'manual'): Reservation;
  setPrivate(isPrivate?: boolean, ...rest: unknown[]): Promise<void>;
  disconnect(): Promise<unknown>;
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
    checkKeys('gameRoom', given, [...WORLD_OPTION_KEYS, ...SERVER_OPTION_KEYS]);
  if (typeof options !== 'function') check(options);

  class ShoalRoom extends (Room as unknown as new () => BaseRoom) implements GameRoom {
    shoal!: Server<RoomClient>;
    // Truly private, so that they cannot clash with a member of Colyseus's or of a subclass.
    readonly #links = new WeakMap<RoomClient, ClientLink>();
    readonly #reservations = new WeakMap<RoomClient, Reservation>();
    readonly #departures = new WeakMap<RoomClient, Promise<void>>();
    readonly #absences = new Map<RoomClient, Absence>();
    /** Whether the game has made the room private, and whether it is private because every seat is taken or kept. */
    #isPrivate = false;
    #isHidden = false;
    #stop: (() => void) | undefined;
    /** The game's `onError`, which may still be saving the world. */
    #reporting: Promise<unknown> | undefined;

    async onCreate(created: unknown): Promise<void> {
      const given = check(typeof options === 'function' ? await options(created) : options);
      const { onError = logError } = given;
      const maxClients = given.maxClients ?? (Number.isFinite(this.maxClients) ? this.maxClients : DEFAULT_MAX_CLIENTS);
      const forWorld = Object.entries(given).filter(([key]) => WORLD_OPTION_KEYS.includes(key));
      const world = await createWorld(game, Object.fromEntries(forWorld));
      try {
        this.shoal = new Server(world, { ...given, maxClients }, (client) => client.sessionId);
      } catch (error) {
        await world.dispose();
        throw error;
      }
      this.maxClients = maxClients;
      const receive: Parameters<OnBytes>[1] = (client, message) => {
        const link = this.#linkOf(client);
        if (message instanceof Uint8Array) link.onMessage(message);
        else link.onClose('malformed');
      };
      this.onMessage(MESSAGE_TYPE, receive);
      this.onMessageBytes?.(MESSAGE_TYPE, receive);
      const step = (): void => {
        this.shoal.step();
        this.#followSeats();
      };
      this.#stop = keepTime({ world, step }, (error) => {
        this.shoal.close();
        this.#followSeats();
        // `disconnect` throws while a subclass's onCreate is still running. The room then closes when its clients have gone.
        const close = (): void => void new Promise((resolve) => resolve(this.disconnect())).catch(() => {});
        this.#reporting = new Promise((resolve) => resolve(onError(error, world))).catch(logError).finally(close);
      });
    }

    /** A client may wait in the room for as long as it likes. It reaches the server with its first message. */
    onJoin(): void {}

    /** 0.16 says whether the client consented, and later releases give the code that it closed with. */
    async onLeave(client: RoomClient, consented?: boolean | number): Promise<void> {
      if (consented === true || consented === CONSENTED) this.#links.get(client)?.consent();
      // Colyseus keeps the room for as long as this is pending.
      else await this.#depart(client);
    }

    /** Both a subclass and Shoal may ask, and Colyseus 0.16 would then make two reservations. */
    override allowReconnection(client: RoomClient, seconds: number | 'manual'): Reservation {
      if (!this.#reservations.has(client)) this.#reservations.set(client, super.allowReconnection(client, seconds));
      return this.#reservations.get(client)!;
    }

    override setPrivate(isPrivate = true, ...rest: unknown[]): Promise<void> {
      this.#isPrivate = isPrivate;
      return super.setPrivate(isPrivate || this.#isHidden, ...rest);
    }

    override onBeforeShutdown(): void {
      this.shoal?.close();
      super.onBeforeShutdown();
    }

    async onDispose(): Promise<void> {
      this.#stop?.();
      this.shoal?.close();
      this.#followSeats();
      await this.#reporting;
      await this.shoal?.world.dispose();
    }

    #linkOf(client: RoomClient): ClientLink {
      const known = this.#links.get(client);
      if (known) return known;
      const link = new ClientLink(client);
      this.#links.set(client, link);
      // After 0.16, Colyseus calls a subclass's `onDrop` for a break, and `onLeave` only if the client stays away.
      link.socket.once?.('close', () => void this.#depart(client));
      this.shoal.accept(link, client);
      return link;
    }

    /** Ends a client's connection. If the server keeps its seat, so does Colyseus, and this resolves when that is over. */
    #depart(client: RoomClient): Promise<void> | undefined {
      this.#links.get(client)?.onClose();
      if (this.#departures.has(client) || !this.shoal?.keepsSeatFor(client.sessionId))
        return this.#departures.get(client);
      const isOwn = !this.#reservations.has(client);
      const reservation = this.allowReconnection(client, 'manual');
      let end!: () => void;
      const ended = new Promise<void>((resolve) => (end = resolve)).then(() => {
        this.#absences.delete(client);
        this.maxClients--;
      });
      this.#absences.set(client, { reservation: isOwn ? reservation : undefined, end });
      this.#departures.set(client, ended);
      // Colyseus refuses a reservation to a client that had not finished joining. The room is kept for it all the same.
      reservation.then(end, () => {});
      // The seat's client may come as a stranger, as from a new tab, and Colyseus must let it through to the server.
      this.#followSeats();
      this.maxClients++;
      return ended;
    }

    /** Lets go of the seats that the server has let go of, and keeps matchmaking from sending strangers to kept seats. */
    #followSeats(): void {
      for (const [{ sessionId }, { reservation, end }] of this.#absences) {
        if (this.shoal.keepsSeatFor(sessionId)) continue;
        reservation?.reject?.(false);
        end();
      }
      const isHidden = this.shoal?.isFull && (this.#isHidden || this.#absences.size > 0);
      if (!isHidden === !this.#isHidden) return;
      this.#isHidden = isHidden;
      super.setPrivate(this.#isPrivate || isHidden).catch(logError);
    }
  }
  return ShoalRoom as unknown as new () => InstanceType<Base> & GameRoom;
}
