// Other views of the same four-byte elements.

/** As integers, which copy bit for bit. */
export function wordsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

export function floatsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Float32Array {
  return new Float32Array(buffer, byteOffset, byteLength / 4);
}
