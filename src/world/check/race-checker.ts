// Checks one parallel system, on whichever thread runs it. Its columns are guarded, and each call is rehearsed.
//
// Two rows that share a chunk never race, so a system that reaches from one to the other works until the world grows.
// A call's rows are therefore first divided into small subsets, and the system is run on each subset and undone. Every run
// is made twice from the same state, and a difference between the two can come only from state that the system keeps.
// The last run has all the rows, and it alone is kept: a checked world has the hash of an unchecked one.
import { isFloat32 } from '../../core/checks.ts';
import type { AnyComponent } from '../../core/definitions/component.ts';
import type { Column } from '../../core/definitions/fields.ts';
import type { Rows } from '../../core/entities/handles.ts';
import type { ParallelSystem } from '../../core/systems/system.ts';
import type { CheckedTick } from './checked-tick.ts';
import { runTwice, undo, type Effects, type Write } from './effects.ts';
import { guardArray, type Guard } from './guarded-array.ts';
import { foreignRead, foreignWrite, nonFiniteWrite, provisionalWrite, readOnlyWrite } from './violation.ts';

/** The number of subsets varies from tick to tick, so that no two rows stay in the same subset. */
const MIN_SUBSETS = 16;
const SUBSET_VARIETY = 8;

type SystemColumns = Record<string, Record<string, Column>>;

/** The same system, with a `run` that throws CHECK_FAILED when a rule is broken. */
export function checkedSystem(system: ParallelSystem): ParallelSystem {
  let checker: RaceChecker | undefined;
  const run = (rows: Rows, columns: SystemColumns, tick: CheckedTick): void =>
    (checker ??= new RaceChecker(system, columns, tick)).call(rows);
  return { ...system, run };
}

class RaceChecker {
  private readonly columns: object;
  private own = new Set<number>();
  private writes: Write[] = [];

  constructor(
    private readonly system: ParallelSystem,
    columns: SystemColumns,
    private readonly tick: CheckedTick,
  ) {
    const declared = Object.entries({ ...system.reads, ...system.writes, ...system.lookup });
    const guarded = declared.map(([alias, component]) => {
      const fields = Object.entries(columns[alias]).map(([field, column]) => [
        field,
        guardArray(column, this.guardFor(alias, component, field, column)),
      ]);
      return [alias, Object.freeze(Object.fromEntries(fields))];
    });
    this.columns = Object.freeze(Object.fromEntries(guarded));
  }

  call(rows: Rows): void {
    const subsetCount = Math.min(rows.length, MIN_SUBSETS + (this.tick.number % SUBSET_VARIETY));
    const subsets = Array.from({ length: subsetCount > 1 ? subsetCount : 0 }, (): number[] => []);
    if (subsets.length > 0) rows.forEach((row, i) => subsets[i % subsetCount].push(row));
    for (const subset of subsets) undo(this.runTwice(subset));
    this.runTwice(rows);
  }

  private runTwice(rows: Iterable<number>): Effects {
    const { system, tick } = this;
    this.own = new Set(rows);
    return runTwice(system.name, 'row', () => {
      tick.rewind();
      this.writes = [];
      system.run(Uint32Array.from(this.own) as Rows, this.columns as never, tick as never);
      return { writes: this.writes, commands: tick.heldCommands };
    });
  }

  private guardFor(alias: string, component: AnyComponent, field: string, column: Column): Guard {
    const { system } = this;
    const name = `${component.name}.${field}`;
    const holdsEntity = component.list.kinds[component.list.indexOf(field)] === 'entity';
    const isChanging = !(alias in system.lookup) && Object.values(system.writes).includes(component);
    const read = (row: number): void => {
      if (!this.own.has(row)) throw foreignRead(system.name, name, row);
    };
    const write = (row: number, value: number): void => {
      if (!(alias in system.writes)) throw readOnlyWrite(system.name, name, `List ${component.name} under "writes".`);
      if (!this.own.has(row)) throw foreignWrite(system.name, name, row);
      if (holdsEntity && this.tick.isProvisional(value)) throw provisionalWrite(system.name, name, row);
      const before = column[row];
      // A value that was already bad is not this system's doing. An integer column wraps whatever is finite.
      const fits = column instanceof Float32Array ? isFloat32(+value) : Number.isFinite(+value);
      if (!fits && Number.isFinite(before)) throw nonFiniteWrite(system.name, name, row, value);
      column[row] = value;
      const after = column[row];
      this.writes.push({ array: column, name, index: row, before, after });
    };
    return isChanging ? { read, write } : { write };
  }
}
