// Gzip, for saves, lockstep's states and level files. It is pako's rather than the platform's streams, since a server's
// and a client's `step` cannot wait for a promise. pako is large, so the main entry fetches this file only when asked.
import { Deflate, gzip, Inflate } from 'pako';

/** Higher levels take three times as long over a world's floats, and gain little. */
const FAST = { level: 1, gzip: true } as const;
const SLICE_BYTES = 2 ** 18;

export function compress(bytes: Uint8Array): Uint8Array {
  return gzip(bytes, FAST);
}

/** The same, with a turn of the event loop after each slice. A message makes the turn: a hidden tab's timers are slow. */
export async function compressInTurns(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const deflater = new Deflate(FAST);
  const { port1, port2 } = new MessageChannel();
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
    deflater.push(bytes.subarray(at, at + SLICE_BYTES), at + SLICE_BYTES >= bytes.length);
    await new Promise((onmessage) => {
      port1.onmessage = onmessage;
      port2.postMessage(null);
    });
  }
  port1.close();
  return deflater.result as Uint8Array<ArrayBuffer>;
}

/** Takes gzip or zlib, and gives `append` what comes out, a piece at a time. `append` can throw to stop. */
export function expand(packed: Uint8Array, append: (piece: Uint8Array) => void): void {
  const inflater = new Inflate();
  inflater.onData = append;
  inflater.push(packed, true);
  if (inflater.err || !inflater.ended) throw new Error(inflater.msg || 'cut short');
}
