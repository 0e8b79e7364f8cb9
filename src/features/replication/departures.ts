// Destroys what departed clients still own. It is a step of the tick, so that a recorded server replays. A `Left` event
// stays in its log until every system has had it, so this also catches what a system spawns for the client after a pause.
import type { Selector } from '../../core/entities/filter.ts';
import type { Table } from '../../core/entities/table.ts';
import type { Events } from '../../core/messages/events.ts';
import { Left, Owner } from './components.ts';

const OWNED = { all: [Owner] };

export function destroyAbandoned(
  events: Events,
  table: Table,
  selector: Selector,
  destroy: (row: number) => void,
): void {
  const { columns, length } = events.logOf(Left);
  if (length === 0) return;
  const departed = new Set(columns[0].subarray(0, length));
  const owners = table.slotOf(Owner).columns.client;
  for (const row of selector.borrow(OWNED).filter((row) => departed.has(owners[row]))) destroy(row);
}
