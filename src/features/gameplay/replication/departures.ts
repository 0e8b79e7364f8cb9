// Destroys what departed clients still own. It is a step of the tick, so that a recorded server replays. A `Left` event
// stays in its log until every system has had it, so this also catches what a system spawns for the client after a pause.
import type { ComponentPart } from '../../../core/definitions/component.ts';
import type { Table } from '../../../core/entities/table.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { Child } from '../../physics/hierarchy/components.ts';
import { Camera } from '../../drawing/view/components.ts';
import { Left, Owner } from './components.ts';

const OWNED = { all: [Owner] };
const CAMERAS = { all: [Camera] };
/** The owner of a camera that a departed client has left behind. */
const NOBODY = -1;

/** The client that owns a row, itself or through an ancestor, or 0. `NOBODY` gives way to an owner further up. */
export function ownerOf(table: Table, row: number): number {
  const [owner, child] = [table.slotOf(Owner), table.slotOf(Child)];
  let found = 0;
  for (; row >= 0; row = table.has(row, child) ? table.rowOf(child.columns.parent[row]) : -1) {
    if (table.has(row, owner) && (found = owner.columns.client[row]) !== NOBODY) break;
  }
  return found;
}

export class Departures {
  /** The cameras of those who leave in this tick. */
  private cameras: number[] = [];

  constructor(private readonly simulation: Simulation) {}

  /**
   * A camera with no owner is everyone's, so one that the game keeps would take over the others' views. A server that
   * sends frames holds it back. In lockstep a page that joins later must know too, so it is marked in the world.
   */
  noteCameras(): void {
    const { context, selector } = this.simulation;
    const { table, schema } = context;
    const departed = schema.game.replicate?.lockstep ? this.departed() : undefined;
    if (!departed) return;
    const rows = selector.borrow(CAMERAS).filter((row) => departed.has(ownerOf(table, row)));
    this.cameras = Array.from(rows, (row) => table.handles[row]);
  }

  clearUp(): void {
    const { context, selector, edits } = this.simulation;
    const { table } = context;
    const departed = this.departed();
    if (!departed) return;
    const owners = table.slotOf(Owner).columns.client;
    for (const row of selector.borrow(OWNED).filter((row) => departed.has(owners[row]))) edits.destroy(row);
    for (const row of this.cameras.splice(0).map((camera) => table.rowOf(camera))) {
      if (row >= 0 && ownerOf(table, row) === 0) edits.add(row, [Owner({ client: NOBODY }) as ComponentPart], 1);
    }
  }

  private departed(): Set<number> | undefined {
    const { columns, length } = this.simulation.context.events.logOf(Left);
    return length > 0 ? new Set(columns[0].subarray(0, length)) : undefined;
  }
}
