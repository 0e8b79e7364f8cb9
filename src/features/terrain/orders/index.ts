// The plugin `orders`, and its public methods. docs/orders.md says how a way is found.
import { refuse } from '../../../core/checks.ts';
import type { Entity } from '../../../core/entities/handles.ts';
import { SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { defineFeature, type Feature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { builtInSystem, type System } from '../../../core/systems/system.ts';
import { ordersKernels } from '../../../generated/orders.ts';
import type { World } from '../../../world/world.ts';
import { Velocity } from '../../physics/movement/components.ts';
import type { Tilemap } from '../tilemap/index.ts';
import { Arrival } from './arrival.ts';
import { MoveTo, OrderPlan } from './components.ts';
import { march, type MarchOptions } from './march.ts';
import { ordersMemory } from './memory.ts';
import { Planner } from './planner.ts';

/** Sends units to places of their own on a tile map, to list under `plugins`. */
export interface Orders extends Plugin {
  /** The built-in that steers, for `before` and `after`. By default it runs before the game's own systems. */
  readonly system: System;
  /** Gives each of the units a `MoveTo` to its own place in a block, on open ground. Dead units are passed over. */
  march(world: World, units: ArrayLike<Entity>, options: MarchOptions): void;
}

const system = builtInSystem('orders');

/** Makes the plugin that steers each entity with `MoveTo` to its place, around the walls of a map. */
export function orders(map: Tilemap): Orders {
  if (map?.name !== 'tilemap' || !map.feature) refuse('the argument of orders', 'what tilemap returns', map);
  const { maxWidth, maxHeight, maxCells } = map.feature.limits;
  const checkArrivals = ({ simulation: { pool, context, tickNumber } }: Planner): void => {
    const chunks = Math.ceil(context.table.rowCount / SYSTEM_CHUNK_ROWS);
    pool.run(context.get(feature).task, chunks, tickNumber & 0xffff);
  };
  const feature: Feature<Planner, Arrival> = defineFeature<Planner, Arrival>({
    name: 'orders',
    requires: [map],
    limits: { maxWidth, maxHeight, maxCells },
    components: [MoveTo, OrderPlan],
    memory: [ordersMemory],
    kernels: ordersKernels,
    systems: [system],
    attach: (context) => new Arrival(context, context.get(map.feature)),
    start: (simulation) => new Planner(simulation, simulation.get(map.feature)),
    steps: [
      { name: 'checkArrivals', at: system, run: checkArrivals },
      { name: 'steer', at: system, writes: [Velocity], run: (planner) => planner.steer() },
    ],
  });

  const methods: Omit<Orders, keyof Plugin> = {
    system,
    march(world, units, options) {
      if (!world?.simulation) refuse('the first argument of march', 'a world', world);
      // Throws if the game does not list the plugin.
      world.simulation.get(feature);
      march(world, world.simulation.context.get(map.feature), units, options);
    },
  };
  return Object.assign(feature, methods);
}
