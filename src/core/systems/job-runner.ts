// Runs one job. Its range is cut by its count alone, so that no result can depend on the number of threads.
import { constantsOf } from '../entities/constants-of.ts';
import { SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import type { Pool } from '../threads/pool.ts';
import type { Task } from '../threads/worker-thread.ts';
import { MAX_FINE_ITEMS } from './memory.ts';
import { systemFailure, type BeginCall, type Runner, type RunnerContext } from './runner.ts';
import type { Job } from './system.ts';

export class JobRunner implements Runner {
  readonly written = [];
  readonly writtenInPlace = [];
  private readonly itemLength: number;
  private readonly views: object;
  private readonly call: Task;

  /** With `inOrder`, the lead does all of it, as the race checker needs. */
  constructor(
    private readonly context: RunnerContext,
    protected readonly job: Job,
    private readonly beginCall: BeginCall,
    private readonly inOrder: boolean,
  ) {
    const declared = Object.entries({ ...job.reads, ...job.writes });
    this.views = constantsOf(
      Object.fromEntries(declared.map(([alias, resource]) => [alias, context.resources.slotOf(resource).readable])),
    );
    this.itemLength = Math.ceil(job.count / MAX_FINE_ITEMS) || 1;
    this.call = context.thread.register(job.name, (item, tick, key) => this.runItem(item, tick >>> 0, key));
  }

  listItems(): number {
    return Math.ceil(this.job.count / this.itemLength);
  }

  run(pool: Pool, items: number, tickNumber: number, randomKey: number): number {
    pool.inline = this.inOrder;
    pool.run(this.call, items, tickNumber, randomKey);
    pool.inline = false;
    return items;
  }

  /** Calls the job with one number, and drops its commands. */
  protected rehearse(number: number, tickNumber: number, randomKey: number): void {
    this.runRange(0, number, number + 1, tickNumber, randomKey);
    this.context.commands.stream.clear();
  }

  private runItem(item: number, tickNumber: number, randomKey: number): void {
    const { job, itemLength } = this;
    this.runRange(item, item * itemLength, Math.min((item + 1) * itemLength, job.count), tickNumber, randomKey);
  }

  private runRange(item: number, first: number, end: number, tickNumber: number, randomKey: number): void {
    const { job } = this;
    const { commands } = this.context;
    commands.begin(item);
    try {
      // `tick.random` keeps a count for each of one chunk's worth of numbers.
      for (let start = first; start < end; start += SYSTEM_CHUNK_ROWS) {
        const tick = this.beginCall(job, tickNumber, randomKey);
        job.run(start, Math.min(start + SYSTEM_CHUNK_ROWS, end), this.views as never, tick as never);
      }
    } catch (thrown) {
      throw systemFailure(job.name, thrown);
    }
    commands.stream.endWriting();
  }
}
