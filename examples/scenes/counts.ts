// Counts as people write them, on a command line or in a URL.

const COUNT = /^(\d{1,3}(?:[,_ ]\d{3})+|\d+(?:\.\d+)?(?:e\+?\d+)?) ?([km]?)$/i;
const SCALES: Record<string, number> = { '': 1, k: 1e3, m: 1e6 };

/** Reads 100000, 100,000, 100k, 0.1M or 1e5. Anything else, and any fraction, gives undefined. */
export function parseCount(text: string): number | undefined {
  const match = COUNT.exec(text.trim());
  if (!match) return undefined;
  // Rounded to 15 digits, since 1.1 × 1,000 is not quite 1,100.
  const count = Number((Number(match[1].replace(/[,_ ]/g, '')) * SCALES[match[2].toLowerCase()]).toPrecision(15));
  return Number.isSafeInteger(count) ? count : undefined;
}
