// The process of one trial. It tells its parent what it is doing, then what it found.
import { loadSuite } from './catalogue.ts';
import { Recorder } from './recorder.ts';
import type { TrialReport } from './report.ts';
import type { RunOptions } from './suite.ts';

export interface Order {
  suite: string;
  title: string;
  options: RunOptions;
}

export type Findings = Pick<TrialReport, 'timings' | 'figures' | 'notes' | 'error'>;
export type TrialMessage = { activity: string } | { findings: Findings };

const { suite, title, options } = JSON.parse(process.argv[2]) as Order;
const recorder = new Recorder(options.full, (activity) => process.send!({ activity }));
const findings: Findings = { timings: recorder.timings, figures: recorder.figures, notes: recorder.notes };
process.on('disconnect', () => process.exit(1));
try {
  const trials = (await loadSuite(suite)).trials(options);
  await trials.find((trial) => trial.title === title)!.run(recorder);
} catch (thrown) {
  findings.error = thrown instanceof Error ? (thrown.stack ?? thrown.message) : String(thrown);
}
process.send!({ findings }, () => process.exit());
