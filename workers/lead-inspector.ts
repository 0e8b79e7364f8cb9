// What the profiler's inspector reads and edits. Definitions travel as their index in the game's schema.
import type { Component } from '../src/core/definitions/component.ts';
import type { Fields } from '../src/core/definitions/fields.ts';
import type { Entity } from '../src/core/entities/handles.ts';
import { ScreenTransform } from '../src/features/physics/hierarchy/components.ts';
import type { World } from '../src/world/world.ts';

type Values = Record<string, number>;

export class LeadInspector {
  private readonly components: readonly Component<Fields>[];

  /** `edit` makes a change to the world, and shows it. */
  constructor(
    private readonly world: World,
    private readonly edit: (change: () => void) => void,
  ) {
    this.components = world.simulation.context.schema.components as Component<Fields>[];
  }

  /** The values of each component that the entity has. */
  componentsOf(entity: Entity): (Values | undefined)[] {
    const { world } = this;
    return this.components.map((component) =>
      world.has(entity, component) ? world.get(entity, component) : undefined,
    );
  }

  /** Where the entity is, or nothing if it is dead. */
  placeOf(entity: Entity): { x: number; y: number } | 'screen' | undefined {
    const { world } = this;
    if (!world.isAlive(entity)) return undefined;
    return world.has(entity, ScreenTransform) ? 'screen' : world.worldPosition(entity);
  }

  /** How many entities have each component. */
  counts(): number[] {
    return this.components.map((component) => this.world.simulation.selector.count({ all: [component] }));
  }

  setComponent(entity: Entity, component: number, values: object): void {
    this.edit(() => this.world.set(entity, this.components[component], values as Values));
  }

  setResource(resource: number, field: string, value: unknown): void {
    const { world } = this;
    const values = world.resource(world.simulation.context.schema.resources[resource]);
    this.edit(() => Object.assign(values, { [field]: value }));
  }
}
