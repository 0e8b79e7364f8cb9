// Other views of the same memory.

/** As integers, which copy bit for bit. Every region of a world is padded, so its length can be rounded up. */
export function wordsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array {
  return new Int32Array(buffer, byteOffset, Math.ceil(byteLength / 4));
}

export function floatsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Float32Array {
  return new Float32Array(buffer, byteOffset, byteLength / 4);
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
