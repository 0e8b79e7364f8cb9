const EDGE_BYTES = [0, 1, 0x7f, 0x80, 0xff];

/** A copy of a message with some random damage. */
export function mutate(message, random) {
  const below = (count) => Math.floor(random() * count);
  const bytes = [...message];
  do {
    const at = below(bytes.length);
    [
      () => (bytes[at] ^= 1 << below(8)),
      () => (bytes[at] = below(256)),
      () => bytes.fill(EDGE_BYTES[below(5)], at, at + 1 + below(6)),
      () => bytes.splice(at, 1 + below(4)),
      () => bytes.splice(at, 0, ...bytes.slice(below(bytes.length)).slice(0, 9)),
      () => (bytes.length = at),
    ][below(6)]();
  } while (random() < 0.3);
  return Uint8Array.from(bytes);
}
