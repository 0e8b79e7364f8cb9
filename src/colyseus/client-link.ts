// A Link over one of a Colyseus room's clients, at the server's end.
import { SOCKET_MESSAGE_BYTES, type DropReason, type Link } from '../net/link.ts';
import { CONSENTED, farewell, MESSAGE_TYPE } from './link.ts';

/** What Shoal uses of a room's client. `admit` is given it as its `request`. */
export interface RoomClient {
  readonly sessionId: string;
  /** What the room's `onAuth` returned. */
  readonly auth?: unknown;
  readonly ref: object;
  sendBytes(type: string, bytes: Uint8Array): void;
  leave(code?: number): void;
}

export class ClientLink implements Link {
  readonly reliable = true;
  readonly maxBytes = SOCKET_MESSAGE_BYTES;
  readonly socket: { bufferedAmount?: number; once?(event: 'close', listener: () => void): unknown };
  onMessage!: (message: Uint8Array) => void;
  onClose!: (reason?: DropReason) => void;

  private closeCode: number | undefined;

  constructor(private readonly client: RoomClient) {
    this.socket = client.ref;
  }

  /** With a transport that does not say, a client is still dropped for what it leaves unacknowledged. */
  get buffered(): number {
    return this.socket.bufferedAmount ?? 0;
  }

  /** After a reconnection, Colyseus points the old client at the new socket, which belongs to another link. */
  private get isCurrent(): boolean {
    return this.client.ref === this.socket;
  }

  send(message: Uint8Array): void {
    if (this.isCurrent && !this.closeCode) this.client.sendBytes(MESSAGE_TYPE, message);
  }

  listen(onMessage: ClientLink['onMessage'], onClose: ClientLink['onClose']): void {
    Object.assign(this, { onMessage, onClose });
  }

  close(): void {
    if (this.isCurrent) this.client.leave(this.closeCode);
  }

  /** The client has asked Colyseus to leave. It hears only the closing code, which it will not take for an accident. */
  consent(): void {
    this.closeCode = CONSENTED;
    this.onMessage(farewell());
  }
}
