// The check that is on by default. Now and then, just before a parallel system runs, the lead tries it on a few scattered
// rows and puts those rows back. Nothing else may have changed, so checksums of the system's columns must be as they
// were. The system gets its real columns, since any stand-in would make V8 compile it again, and slower.
import type { ThreadContext } from '../../core/context.ts';
import type { Column } from '../../core/definitions/fields.ts';
import { blockPlane } from '../../core/entities/history.ts';
import { entities } from '../../core/entities/memory.ts';
import { hashText, mix } from '../../core/math/random.ts';
import { wordsOf } from '../../core/memory/words.ts';
import { RowRunner } from '../../core/systems/row-runner.ts';
import type { BeginCall } from '../../core/systems/runner.ts';
import type { ParallelSystem } from '../../core/systems/system.ts';
import type { Pool } from '../../core/threads/pool.ts';
import type { Task } from '../../core/threads/worker-thread.ts';
import { strayWrite } from './violation.ts';

/** Each system is tried twice within two seconds. */
const PERIOD_SECONDS = 0.9;
/** A trial has one in about twenty of a chunk's matching rows. The spacing varies, so that no two rows stay in one trial. */
const [MIN_SPACING, MAX_SPACING] = [16, 23];
/** A check stops adding trials at this many rows. A system with fewer, all in one chunk, has every row tried. */
const ROWS_TRIED = 384;
/** A larger array of a resource would take too long to watch. */
const MAX_RESOURCE_BYTES = 2 ** 20;

interface Watched {
  readonly name: string;
  sum(): number;
}

export class SpotCheckedRunner extends RowRunner {
  /** Every column that the system is given, as words. */
  private readonly given: Int32Array[] = [];
  private readonly watched: Watched[] = [];
  private readonly sums: Uint32Array;
  private readonly sumTask: Task;
  private readonly period: number;
  private checkedAt: number;

  constructor(context: ThreadContext, system: ParallelSystem, beginCall: BeginCall) {
    super(context, system, beginCall);
    const { heap, table, resources, schema, thread } = context;
    const seen = new Set<Column>();
    for (const [alias, component] of Object.entries({ ...system.writes, ...system.reads, ...system.lookup })) {
      const slot = table.slotOf(component);
      for (const [field, column] of Object.entries(this.columns[alias])) {
        if (seen.has(column)) continue;
        seen.add(column);
        this.given.push(wordsOf(column));
        const sum = (): number => heap.kernels.sumColumn(column.byteOffset, blockPlane(slot), slot.bit, table.rowCount);
        this.watched.push({ name: `${component.name}.${field}`, sum });
      }
    }
    for (const { resource, arrays } of resources.slots) {
      arrays.forEach(({ byteOffset, byteLength }, i) => {
        const sum = (): number => heap.kernels.sumWords(byteOffset, Math.ceil(byteLength / 16));
        if (byteLength <= MAX_RESOURCE_BYTES)
          this.watched.push({ name: `${resource.name}.${resource.arrays[i][0]}`, sum });
      });
    }
    this.sums = heap.get(entities).found.subarray(0, this.watched.length);
    this.sumTask = thread.register('(spot check)', (item) => void (this.sums[item] = this.watched[item].sum()));
    this.period = Math.ceil(PERIOD_SECONDS * schema.game.tickRate);
    // The systems' checks fall in different ticks.
    this.checkedAt = -((hashText(system.name) >>> 0) % Math.ceil(this.period / 3));
  }

  override run(pool: Pool, chunks: number, tickNumber: number, randomKey: number): number {
    if (Math.abs(tickNumber - this.checkedAt) >= this.period) {
      this.checkedAt = tickNumber;
      this.check(pool, chunks, tickNumber, randomKey);
    }
    return super.run(pool, chunks, tickNumber, randomKey);
  }

  private check(pool: Pool, chunks: number, tickNumber: number, randomKey: number): void {
    const trials = this.chooseTrials(chunks, randomKey);
    pool.run(this.sumTask, this.sums.length);
    const before = this.sums.slice();
    for (const rows of trials) {
      const kept = this.given.map((words) => rows.map((row) => words[row]));
      this.rehearse(rows, tickNumber, randomKey);
      this.given.forEach((words, i) => rows.forEach((row, place) => (words[row] = kept[i][place])));
    }
    pool.run(this.sumTask, this.sums.length);
    const changed = before.findIndex((sum, i) => sum !== this.sums[i]);
    if (changed >= 0) throw strayWrite(this.system.name, this.watched[changed].name);
  }

  /** The choice depends only on the world, so a replay fails in the same tick. */
  private chooseTrials(chunks: number, randomKey: number): Uint32Array[] {
    const draw = (salt: number): number => mix(randomKey, salt) >>> 1;
    const spacing = MIN_SPACING + (draw(0) % (MAX_SPACING - MIN_SPACING + 1));
    const trials: Uint32Array[] = [];
    for (let trial = 0, tried = 0; trial < MAX_SPACING && tried < ROWS_TRIED; trial++) {
      const rows = this.openChunk((draw(1) + trial) % chunks);
      const [round, places] = [Math.floor(trial / chunks), Math.min(spacing, rows.length)];
      if (round >= places) continue;
      const first = (draw(2) + round) % places;
      trials.push(rows.filter((_, i) => i % spacing === first).subarray(0, this.system.rowsPerCall));
      tried += trials.at(-1)!.length;
    }
    return trials;
  }
}
