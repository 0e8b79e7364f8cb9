// What the page asks of the world between two ticks. Definitions travel as their index in the game's schema.
import { ComponentPart, type Component } from '../src/core/definitions/component.ts';
import type { Column, Fields } from '../src/core/definitions/fields.ts';
import type { QueryIndexes } from '../src/core/entities/filter.ts';
import type { Entities, Entity } from '../src/core/entities/handles.ts';
import { Collider } from '../src/features/physics/collision/components.ts';
import type { PointQuery } from '../src/features/physics/collision/queries.ts';
import type { World } from '../src/world/world.ts';

type Values = Record<string, number>;

function gather<T extends Column>(column: T, rows: ArrayLike<number>): T {
  const values = new (column.constructor as new (length: number) => T)(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = column[rows[i]];
  return values;
}

export class LeadQueries {
  private readonly components: readonly Component<Fields>[];

  constructor(private readonly world: World) {
    this.components = world.simulation.context.schema.components as Component<Fields>[];
  }

  get(entity: Entity, component: number): Values {
    return this.world.get(entity, this.components[component]);
  }

  /** Copies of some components' columns, for those of the entities that have them all, or else for a query's. */
  read(which: Entities | QueryIndexes, components: number[]): { entities: Entities; columns: Column[][] } {
    const { context, selector, freshness } = this.world.simulation;
    const { table } = context;
    const slots = components.map((index) => table.slots[index]);
    const listed = (indexes: number[]): Component<Fields>[] => indexes.map((index) => this.components[index]);
    const rows = Array.isArray(which)
      ? selector.borrow({ all: listed([...which[0], ...components]), any: listed(which[1]), none: listed(which[2]) })
      : new Int32Array(which.length)
          .map((_, i) => table.rowOf(which[i]))
          .filter((row) => row >= 0 && slots.every((slot) => table.has(row, slot)));
    if (slots.some(({ component }) => component.traits.derived)) freshness.refreshAll();
    return {
      entities: gather(table.handles, rows),
      columns: slots.map(({ arrays }) => arrays.map((column) => gather(column, rows))),
    };
  }

  /** `shape` is the values of a `Collider` part. */
  overlap(query: PointQuery, shape: number[] | undefined): Entities {
    return this.world.overlap(query, shape && new ComponentPart(Collider, shape));
  }
}
