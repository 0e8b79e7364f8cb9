// Destroys what departed clients still own. It is a step of the tick, so that a recorded server replays. A `Left` event
// stays in its log until every system has had it, so this also catches what a system spawns for the client after a pause.
import type { Simulation } from '../../core/simulation.ts';
import { Left, Owner } from './components.ts';

const OWNED = { all: [Owner] };

export function destroyAbandoned({ context: { events, table }, selector, edits }: Simulation): void {
  const { columns, length } = events.logOf(Left);
  if (length === 0) return;
  const departed = new Set(columns[0].subarray(0, length));
  const owners = table.slotOf(Owner).columns.client;
  for (const row of selector.borrow(OWNED).filter((row) => departed.has(owners[row]))) edits.destroy(row);
}
