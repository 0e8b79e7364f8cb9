// What an agent cannot also be. The kernels look for it in each pass, since a column or a link can change at any time.
import type { Table } from '../../../core/entities/table.ts';
import { ShoalError } from '../../../core/errors.ts';
import { Solid } from '../collision/components.ts';
import { Child } from '../hierarchy/components.ts';
import { Static } from '../movement/components.ts';

const CONFLICTS = [
  [Solid, 'is also Solid. Remove Solid: agents part from each other, and walls stop them, without it.'],
  [Static, 'is also Static. An agent with no velocity stands; for a wall, use Solid and Static without Agent.'],
  [Child, 'is also a child. Give Agent to the root of its tree, or remove Agent before you give it a parent.'],
] as const;

export function misuseOf(table: Table, row: number): ShoalError {
  const conflict = CONFLICTS.find(([component]) => table.has(row, table.slotOf(component)));
  const problem = conflict?.[1] ?? 'has a collider that is not a circle. Give it circle({ radius }).';
  return new ShoalError('INVALID_VALUE', `entity ${table.handles[row]} is an Agent, and ${problem}`);
}
