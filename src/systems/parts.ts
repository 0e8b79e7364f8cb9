// The checks on what users give to `spawn`, `add`, `set` and `remove`, shared by the World and by commands.
import { ComponentPart, isComponent, type AnyComponent, type Part } from '../definitions/component.ts';
import type { Slot, Table } from '../entities/table.ts';
import { describe, ShoalError } from '../errors.ts';

/** The slot of a component that users may change. */
export function writableSlot(table: Table, component: AnyComponent): Slot {
  const slot = table.slotOf(component);
  const { managed } = component.traits;
  if (managed !== undefined) throw new ShoalError('READ_ONLY', `${component.name} is kept by the engine. ${managed}`);
  return slot;
}

export function checkParts(table: Table, parts: readonly Part[]): asserts parts is readonly ComponentPart[] {
  for (let i = 0; i < parts.length; i++) {
    const part: unknown = parts[i];
    if (!(part instanceof ComponentPart)) {
      const advice = isComponent(part) ? `Call it to make one: ${part.name}().` : 'Call a component to make one.';
      throw new ShoalError('INVALID_ARGUMENT', `expected a part, but got ${describe(part)}. ${advice}`);
    }
    writableSlot(table, part.component);
  }
}
