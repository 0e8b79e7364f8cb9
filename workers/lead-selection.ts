// A page's own selection, which is no part of the world: finding the sprites in a rectangle, and tinting some of them.
import type { QueryIndexes } from '../src/core/entities/filter.ts';
import type { Entities } from '../src/core/entities/handles.ts';
import type { Simulation } from '../src/core/simulation.ts';
import { hierarchyPlugin } from '../src/features/physics/hierarchy/index.ts';
import { Transform } from '../src/features/physics/movement/components.ts';
import { Owner } from '../src/features/gameplay/replication/components.ts';
import { Sprite } from '../src/features/drawing/view/components.ts';
import { packingMemory } from '../src/features/drawing/view/memory.ts';
import type { Point2 } from '../src/features/drawing/view/projection.ts';

export class LeadSelection {
  private entities: Uint32Array = new Uint32Array(0);
  private tint = 0;
  /** The world's own tints, while the highlight stands in for them. */
  private kept = new Int32Array(0);

  constructor(private readonly simulation: Simulation) {}

  /** The sprites whose centres lie between two points of the world. */
  between(a: Point2, b: Point2, indexes: QueryIndexes, owner: number | undefined): Entities {
    const { context, selector, freshness } = this.simulation;
    const { table, schema } = context;
    const positions = context.get(hierarchyPlugin);
    const owners = table.slotOf(Owner).columns.client;
    const { hidden } = context.heap.get(packingMemory);
    const [all, any, none] = indexes.map((clause) => clause.map((index) => schema.components[index]));
    const isBetween = (value: number, from: number, to: number): boolean => (value - from) * (value - to) <= 0;
    freshness.refreshAll();
    return selector
      .borrow({ all: [...all, Sprite, Transform, ...(owner === undefined ? [] : [Owner])], any, none })
      .filter((row) => hidden[row] === 0 && (owner === undefined || owners[row] === owner))
      .filter((row) => isBetween(positions.of(row, 0), a.x, b.x) && isBetween(positions.of(row, 1), a.y, b.y))
      .map((row) => table.handles[row]) as unknown as Entities;
  }

  highlight(entities: Uint32Array, tint: number): void {
    [this.entities, this.tint, this.kept] = [entities, tint, new Int32Array(entities.length)];
  }

  /** Calls `draw` with the highlight in the tint column, and leaves that as it was. */
  show(draw: () => void): void {
    const { entities, kept } = this;
    const { table } = this.simulation.context;
    const tints = table.slotOf(Sprite).columns.tint;
    for (let i = 0; i < entities.length; i++) {
      const row = table.rowOf(entities[i]);
      if (row < 0) continue;
      kept[i] = tints[row];
      tints[row] = this.tint;
    }
    try {
      draw();
    } finally {
      // Backward, so that an entity that is listed twice ends with what it had first.
      for (let i = entities.length - 1; i >= 0; i--) {
        const row = table.rowOf(entities[i]);
        if (row >= 0) tints[row] = kept[i];
      }
    }
  }
}
