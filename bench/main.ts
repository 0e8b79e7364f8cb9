// `npm run bench`: runs trials one after another, and prints what each found. See harness/suite.ts to add one.
// A missed target is a result. Only a trial that fails, or a bad command line, gives a failing exit code.
import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import { dirname, resolve } from 'node:path';
import { listTrials, type Listing } from './harness/catalogue.ts';
import { compile } from './harness/compile.ts';
import { commandOf, parseFlags, USAGE, UsageError } from './harness/flags.ts';
import { aligned, counted, describeHardware, formatTrial, nameOf, targetRows } from './harness/format.ts';
import type { Hardware, Report } from './harness/report.ts';
import { runTrial } from './harness/run-trial.ts';

function hardware(): Hardware {
  return {
    cpu: os.cpus()[0]?.model.trim() ?? 'an unknown processor',
    cores: os.availableParallelism(),
    memoryGiB: Math.round(Math.min(os.totalmem(), process.constrainedMemory() || Infinity) / 2 ** 30),
    system: `${os.type()} ${os.arch()}`,
    node: process.versions.node,
    load: Number(os.loadavg()[0].toFixed(1)),
  };
}

/** Refuses a bad path before the run, not after it. npm changes directory, and says where the user was. */
function writablePath(name: string): string {
  const path = resolve(process.env.INIT_CWD ?? '.', name);
  try {
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  } catch {
    // Refused below.
  }
  throw new UsageError(`--json cannot write ${path}. Name a file in a folder that exists.`);
}

/** A terminal gets one line that changes. A log gets a line for each trial. */
function showProgress(trial: string, activity?: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\x1b[K${`${trial} ${activity ?? ''}`.trim().slice(0, (stderr.columns || 80) - 1)}`);
  else if (trial && !activity) stderr.write(`${trial}\n`);
}

function printList(trials: Listing[]): void {
  trials.forEach(({ suite, description, title }, i) => {
    if (suite !== trials[i - 1]?.suite) console.log(`${suite}: ${description}`);
    console.log(`  ${title}`);
  });
}

function printSummary({ trials }: Report): void {
  const targets = targetRows(trials);
  const failed = trials.filter((trial) => trial.error);
  const met = trials.flatMap((trial) => trial.figures).filter((figure) => figure.met).length;
  if (targets.length > 0) console.log([`Targets: ${met} of ${targets.length} met`, ...aligned(targets), ''].join('\n'));
  for (const trial of failed) console.log(`FAILED: ${nameOf(trial)}`);
  console.log(`${counted(trials.length, 'trial')} in ${process.uptime().toFixed(0)} s.`);
  if (failed.length > 0) process.exitCode = 1;
}

async function main(args: string[]): Promise<void> {
  const { filters, options, json, list, help } = parseFlags(args);
  if (help) return console.log(USAGE);
  const path = json && writablePath(json);
  const report: Report = {
    version: 1,
    date: new Date().toISOString(),
    command: commandOf(filters, options),
    hardware: hardware(),
    trials: [],
  };
  const trials = await listTrials(filters, options);
  if (list) return printList(trials);

  console.log(`${describeHardware(report.hardware)}\n`);
  showProgress('Compiling …');
  await compile();
  for (const [i, trial] of trials.entries()) {
    const label = `[${i + 1}/${trials.length}] ${nameOf(trial)} …`;
    showProgress(label);
    report.trials.push(await runTrial(trial, options, (activity) => showProgress(label, activity)));
    showProgress('');
    console.log(`${formatTrial(report.trials[i])}\n`);
    // After every trial, so that an interrupted run keeps what it found.
    if (path) writeFileSync(path, `${JSON.stringify(report, null, 2)}\n`);
  }
  printSummary(report);
}

try {
  await main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}
