// Puts the core together with what a game's own code is handed: a Tick on every thread, and a World on the lead.
import { CommandStream } from '../core/commands/stream.ts';
import { ThreadContext } from '../core/context.ts';
import type { Heap } from '../core/memory/heap.ts';
import type { Schema } from '../core/schema.ts';
import type { Settings } from '../core/settings.ts';
import { Simulation } from '../core/simulation.ts';
import { JobRunner } from '../core/systems/job-runner.ts';
import { RowRunner } from '../core/systems/row-runner.ts';
import type { BeginCall } from '../core/systems/runner.ts';
import { isJob } from '../core/systems/system.ts';
import { SessionJournal, type JournalOptions } from '../saving/journal.ts';
import { CheckedTick, HeldStream } from './check/checked-tick.ts';
import { checkedJob } from './check/job-checker.ts';
import { checkedSystem } from './check/race-checker.ts';
import { beginSerialCheck } from './check/serial-checker.ts';
import { SpotCheckedJobRunner } from './check/spot-checked-job.ts';
import { SpotCheckedRowRunner } from './check/spot-checked-system.ts';
import { Tick } from './tick.ts';
import { World } from './world.ts';

export async function createContext(heap: Heap, schema: Schema, settings: Settings): Promise<ThreadContext> {
  await Promise.all(schema.plugins.map((plugin) => plugin.fetchCode?.(settings)));
  const { check, maxCommandBytes } = settings;
  const stream = new (check ? HeldStream : CommandStream)(heap, maxCommandBytes);
  const context = new ThreadContext(heap, schema, settings, stream);
  const tick = new (check ? CheckedTick : Tick)(context);
  const beginCall: BeginCall = (system, tickNumber, randomKey) => tick.begin(system, tickNumber, randomKey);
  const [Rows, Jobs] = settings.spotCheck ? [SpotCheckedRowRunner, SpotCheckedJobRunner] : [RowRunner, JobRunner];
  for (const system of schema.pooledSystems) {
    const runner = isJob(system)
      ? new Jobs(context, check ? checkedJob(system) : system, beginCall, check)
      : new Rows(context, check ? checkedSystem(system) : system, beginCall);
    context.runners.set(system, runner);
  }
  return context;
}

/** `release` ends the workers, if this thread started them. */
export function createSimulation(context: ThreadContext, release: () => Promise<void>): Simulation<World> {
  const simulation = new Simulation<World>(context, release, (made) => new World(made));
  if (context.settings.check)
    simulation.systems.serialChecks.push((system) => beginSerialCheck(simulation.world, system));
  return simulation;
}

/** Runs the first `setup`. */
export function startSimulation(simulation: Simulation, options: JournalOptions): void {
  const isJournalled = options.record !== undefined || options.replay !== undefined;
  const journal = isJournalled ? new SessionJournal(simulation, options) : undefined;
  simulation.journal = journal;
  simulation.params = journal ? journal.params : (options.params ?? {});
  simulation.restarter.restart();
  journal?.afterSetup();
}
