// A Link over the standard WebSocket, at the client's end.
import { SOCKET_MESSAGE_BYTES, type Link } from '../link.ts';

/** What `webSocketLink` uses of a socket. The browser's has it, and so has that of the `ws` package. */
export interface WebSocketLike {
  binaryType: string;
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
}

const [CONNECTING, OPEN] = [0, 1];

/** A client's link over a WebSocket, which need not be open yet. */
export function webSocketLink(socket: WebSocketLike): Link {
  const early: Uint8Array[] = [];
  const send = (message: Uint8Array): void => {
    if (socket.readyState === OPEN) socket.send(message as Uint8Array<ArrayBuffer>);
    else if (socket.readyState === CONNECTING) early.push(message);
  };
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('open', () => early.splice(0).forEach(send));
  // A close follows every error, but `ws` throws the errors that nobody hears.
  socket.addEventListener('error', () => {});
  return {
    reliable: true,
    maxBytes: SOCKET_MESSAGE_BYTES,
    get buffered(): number {
      return socket.bufferedAmount;
    },
    send,
    listen(onMessage, onClose) {
      socket.addEventListener('message', ({ data }) => {
        if (typeof data === 'string') onClose('malformed');
        else onMessage(new Uint8Array(data as ArrayBuffer));
      });
      socket.addEventListener('close', () => onClose());
      if (socket.readyState > OPEN) onClose();
    },
    close: () => socket.close(),
  };
}
