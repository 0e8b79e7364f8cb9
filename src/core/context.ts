// What every thread of a world builds on its heap, so that it can take its share of any system.
import { CheckedTick, HeldArena } from '../world/check/checked-tick.ts';
import { checked } from '../world/check/race-checker.ts';
import { SpatialQueries } from '../features/collision/queries.ts';
import { RowContacts } from '../features/collision/row-contacts.ts';
import { Table } from './entities/table.ts';
import { formatCount, ShoalError } from './errors.ts';
import { Arena } from './memory/arena.ts';
import type { Heap } from './memory/heap.ts';
import { Events } from './messages/events.ts';
import { Resources } from './messages/resources.ts';
import { WorkerThread } from './threads/worker-thread.ts';
import { Commands } from '../world/commands.ts';
import { Positions } from '../features/hierarchy/positions.ts';
import { Runner } from './systems/runner.ts';
import type { ParallelSystem, System } from '../world/systems.ts';
import { Tick } from '../world/tick.ts';
import type { Schema } from './schema.ts';
import type { Settings } from '../world/settings.ts';

export class Stage {
  readonly thread: WorkerThread;
  readonly table: Table;
  readonly resources: Resources;
  readonly events: Events;
  readonly positions: Positions;
  readonly queries: SpatialQueries;
  readonly rowContacts: RowContacts;
  readonly freezeJob: number;
  readonly commandArena: Arena;
  readonly tick: Tick;
  readonly runners: ReadonlyMap<System, Runner>;

  constructor(
    readonly heap: Heap,
    readonly schema: Schema,
    readonly settings: Settings,
  ) {
    this.thread = new WorkerThread(heap);
    this.table = new Table(heap, schema.components, settings.capacity);
    this.resources = new Resources(heap, schema.resources);
    this.events = new Events(heap, schema.events, schema.systems.length, settings.maxEvents);
    this.positions = new Positions(heap, this.table, schema.game.dimensions);
    this.queries = new SpatialQueries(heap, this.table, schema.game.dimensions);
    this.rowContacts = new RowContacts(heap);
    this.freezeJob = this.thread.register({ name: 'copy positions', run: (item) => this.positions.freeze(item) });
    this.commandArena = new (settings.check ? HeldArena : Arena)(heap, 'commands', () => {
      throw new ShoalError(
        'COMMAND_LIMIT',
        `a system queued more than ${formatCount(settings.maxCommandBytes)} bytes of commands in one tick. ` +
          'Raise "maxCommandBytes" in createWorld or play.',
      );
    });
    this.tick = new (settings.check ? CheckedTick : Tick)(
      this,
      new Commands(this.commandArena, this.table, this.resources, this.events),
    );
    const runnerOf = (system: ParallelSystem): Runner =>
      new Runner(this, settings.check ? checked(system, this.table, this.commandArena as HeldArena) : system);
    this.runners = new Map(schema.parallelSystems.map((system) => [system, runnerOf(system)]));
  }
}
