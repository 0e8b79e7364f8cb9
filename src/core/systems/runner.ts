// Runs one parallel system: its part on any thread is `runChunk`, and the lead's is `run`.
//
// A system that both writes and looks up a component is given a shadow of it to write. Its lookups then see the real
// columns, untouched until the shadow is copied back, and the cost follows the chunks that it matches.
import { COLUMN_TYPES, type Column } from '../definitions/fields.ts';
import type { AnyComponent } from '../definitions/component.ts';
import { constantsOf } from '../entities/constants-of.ts';
import { Filter, reserveFilter } from '../entities/filter.ts';
import type { Rows } from '../entities/handles.ts';
import { paddedRows } from '../entities/table.ts';
import { ShoalError, wrapError } from '../errors.ts';
import { SYSTEM_CHUNK_ROWS } from '../kernels/constants.ts';
import { hashText, mix } from '../math/random.ts';
import type { LayoutPlan } from '../memory/layout.ts';
import type { Pool } from '../threads/pool.ts';
import { Transform } from '../../features/movement/components.ts';
import type { Stage } from '../context.ts';
import { requiredBy, type ParallelSystem } from '../../world/systems.ts';

const KEPT_CODES = ['CHECK_FAILED', 'COMMAND_LIMIT', 'EVENT_LIMIT', 'CONTACT_LIMIT'];

/** What to throw when a system has thrown. An exceeded limit or a failed check keeps its own code. */
export function systemFailure(name: string, thrown: unknown): ShoalError {
  if (thrown instanceof ShoalError && KEPT_CODES.includes(thrown.code)) return thrown;
  return wrapError('SYSTEM_FAILED', `the system "${name}" threw`, thrown);
}

function shadowedBy(system: ParallelSystem): AnyComponent[] {
  return Object.values(system.writes).filter((component) => Object.values(system.lookup).includes(component));
}

const shadowRegion = (component: AnyComponent, field: string): string => `shadows.${component.name}.${field}`;

export class Runner {
  readonly writesTransform: boolean;
  private readonly filter: Filter;
  private readonly rows: Rows;
  private readonly columns: object;
  /** The addresses of each shadowed column and of its shadow. */
  private readonly shadows: { real: number; shadow: number }[] = [];
  private readonly freezesPositions: boolean;
  private readonly nameHash: number;
  private readonly job: number;
  private readonly copyBackJob: number;

  static reserve(plan: LayoutPlan, systems: readonly ParallelSystem[], capacity: number, componentCount: number): void {
    plan.reservePerThread('systems.rows', SYSTEM_CHUNK_ROWS * 4);
    for (const system of systems) reserveFilter(plan, `filters.${system.name}`, componentCount);
    for (const component of new Set(systems.flatMap(shadowedBy))) {
      for (const field of component.list.names) plan.reserve(shadowRegion(component, field), paddedRows(capacity) * 4);
    }
  }

  constructor(
    private readonly stage: Stage,
    readonly system: ParallelSystem,
  ) {
    const { heap, table, thread } = stage;
    this.filter = new Filter(heap, table, `filters.${system.name}`);
    if (heap.thread === 0) this.filter.write({ all: requiredBy(system), none: system.without });
    this.rows = heap.view(Uint32Array, 'systems.rows') as Rows;

    const shadowed = new Map(shadowedBy(system).map((component) => [component, this.shadowOf(component)]));
    const columns: Record<string, object> = {};
    for (const [alias, component] of Object.entries({ ...system.reads, ...system.writes, ...system.lookup })) {
      columns[alias] =
        (alias in system.lookup ? undefined : shadowed.get(component)) ?? table.slotOf(component).columns;
    }
    this.columns = constantsOf(columns);
    this.writesTransform = Object.values(system.writes).includes(Transform);
    this.freezesPositions = this.writesTransform && !shadowed.has(Transform);
    this.nameHash = hashText(system.name);
    this.job = thread.register({ name: system.name, run: (item, tick, key) => this.runChunk(item, tick >>> 0, key) });
    this.copyBackJob = thread.register({ name: system.name, run: (item) => this.copyShadows(item, true) });
  }

  /** Runs the system over all its rows, and returns how many work items may have queued commands. */
  run(pool: Pool, tick: number, seed: number): number {
    const items = this.filter.listChunks(SYSTEM_CHUNK_ROWS);
    if (items === 0) return 0;
    if (this.freezesPositions) pool.run(this.stage.freezeJob, items);
    pool.run(this.job, items, tick, mix(mix(this.nameHash, seed), tick));
    if (this.freezesPositions) this.stage.positions.frozenChunks.fill(0);
    if (this.shadows.length > 0) pool.run(this.copyBackJob, items);
    return items;
  }

  private runChunk(item: number, tickNumber: number, randomKey: number): void {
    const { table, tick } = this.stage;
    const count = this.filter.matchChunk(table.chunks[item], SYSTEM_CHUNK_ROWS, this.rows.byteOffset);
    this.copyShadows(item, false);
    tick.commands.begin(item);
    if (count > 0) {
      tick.begin(tickNumber, randomKey, this.system.contacts);
      const rows = count === SYSTEM_CHUNK_ROWS ? this.rows : (this.rows.subarray(0, count) as Rows);
      try {
        this.system.run(rows, this.columns as never, tick);
      } catch (thrown) {
        throw systemFailure(this.system.name, thrown);
      }
    }
    tick.commands.end();
  }

  private shadowOf(component: AnyComponent): object {
    const { heap, table } = this.stage;
    const { names, kinds } = component.list;
    const columns = names.map((field, i) => {
      const shadow = heap.view<Column>(COLUMN_TYPES[kinds[i]], shadowRegion(component, field));
      this.shadows.push({ real: table.slotOf(component).arrays[i].byteOffset, shadow: shadow.byteOffset });
      return [field, shadow];
    });
    return Object.freeze(Object.fromEntries(columns)) as object;
  }

  private copyShadows(item: number, back: boolean): void {
    if (this.shadows.length === 0) return;
    const { heap, table } = this.stage;
    const start = table.chunks[item] * SYSTEM_CHUNK_ROWS;
    const end = Math.min(start + SYSTEM_CHUNK_ROWS, table.rowCount);
    for (const { real, shadow } of this.shadows)
      heap.kernels.copyRows(back ? real : shadow, back ? shadow : real, start, end);
  }
}
