// What every thread of a world builds on its heap, so that it can take its share of any system.
import { CommandStream } from './commands/stream.ts';
import { CommandWriter } from './commands/writer.ts';
import { Table } from './entities/table.ts';
import type { Heap } from './memory/heap.ts';
import { Events } from './messages/events.ts';
import { Resources } from './messages/resources.ts';
import { madeBy, type Plugin } from './plugins/plugin.ts';
import type { Schema } from './schema.ts';
import type { Settings } from './settings.ts';
import type { Runner } from './systems/runner.ts';
import type { System } from './systems/system.ts';
import { WorkerThread } from './threads/worker-thread.ts';

export class ThreadContext {
  readonly thread: WorkerThread;
  readonly table: Table;
  readonly resources: Resources;
  readonly events: Events;
  readonly commands: CommandWriter;
  /** A runner for each parallel system and job. They need the Tick, so src/world adds them. */
  readonly runners = new Map<System, Runner>();
  private readonly shared = new Map<Plugin, unknown>();

  constructor(
    readonly heap: Heap,
    readonly schema: Schema,
    readonly settings: Settings,
    stream: CommandStream,
  ) {
    this.thread = new WorkerThread(heap);
    this.table = new Table(heap, schema.components, settings.capacity);
    this.resources = new Resources(heap, schema.resources);
    this.events = new Events(heap, schema.events, schema.systems.length, settings.maxEvents);
    const featureCommands = schema.plugins.flatMap((plugin) => plugin.commands ?? []);
    const side = settings.check ? undefined : new CommandStream(heap, settings.maxCommandBytes);
    this.commands = new CommandWriter(stream, side, this.table, this.resources, this.events, featureCommands);
    for (const plugin of schema.plugins) this.shared.set(plugin, plugin.attach?.(this as never));
  }

  /** What a feature's `attach` made. */
  get<Shared>(feature: Plugin & { attach?(context: never): Shared }): Shared {
    return madeBy(this.shared, feature);
  }
}
