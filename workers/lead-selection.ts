// A page's own selection, which is no part of the world: finding the sprites in a rectangle, and highlighting some of them.
import type { QueryIndexes } from '../src/core/entities/filter.ts';
import type { Entities } from '../src/core/entities/handles.ts';
import type { Simulation } from '../src/core/simulation.ts';
import { hierarchyPlugin } from '../src/features/physics/hierarchy/index.ts';
import { Transform } from '../src/features/physics/movement/components.ts';
import { Owner } from '../src/features/gameplay/replication/components.ts';
import { Sprite } from '../src/features/drawing/view/components.ts';
import { packingMemory } from '../src/features/drawing/view/memory.ts';
import type { Point2 } from '../src/features/drawing/view/projection.ts';

/** The fields that a highlight replaces. `component` is an index into the schema. */
export type Look = { component: number; field: string; value: number }[];

interface Override {
  column: Int32Array | Float32Array;
  value: number;
  /** The world's own values, while the highlight stands in for them. */
  kept: Float64Array;
}

export class LeadSelection {
  private entities: Uint32Array = new Uint32Array(0);
  private overrides: Override[] = [];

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

  highlight(entities: Uint32Array, look: Look): void {
    const { table, schema } = this.simulation.context;
    this.entities = entities;
    this.overrides = look.map(({ component, field, value }) => {
      const column = (table.slotOf(schema.components[component]).columns as Record<string, Override['column']>)[field];
      return { column, value, kept: new Float64Array(entities.length) };
    });
  }

  /** Calls `draw` with the highlight in its columns, and leaves those as they were. */
  show(draw: () => void): void {
    const { entities, overrides } = this;
    const { table } = this.simulation.context;
    for (const { column, value, kept } of overrides) {
      for (let i = 0; i < entities.length; i++) {
        const row = table.rowOf(entities[i]);
        if (row < 0) continue;
        kept[i] = column[row];
        column[row] = value;
      }
    }
    try {
      draw();
    } finally {
      for (const { column, kept } of overrides) {
        // Backward, so that an entity that is listed twice ends with what it had first.
        for (let i = entities.length - 1; i >= 0; i--) {
          const row = table.rowOf(entities[i]);
          if (row >= 0) column[row] = kept[i];
        }
      }
    }
  }
}
