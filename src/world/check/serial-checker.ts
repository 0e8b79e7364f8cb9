// Checks serial systems. A serial system may write any column through an array that it got long ago, so nothing can be
// guarded. The world is examined before and after each system instead.
import type { Store } from '../../core/entities/store.ts';
import type { Slot, Table } from '../../core/entities/table.ts';
import type { SerialSystem } from '../../core/systems/system.ts';
import type { World } from '../world.ts';
import { nonFiniteWrite } from './violation.ts';

interface Cell {
  column: string;
  row: number;
  value: number;
}

export class SerialChecker {
  private readonly table: Table;

  constructor(store: Store) {
    this.table = store.table;
  }

  run(system: SerialSystem, world: World): void {
    const alreadyBad = new Set(this.nonFiniteCells(world).map(keyOf));
    system.run(world as never);

    const bad = this.nonFiniteCells(world).find((cell) => !alreadyBad.has(keyOf(cell)));
    if (bad) throw nonFiniteWrite(system.name, bad.column, bad.row, bad.value);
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
}

const nameOf = ({ component }: Slot, field: number): string => `${component.name}.${component.list.names[field]}`;
const keyOf = ({ column, row }: Cell): string => `${row} ${column}`;
