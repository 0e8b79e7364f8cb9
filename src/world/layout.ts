// The one place where a world's buffer is laid out. Each part says what it needs.
import { Collision } from '../features/collision/collision.ts';
import { Selector } from '../core/entities/filter.ts';
import { RowAllocator } from '../core/entities/row-allocator.ts';
import { Table } from '../core/entities/table.ts';
import { Composer } from '../features/hierarchy/composer.ts';
import { SYSTEM_CHUNK_ROWS } from '../core/kernels/constants.ts';
import { Arena } from '../core/memory/arena.ts';
import { compileKernels, type Attachment } from '../core/memory/heap.ts';
import { allocate, LayoutPlan, type Layout } from '../core/memory/layout.ts';
import { Events } from '../core/messages/events.ts';
import { Resources } from '../core/messages/resources.ts';
import { LeadStatus } from '../../workers/lead-status.ts';
import { Signals } from '../core/threads/signals.ts';
import { Stopwatch } from '../core/threads/stopwatch.ts';
import { Movement } from '../features/movement/movement.ts';
import { NonFiniteRows } from '../features/movement/non-finite.ts';
import { Positions } from '../features/hierarchy/positions.ts';
import { Runner } from '../core/systems/runner.ts';
import { Animator } from '../features/view/animator.ts';
import { Packer } from '../features/view/packer.ts';
import type { Schema } from '../core/schema.ts';
import type { Settings } from './settings.ts';

/** Only a world that is `drawn` has room for frames. */
export function planLayout(schema: Schema, settings: Settings, drawn = false): Layout {
  const { game, components, parallelSystems } = schema;
  const { capacity } = settings;
  const plan = new LayoutPlan(settings.threads);
  plan.constant('game.dimensions', game.dimensions);
  plan.constant('game.dt', schema.dt);
  plan.constant('pool.threads', settings.threads);

  Signals.reserve(plan, settings.threads);
  Stopwatch.reserve(plan, settings.threads);
  Table.reserve(plan, components, capacity);
  RowAllocator.reserve(plan, capacity);
  Selector.reserve(plan, capacity, components.length);
  Resources.reserve(plan, schema.resources);
  Events.reserve(plan, schema.events, schema.systems.length, settings.maxEvents);

  const commandBytes = parallelSystems.length > 0 ? settings.maxCommandBytes : 0;
  Arena.reserve(plan, 'commands', commandBytes, Math.ceil(capacity / SYSTEM_CHUNK_ROWS));
  Runner.reserve(plan, parallelSystems, capacity, components.length);
  Positions.reserve(plan, capacity);

  Movement.reserve(plan, capacity, game.bounds, components.length);
  Collision.reserve(plan, settings, game.dimensions, components.length);
  plan.constant('patterns.tickRate', game.tickRate);
  Composer.reserve(plan, capacity);
  NonFiniteRows.reserve(plan);
  Animator.reserve(plan, capacity, game.frames);
  Packer.reserve(plan, capacity, drawn);
  if (drawn) LeadStatus.reserve(plan);
  return plan.finish();
}

/** A new, empty buffer for a world, with all that its threads need to attach to it. */
export async function createAttachment(schema: Schema, settings: Settings, drawn = false): Promise<Attachment> {
  const layout = planLayout(schema, settings, drawn);
  return { layout, module: await compileKernels(), memory: allocate(layout) };
}
