// The command line of `npm run bench`.
import { parseArgs } from 'node:util';
import { parseCount } from '../../examples/scenes/counts.ts';
import { formatNumber } from './format.ts';
import type { RunOptions } from './suite.ts';

export const USAGE = `Usage: npm run bench -- [filter ...] [flags]

  filter            A suite's name, or else any part of a trial's name. With none, every suite runs.
  --sizes 10k,1e5   Entity counts, in place of each suite's own.
  --threads 1,2,4   Thread counts, in place of each suite's own.
  --full            Add the slow trials, and measure for three times as long.
  --json FILE       Also write the results and the hardware to FILE.
  --list            Show the trials, and run none.
  --help            Show this.`;

/** A mistake on the command line. */
export class UsageError extends Error {}

export interface Flags {
  filters: string[];
  options: RunOptions;
  json?: string;
  list: boolean;
  help: boolean;
}

const FLAGS = {
  sizes: { type: 'string' },
  threads: { type: 'string' },
  json: { type: 'string' },
  full: { type: 'boolean', default: false },
  list: { type: 'boolean', default: false },
  help: { type: 'boolean', short: 'h', default: false },
} as const;

function counts(flag: string, text: string | undefined, min: number, max: number): number[] | undefined {
  // No count starts with 000, so such a comma groups thousands.
  const values = text?.split(/,(?!000)/).map((item) => {
    const count = parseCount(item);
    if (count !== undefined && count >= min && count <= max) return count;
    throw new UsageError(`--${flag} takes whole numbers from ${min} to ${formatNumber(max)}, not "${item}".`);
  });
  return values && [...new Set(values)].sort((a, b) => a - b);
}

export function parseFlags(args: string[]): Flags {
  let parsed;
  try {
    parsed = parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    throw new UsageError(`${(error as Error).message.split(/\.\s/)[0]}.`);
  }
  const { sizes, threads, full, json, list, help } = parsed.values;
  if (json === '') throw new UsageError('--json needs the name of a file.');
  const options = { sizes: counts('sizes', sizes, 100, 2_000_000), threads: counts('threads', threads, 1, 64), full };
  return { filters: parsed.positionals, options, json, list, help };
}

/** A command line that runs the same trials. */
export function commandOf(filters: string[], { sizes, threads, full }: RunOptions): string {
  const words = [
    ...filters.map((filter) => (/^\w+$/.test(filter) ? filter : JSON.stringify(filter))),
    ...(sizes ? ['--sizes', sizes.join()] : []),
    ...(threads ? ['--threads', threads.join()] : []),
    ...(full ? ['--full'] : []),
  ];
  return words.length > 0 ? `npm run bench -- ${words.join(' ')}` : 'npm run bench';
}
