// Gzip, by the platform's own streams.

export function isCompressed(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

async function bytesOf(stream: ReadableStream): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export function compress(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
  return bytesOf(new Blob([bytes]).stream().pipeThrough(new CompressionStream('gzip')));
}

/** Rejects with a RangeError as soon as more than `maxBytes` have come out, and otherwise if the bytes are damaged. */
export function decompress(bytes: Uint8Array<ArrayBuffer>, maxBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  let left = maxBytes;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next): void {
      if ((left -= chunk.length) < 0) throw new RangeError('too large');
      next.enqueue(chunk);
    },
  });
  return bytesOf(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(limit));
}
