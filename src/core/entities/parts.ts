// The checks on what users give to `spawn`, `add`, `set` and `remove`, shared by the World and by commands.
import { ComponentPart, type AnyComponent, type Part } from '../definitions/component.ts';
import type { Slot, Table } from './table.ts';
import { ShoalError } from '../errors.ts';

/** The slot of a component that users may change. `values` are those that it is about to get. */
export function writableSlot(table: Table, component: AnyComponent, values?: readonly number[]): Slot {
  const slot = table.slotOf(component);
  const { managed } = component.traits;
  if (managed !== undefined) throw new ShoalError('READ_ONLY', `${component.name} is kept by the engine. ${managed}`);
  if (values) checkValues(slot, values);
  return slot;
}

export function checkValues({ valueChecks }: Slot, values: readonly number[]): readonly number[] {
  for (let i = 0; i < valueChecks.length; i++) valueChecks[i](values);
  return values;
}

/** Checks the parts, and returns whether all are plain components. A feature may have other kinds, such as prefabs. */
export function arePlain(table: Table, parts: readonly Part[]): parts is readonly ComponentPart[] {
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    if (!(part instanceof ComponentPart)) return false;
    writableSlot(table, part.component, part.values);
  }
  return true;
}
