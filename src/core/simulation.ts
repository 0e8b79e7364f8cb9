// The engine behind a World: it owns what only the world's own thread has, starts the plugins and runs their schedule.
import { timeLimited } from '#platform';
import { CommandReader } from './commands/reader.ts';
import type { ThreadContext } from './context.ts';
import { Edits } from './entities/edits.ts';
import { Selector } from './entities/filter.ts';
import { Store } from './entities/store.ts';
import { formatCount, ShoalError } from './errors.ts';
import type { Journal } from './journal.ts';
import { Lifecycle } from './lifecycle.ts';
import { MULBERRY_STEP, mulberryOutput } from './math/random.ts';
import { madeBy, type Plugin, type PluginParts } from './plugins/plugin.ts';
import { Restarter } from './restarter.ts';
import { Freshness } from './systems/freshness.ts';
import { Schedule, type BoundStep } from './systems/schedule.ts';
import { SystemSteps } from './systems/system-steps.ts';
import { Pool } from './threads/pool.ts';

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
  readonly systems: SystemSteps;
  readonly lifecycle: Lifecycle;
  readonly restarter = new Restarter(this);

  tickNumber = 0;
  seed: number;
  randomState = 0;
  paused = false;
  params: unknown = {};
  /** Each gives params as a file should hold them, and leaves the original as it is. */
  readonly paramFilters: ((params: unknown) => unknown)[] = [];
  /** How long the last tick took. */
  tickMs = 0;
  /** Only a world that is recorded or replayed has one. */
  journal: Journal | undefined;
  /** True for a networked client, whose ticks run no systems: see `predict`. */
  isClient = false;
  /** How often the world has started over, by a reset or a load. */
  resets = 0;
  /** These hear the index of each system whose turn begins. */
  readonly turnListeners: ((index: number) => void)[] = [];
  /** These hear that a tick has ended, while its events can still be read: a reset that it asked for comes next. */
  readonly tickListeners: (() => void)[] = [];
  private readonly states = new Map<Plugin, unknown>();
  private turnName = '';

  /** `release` ends the workers, if this thread started them. */
  constructor(
    readonly context: ThreadContext,
    release: () => Promise<void>,
    createFacade: (simulation: Simulation<Facade>) => Facade,
  ) {
    const { heap, table, resources, events, schema, settings } = context;
    this.seed = settings.seed;
    this.lifecycle = new Lifecycle(context.thread.signals, release);
    this.store = new Store(heap, table, settings.rules);
    this.selector = new Selector(heap, table);
    this.pool = new Pool(context.thread, settings.threads, settings.timeoutMs);
    this.edits = new Edits(this.store);
    this.commands = new CommandReader(context.commands.stream, this.store, resources, events, this.edits, this.pool);

    this.systems = new SystemSteps(this);
    const steps = schema.systems
      .flatMap((system, i) => this.systems.stepsOf(system, i))
      .map((step): BoundStep => ({ step, plugin: '(systems)', state: null }));
    for (const plugin of schema.plugins) {
      const state = plugin.start?.(this as never) as never;
      this.states.set(plugin, state);
      if (plugin.beforeSystem || plugin.afterSystem) this.systems.hooks.push([plugin, state]);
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

  step(): void {
    this.lifecycle.checkIdle('step');
    this.journal?.beforeTick();
    this.lifecycle.exclusively('step', this.tick);
    for (const listener of this.tickListeners) listener();
    this.restarter.resetIfDue();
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
    this.lifecycle.exclusively('step', () =>
      this.context.events.discarding(() => this.schedule.run('prediction', this.paused)),
    );
    this.restarter.isDue = false;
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
    if (system >= 0) for (const listener of this.turnListeners) listener(system);
    this.pool.timeline?.beginSystem(name);
  };

  random(): number {
    this.randomState = (this.randomState + MULBERRY_STEP) | 0;
    return mulberryOutput(this.randomState);
  }

  /** Destroys every entity. */
  clear(): void {
    const { handles, rowCount } = this.context.table;
    for (let row = 0; row < rowCount; row++) if (handles[row] !== 0) this.store.destroy(row);
    this.eachPlugin((plugin, state) => plugin.clear?.(state));
  }
}
