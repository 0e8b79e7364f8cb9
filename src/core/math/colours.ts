/** Multiplies two colours of the form 0xRRGGBB, channel by channel. */
export function multiplyColours(a = 0xffffff, b = 0xffffff): number {
  const channel = (shift: number): number => Math.round((((a >> shift) & 255) * ((b >> shift) & 255)) / 255) << shift;
  return channel(16) | channel(8) | channel(0);
}
