// The check that is on by default. Now and then, just before a parallel system or a job runs, the lead rehearses a small
// part of it and undoes that. Checksums of all else that it could reach must then be as they were. The code gets its
// real arrays, since any stand-in would make V8 compile it again, and slower.
import type { ThreadContext } from '../../core/context.ts';
import type { Resource } from '../../core/definitions/resource.ts';
import { entities } from '../../core/entities/memory.ts';
import { hashText } from '../../core/math/random.ts';
import type { Pool } from '../../core/threads/pool.ts';
import type { Task } from '../../core/threads/worker-thread.ts';

/** Each system is tried twice within two seconds. */
const PERIOD_SECONDS = 0.9;
/** A larger array of a resource would take too long to watch. */
export const MAX_RESOURCE_BYTES = 2 ** 20;

export interface Watched {
  readonly name: string;
  sum(): number;
}

export function watchedArrays({ heap, resources }: ThreadContext, except: readonly Resource[] = []): Watched[] {
  return resources.slots.flatMap(({ resource, arrays }) =>
    arrays.flatMap(({ byteOffset, byteLength }, i) => {
      if (byteLength > MAX_RESOURCE_BYTES || except.includes(resource)) return [];
      const sum = (): number => heap.kernels.sumWords(byteOffset, Math.ceil(byteLength / 16));
      return { name: `${resource.name}.${resource.arrays[i][0]}`, sum };
    }),
  );
}

export class SpotCheck {
  private readonly sums: Uint32Array;
  private readonly sumTask: Task;
  private readonly period: number;
  private checkedAt: number;

  constructor(
    { heap, schema, thread }: ThreadContext,
    system: string,
    private readonly watched: readonly Watched[],
  ) {
    this.sums = heap.get(entities).found.subarray(0, watched.length);
    this.sumTask = thread.register('(spot check)', (item) => void (this.sums[item] = watched[item].sum()));
    this.period = Math.ceil(PERIOD_SECONDS * schema.game.tickRate);
    // The systems' checks fall in different ticks.
    this.checkedAt = -((hashText(system) >>> 0) % Math.ceil(this.period / 3));
  }

  /** True once in each period. */
  isDue(tickNumber: number): boolean {
    if (Math.abs(tickNumber - this.checkedAt) < this.period) return false;
    this.checkedAt = tickNumber;
    return true;
  }

  /** The name of a watched array that `rehearse` has left changed, if there is any. */
  changedBy(pool: Pool, rehearse: () => void): string | undefined {
    pool.run(this.sumTask, this.sums.length);
    const before = this.sums.slice();
    rehearse();
    pool.run(this.sumTask, this.sums.length);
    return this.watched.find((_, i) => before[i] !== this.sums[i])?.name;
  }
}
