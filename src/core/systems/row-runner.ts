// Runs one parallel system, a chunk of rows to each work item.
//
// A system that both writes and looks up a component is given a shadow of it to write. Its lookups then see the real
// columns, untouched until the shadow is copied back, and the cost follows the chunks that it matches.
import type { AnyComponent } from '../definitions/component.ts';
import { COLUMN_TYPES, type Column } from '../definitions/fields.ts';
import { constantsOf } from '../entities/constants-of.ts';
import { Filter } from '../entities/filter.ts';
import type { Row, Rows } from '../entities/handles.ts';
import { SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import type { LayoutPlan } from '../memory/layout.ts';
import { defineMemory, filterWords, type Memory } from '../memory/regions.ts';
import type { Pool } from '../threads/pool.ts';
import type { Task } from '../threads/worker-thread.ts';
import { systems } from './memory.ts';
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
  private readonly filter: Filter;
  private readonly rows: Rows;
  private readonly columns: object;
  /** The addresses of each shadowed column and of its shadow. */
  private readonly shadows: { real: number; shadow: number }[] = [];
  private readonly call: Task;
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
    private readonly system: ParallelSystem,
    private readonly beginCall: BeginCall,
  ) {
    const { heap, table, thread } = context;
    this.filter = new Filter(heap, table, heap.get(memoryOf(system)).filter);
    if (heap.thread === 0) this.filter.write({ all: requiredBy(system), none: system.without });
    this.rows = heap.get(systems).rows as Rows;

    const shadowed = new Map(shadowedBy(system).map((component) => [component, this.shadowOf(component)]));
    const columns: Record<string, object> = {};
    for (const [alias, component] of Object.entries({ ...system.reads, ...system.writes, ...system.lookup })) {
      columns[alias] =
        (alias in system.lookup ? undefined : shadowed.get(component)) ?? table.slotOf(component).columns;
    }
    this.columns = constantsOf(columns);
    this.written = Object.values(system.writes);
    this.writtenInPlace = this.written.filter((component) => !shadowed.has(component));
    this.call = thread.register(system.name, (item, tick, key) => this.runChunk(item, tick >>> 0, key));
    this.copyBack = thread.register(system.name, (item) => this.copyShadows(item, true));
  }

  listItems(): number {
    return this.filter.listChunks(SYSTEM_CHUNK_ROWS);
  }

  run(pool: Pool, items: number, tickNumber: number, randomKey: number): void {
    pool.run(this.call, items, tickNumber, randomKey);
    if (this.shadows.length > 0) pool.run(this.copyBack, items);
  }

  /** Runs the system on one row, if that matches, and drops its commands. For the lead, between ticks. */
  tryOn(row: Row, tickNumber: number, randomKey: number): void {
    const { heap, table, commands } = this.context;
    const has = (component: AnyComponent): boolean => table.has(row, table.slotOf(component));
    if (!requiredBy(this.system).every(has) || this.system.without.some(has)) return;
    for (const { real, shadow } of this.shadows) heap.kernels.copyRows(shadow, real, row & ~3, row + 1);
    this.rows[0] = row;
    this.callOn(0, 1, tickNumber, randomKey);
    commands.stream.clear();
    for (const { real, shadow } of this.shadows) heap.kernels.copyRows(real, shadow, row & ~3, row + 1);
  }

  private runChunk(item: number, tickNumber: number, randomKey: number): void {
    const { table } = this.context;
    const count = this.filter.matchChunk(table.chunks[item], SYSTEM_CHUNK_ROWS, this.rows.byteOffset);
    this.copyShadows(item, false);
    this.callOn(item, count, tickNumber, randomKey);
  }

  private callOn(item: number, count: number, tickNumber: number, randomKey: number): void {
    const { commands } = this.context;
    commands.begin(item);
    if (count > 0) {
      const tick = this.beginCall(this.system, tickNumber, randomKey);
      const rows = count === SYSTEM_CHUNK_ROWS ? this.rows : (this.rows.subarray(0, count) as Rows);
      try {
        this.system.run(rows, this.columns as never, tick as never);
      } catch (thrown) {
        throw systemFailure(this.system.name, thrown);
      }
    }
    commands.stream.endWriting();
  }

  private shadowOf(component: AnyComponent): object {
    const { heap, table } = this.context;
    const { index, arrays } = table.slotOf(component);
    const { names, kinds } = component.list;
    const columns = names.map((field, i) => {
      const shadow = heap.view<Column>(COLUMN_TYPES[kinds[i]], shadowRegion(index, i));
      this.shadows.push({ real: arrays[i].byteOffset, shadow: shadow.byteOffset });
      return [field, shadow];
    });
    return Object.freeze(Object.fromEntries(columns)) as object;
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
