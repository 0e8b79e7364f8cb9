// What runs a game's code on the pool: row-runner.ts for a parallel system, and job-runner.ts for a job.
import type { CommandWriter } from '../commands/writer.ts';
import type { AnyComponent } from '../definitions/component.ts';
import type { Table } from '../entities/table.ts';
import { ShoalError, wrapError } from '../errors.ts';
import type { Heap } from '../memory/heap.ts';
import type { Resources } from '../messages/resources.ts';
import type { Pool } from '../threads/pool.ts';
import type { WorkerThread } from '../threads/worker-thread.ts';
import type { PooledSystem } from './system.ts';

/** Every thread has one for each such system. Only the lead calls these. */
export interface Runner {
  readonly written: readonly AnyComponent[];
  /** Those of them that change while it runs, rather than when it ends. */
  readonly writtenInPlace: readonly AnyComponent[];
  /** What every row that it writes has and lacks, if that is known. */
  readonly rowsWith?: readonly AnyComponent[];
  readonly rowsWithout?: readonly AnyComponent[];
  /** Lists this turn's chunks of rows, or a job's work items, and returns how many there are. */
  listItems(): number;
  /** Returns how many work items it ran, each of which has a stream of commands. */
  run(pool: Pool, items: number, tickNumber: number, randomKey: number): number;
}

/** The part of a ThreadContext that a runner uses. */
export interface RunnerContext {
  readonly heap: Heap;
  readonly thread: WorkerThread;
  readonly table: Table;
  readonly resources: Resources;
  readonly commands: CommandWriter;
}

/** Readies the thread's Tick for one call of a system, and returns it. */
export type BeginCall = (system: PooledSystem, tickNumber: number, randomKey: number) => unknown;

const KEPT_CODES = ['CHECK_FAILED', 'COMMAND_LIMIT', 'EVENT_LIMIT', 'CONTACT_LIMIT', 'MISSING_TEXTURE'];

/** What to throw when a system has thrown. An exceeded limit, a failed check or a missing frame keeps its own code. */
export function systemFailure(name: string, thrown: unknown): ShoalError {
  if (thrown instanceof ShoalError && KEPT_CODES.includes(thrown.code)) return thrown;
  return wrapError('SYSTEM_FAILED', `the system "${name}" threw`, thrown);
}
