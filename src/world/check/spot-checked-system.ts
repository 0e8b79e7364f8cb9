// The spot check of a parallel system: it is called on a few scattered rows, and only those rows are put back.
import type { ThreadContext } from '../../core/context.ts';
import type { Column } from '../../core/definitions/fields.ts';
import { blockPlane } from '../../core/entities/history.ts';
import { mix } from '../../core/math/random.ts';
import { wordsOf } from '../../core/memory/words.ts';
import { RowRunner } from '../../core/systems/row-runner.ts';
import type { BeginCall } from '../../core/systems/runner.ts';
import type { ParallelSystem } from '../../core/systems/system.ts';
import type { Pool } from '../../core/threads/pool.ts';
import { SpotCheck, watchedArrays, type Watched } from './spot-check.ts';
import { strayWrite } from './violation.ts';

/** A trial has one in about twenty of a chunk's matching rows. The spacing varies, so that no two rows stay in one trial. */
const [MIN_SPACING, MAX_SPACING] = [16, 23];
/** A check stops adding trials at this many rows. A system with fewer, all in one chunk, has every row tried. */
const ROWS_TRIED = 384;

export class SpotCheckedRowRunner extends RowRunner {
  /** Every column that the system is given, as words. */
  private readonly given: Int32Array[] = [];
  private readonly spotCheck: SpotCheck;

  constructor(context: ThreadContext, system: ParallelSystem, beginCall: BeginCall) {
    super(context, system, beginCall);
    const { heap, table } = context;
    const watched: Watched[] = [];
    const seen = new Set<Column>();
    for (const [alias, component] of Object.entries({ ...system.writes, ...system.reads, ...system.lookup })) {
      const slot = table.slotOf(component);
      for (const [field, column] of Object.entries(this.columns[alias])) {
        if (seen.has(column)) continue;
        seen.add(column);
        this.given.push(wordsOf(column));
        const sum = (): number => heap.kernels.sumColumn(column.byteOffset, blockPlane(slot), slot.bit, table.rowCount);
        watched.push({ name: `${component.name}.${field}`, sum });
      }
    }
    this.spotCheck = new SpotCheck(context, system.name, [...watched, ...watchedArrays(context)]);
  }

  override run(pool: Pool, chunks: number, tickNumber: number, randomKey: number): number {
    if (this.spotCheck.isDue(tickNumber)) this.check(pool, chunks, tickNumber, randomKey);
    return super.run(pool, chunks, tickNumber, randomKey);
  }

  private check(pool: Pool, chunks: number, tickNumber: number, randomKey: number): void {
    const trials = this.chooseTrials(chunks, randomKey);
    const changed = this.spotCheck.changedBy(pool, () => {
      for (const rows of trials) {
        const kept = this.given.map((words) => rows.map((row) => words[row]));
        this.rehearse(rows, tickNumber, randomKey);
        this.given.forEach((words, i) => rows.forEach((row, place) => (words[row] = kept[i][place])));
      }
    });
    if (changed) throw strayWrite(this.system.name, changed);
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
