// A Link over a Colyseus room, at the client's end.
import { refuse } from '../core/checks.ts';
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

/**
 * A function for `connect` that keeps a seat through a broken connection. Its first call gives a link over the room
 * that `join` gives, and each later one has the Colyseus `client` reconnect to that room. After a client has left or
 * been refused, it joins afresh.
 */
export function colyseusLinks(
  client: { reconnect(token: string): Promise<ClientRoom> },
  join: () => Promise<ClientRoom>,
): () => Promise<Link> {
  let room: ClientRoom | undefined;
  return async () => {
    const link = colyseusLink((room = await (room ? client.reconnect(room.reconnectionToken) : join())));
    const send = (message: Uint8Array): void => {
      if (message[0] === GOODBYE) room = undefined;
      link.send(message);
    };
    return { ...link, send };
  };
}
