// A Link over a Colyseus room, at the client's end.
import { refuse } from '../core/checks.ts';
import type { LinkOpener } from '../net/client/session.ts';
import { SOCKET_MESSAGE_BYTES, type Link } from '../net/link.ts';
import { encodeGoodbye } from '../net/wire/handshake.ts';
import { GOODBYE } from '../net/wire/kinds.ts';

/** The type of Shoal's messages in a room. All others are the game's to use. */
export const MESSAGE_TYPE = 'shoal';
/** The code with which Colyseus closes a socket on purpose. Each end then hears a goodbye, so that no seat is kept. */
export const CONSENTED = 4000;
export const farewell = (): Uint8Array => encodeGoodbye({ reason: 'shutdown', detail: 'the room was left or closed' });

/** What Shoal uses of the room that a Colyseus client has joined. */
export interface ClientRoom {
  readonly roomId: string;
  readonly reconnectionToken: string;
  readonly reconnection?: { enabled: boolean };
  readonly connection: { readonly isOpen: boolean };
  sendBytes(type: string, bytes: Uint8Array): void;
  onMessage(type: string, callback: (message: Uint8Array) => void): unknown;
  onLeave(callback: (code: number) => void): unknown;
  leave(consented?: boolean): Promise<unknown>;
}

/** A link over a room that has been joined, for `connect` or `createClient`. Closing it leaves the room. */
export function colyseusLink(room: ClientRoom): Link {
  if (typeof room?.sendBytes !== 'function') refuse('the room', 'what a Colyseus client has joined, awaited', room);
  // Colyseus would go on where the socket broke, with messages missing. Shoal starts again from a whole state.
  if (room.reconnection) room.reconnection.enabled = false;
  let hasLeft = false;
  room.onLeave(() => (hasLeft = true));
  return {
    reliable: true,
    maxBytes: SOCKET_MESSAGE_BYTES,
    buffered: 0,
    send(message) {
      // `onLeave` comes only once the socket has closed, and a browser logs an error for each send until then.
      if (room.connection.isOpen) room.sendBytes(MESSAGE_TYPE, message);
    },
    listen(onMessage, onClose) {
      room.onMessage(MESSAGE_TYPE, (message) =>
        message instanceof Uint8Array ? onMessage(message) : onClose('malformed'),
      );
      room.onLeave((code) => (code === CONSENTED ? onMessage(farewell()) : onClose()));
      if (hasLeft) onClose();
    },
    close() {
      // A client that means to leave has said so in a message. Otherwise it wants its seat kept.
      if (!hasLeft) void room.leave(false);
    },
  };
}

/** Colyseus's token may be lost in a second break. After this many failures, the room is joined by its id. */
const MAX_TOKEN_FAILURES = 3;

/** Keeps a room's token for as long as the tab lives, under the page's address. A bot, or a page with no storage, has none. */
function tabStorage(): { get(): string | null; set(token: string | undefined): void } | undefined {
  try {
    const [storage, key] = [sessionStorage, `shoal-room ${location.href}`];
    return {
      get: () => storage.getItem(key),
      set: (token) => (token ? storage.setItem(key, token) : storage.removeItem(key)),
    };
  } catch {
    return undefined;
  }
}

/**
 * A function for `connect` that keeps a seat through a broken connection, and through a reload of the page. It has the
 * Colyseus `client` reconnect to the last room while that keeps a seat, and otherwise calls `join`. Each reconnection makes
 * a new room object, so add your own handlers in `onRoom`, which is given every one.
 */
export function colyseusLinks<Room extends ClientRoom>(
  client: { reconnect(token: string): Promise<Room>; joinById?(roomId: string): Promise<Room> },
  join: () => Promise<Room>,
  onRoom?: (room: Room) => void,
): () => Promise<Link> {
  if (onRoom !== undefined && typeof onRoom !== 'function') refuse('the third argument', 'a function', onRoom);
  const storage = tabStorage();
  let token = storage?.get() ?? undefined;
  let roomId = '';
  let failures = 0;

  function linkOver(room: Room): Link {
    const link = colyseusLink(room);
    [token, roomId, failures] = [room.reconnectionToken, room.roomId, 0];
    storage?.set(token);
    onRoom?.(room);
    const send = (message: Uint8Array): void => {
      if (message[0] === GOODBYE && token === room.reconnectionToken) {
        token = undefined;
        storage?.set(token);
      }
      link.send(message);
    };
    return { ...link, send };
  }

  const open = async (): Promise<Link> =>
    linkOver(await (token ? client.reconnect(token).catch(() => join()) : join()));
  const byId = (thrown: Error): Promise<Room> =>
    ++failures > MAX_TOKEN_FAILURES && client.joinById ? client.joinById(roomId) : Promise.reject(thrown);
  const resume = async (): Promise<Link> => linkOver(await client.reconnect(token!).catch(byId));
  return Object.assign(open, { resume }) satisfies LinkOpener;
}
