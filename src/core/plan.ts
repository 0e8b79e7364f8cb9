// Lays out a world's buffer: the core's memory, a place for each of the game's definitions, and the features' memory.
import { coreKernels } from '../generated/core.ts';
import { commands } from './commands/memory.ts';
import { allocation, catalog, entities, rowMarks } from './entities/memory.ts';
import { maskWordsFor, paddedRows, Table } from './entities/table.ts';
import type { Attachment } from './memory/heap.ts';
import { compileKernels } from './memory/kernel-module.ts';
import { allocate, LayoutPlan, type Layout } from './memory/layout.ts';
import { Events } from './messages/events.ts';
import { Resources } from './messages/resources.ts';
import type { Schema } from './schema.ts';
import type { Settings } from './settings.ts';
import { game, systems } from './systems/memory.ts';
import { RowRunner } from './systems/row-runner.ts';
import { leadStatus, pool } from './threads/memory.ts';

export function planLayout(schema: Schema, settings: Settings, drawn = false): Layout {
  const { components, plugins } = schema;
  const [rows, maskWords] = [paddedRows(settings.capacity), maskWordsFor(components.length)];
  const plan = new LayoutPlan({
    ...settings,
    game: schema.game,
    systems: schema.systems,
    plugins,
    components,
    rows,
    maskWords,
    drawn,
  });
  for (const memory of [game, pool, leadStatus, entities, catalog, allocation, rowMarks, systems, commands])
    plan.add(memory);
  const seenByKernels = plugins.flatMap((plugin) => (plugin.isFeature && plugin.components) || []);
  Table.reserve(plan, seenByKernels);
  Resources.reserve(plan, schema.resources);
  Events.reserve(plan, schema.events);
  RowRunner.reserve(plan);
  for (const { memory, limits } of plugins) memory?.forEach((each) => plan.add(each, limits));
  return plan.finish();
}

/** A new, empty buffer for a world, with all that its threads need to attach to it. */
export async function createAttachment(schema: Schema, settings: Settings, drawn = false): Promise<Attachment> {
  const layout = planLayout(schema, settings, drawn);
  const kernels = [coreKernels, ...schema.plugins.flatMap((plugin) => plugin.kernels ?? [])];
  const modules = await Promise.all(kernels.map(async (each) => [each.name, await compileKernels(each)] as const));
  return { layout, modules: Object.fromEntries(modules), memory: allocate(layout) };
}
