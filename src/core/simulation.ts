// The engine behind a World: it owns what only the world's own thread has, starts the plugins and runs their schedule.
import { timeLimited } from '#platform';
import { CommandReader } from './commands/reader.ts';
import type { ThreadContext } from './context.ts';
import { Edits } from './entities/edits.ts';
import { Selector } from './entities/filter.ts';
import { clearColumns } from './entities/history.ts';
import { Store } from './entities/store.ts';
import { formatCount, ShoalError, wrapError } from './errors.ts';
import { mix, MULBERRY_STEP, mulberryOutput } from './math/random.ts';
import { madeBy, type Plugin, type PluginParts } from './plugins/plugin.ts';
import { Freshness } from './systems/freshness.ts';
import type { Guess } from './systems/guess.ts';
import type { RowRunner } from './systems/row-runner.ts';
import { systemFailure } from './systems/runner.ts';
import { ALWAYS, PREDICTED, Schedule, type BoundStep, type Step } from './systems/schedule.ts';
import {
  isParallel,
  requiredBy,
  type PooledSystem,
  type SerialSystem,
  type System,
  type UserSystem,
} from './systems/system.ts';
import { Pool } from './threads/pool.ts';
import { systemSeeds } from './versions.ts';

/** Hears of all that reaches a world from outside, to record it or to replay it. */
export interface Journal {
  readonly ticksLeft: number;
  beforeTick(): void;
  afterTick(): void;
  beforeReset(params: unknown): void;
  afterLoad(bytes: Uint8Array | ArrayBuffer, dropUnknown: boolean): void;
  afterRestart(): void;
  recording(): Uint8Array<ArrayBuffer> | undefined;
}

/** `Facade` is what a game's own code is handed: the World. */
export class Simulation<Facade = unknown> {
  readonly world: Facade;
  readonly store: Store;
  readonly selector: Selector;
  readonly pool: Pool;
  readonly edits: Edits;
  readonly commands: CommandReader;
  readonly freshness = new Freshness();
  readonly schedule: Schedule;

  tickNumber = 0;
  seed: number;
  randomState = 0;
  paused = false;
  params: unknown = {};
  /** Each gives params as a file should hold them, and leaves the original as it is. */
  readonly paramFilters: ((params: unknown) => unknown)[] = [];
  /** How long the last tick took. */
  tickMs = 0;
  /** True during a tick and during `setup`. */
  busy = false;
  /** Only a world that is recorded or replayed has one. */
  journal: Journal | undefined;
  /** True for a networked client, whose ticks run no systems: see `predict`. */
  isClient = false;
  /** How often the world has started over, by a reset or a load. */
  resets = 0;
  /** Hears the index of each system whose turn begins. */
  onTurn: ((index: number) => void) | undefined;
  /** Hears that a tick has ended, while its events can still be read: a reset that it asked for comes next. */
  onTickEnd: (() => void) | undefined;
  /** Hears that the world has been emptied, to be reset or loaded. */
  onWipe: (() => void) | undefined;
  /** The race checker puts its own here. */
  runSerial = (system: SerialSystem): void => system.run(this.world as never);
  private readonly states = new Map<Plugin, unknown>();
  /** The plugins with a hook before or after each system on the pool. */
  private readonly aroundSystems: [PluginParts, never][] = [];
  private readonly systemSeeds: Map<string, number>;
  private turnName = '';
  private resetIsDue = false;
  /** Why the world can step no more. */
  private stopped: ShoalError | undefined;
  /** Whether one of the game's systems stopped it. Between systems the engine's state is whole, so it can be saved. */
  private systemFailed = false;

  /** `release` ends the workers, if this thread started them. */
  constructor(
    readonly context: ThreadContext,
    private readonly release: () => Promise<void>,
    createFacade: (simulation: Simulation<Facade>) => Facade,
  ) {
    const { heap, table, resources, events, schema, settings } = context;
    this.seed = settings.seed;
    this.systemSeeds = systemSeeds(schema);
    this.store = new Store(heap, table, settings.rules > 1);
    this.selector = new Selector(heap, table);
    this.pool = new Pool(context.thread, settings.threads, settings.timeoutMs);
    this.edits = new Edits(this.store);
    this.commands = new CommandReader(context.commands.stream, this.store, resources, events, this.edits, this.pool);

    const steps = schema.systems
      .flatMap((system, i) => this.stepsOf(system, i))
      .map((step): BoundStep => ({ step, plugin: '(systems)', state: null }));
    for (const plugin of schema.plugins) {
      const state = plugin.start?.(this as never) as never;
      this.states.set(plugin, state);
      if (plugin.beforeSystem || plugin.afterSystem) this.aroundSystems.push([plugin, state]);
      for (const step of plugin.steps ?? []) steps.push({ step, plugin: plugin.name, state });
      for (const command of plugin.commands ?? [])
        this.commands.handlers.push(() => command.apply(state, this.commands));
    }
    this.schedule = new Schedule(schema.systems, steps, this.freshness, this.beginTurn);
    this.world = createFacade(this);
  }

