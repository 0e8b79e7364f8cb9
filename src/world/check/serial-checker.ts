// Checks serial systems. One may write any column through arrays that it got long ago, so nothing can be guarded:
// the world is looked over before and after each.
import type { Store } from '../../core/entities/store.ts';
import type { Slot, Table } from '../../core/entities/table.ts';
import { Static } from '../../features/physics/movement/components.ts';
import type { SerialSystem } from '../../core/systems/system.ts';
import type { World } from '../world.ts';
import { FIXED_WHEN_STATIC, nonFiniteWrite, staticWrite } from './violation.ts';

interface Cell {
  column: string;
  row: number;
  value: number;
}

export class SerialChecker {
  private readonly table: Table;
  private readonly statics: Slot;
  private readonly fixed: Slot[];
  /** The static rows that the running system has changed in a way that collision hears of. */
  private readonly announced = new Set<number>();

  constructor(store: Store) {
    this.table = store.table;
    this.statics = this.table.slotOf(Static);
    this.fixed = FIXED_WHEN_STATIC.map((component) => this.table.slotOf(component));
    store.watch({
      changes: [...FIXED_WHEN_STATIC, Static],
      onRowsWith: [Static],
      changed: (row) => this.announced.add(row),
    });
  }

  run(system: SerialSystem, world: World): void {
    const alreadyBad = new Set(this.nonFiniteCells(world).map(keyOf));
    const findMovedStatic = this.rememberStatics(world);
    this.announced.clear();
    system.run(world as never);

    const bad = this.nonFiniteCells(world).find((cell) => !alreadyBad.has(keyOf(cell)));
    if (bad) throw nonFiniteWrite(system.name, bad.column, bad.row, bad.value);
    const moved = findMovedStatic();
    if (moved) throw staticWrite(system.name, moved.column, moved.row);
  }

  private nonFiniteCells(world: World): Cell[] {
    const cells: Cell[] = [];
    for (const slot of this.table.slots) {
      const rows = world.query({ all: [slot.component] });
      slot.arrays.forEach((array, field) => {
        if (!(array instanceof Float32Array)) return;
        for (let i = 0; i < rows.length; i++) {
          const value = array[rows[i]];
          if (!Number.isFinite(value)) cells.push({ column: nameOf(slot, field), row: rows[i], value });
        }
      });
    }
    return cells;
  }

  /** Returns a function that finds the first unannounced change since now. */
  private rememberStatics(world: World): () => Cell | undefined {
    const rows = world.query({ all: [Static] });
    const copies = this.fixed.map(({ arrays }) => arrays.map((array) => Float64Array.from(rows, (row) => array[row])));
    return () => {
      for (const [index, slot] of this.fixed.entries()) {
        for (const [field, array] of slot.arrays.entries()) {
          const copy = copies[index][field];
          const row = rows.find(
            (row, i) => !Object.is(array[row], copy[i]) && !this.announced.has(row) && this.table.has(row, slot),
          );
          if (row !== undefined) return { column: nameOf(slot, field), row, value: array[row] };
        }
      }
      return undefined;
    };
  }
}

const nameOf = ({ component }: Slot, field: number): string => `${component.name}.${component.list.names[field]}`;
const keyOf = ({ column, row }: Cell): string => `${row} ${column}`;
