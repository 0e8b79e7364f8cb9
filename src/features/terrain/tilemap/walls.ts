// A map's walls in collision. The feature `walls` reads the grid itself; the contacts and the queries' answers are added here.
import type { ThreadContext } from '../../../core/context.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import type { Views } from '../../../core/memory/regions.ts';
import { tilemapKernels } from '../../../generated/tilemap.ts';
import { collisionPlugin } from '../../physics/collision/index.ts';
import { SLOTS_PER_ITEM } from './kernels/format.ts';
import { hitsMemory } from './memory.ts';
import type { MapState } from './state.ts';

const WHAT = 'list of wall cells that were hit';

export function joinQueries(context: ThreadContext): void {
  context.get(collisionPlugin).queries.grid = context.heap.kernelsOf(tilemapKernels);
}

export function joinContacts(state: MapState): MapState {
  const { simulation, grid } = state;
  const { heap } = simulation.context;
  const collision = simulation.get(collisionPlugin);
  const kernels = heap.kernelsOf(tilemapKernels);
  const { count } = heap.get(hitsMemory);
  state.watchers.push({
    changed() {},
    replaced() {
      kernels.shareGrid();
      count[0] = 0;
    },
  });
  collision.contactSources.push(() => {
    const { firstSlot, endSlot } = collision.moving;
    count[0] = 0;
    if (grid.width * grid.height === 0) return;
    simulation.pool.run(
      kernels.findWallContacts,
      Math.ceil((endSlot - firstSlot) / SLOTS_PER_ITEM),
      firstSlot,
      endSlot,
    );
  });
  return state;
}

/** The index of the cell of a row's `i`th contact with the walls in the latest pass, or −1. */
export function hitCell({ count, firstOfRow, rows, cells }: Views<typeof hitsMemory>, row: number, i: number): number {
  // What an earlier pass left in `firstOfRow` leads to no hit of this row.
  const hit = firstOfRow[row] + i;
  return hit < count[0] && rows[hit] === row ? cells[hit] : -1;
}

export function saveHits({ simulation }: MapState, out: StateWriter): object {
  const { count, rows, cells } = simulation.context.heap.get(hitsMemory);
  const order = Int32Array.from({ length: count[0] }, (_, i) => i).sort((a, b) => rows[a] - rows[b] || a - b);
  return { wallHits: [rows, cells].map((column) => out.add(order.map((hit) => column[hit]))) };
}

export function readHits({ simulation }: MapState, { file, handles }: StoredWorld): Install | void {
  if (file.manifest.wallHits === undefined) return;
  const hits = simulation.context.heap.get(hitsMemory);
  const sections = file.list(file.manifest.wallHits, WHAT);
  const rows = file.sectionOf(Int32Array, sections[0], WHAT);
  const cells = file.sectionOf(Int32Array, sections[1], WHAT, rows.length);
  if (rows.length > hits.rows.length || rows.some((row) => row < 0 || row >= handles.length)) file.damaged(WHAT);
  return () => {
    hits.count[0] = rows.length;
    hits.rows.set(rows);
    hits.cells.set(cells);
    for (let hit = rows.length - 1; hit >= 0; hit--) hits.firstOfRow[rows[hit]] = hit;
  };
}
