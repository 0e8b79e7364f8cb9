// The spot check of a job. A short stretch of its numbers is split into the even and the odd ones. Each half is run alone,
// and then the odd half after the even one. Numbers that share no element change the same bits either way.
import type { ThreadContext } from '../../core/context.ts';
import type { NumberArray } from '../../core/files/file.ts';
import { mix } from '../../core/math/random.ts';
import { wordsOf } from '../../core/memory/words.ts';
import { JobRunner } from '../../core/systems/job-runner.ts';
import type { BeginCall } from '../../core/systems/runner.ts';
import type { Job } from '../../core/systems/system.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { MAX_RESOURCE_BYTES, SpotCheck, watchedArrays } from './spot-check.ts';
import { orderMatters, readOnlyWrite } from './violation.ts';

/** A half has this share of the job's numbers, up to MAX_HALF. */
const HALF_SHARE = 1 / 16;
const MAX_HALF = 64;

interface Written {
  readonly name: string;
  readonly array: NumberArray;
  readonly words: Int32Array;
}

export class SpotCheckedJobRunner extends JobRunner {
  private readonly arrays: Written[];
  private readonly spotCheck: SpotCheck;

  constructor(context: ThreadContext, job: Job, beginCall: BeginCall) {
    super(context, job, beginCall, false);
    const written = [...new Set(Object.values(job.writes))];
    this.arrays = written.flatMap((resource) =>
      context.resources.slotOf(resource).arrays.map((array, i) => ({
        name: `${resource.name}.${resource.arrays[i][0]}`,
        array: array as NumberArray,
        words: wordsOf(array),
      })),
    );
    this.spotCheck = new SpotCheck(context, job.name, watchedArrays(context, written));
  }

  override run(pool: Pool, items: number, tickNumber: number, randomKey: number): number {
    // All that the job writes must be copied, to be put back.
    if (this.spotCheck.isDue(tickNumber) && this.arrays.every(({ array }) => array.byteLength <= MAX_RESOURCE_BYTES)) {
      const changed = this.spotCheck.changedBy(pool, () => this.compareHalves(tickNumber, randomKey));
      if (changed) throw readOnlyWrite(this.job.name, changed, 'List its resource under "writes".');
    }
    return super.run(pool, items, tickNumber, randomKey);
  }

  private compareHalves(tickNumber: number, randomKey: number): void {
    const { arrays, job } = this;
    const length = Math.min(2 * Math.min(Math.ceil(job.count * HALF_SHARE), MAX_HALF), job.count);
    const first = (mix(randomKey, 0) >>> 0) % (job.count - length + 1);
    const copy = (): Int32Array[] => arrays.map(({ words }) => words.slice());
    const runHalf = (half: number): Int32Array[] => {
      for (let i = half; i < length; i += 2) this.rehearse(first + i, tickNumber, randomKey);
      return copy();
    };
    const before = copy();
    const undo = (): void => arrays.forEach(({ words }, i) => words.set(before[i]));

    const odd = runHalf(1);
    undo();
    const [even, both] = [runHalf(0), runHalf(1)];
    const shared = arrays.find(({ array }, i) => !isMerge(array, before[i], even[i], odd[i], both[i]));
    undo();
    if (shared) throw orderMatters(job.name, shared.name);
  }
}

/** Whether `both` has exactly the changes of `even` and of `odd`. A NaN is passed over, since its bits may vary. */
function isMerge(array: NumberArray, before: Int32Array, even: Int32Array, odd: Int32Array, both: Int32Array): boolean {
  for (let i = 0; i < before.length; i++) {
    const word = before[i];
    if ((both[i] ^ word) === ((even[i] ^ word) | (odd[i] ^ word))) continue;
    if (!Number.isNaN(array[Math.floor((4 * i) / array.BYTES_PER_ELEMENT)])) return false;
  }
  return true;
}
