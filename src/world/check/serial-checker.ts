// Checks serial systems. A serial system may write any column through an array that it got long ago, so nothing can be
// guarded. The world is examined before and after each system instead.
import type { System } from '../../core/systems/system.ts';
import type { World } from '../world.ts';
import { nonFiniteWrite } from './violation.ts';

type Cell = [column: string, row: number, value: number];

/** Call it before the system runs. What it returns throws if the system has left a float that is not finite. */
export function beginSerialCheck(world: World, system: System): () => void {
  const before = nonFiniteCells(world);
  return () => {
    for (const [key, cell] of nonFiniteCells(world)) if (!before.has(key)) throw nonFiniteWrite(system.name, ...cell);
  };
}

function nonFiniteCells(world: World): Map<string, Cell> {
  const cells = new Map<string, Cell>();
  for (const { component, columns } of world.simulation.context.table.slots) {
    const rows = world.query({ all: [component] });
    for (const [field, column] of Object.entries(columns)) {
      if (!(column instanceof Float32Array)) continue;
      const name = `${component.name}.${field}`;
      for (const row of rows) if (!Number.isFinite(column[row])) cells.set(`${row} ${name}`, [name, row, column[row]]);
    }
  }
  return cells;
}
