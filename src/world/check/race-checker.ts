// Checks one parallel system, on whichever thread runs it. Its columns are guarded, and each call is rehearsed.
//
// Two rows that share a chunk never race, so a system that reaches from one to the other works until the world grows.
// A call's rows are therefore first dealt into small hands, and the system is run on each hand and undone. Every run
// is made twice from the same state, and a difference between the two can come only from state that the system keeps.
// The last run has all the rows, and it alone is kept: a checked world has the hash of an unchecked one.
import { isFloat32 } from '../../core/checks.ts';
import type { AnyComponent } from '../../core/definitions/component.ts';
import type { Column } from '../../core/definitions/fields.ts';
import type { Rows } from '../../core/entities/handles.ts';
import type { Table } from '../../core/entities/table.ts';
import { Static } from '../../features/movement/components.ts';
import type { ParallelSystem } from '../systems.ts';
import type { CheckedTick, HeldArena } from './checked-tick.ts';
import { guardArray, type Guard } from './guarded-array.ts';
import { FIXED_WHEN_STATIC, foreignRead, foreignWrite, keptState, nonFiniteWrite } from './violation.ts';
import { readOnlyWrite, staticWrite } from './violation.ts';

/** The number of hands varies from tick to tick, so that two rows which share one now will not for long. */
const MIN_HANDS = 16;
const HAND_VARIETY = 8;

type SystemColumns = Record<string, Record<string, Column>>;

interface Write {
  column: Column;
  name: string;
  row: number;
  before: number;
  after: number;
}

/** All that one run did. */
interface Effects {
  writes: Write[];
  commands: number[];
}

/** The same system, with a `run` that throws CHECK_FAILED when a rule is broken. */
export function checked(system: ParallelSystem, table: Table, arena: HeldArena): ParallelSystem {
  let checker: RaceChecker | undefined;
  return {
    ...system,
    run(rows, columns, tick) {
      checker ??= new RaceChecker(system, table, arena, columns as unknown as SystemColumns);
      checker.call(rows, tick as CheckedTick);
    },
  };
}

class RaceChecker {
  private readonly columns: object;
  private own = new Set<number>();
  private writes: Write[] = [];

  constructor(
    private readonly system: ParallelSystem,
    private readonly table: Table,
    private readonly arena: HeldArena,
    columns: SystemColumns,
  ) {
    const declared = Object.entries({ ...system.reads, ...system.writes, ...system.lookup });
    const guarded = declared.map(([alias, component]) => {
      const fields = Object.entries(columns[alias]).map(([field, column]) => [
        field,
        guardArray(column, this.guardFor(alias, component, `${component.name}.${field}`, column)),
      ]);
      return [alias, Object.freeze(Object.fromEntries(fields))];
    });
    this.columns = Object.freeze(Object.fromEntries(guarded));
  }

  call(rows: Rows, tick: CheckedTick): void {
    tick.system = this.system.name;
    const handCount = Math.min(rows.length, MIN_HANDS + (tick.number % HAND_VARIETY));
    const hands = Array.from({ length: handCount > 1 ? handCount : 0 }, (): number[] => []);
    if (hands.length > 0) rows.forEach((row, i) => hands[i % handCount].push(row));
    for (const hand of hands) undo(this.runTwice(hand, tick));
    this.runTwice(rows, tick);
  }

  private runTwice(rows: Iterable<number>, tick: CheckedTick): Effects {
    this.own = new Set(rows);
    const first = this.run(tick);
    undo(first);
    const second = this.run(tick);
    const difference = differenceOf(first, second);
    if (difference) throw keptState(this.system.name, difference);
    return second;
  }

  private run(tick: CheckedTick): Effects {
    tick.rewind(this.arena);
    this.writes = [];
    this.system.run(Uint32Array.from(this.own) as Rows, this.columns as never, tick);
    return { writes: this.writes, commands: this.arena.held };
  }

  private guardFor(alias: string, component: AnyComponent, name: string, column: Column): Guard {
    const { system, table } = this;
    const isChanging = !(alias in system.lookup) && Object.values(system.writes).includes(component);
    const read = (row: number): void => {
      if (!this.own.has(row)) throw foreignRead(system.name, name, row);
    };
    const statics = FIXED_WHEN_STATIC.includes(component) ? table.slotOf(Static) : undefined;
    const write = (row: number, value: number): void => {
      if (!(alias in system.writes)) throw readOnlyWrite(system.name, name, `List ${component.name} under "writes".`);
      if (!this.own.has(row)) throw foreignWrite(system.name, name, row);
      const before = column[row];
      // A value that was already bad is not this system's doing. An integer column wraps whatever is finite.
      const fits = column instanceof Float32Array ? isFloat32(+value) : Number.isFinite(+value);
      if (!fits && Number.isFinite(before)) throw nonFiniteWrite(system.name, name, row, value);
      column[row] = value;
      const after = column[row];
      if (statics && after !== before && table.has(row, statics)) throw staticWrite(system.name, name, row);
      this.writes.push({ column, name, row, before, after });
    };
    return isChanging ? { read, write } : { write };
  }
}

function undo({ writes }: Effects): void {
  for (let i = writes.length - 1; i >= 0; i--) writes[i].column[writes[i].row] = writes[i].before;
}

function differenceOf(first: Effects, second: Effects): string | undefined {
  const describe = (write?: Write): string =>
    write ? `${write.after} to ${write.name} at row ${write.row}` : 'nothing';
  for (let i = 0; i < Math.max(first.writes.length, second.writes.length); i++) {
    const [a, b] = [first.writes[i], second.writes[i]];
    const same = a && b && a.column === b.column && a.row === b.row && Object.is(a.after, b.after);
    if (!same) return `it wrote ${describe(a)}, and then ${describe(b)}`;
  }
  const sameCommands =
    first.commands.length === second.commands.length &&
    first.commands.every((value, i) => Object.is(value, second.commands[i]));
  return sameCommands ? undefined : 'it queued different commands';
}