  /** What a feature's `start` made. */
  get<State>(feature: Plugin & { start?(simulation: never): State }): State {
    return madeBy(this.states, feature);
  }

  paramsForFile(params = this.params): unknown {
    return this.paramFilters.reduce((filtered, filter) => filter(filtered), params);
  }

  /** Goes through the plugins in order, to call one of their hooks. */
  eachPlugin(visit: (plugin: PluginParts, state: never) => void): void {
    this.states.forEach((state, plugin) => visit(plugin, state as never));
  }

  // The tick

  step(): void {
    this.checkIdle('step');
    this.journal?.beforeTick();
    this.exclusively('step', this.tick);
    this.onTickEnd?.();
    this.resetIfDue();
    this.journal?.afterTick();
  }

  private tick = (): void => {
    const started = performance.now();
    this.context.events.beginTick();
    this.schedule.run(this.isClient ? 'client' : 'tick', this.paused);
    this.context.events.endTick();
    this.tickNumber++;
    this.tickMs = performance.now() - started;
  };

  /** A client's guess at what one input does. It may run often between two ticks, so time stands and events are lost. */
  predict(): void {
    this.exclusively('step', () => this.context.events.discarding(() => this.schedule.run('prediction', this.paused)));
    this.resetIsDue = false;
  }

  /** From now on a tick that takes longer is cut short, where the platform can do that, and stops the world. */
  limitTicks(limitMs: number): void {
    const wasCutShort = timeLimited(this.tick, limitMs);
    this.tick = () => {
      if (!wasCutShort()) return;
      const detail = `a tick was still in "${this.turnName}" after ${formatCount(limitMs)} ms.`;
      throw new ShoalError('TIMEOUT', `${detail} If it is only slow, raise "timeoutMs".`);
    };
  }

  private readonly beginTurn = (name: string, system: number): void => {
    this.turnName = name;
    if (system >= 0) this.onTurn?.(system);
    this.pool.timeline?.beginSystem(name);
  };

  /** A system that never reads events, as a built-in or on a client, still passes them, so that they can be dropped. */
  private stepsOf(at: System, index: number): Step[] {
    const passEvents = { name: 'passEvents', at, whilePaused: true, run: () => this.context.events.openFor(index) };
    if (at.kind === 'built-in') return [{ ...passEvents, modes: ALWAYS }];
    const { predicted, whilePaused } = at as UserSystem;
    const run = (): void => {
      try {
        this.runSystem(at as UserSystem, index);
      } catch (thrown) {
        this.systemFailed = true;
        this.context.events.endTick();
        throw thrown;
      }
    };
    const runOnRow = (_: never, { row, tickNumber }: Guess): void => {
      if (!predicted || !isParallel(at) || (at.when && !at.when(this.world as never))) return;
      (this.context.runners.get(at) as RowRunner).tryOn(row, tickNumber, this.randomKeyOf(at, tickNumber));
    };
    return [
      { ...passEvents, modes: ['client'] },
      { name: 'run', at, whilePaused, modes: predicted ? PREDICTED : ['tick'], run, runOnRow },
    ];
  }

  private runSystem(system: UserSystem, index: number): void {
    this.context.events.openFor(index);
    try {
      if (system.when && !system.when(this.world as never)) return;
      if (system.kind === 'serial') return this.runSerial(system);
    } catch (thrown) {
      throw systemFailure(system.name, thrown);
    } finally {
      if (system.kind === 'serial') this.freshness.afterUserCode();
    }
    this.runOnPool(system);
  }

