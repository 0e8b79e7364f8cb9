// Finds the suites, and the trials that a command line asks for.
import { readdirSync } from 'node:fs';
import { UsageError } from './flags.ts';
import { nameOf } from './format.ts';
import type { RunOptions, Suite } from './suite.ts';

const FOLDER = new URL('../suites/', import.meta.url);

export interface Listing {
  suite: string;
  description: string;
  title: string;
  entities?: number;
}

export async function loadSuite(name: string): Promise<Suite> {
  const { default: suite } = (await import(`../suites/${name}.ts`)) as { default?: Suite };
  if (!suite?.trials) throw new Error(`bench/suites/${name}.ts must have defineSuite(…) as its default export.`);
  return suite;
}

async function listSuite(name: string, options: RunOptions): Promise<Listing[]> {
  const suite = await loadSuite(name);
  const { description } = suite;
  return suite.trials(options).map(({ title, entities }) => ({ suite: name, description, title, entities }));
}

export async function listTrials(filters: string[], options: RunOptions): Promise<Listing[]> {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith('.ts'));
  const suites = files.map((file) => file.slice(0, -'.ts'.length)).sort();
  const onlyNames = filters.length > 0 && filters.every((filter) => suites.includes(filter));
  const wanted = suites.filter((suite) => !onlyNames || filters.includes(suite));
  const trials = (await Promise.all(wanted.map((suite) => listSuite(suite, options)))).flat();

  const matches = (trial: Listing, filter: string): boolean =>
    suites.includes(filter) ? trial.suite === filter : nameOf(trial).toLowerCase().includes(filter.toLowerCase());
  const idle = filters.find((filter) => !trials.some((trial) => matches(trial, filter)));
  if (idle !== undefined) throw new UsageError(`No trial matches "${idle}". The suites are ${suites.join(', ')}.`);
  return trials.filter((trial) => filters.length === 0 || filters.some((filter) => matches(trial, filter)));
}
