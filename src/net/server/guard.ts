// What one client may send: how large, how often, and each packet once. It is asked before a message is acted on.
import { formatCount } from '../../core/errors.ts';
import { DATAGRAM_BYTES, Violation } from '../link.ts';
import type { Terms } from './options.ts';

/** A client may save up this many seconds of each allowance, since a stalled connection delivers them all at once. */
const BURST_SECONDS = 4;
/** A network may repeat the odd datagram. */
const REPEATS_A_SECOND = 16;
/** How many packet numbers are remembered. An older packet counts as a repeat. */
const PACKET_WINDOW = 1024;

class Allowance {
  private left: number;

  constructor(
    private readonly rate: number,
    private readonly violation: () => Violation,
  ) {
    this.left = rate * BURST_SECONDS;
  }

  refill(seconds: number): void {
    this.left = Math.min(this.left + this.rate * seconds, this.rate * BURST_SECONDS);
  }

  spend(): void {
    if (--this.left < 0) throw this.violation();
  }
}

function perSecond(rate: number, things: string): Allowance {
  return new Allowance(
    rate,
    () => new Violation('flooding', `it sent more than ${formatCount(rate)} ${things} a second`),
  );
}

const replayed = (): Violation => new Violation('replayed', 'it repeated a message');

export class Guard {
  readonly inputs: Allowance;
  private readonly messages: Allowance;
  private readonly repeats = new Allowance(REPEATS_A_SECOND, replayed);
  private readonly seen = new Float64Array(PACKET_WINDOW).fill(-1);
  private newest = -1;

  constructor(
    private readonly reliable: boolean,
    { tickRate, eventRate }: Terms,
  ) {
    this.inputs = perSecond(Math.ceil(4 * tickRate), 'inputs');
    // The items that cost as much as one event may fill more than one datagram.
    this.messages = perSecond(Math.ceil(4 * tickRate) + 2 * eventRate, 'messages');
  }

  refill(seconds: number): void {
    this.inputs.refill(seconds);
    this.messages.refill(seconds);
    this.repeats.refill(seconds);
  }

  admit(message: Uint8Array): void {
    if (message.length > DATAGRAM_BYTES) {
      throw new Violation('oversized', `it sent ${formatCount(message.length)} bytes, and a message may have 1,200`);
    }
    this.messages.spend();
  }

  /** False for a packet that has been here before, and is to be ignored. */
  isFresh(packet: number): boolean {
    if (this.reliable && packet <= this.newest) throw replayed();
    if (packet <= this.newest - PACKET_WINDOW || this.seen[packet % PACKET_WINDOW] === packet) {
      this.repeats.spend();
      return false;
    }
    this.seen[packet % PACKET_WINDOW] = packet;
    this.newest = Math.max(this.newest, packet);
    return true;
  }

  /** A client repeats its hello until it is welcomed, but only over a link that may lose it. */
  repeatHello(): void {
    if (this.reliable) throw replayed();
  }
}
