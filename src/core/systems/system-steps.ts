// Makes steps of a game's own systems, and runs them: a serial system on the lead, and any other on the pool.
import type { CommandReader } from '../commands/reader.ts';
import type { ThreadContext } from '../context.ts';
import type { Lifecycle } from '../lifecycle.ts';
import { mix } from '../math/random.ts';
import type { PluginParts } from '../plugins/plugin.ts';
import type { Pool } from '../threads/pool.ts';
import { systemSeeds } from '../versions.ts';
import type { Freshness } from './freshness.ts';
import type { Guess } from './guess.ts';
import type { RowRunner } from './row-runner.ts';
import { systemFailure } from './runner.ts';
import { ALWAYS, PREDICTED, type Step } from './schedule.ts';
import { isParallel, type PooledSystem, type SerialSystem, type System, type UserSystem } from './system.ts';

/** The part of a Simulation that running a system uses. */
interface SystemHost {
  readonly world: unknown;
  readonly context: ThreadContext;
  readonly pool: Pool;
  readonly commands: CommandReader;
  readonly freshness: Freshness;
  readonly lifecycle: Lifecycle;
  readonly tickNumber: number;
  readonly seed: number;
}

export class SystemSteps {
  /** The plugins with a hook before or after each system on the pool, each with its state. */
  readonly hooks: [PluginParts, never][] = [];
  /** Each is called before a serial system, and returns what to call after it. */
  readonly serialChecks: ((system: System) => () => void)[] = [];
  private readonly seeds: Map<string, number>;

  constructor(private readonly simulation: SystemHost) {
    this.seeds = systemSeeds(simulation.context.schema);
  }

  /** A system that never reads events, as a built-in or on a client, still passes them, so that they can be dropped. */
  stepsOf(at: System, index: number): Step[] {
    const { simulation } = this;
    const { events, runners } = simulation.context;
    const passEvents = { name: 'passEvents', at, whilePaused: true, run: () => events.openFor(index) };
    if (at.kind === 'built-in') return [{ ...passEvents, modes: ALWAYS }];
    const { predicted, whilePaused } = at as UserSystem;
    const run = (): void => {
      try {
        this.runSystem(at as UserSystem, index);
      } catch (thrown) {
        simulation.lifecycle.systemFailed = true;
        events.endTick();
        throw thrown;
      }
    };
    const runOnRow = (_: never, { row, tickNumber }: Guess): void => {
      if (!predicted || !isParallel(at) || (at.when && !at.when(simulation.world as never))) return;
      (runners.get(at) as RowRunner).tryOn(row, tickNumber, this.randomKeyOf(at, tickNumber));
    };
    return [
      { ...passEvents, modes: ['client'] },
      { name: 'run', at, whilePaused, modes: predicted ? PREDICTED : ['tick'], run, runOnRow },
    ];
  }

  private runSystem(system: UserSystem, index: number): void {
    const { context, world, freshness } = this.simulation;
    context.events.openFor(index);
    try {
      if (system.when && !system.when(world as never)) return;
      if (system.kind === 'serial') return this.runSerial(system);
    } catch (thrown) {
      throw systemFailure(system.name, thrown);
    } finally {
      if (system.kind === 'serial') freshness.afterUserCode();
    }
    this.runOnPool(system);
  }

  private runSerial(system: SerialSystem): void {
    const checks = this.serialChecks.map((begin) => begin(system));
    system.run(this.simulation.world as never);
    for (const check of checks) check();
  }

  private runOnPool(system: PooledSystem): void {
    const { tickNumber, context, pool, freshness, commands } = this.simulation;
    const runner = context.runners.get(system)!;
    const items = runner.listItems();
    if (items === 0) return;
    for (const { 0: plugin, 1: state } of this.hooks)
      plugin.beforeSystem?.(state, runner.writtenInPlace, items, system);
    const streams = runner.run(pool, items, tickNumber, this.randomKeyOf(system, tickNumber));
    for (const { 0: plugin, 1: state } of this.hooks) plugin.afterSystem?.(state, system);
    freshness.wrote(runner.written, runner.rowsWith, runner.rowsWithout);
    try {
      commands.apply(streams);
    } catch (thrown) {
      throw systemFailure(system.name, thrown);
    }
  }

  private randomKeyOf(system: PooledSystem, tickNumber: number): number {
    return mix(mix(this.seeds.get(system.name)!, this.simulation.seed), tickNumber);
  }
}
