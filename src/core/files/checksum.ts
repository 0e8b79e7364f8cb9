// xxHash32 with seed 0, for data whose length is a multiple of 16 bytes, which is all that a file's checksum covers.

const PRIME_1 = 0x9e3779b1 | 0;
const PRIME_2 = 0x85ebca77 | 0;
const PRIME_3 = 0xc2b2ae3d | 0;

const rotate = (bits: number, by: number): number => (bits << by) | (bits >>> (32 - by));

/** Takes at least four words. */
export function checksum(words: Int32Array): number {
  let a = (PRIME_1 + PRIME_2) | 0;
  let b = PRIME_2;
  let c = 0;
  let d = -PRIME_1 | 0;
  for (let i = 0; i < words.length; i += 4) {
    a = Math.imul(rotate((a + Math.imul(words[i], PRIME_2)) | 0, 13), PRIME_1);
    b = Math.imul(rotate((b + Math.imul(words[i + 1], PRIME_2)) | 0, 13), PRIME_1);
    c = Math.imul(rotate((c + Math.imul(words[i + 2], PRIME_2)) | 0, 13), PRIME_1);
    d = Math.imul(rotate((d + Math.imul(words[i + 3], PRIME_2)) | 0, 13), PRIME_1);
  }
  let hash = (rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18) + words.byteLength) | 0;
  hash = Math.imul(hash ^ (hash >>> 15), PRIME_2);
  hash = Math.imul(hash ^ (hash >>> 13), PRIME_3);
  return (hash ^ (hash >>> 16)) >>> 0;
}
