// A hundred client worlds would crowd a server out of the machine, so benchmarks use puppets: they say a real client's
// hello, walk, and acknowledge what they are sent. docs/wire.md has the messages.
import { once } from 'node:events';
import type { Game } from 'shoal-engine';
import { createClient } from 'shoal-engine/net';
import { WebSocket } from 'ws';

const [CHUNK, REPORT, STATUS] = [3, 4, 5];
/** The bits of an input that has `moveX` and `moveY`. */
const MOVES = 3;
/** Radians a tick. */
const TURN = 0.004;

const varint = (value: number): number[] => (value < 128 ? [value] : [128 + (value % 128), ...varint(value >> 7)]);
const varintAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] & 127) + (bytes[at] < 128 ? 0 : 128 * varintAt(bytes, at + 1));

export class Puppet {
  bytes = 0;
  heardTick = 0;
  private chunks = 0;
  private reports = 0;

  constructor(
    readonly socket: WebSocket,
    private readonly heading: number,
  ) {
    socket.on('message', (message: Buffer) => {
      this.bytes += message.length;
      if (message[0] === CHUNK) this.chunks++;
      if (message[0] === STATUS) this.heardTick = varintAt(message, 1);
    });
  }

  /** Sends the inputs of some ticks, all the same. */
  report(ticks: number): void {
    // It turns slowly, so that it stays off the walls of a small world.
    const heading = this.heading + this.reports * ticks * TURN;
    const move = new Uint8Array(Float32Array.of(Math.cos(heading), Math.sin(heading)).buffer);
    const sequence = (this.reports * ticks) & 0xffff;
    const head = [REPORT, ...varint(this.reports++), ...varint(this.heardTick), ...varint(this.chunks), 0];
    const inputs = [MOVES, 0, ...move, ...Array<number>(ticks - 1).fill(0)];
    this.socket.send(Uint8Array.of(...head, ticks, sequence & 255, sequence >> 8, ...inputs));
  }
}

export async function helloOf(game: Game): Promise<Uint8Array> {
  const sent: Uint8Array[] = [];
  const link = { reliable: true, maxBytes: 1200, buffered: 0, send: sent.push.bind(sent), listen() {}, close() {} };
  const client = await createClient(game, link, { capacity: 1 });
  client.step();
  await client.dispose();
  return sent[0];
}

export async function connectPuppets(port: number, hello: Uint8Array, count: number): Promise<Puppet[]> {
  const puppets: Puppet[] = [];
  for (let i = 0; i < count; i++) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`);
    await once(socket, 'open');
    socket.send(hello);
    puppets.push(new Puppet(socket, i + 0.5));
  }
  return puppets;
}