  private runOnPool(system: PooledSystem): void {
    const { tickNumber, context } = this;
    const runner = context.runners.get(system)!;
    const items = runner.listItems();
    if (items === 0) return;
    for (const { 0: plugin, 1: state } of this.aroundSystems)
      plugin.beforeSystem?.(state, runner.writtenInPlace, items, system);
    const streams = runner.run(this.pool, items, tickNumber, this.randomKeyOf(system, tickNumber));
    for (const { 0: plugin, 1: state } of this.aroundSystems) plugin.afterSystem?.(state, system);
    if (isParallel(system)) this.freshness.wrote(runner.written, requiredBy(system), system.without);
    else this.freshness.wrote(runner.written);
    try {
      this.commands.apply(streams);
    } catch (thrown) {
      throw systemFailure(system.name, thrown);
    }
  }

  randomKeyOf(system: PooledSystem, tickNumber: number): number {
    return mix(mix(this.systemSeeds.get(system.name)!, this.seed), tickNumber);
  }

  random(): number {
    this.randomState = (this.randomState + MULBERRY_STEP) | 0;
    return mulberryOutput(this.randomState);
  }

  // Starting over

  /** Destroys every entity. */
  clear(): void {
    const { handles, rowCount } = this.context.table;
    for (let row = 0; row < rowCount; row++) if (handles[row] !== 0) this.store.destroy(row);
    this.eachPlugin((plugin, state) => plugin.clear?.(state));
  }

  /** Starts over as a new world would. Asked for during a tick, it happens when the tick ends. */
  reset(params: unknown): void {
    if (!this.busy) this.journal?.beforeReset(params);
    this.params = params;
    this.resetIsDue = this.busy;
    if (this.busy) return;
    this.restart();
    this.journal?.afterRestart();
  }

  resetIfDue(): void {
    if (this.resetIsDue) this.restart();
  }

  restart(): void {
    this.replace('reset', () => {
      clearColumns(this.context.heap, this.context.table);
      const { plugins, game } = this.context.schema;
      for (const plugin of plugins) this.runSetup(`the plugin "${plugin.name}"`, plugin);
      this.runSetup('the game', game);
      this.resetIsDue = false;
    });
  }

  /** Empties the world, and has `fill` put another in its place. */
  replace(name: string, fill: () => void): void {
    this.exclusively(name, () => {
      this.resets++;
      this.resetIsDue = false;
      this.wipe();
      fill();
    });
  }

  /** Empties the world, and runs no `setup`. */
  wipe(): void {
    this.store.reset();
    this.context.resources.reset();
    this.context.events.reset();
    this.eachPlugin((plugin, state) => plugin.reset?.(state));
    this.tickNumber = this.commands.droppedSpawns = 0;
    this.randomState = this.seed | 0;
    this.paused = false;
    this.onWipe?.();
  }

  private runSetup(name: string, owner: Pick<PluginParts, 'setup'>): void {
    let result: unknown;
    try {
      result = owner.setup?.(this.world as never, this.params as never);
    } catch (thrown) {
      throw thrown instanceof ShoalError ? thrown : wrapError('SYSTEM_FAILED', `${name}'s "setup" threw`, thrown);
    }
    if (!(result instanceof Promise)) return;
    const advice = 'Load what it needs first, and pass it as "params".';
    throw new ShoalError('INVALID_DEFINITION', `${name}'s "setup" cannot be async. ${advice}`);
  }

  // Failure

  /** Runs work that may leave the world half changed, so that a failure in it stops the world for good. */
  exclusively(name: string, work: () => void): void {
    this.checkIdle(name);
    this.busy = true;
    try {
      work();
    } catch (thrown) {
      throw this.fail(thrown instanceof ShoalError ? thrown : wrapError('WORKER_FAILED', 'the engine failed', thrown));
    } finally {
      this.busy = false;
    }
  }

  /** Throws unless the world is running, and between ticks. */
  checkIdle(name: string): void {
    const { signals } = this.context.thread;
    if (!signals.running) this.stopped ??= signals.failure();
    if (this.stopped) throw this.stopped;
    if (this.busy) throw new ShoalError('REENTRANT', `${name} cannot be called from a system or from setup.`);
  }

  checkSavable(): void {
    if (!this.systemFailed || this.stopped?.code === 'DISPOSED') this.checkIdle('save');
  }

  /** Stops the world and ends its workers. Its state can still be read. */
  fail(error: ShoalError): ShoalError {
    const { signals } = this.context.thread;
    this.stopped ??= signals.failure() ?? error;
    signals.fail(error);
    void this.release();
    return this.stopped;
  }

  dispose(): Promise<void> {
    this.stopped = new ShoalError('DISPOSED', 'this world has been disposed of.');
    this.context.thread.signals.stop();
    return this.release();
  }
}
