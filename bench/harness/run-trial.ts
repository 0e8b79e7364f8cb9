// Runs one trial in a new process. `compile` must have run.
import { fork } from 'node:child_process';
import type { Listing } from './catalogue.ts';
import { compiledFrom } from './compile.ts';
import type { TrialReport } from './report.ts';
import type { RunOptions } from './suite.ts';
import type { Findings, Order, TrialMessage } from './trial-process.ts';

const SCRIPT = compiledFrom('bench/harness/trial-process.ts');
/** Some peers keep an object or an array for each of a million entities. */
const NODE_FLAGS = ['--expose-gc', '--max-old-space-size=8192'];

export function runTrial(
  { suite, title, entities }: Listing,
  options: RunOptions,
  onProgress: (activity: string) => void,
): Promise<TrialReport> {
  const started = performance.now();
  const order: Order = { suite, title, options };
  const child = fork(SCRIPT, [JSON.stringify(order)], { execArgv: NODE_FLAGS });
  let findings: Findings | undefined;
  child.on('message', (message: TrialMessage) => {
    if ('activity' in message) onProgress(message.activity);
    else findings = message.findings;
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      findings ??= {
        timings: [],
        figures: [],
        notes: [],
        error: `its process ended with ${signal ?? `code ${code}`}.`,
      };
      resolve({ suite, title, entities, ...findings, seconds: (performance.now() - started) / 1000 });
    });
  });
}
