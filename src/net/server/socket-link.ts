// A Link over a socket of the `ws` package, at the server's end.
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { SOCKET_MESSAGE_BYTES, type Link } from '../link.ts';

/** A peer that neither reads its goodbye nor answers it is cut off after this long. */
const CLOSE_MS = 1000;
const KEEP_ALIVE = new Uint8Array(0);
const TOO_LARGE = ['WS_ERR_UNSUPPORTED_MESSAGE_LENGTH', 'WS_ERR_UNSUPPORTED_DATA_PAYLOAD_LENGTH'];

/** `stream` is what the socket writes to. */
export function socketLink(socket: WebSocket, stream: Duplex): Link {
  const uncork = (): void => stream.uncork();
  let isClosing = false;
  return {
    reliable: true,
    maxBytes: SOCKET_MESSAGE_BYTES,
    get buffered(): number {
      return socket.bufferedAmount;
    },
    send(message) {
      if (socket.readyState !== socket.OPEN) return;
      // A tick's messages go in one system call, which costs far more than making them.
      if (stream.writableCorked === 0) {
        stream.cork();
        process.nextTick(uncork);
      }
      socket.send(message);
    },
    listen(onMessage, onClose) {
      let unwanted = 0;
      const hear = (message: Uint8Array): void => {
        // Reading on gives an honest peer a clean close. One that keeps talking is no longer listened to.
        if (!isClosing) onMessage(message);
        else if (++unwanted === 256) socket.pause();
      };
      socket.on('message', (data, isBinary) => (isBinary || isClosing ? hear(data as Buffer) : onClose('malformed')));
      // Pings count toward the limit on messages.
      socket.on('ping', () => hear(KEEP_ALIVE));
      socket.on('pong', () => hear(KEEP_ALIVE));
      socket.on('error', ({ code = '' }: NodeJS.ErrnoException) => {
        onClose(TOO_LARGE.includes(code) ? 'oversized' : code.startsWith('WS_ERR') ? 'malformed' : 'closed');
      });
      socket.on('close', () => onClose());
    },
    close() {
      isClosing = true;
      if (socket.readyState === socket.CLOSED) return;
      socket.close();
      const timer = setTimeout(() => socket.terminate(), CLOSE_MS);
      socket.once('close', () => clearTimeout(timer));
    },
  };
}
