// `npm run bench:docs -- FILE`: rewrites the figures and the chart of docs/performance.md from a run's JSON.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { format } from 'prettier';
import { nameOf } from '../harness/format.ts';
import type { Report } from '../harness/report.ts';
import { drawChart } from './chart.ts';
import { fillSections } from './sections.ts';

const PAGE = new URL('../../docs/performance.md', import.meta.url);
const CHART = new URL('images/performance.svg', PAGE);

function readReport(args: string[]): Report {
  if (args.length !== 1)
    throw new Error('Usage: npm run bench:docs -- FILE, where FILE is from npm run bench -- --json FILE.');
  const report = JSON.parse(readFileSync(resolve(process.env.INIT_CWD ?? '.', args[0]), 'utf8')) as Report | null;
  if (report?.version !== 1 || !Array.isArray(report.trials))
    throw new Error(`${args[0]} is not a benchmark's report.`);
  const failed = report.trials.find((trial) => trial.error);
  if (failed) throw new Error(`"${nameOf(failed)}" failed in that run. Fix it, and run again.`);
  return report;
}

try {
  const report = readReport(process.argv.slice(2));
  const chart = drawChart(report.trials);
  if (!chart) throw new Error('That run left out the suite swarm, from which the chart is drawn.');
  const page = await format(fillSections(readFileSync(PAGE, 'utf8'), report), { parser: 'markdown' });
  mkdirSync(new URL('.', CHART), { recursive: true });
  writeFileSync(CHART, chart);
  writeFileSync(PAGE, page);
  console.log('Wrote docs/performance.md and docs/images/performance.svg.');
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
