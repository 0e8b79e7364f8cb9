// The graphs on the world's own thread: which size of unit each serves, and which of its sectors the map has changed.
import type { Views } from '../../../core/memory/regions.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import type { OrdersKernels } from '../../../generated/orders.ts';
import { spanOf } from '../navigation/ground.ts';
import { FIRST_LAYER } from '../tilemap/memory.ts';
import type { MapState } from '../tilemap/state.ts';
import { SECTOR, SECTOR_SHIFT } from './kernels/format.ts';
import type { ordersMemory } from './memory.ts';

interface Graph {
  readonly slot: number;
  readonly spanX: number;
  readonly spanY: number;
  readonly changed: Set<number>;
}

export class Graphs {
  /** By size, the one that was used longest ago first. */
  private readonly graphs = new Map<number, Graph>();
  private version = 0;

  constructor(
    private readonly map: MapState,
    private readonly pool: Pool,
    private readonly memory: Views<typeof ordersMemory>,
    private readonly kernels: OrdersKernels,
  ) {
    map.watchers.push({
      changed: (plane, index) => void (plane < FIRST_LAYER && this.noteChange(index)),
      replaced: () => this.graphs.clear(),
    });
  }

  get isEmpty(): boolean {
    return this.graphs.size === 0;
  }

  /** Brings the graph for units of a size up to date, and returns its slot. */
  prepare(size: number): number {
    const { graphs, kernels, pool } = this;
    const graph = graphs.get(size) ?? this.add(size);
    const { slot, changed } = graph;
    graphs.delete(size);
    graphs.set(size, graph);
    if (changed.size === 0) return slot;
    this.version = (this.version + 1) | 0;
    this.memory.changed.set([...changed]);
    pool.run(kernels.copySectors, changed.size, slot, this.version);
    pool.run(kernels.crossSectors, changed.size, slot);
    kernels.linkGraph(slot, this.version);
    changed.clear();
    return slot;
  }

  private add(size: number): Graph {
    const { width, height, tileWidth, tileHeight } = this.map.shape;
    let slot = this.graphs.size;
    if (slot === this.memory.graphCount) {
      const [[oldest, graph]] = this.graphs;
      this.graphs.delete(oldest);
      slot = graph.slot;
    }
    const radius = (size * Math.min(tileWidth, tileHeight)) / 2;
    const [spanX, spanY] = [spanOf(radius, tileWidth), spanOf(radius, tileHeight)];
    this.kernels.shapeGraph(slot, spanX, spanY);
    const length = Math.ceil(width / SECTOR) * Math.ceil(height / SECTOR);
    return { slot, spanX, spanY, changed: new Set(Array.from({ length }, (_, sector) => sector)) };
  }

  private noteChange(index: number): void {
    const { width } = this.map.shape;
    const [column, line, across] = [index % width, Math.floor(index / width), Math.ceil(width / SECTOR)];
    // The cell is in the blocks of those before it, and the first cell of a sector also belongs to the sector before.
    for (const { spanX, spanY, changed } of this.graphs.values()) {
      for (let y = Math.max(line - spanY, 0) >> SECTOR_SHIFT; y <= line >> SECTOR_SHIFT; y++) {
        for (let x = Math.max(column - spanX, 0) >> SECTOR_SHIFT; x <= column >> SECTOR_SHIFT; x++) {
          changed.add(y * across + x);
        }
      }
    }
  }
}
