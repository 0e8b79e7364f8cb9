// A link that a page has opened cannot move to the worker that speaks the protocol, so its messages go through a port.
import { ShieldedLink, type DropReason, type Link } from '../link.ts';
import { sayGoodbye } from '../wire/handshake.ts';

/** What crosses to the other thread in place of a link. Its port must be transferred. */
export interface RelayedLink {
  port: MessagePort;
  reliable: boolean;
  maxBytes: number;
}

/** A message, or the end of the connection. */
type Signal = Uint8Array | { reason?: DropReason };

/** The page's end. `leave` says goodbye and closes the link, unless the other end has closed it. */
export function relay(given: Link): { relayed: RelayedLink; leave(): void } {
  const { port1: port, port2 } = new MessageChannel();
  const onClose = (reason?: DropReason): void => port.postMessage({ reason });
  const link = new ShieldedLink(given, () => onClose());
  const end = (closeLink: () => void): void => {
    if (port.onmessage) closeLink();
    port.onmessage = null;
    port.close();
  };
  port.onmessage = ({ data }: MessageEvent<Signal>) =>
    data instanceof Uint8Array ? link.send(data) : end(() => link.close());
  link.listen((message) => {
    // A copy, since the message may be a view of a far larger buffer.
    const copy = new Uint8Array(message);
    port.postMessage(copy, [copy.buffer]);
  }, onClose);
  const leave = (): void => end(() => sayGoodbye(link, { reason: 'closed', detail: '' }));
  return { relayed: { port: port2, reliable: link.reliable, maxBytes: link.maxBytes }, leave };
}

/** The other end. */
export function linkThrough({ port, reliable, maxBytes }: RelayedLink): Link {
  return {
    reliable,
    maxBytes,
    buffered: 0,
    send: (message) => port.postMessage(message),
    listen(onMessage, onClose) {
      port.onmessage = ({ data }: MessageEvent<Signal>) =>
        data instanceof Uint8Array ? onMessage(data) : onClose(data.reason);
    },
    close() {
      port.onmessage = null;
      port.postMessage({});
    },
  };
}
