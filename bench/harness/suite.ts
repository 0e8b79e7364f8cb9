// A suite is the default export of a file in bench/suites, and takes its name from that file. It lists trials.
// A trial is a group of things that are compared with each other. Each trial runs in a new process, so that none
// inherits another's compiled code or heap.
import type { Recorder } from './recorder.ts';

/** The command line, as a suite needs it. */
export interface RunOptions {
  /** From `--sizes`. Without it a suite picks its own. */
  sizes?: number[];
  /** From `--threads`. Without it a suite picks its own; targets are set for two. */
  threads?: number[];
  /** From `--full`: add the slow trials, and measure for longer. */
  full: boolean;
}

export interface Trial {
  /** Unique in the suite. */
  title: string;
  entities?: number;
  /** Throws if a check fails, such as a peer finding other pairs. */
  run(bench: Recorder): Promise<void>;
}

export interface Suite {
  /** One line, for `--list`. */
  description: string;
  /** Called in every process, so it only lists: the work belongs in `run`. */
  trials(options: RunOptions): Trial[];
}

export function defineSuite(suite: Suite): Suite {
  return suite;
}
