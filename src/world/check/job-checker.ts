// Checks one job, all of it on the lead. Any two numbers may run at once on different threads, so each number is first
// run alone and undone, while every element of the arrays that the job writes remembers which number has used it.
import type { Resource } from '../../core/definitions/resource.ts';
import type { Job } from '../../core/systems/system.ts';
import type { CheckedTick } from './checked-tick.ts';
import { runTwice, undo, type Effects, type Write } from './effects.ts';
import { guardView, type Guard, type NumberArray } from './guarded-array.ts';
import { readOnlyWrite, sharedElement } from './violation.ts';

const NOBODY = -1;

/** The same job, with a `run` that throws CHECK_FAILED when a rule is broken. */
export function checkedJob(job: Job): Job {
  let checker: JobChecker | undefined;
  const run = (start: number, end: number, views: Record<string, object>, tick: CheckedTick): void =>
    (checker ??= new JobChecker(job, views)).call(start, end, tick);
  return { ...job, run };
}

class JobChecker {
  private readonly views: Record<string, object> = {};
  private readonly byResource = new Map<Resource, object>();
  /** For each element of each written array, the first number that read it, and that wrote it, in this tick. */
  private readonly users: Int32Array[] = [];
  private writes: Write[] = [];
  /** The number that is running alone. */
  private alone = NOBODY;

  constructor(
    private readonly job: Job,
    views: Record<string, object>,
  ) {
    for (const [alias, resource] of Object.entries({ ...job.reads, ...job.writes })) {
      const guardOf = (field: string, array: NumberArray): Guard => this.guardOf(resource, field, array);
      this.views[alias] = this.byResource.get(resource) ?? guardView(views[alias], guardOf);
      this.byResource.set(resource, this.views[alias]);
    }
  }

  call(start: number, end: number, tick: CheckedTick): void {
    if (start === 0) for (const users of this.users) users.fill(NOBODY);
    tick.declaredResources = this.byResource;
    for (this.alone = start; this.alone < end; this.alone++) undo(this.run(this.alone, this.alone + 1, tick));
    this.alone = NOBODY;
    runTwice(this.job.name, 'element', () => this.run(start, end, tick));
  }

  private run(start: number, end: number, tick: CheckedTick): Effects {
    tick.rewind();
    this.writes = [];
    this.job.run(start, end, this.views as never, tick as never);
    return { writes: this.writes, commands: tick.heldCommands };
  }

  private guardOf(resource: Resource, field: string, array: NumberArray): Guard {
    const { job } = this;
    const name = `${resource.name}.${field}`;
    if (!Object.values(job.writes).includes(resource)) {
      const write = (): never => {
        throw readOnlyWrite(job.name, name, `List ${resource.name} under "writes".`);
      };
      return { write };
    }
    const [readers, writers] = [new Int32Array(array.length), new Int32Array(array.length)];
    const values = new Float64Array(array.length);
    this.users.push(readers, writers);
    const isOther = (user: number): boolean => user !== NOBODY && user !== this.alone;
    const refuse = (index: number, other: number): never => {
      throw sharedElement(job.name, `${name}[${index}]`, other, this.alone);
    };
    return {
      read: (index) => {
        if (this.alone === NOBODY) return;
        if (isOther(writers[index])) refuse(index, writers[index]);
        if (readers[index] === NOBODY) readers[index] = this.alone;
      },
      write: (index, value) => {
        if (!(index >= 0 && index < array.length)) return;
        const before = array[index];
        array[index] = value;
        const after = array[index];
        this.writes.push({ array, name, index, before, after });
        if (this.alone === NOBODY) return;
        if (isOther(readers[index])) refuse(index, readers[index]);
        // Many numbers may write the same value, since their order then makes no difference.
        if (isOther(writers[index]) && !Object.is(values[index], after)) refuse(index, writers[index]);
        if (writers[index] === NOBODY) writers[index] = this.alone;
        values[index] = after;
      },
    };
  }
}
