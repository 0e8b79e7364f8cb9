// `npm run bench:docs -- FILE ...`: rewrites the figures of docs/performance.md from runs' JSON.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { format } from 'prettier';
import { nameOf } from '../harness/format.ts';
import type { Report } from '../harness/report.ts';
import { fillSections, latestTrials } from './sections.ts';

const USAGE = 'Usage: npm run bench:docs -- FILE ..., where each FILE is from npm run bench -- --json FILE.';
const PAGE = new URL('../../docs/performance.md', import.meta.url);

function readReport(name: string): Report {
  const text = readFileSync(resolve(process.env.INIT_CWD ?? '.', name), 'utf8');
  const report = (text.startsWith('{') ? JSON.parse(text) : {}) as Report;
  if (report.version !== 1 || !Array.isArray(report.trials)) throw new Error(`${name} is not a benchmark's report.`);
  return report;
}

try {
  const reports = process.argv.slice(2).map(readReport);
  if (reports.length === 0) throw new Error(USAGE);
  const trials = latestTrials(reports);
  const failed = trials.find((trial) => trial.error);
  if (failed) throw new Error(`"${nameOf(failed)}" failed. Fix it, run it again, and add that run's file.`);
  const page = await format(fillSections(readFileSync(PAGE, 'utf8'), reports), { parser: 'markdown' });
  writeFileSync(PAGE, page);
  console.log('Wrote docs/performance.md.');
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
