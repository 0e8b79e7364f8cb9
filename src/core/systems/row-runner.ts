// Runs one parallel system, a chunk of rows to each work item. With `rowsPerCall`, the lead lists all the matching rows
// first, and each work item takes a stretch of that list.
//
// A system that both writes and looks up a component is given a shadow of it to write. Its lookups then see the real
// columns, untouched until the shadow is copied back, and the cost follows the chunks that it matches.
import type { AnyComponent } from '../definitions/component.ts';
import { COLUMN_TYPES, type Column } from '../definitions/fields.ts';
import { constantsOf } from '../entities/constants-of.ts';
import { Filter } from '../entities/filter.ts';
import type { Row, Rows } from '../entities/handles.ts';
import { entities } from '../entities/memory.ts';
import { SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import type { LayoutPlan } from '../memory/layout.ts';
import { defineMemory, filterWords, type Memory } from '../memory/regions.ts';
import type { Pool } from '../threads/pool.ts';
import type { Task } from '../threads/worker-thread.ts';
import { MAX_FINE_ITEMS, systems } from './memory.ts';
import { systemFailure, type BeginCall, type Runner, type RunnerContext } from './runner.ts';
import { isParallel, requiredBy, type ParallelSystem } from './system.ts';

function shadowedBy(system: ParallelSystem): AnyComponent[] {
  return Object.values(system.writes).filter((component) => Object.values(system.lookup).includes(component));
}

const memoryOf = ({ name }: ParallelSystem): Memory<{ filter: typeof filterWords }> =>
  defineMemory(`filters.${name}`, { filter: filterWords });
const shadowRegion = (component: number, field: number): string => `shadows.${component}.${field}`;

export class RowRunner implements Runner {
  readonly written: readonly AnyComponent[];
  readonly writtenInPlace: readonly AnyComponent[];
  readonly rowsWith: readonly AnyComponent[];
  readonly rowsWithout: readonly AnyComponent[];
  private readonly filter: Filter;
  private readonly rows: Rows;
  /** All matching rows, for a system with `rowsPerCall`. */
  private readonly listed: Rows;
  protected readonly columns: Readonly<Record<string, Record<string, Column>>>;
  /** The addresses of each shadowed column and of its shadow. */
  private readonly shadows: { real: number; shadow: number }[] = [];
  private readonly call: Task;
  private readonly copyIn: Task;
  private readonly copyBack: Task;

  static reserve(plan: LayoutPlan): void {
    const parallel = plan.sizing.systems.filter(isParallel);
    for (const system of parallel) plan.add(memoryOf(system));
    for (const component of new Set(parallel.flatMap(shadowedBy))) {
      const index = plan.sizing.components.indexOf(component);
      component.list.names.forEach((_, field) => plan.reserve(shadowRegion(index, field), plan.sizing.rows * 4));
    }
  }

  constructor(
    private readonly context: RunnerContext,
    protected readonly system: ParallelSystem,
    private readonly beginCall: BeginCall,
  ) {
    const { heap, table, thread } = context;
    [this.rowsWith, this.rowsWithout] = [requiredBy(system), system.without];
    this.filter = new Filter(heap, table, heap.get(memoryOf(system)).filter);
    if (heap.thread === 0) this.filter.write({ all: this.rowsWith, none: this.rowsWithout });
    this.rows = heap.get(systems).rows as Rows;
    this.listed = heap.get(entities).found as Rows;

    const shadowed = new Map(shadowedBy(system).map((component) => [component, this.shadowOf(component)]));
    const columns: Record<string, Record<string, Column>> = {};
    for (const [alias, component] of Object.entries({ ...system.reads, ...system.writes, ...system.lookup })) {
      columns[alias] =
        (alias in system.lookup ? undefined : shadowed.get(component)) ?? table.slotOf(component).columns;
    }
    this.columns = constantsOf(columns);
    this.written = Object.values(system.writes);
    this.writtenInPlace = this.written.filter((component) => !shadowed.has(component));
    this.call = thread.register(system.name, (item, tick, key, count) =>
      system.rowsPerCall ? this.runStretch(item, count, tick >>> 0, key) : this.runChunk(item, tick >>> 0, key),
    );
    this.copyIn = thread.register(system.name, (item) => this.copyShadows(item, false));
    this.copyBack = thread.register(system.name, (item) => this.copyShadows(item, true));
  }

  listItems(): number {
    return this.filter.listChunks(SYSTEM_CHUNK_ROWS);
  }

  run(pool: Pool, chunks: number, tickNumber: number, randomKey: number): number {
    let [items, count] = [chunks, 0];
    if (this.system.rowsPerCall) {
      count = this.filter.matchChunk(0, this.context.table.rowCount, this.listed.byteOffset);
      items = Math.ceil(count / this.stretchLength(count));
      if (this.shadows.length > 0) pool.run(this.copyIn, chunks);
    }
    pool.run(this.call, items, tickNumber, randomKey, count);
    if (this.shadows.length > 0) pool.run(this.copyBack, chunks);
    return items;
  }

  /** Runs the system on one row, if that matches, and drops its commands. For the lead, between ticks. */
  tryOn(row: Row, tickNumber: number, randomKey: number): void {
    const { heap, table } = this.context;
    const has = (component: AnyComponent): boolean => table.has(row, table.slotOf(component));
    if (!this.rowsWith.every(has) || this.rowsWithout.some(has)) return;
    for (const { real, shadow } of this.shadows) heap.kernels.copyRows(shadow, real, row & ~3, row + 1);
    this.rehearse(Uint32Array.of(row), tickNumber, randomKey);
    for (const { real, shadow } of this.shadows) heap.kernels.copyRows(real, shadow, row & ~3, row + 1);
  }

  /** Calls the system with these rows, and drops its commands. */
  protected rehearse(rows: Uint32Array, tickNumber: number, randomKey: number): void {
    const { commands } = this.context;
    this.rows.set(rows);
    commands.begin(0);
    this.callOn(this.rows.subarray(0, rows.length) as Rows, tickNumber, randomKey);
    commands.stream.endWriting();
    commands.stream.clear();
  }

  /** Fills the shadows of a work item's chunk, and returns its matching rows. The next call overwrites them. */
  protected openChunk(item: number): Rows {
    const count = this.filter.matchChunk(this.context.table.chunks[item], SYSTEM_CHUNK_ROWS, this.rows.byteOffset);
    this.copyShadows(item, false);
    return count === SYSTEM_CHUNK_ROWS ? this.rows : (this.rows.subarray(0, count) as Rows);
  }

  private runChunk(item: number, tickNumber: number, randomKey: number): void {
    const { commands } = this.context;
    const rows = this.openChunk(item);
    commands.begin(item);
    if (rows.length > 0) this.callOn(rows, tickNumber, randomKey);
    commands.stream.endWriting();
  }

  /** How many of `count` listed rows a work item takes. */
  private stretchLength(count: number): number {
    const rowsPerCall = this.system.rowsPerCall!;
    return rowsPerCall * (Math.ceil(count / rowsPerCall / MAX_FINE_ITEMS) || 1);
  }

  private runStretch(item: number, count: number, tickNumber: number, randomKey: number): void {
    const { listed } = this;
    const { commands } = this.context;
    const length = this.stretchLength(count);
    const last = Math.min((item + 1) * length, count);
    commands.begin(item);
    for (let start = item * length, end; start < last; start = end) {
      end = Math.min(start + this.system.rowsPerCall!, last);
      // `tick.random` keeps a count for each row of a span as long as a chunk.
      while (listed[end - 1] - listed[start] >= SYSTEM_CHUNK_ROWS) end--;
      this.callOn(listed.subarray(start, end) as Rows, tickNumber, randomKey);
    }
    commands.stream.endWriting();
  }

  private callOn(rows: Rows, tickNumber: number, randomKey: number): void {
    const tick = this.beginCall(this.system, tickNumber, randomKey);
    try {
      this.system.run(rows, this.columns as never, tick as never);
    } catch (thrown) {
      throw systemFailure(this.system.name, thrown);
    }
  }

  private shadowOf(component: AnyComponent): Record<string, Column> {
    const { heap, table } = this.context;
    const { index, arrays } = table.slotOf(component);
    const { names, kinds } = component.list;
    const columns = names.map((field, i) => {
      const shadow = heap.view<Column>(COLUMN_TYPES[kinds[i]], shadowRegion(index, i));
      this.shadows.push({ real: arrays[i].byteOffset, shadow: shadow.byteOffset });
      return [field, shadow];
    });
    return Object.freeze(Object.fromEntries(columns)) as Record<string, Column>;
  }

  private copyShadows(item: number, back: boolean): void {
    if (this.shadows.length === 0) return;
    const { heap, table } = this.context;
    const start = table.chunks[item] * SYSTEM_CHUNK_ROWS;
    const end = Math.min(start + SYSTEM_CHUNK_ROWS, table.rowCount);
    for (const { real, shadow } of this.shadows) {
      heap.kernels.copyRows(back ? real : shadow, back ? shadow : real, start, end);
    }
  }
}
