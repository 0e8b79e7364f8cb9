// Whose each camera is. A camera with no owner is everyone's, so one that a departed client leaves behind would take
// over the views of the others. It is kept from them until it has an owner again. The roster saves who owned each.
import { ownerOf } from '../../../features/gameplay/replication/departures.ts';
import { replicationPlugin } from '../../../features/gameplay/replication/index.ts';
import { Camera } from '../../../features/drawing/view/components.ts';
import type { World } from '../../../world/world.ts';

const CAMERAS = { all: [Camera] };

export class Cameras {
  rows: readonly number[] = [];
  /** The row of each client's best camera, and under 0 that of the best that is everyone's. */
  readonly best = new Map<number, number>();
  readonly abandoned = new Set<number>();

  constructor(private readonly world: World) {}

  /** Called after every tick, since a client may come and go between two frames. */
  update(isPresent: (client: number) => boolean): void {
    const { world, best, abandoned } = this;
    const { selector } = world.simulation;
    const { roster } = world.simulation.get(replicationPlugin);
    const before = roster.cameraOwners;
    const { priority } = world.columns(Camera);
    roster.cameraOwners = new Map();
    this.rows = Array.from(selector.borrow(CAMERAS));
    best.clear();
    abandoned.clear();
    for (const row of this.rows) {
      const entity = world.entityAt(row);
      const owner = ownerOf(world.simulation.context.table, row);
      const lastOwner = before.get(entity) ?? 0;
      const isAbandoned = owner === 0 && lastOwner !== 0 && !isPresent(lastOwner);
      roster.cameraOwners.set(entity, isAbandoned ? -1 : owner);
      if (isAbandoned) abandoned.add(row);
      else if (!best.has(owner) || priority[row] > priority[best.get(owner)!]) best.set(owner, row);
    }
  }
}
