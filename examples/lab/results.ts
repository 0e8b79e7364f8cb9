// What the lab has measured, as the files that it exports.
import { toCsv } from './exports.ts';
import type { History, Measure } from './history.ts';
import type { Machine } from './machine.ts';
import { aliveAtLimit, limitOf, nextCount, type Probe } from './search.ts';
import type { Settings } from './settings.ts';

const MEASURES: Measure[] = ['tickMs', 'packMs', 'mainThreadMs', 'frameMs', 'contacts'];

/** A search for the limit, with the settings under which it ran. */
export interface Search {
  settings: Settings;
  probes: Probe[];
}

export interface Results {
  machine: Machine;
  settings: Settings;
  history: History;
  search?: Search;
}

/** In the files, `entities` is how many there really were, and `asked` is the setting. */
const describeProbe = ({ entities, alive, ...rest }: Probe): object => ({
  asked: entities,
  entities: alive ?? null,
  ...rest,
});

/** Only the thread counts whose search came to an end have a limit. */
function describeSearch({ settings: { scene, seed, draw, debug }, probes }: Search): object {
  const groups = [...new Set(probes.map(({ threads }) => threads))].map((n) => probes.filter((it) => it.threads === n));
  const ended = groups.filter((group) => nextCount(group) === undefined);
  const limits = ended.map((group) => ({
    threads: group[0].threads,
    asked: limitOf(group),
    entities: aliveAtLimit(group),
  }));
  return { scene, seed, draw, debug, limits, probes: probes.map(describeProbe) };
}

export function resultsAsJson({ machine, settings, history, search }: Results): string {
  const summary = Object.fromEntries(MEASURES.map((measure) => [measure, history.spread(measure) ?? null]));
  const { readings } = history;
  const date = new Date().toISOString();
  const results = {
    version: 1,
    date,
    machine,
    settings,
    entities: readings.at(-1)?.entities ?? null,
    summary,
    search: search ? describeSearch(search) : null,
    readings,
  };
  return JSON.stringify(results, null, 2);
}

/** One table: a row for each probe of the search, then one for each reading. */
export function resultsAsCsv({ settings, history, search }: Results): string {
  const rows: Record<string, unknown>[] = [
    ...(search?.probes ?? []).map((probe) => ({ kind: 'probe', ...search!.settings, ...describeProbe(probe) })),
    ...history.readings.map((reading) => ({ kind: 'reading', ...settings, asked: settings.entities, ...reading })),
  ];
  const shared = ['kind', 'scene', 'entities', 'threads', 'seed', 'draw'];
  return toCsv([...shared, 'medianMs', 'p99Ms', 'error', 'seconds', 'tick', ...MEASURES, 'asked'], rows);
}
