// What the page asks of the world between two ticks. Definitions travel as their index in the game's schema.
import { ComponentPart, type Component } from '../src/core/definitions/component.ts';
import type { Fields } from '../src/core/definitions/fields.ts';
import type { Entities, Entity } from '../src/core/entities/handles.ts';
import { Collider } from '../src/features/physics/collision/components.ts';
import type { NearestQuery, PointQuery, RayQuery } from '../src/features/physics/collision/queries.ts';
import type { RayHit } from '../src/features/physics/collision/ray-hits.ts';
import type { World } from '../src/world/world.ts';

type Values = Record<string, number>;

export class LeadQueries {
  private readonly components: readonly Component<Fields>[];

  constructor(private readonly world: World) {
    this.components = world.simulation.context.schema.components as Component<Fields>[];
  }

  get(entity: Entity, component: number): Values {
    return this.world.get(entity, this.components[component]);
  }

  /** `shape` is the values of a `Collider` part. */
  overlap(query: PointQuery, shape: number[] | undefined): Entities {
    return this.world.overlap(query, shape && new ComponentPart(Collider, shape));
  }

  raycast(query: RayQuery): RayHit | null {
    return this.world.raycast(query);
  }

  nearest(query: NearestQuery): Entity {
    return this.world.nearest(query);
  }
}
