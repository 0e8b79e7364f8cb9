// Results as rows of text, for the terminal and for the docs.
import type { Figure, Hardware, Timing, TrialReport } from './report.ts';

/** Three significant digits, and whole numbers in full: 0.0712, 3.40, 12,345. */
export function formatNumber(value: number): string {
  if (Number.isInteger(value) || Math.abs(value) >= 100) return Math.round(value).toLocaleString('en-US');
  return value.toLocaleString('en-US', { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
}

/** "1 thread", "100,000 entities". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

export const entitiesOf = (count: number): string => counted(count, 'entity', 'entities');

export function describeHardware({ cpu, cores, memoryGiB, system, node, load }: Hardware): string {
  return `${cpu}, ${counted(cores, 'core')}, ${memoryGiB} GiB, ${system}, Node ${node}, load ${load} at the start`;
}

export const TIMING_HEADINGS = ['', 'median ms', 'p99 ms', 'samples'];

export function timingCells({ name, median, p99, samples }: Timing): string[] {
  return [name, ...[median, p99, samples].map(formatNumber)];
}

/** Name, value, target and verdict. */
export function figureCells({ name, value, unit, target, met }: Figure): string[] {
  const suffix = unit === '×' || unit === '%' || unit === '' ? unit : ` ${unit}`;
  if (!target) return [name, formatNumber(value) + suffix, '', ''];
  const limit = 'atLeast' in target ? `≥ ${target.atLeast}` : `≤ ${target.atMost}`;
  return [name, formatNumber(value) + suffix, limit + suffix, met ? 'met' : 'MISSED'];
}

/** Indented lines, with the first column to the left and the others to the right. */
export function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]);
  return rows.map((row) => `  ${row.map(pad).join('   ')}`.trimEnd());
}

export const nameOf = ({ suite, title }: { suite: string; title: string }): string => `${suite}: ${title}`;

export function formatTrial(trial: TrialReport): string {
  const { timings, figures, notes, error, seconds } = trial;
  return [
    `${nameOf(trial)} (${seconds.toFixed(1)} s)`,
    ...(timings.length > 0 ? aligned([TIMING_HEADINGS, ...timings.map(timingCells)]) : []),
    ...aligned(figures.map(figureCells)),
    ...notes.map((note) => `  · ${note}`),
    ...(error ? [`  FAILED: ${error}`] : []),
  ].join('\n');
}

/** The cells of every figure that has a target, each named with its trial. */
export function targetRows(trials: TrialReport[]): string[][] {
  return trials.flatMap((trial) =>
    trial.figures
      .filter((figure) => figure.target)
      .map((figure) => figureCells({ ...figure, name: `${nameOf(trial)}: ${figure.name}` })),
  );
}
