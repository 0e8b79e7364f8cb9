// The parts of docs/performance.md that come from a run. Each lies between two comments that name it.
import { describeHardware, figureCells, formatNumber, nameOf } from '../harness/format.ts';
import { TIMING_HEADINGS, timingCells } from '../harness/format.ts';
import type { Report, TrialReport } from '../harness/report.ts';

/** The suites whose tables the page shows. Of the others it has only the missed targets, and where a peer wins. */
const HEADLINES = ['throng', 'battle', 'tide', 'swarm'];

function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const rule = headings.map((_, column) => (column === 0 ? '---' : '--:'));
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, rule, ...rows].map(line).join('\n');
}

function peerWins(trials: TrialReport[]): string {
  const rows = trials.flatMap((trial) =>
    trial.figures
      .flatMap(({ versus }) => (versus && versus.peerLead > 1 ? [versus] : []))
      .map(({ own, peer, peerLead }) => [nameOf(trial), peer, own, `${formatNumber(peerLead)}×`]),
  );
  return table(['Trial', 'Faster', 'Than', 'By'], rows) || 'In this run no peer was faster than Shoal in any trial.';
}

function details(trial: TrialReport): string {
  const figures = trial.figures.map(figureCells);
  return [
    `#### ${trial.title}`,
    table(TIMING_HEADINGS, trial.timings.map(timingCells)),
    figures
      .map(([name, value, limit, verdict]) => `- ${name}: **${value}**${limit && ` (${limit}, ${verdict})`}`)
      .join('\n'),
    trial.notes.join(' '),
  ].join('\n\n');
}

function headlines(trials: TrialReport[]): string {
  const sectionOf = (suite: string): string[] => [
    `### ${suite}`,
    ...trials.filter((it) => it.suite === suite).map(details),
  ];
  return HEADLINES.filter((suite) => trials.some((it) => it.suite === suite))
    .flatMap(sectionOf)
    .join('\n\n');
}

function misses(trials: TrialReport[]): string {
  const aimed = trials.flatMap((trial) =>
    trial.figures.filter(({ target }) => target).map((figure) => ({ trial, figure })),
  );
  const missed = aimed.filter(({ figure }) => !figure.met);
  const rows = missed.map(({ trial, figure }) => {
    const [name, value, limit] = figureCells(figure);
    return [`${nameOf(trial)}: ${name}`, value, limit];
  });
  return `${aimed.length - missed.length} of ${aimed.length} targets are met.\n\n${table(['Missed', 'Measured', 'Target'], rows)}`;
}

/** Each trial once, as the last report that has it found it. */
export function latestTrials(reports: Report[]): TrialReport[] {
  return [...new Map(reports.flatMap(({ trials }) => trials).map((trial) => [nameOf(trial), trial])).values()];
}

function describeRun({ command, date, hardware }: Report): string {
  return `Measured on ${date.slice(0, 10)} with \`${command}\`: ${describeHardware(hardware)}.`;
}

/** The page with its generated sections replaced. */
export function fillSections(page: string, reports: Report[]): string {
  const trials = latestTrials(reports);
  const sections = {
    run: reports.map(describeRun).join('\n\n'),
    targets: misses(trials),
    peers: peerWins(trials),
    headlines: headlines(trials),
  };
  return Object.entries(sections).reduce((text, [name, content]) => {
    const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
    const [start, end] = [text.indexOf(open), text.indexOf(close)];
    if (start < 0 || end < start) throw new Error(`The page has no ${open} … ${close}.`);
    return `${text.slice(0, start)}${open}\n\n${content}\n\n${text.slice(end)}`;
  }, page);
}
