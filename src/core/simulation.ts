// The engine behind a World: it owns the parts that only the world's own thread has, and runs the tick.
import { timeLimited } from '#platform';
import { SerialChecker } from '../world/check/serial-checker.ts';
import { Collision } from '../features/collision/collision.ts';
import { Selector } from './entities/filter.ts';
import { clearColumns } from './entities/history.ts';
import { Store } from './entities/store.ts';
import { formatCount, ShoalError, wrapError } from './errors.ts';
import { Composer } from '../features/hierarchy/composer.ts';
import { Links } from '../features/hierarchy/links.ts';
import { Inputs } from '../features/input/inputs.ts';
import { MULBERRY_STEP, mulberryOutput } from './math/random.ts';
import { destroyAbandoned } from '../features/replication/departures.ts';
import { Pool } from './threads/pool.ts';
import { Journal, type JournalOptions } from '../saving/journal.ts';
import type { LoadOptions } from '../saving/matching.ts';
import { readSnapshot } from '../saving/snapshot.ts';
import { Movement } from '../features/movement/movement.ts';
import { NonFiniteRows } from '../features/movement/non-finite.ts';
import { systemFailure } from './systems/runner.ts';
import { collision, hierarchy, movement, type System, type UserSystem } from '../world/systems.ts';
import { Animator } from '../features/view/animator.ts';
import { CommandReader } from './systems/command-reader.ts';
import { Edits } from './entities/edits.ts';
import type { Stage } from './context.ts';
import { World } from '../world/world.ts';

export class Simulation {
  readonly world: World;
  readonly store: Store;
  readonly selector: Selector;
  readonly pool: Pool;
  readonly movement: Movement;
  readonly composer: Composer;
  readonly collision: Collision;
  readonly edits: Edits;
  readonly inputs: Inputs;
  readonly commands: CommandReader;
  readonly nonFinite: NonFiniteRows;
  readonly animator: Animator;

  tickNumber = 0;
  seed: number;
  randomState = 0;
  paused = false;
  params: unknown = {};
  /** How long the last tick took. */
  tickMs = 0;
  /** True during a tick and during `setup`. */
  busy = false;
  /** Only a world that is recorded or replayed has one. */
  journal: Journal | undefined;
  /** True for a networked client, whose ticks run no systems: see `predict`. */
  isClient = false;
  /** How often the world has started over. */
  resets = 0;
  /** Hears the index of each system whose turn begins. */
  onTurn: ((index: number) => void) | undefined;
  /** Hears that a tick has ended, while its events can still be read: a reset that it asked for comes next. */
  onTickEnd: (() => void) | undefined;
  /** Hears that the world has been emptied, to be reset or loaded. */
  onWipe: (() => void) | undefined;
  private readonly checker: SerialChecker | undefined;
  /** The index of the system whose turn it is. */
  private turn = 0;
  private resetIsDue = false;
  /** Why the world can step no more. */
  private stopped: ShoalError | undefined;

  /** `release` ends the workers, if this thread started them. */
  constructor(
    readonly stage: Stage,
    private readonly release: () => Promise<void>,
  ) {
    const { heap, table, schema, settings } = stage;
    this.seed = settings.seed;
    this.store = new Store(heap, table);
    this.selector = new Selector(heap, table);
    this.pool = new Pool(stage.thread, settings.threads, settings.timeoutMs);
    this.movement = new Movement(heap, this.store, this.selector, this.pool, schema.game.bounds);
    this.collision = new Collision(heap, this.store, this.pool, {
      dimensions: schema.game.dimensions,
      maxContacts: settings.maxContacts,
      listsByRow: schema.parallelSystems.some((system) => system.contacts),
      compose: () => this.composeHierarchy(),
    });
    this.composer = new Composer(heap, this.store, this.selector, this.pool);
    const links = new Links(this.store, this.movement, this.composer, schema.game.dimensions);
    this.edits = new Edits(this.store, this.movement, links);
    this.inputs = new Inputs(table, this.selector, this.movement, schema.dt, schema.game.bounds);
    this.commands = new CommandReader(stage, this.edits);
    this.nonFinite = new NonFiniteRows(heap, table);
    this.animator = new Animator(heap, table, this.selector, this.pool, schema.game.frames);
    this.checker = settings.check ? new SerialChecker(this.store) : undefined;
    this.world = new World(this);
  }

  /** Runs the first `setup`. */
  start(options: JournalOptions): void {
    if (options.record !== undefined || options.replay !== undefined) this.journal = new Journal(this, options);
    this.params = this.journal ? this.journal.params : (options.params ?? {});
    this.restart();
    this.journal?.afterSetup();
  }

  step(): void {
    this.checkIdle('step');
    this.journal?.beforeTick();
    this.exclusively('step', this.tick);
    this.onTickEnd?.();
    if (this.resetIsDue) this.restart();
    this.journal?.afterTick();
  }

  /** From now on a tick that takes longer is cut short, where the platform can do that, and stops the world. */
  limitTicks(limitMs: number): void {
    const wasCutShort = timeLimited(this.tick, limitMs);
    this.tick = () => {
      if (!wasCutShort()) return;
      const { name } = this.stage.schema.systems[this.turn];
      const detail = `a tick was still in "${name}" after ${formatCount(limitMs)} ms. If it is only slow, raise "timeoutMs".`;
      throw new ShoalError('TIMEOUT', detail);
    };
  }

  private tick = (): void => {
    const started = performance.now();
    const { events, schema } = this.stage;
    const { paused } = this;
    events.beginTick(paused);
    this.collision.beginTick(paused);
    if (!this.isClient && this.inputs.run(paused)) this.composer.markStale();
    this.composeHierarchy();
    for (let index = 0; index < schema.systems.length; index++) {
      const system = schema.systems[(this.turn = index)];
      this.onTurn?.(index);
      this.pool.timeline?.beginSystem(system.name);
      if (this.isClient) events.openFor(index);
      else if (system.kind !== 'built-in') this.runUserSystem(system as UserSystem, index, paused);
      else this.runBuiltIn(system, index, paused);
    }
    this.pool.timeline?.beginSystem('(end of tick)');
    this.movement.destroyLeavers(this.destroyRow);
    if (!this.isClient) destroyAbandoned(events, this.stage.table, this.selector, this.destroyRow);
    this.composer.refresh();
    if (!paused) this.animate();
    events.endTick();
    this.collision.endTick();
    this.nonFinite.report();
    this.tickNumber++;
    this.tickMs = performance.now() - started;
  };

  /**
   * A client's guess at what one input does: the mover, the `predicted` systems and the built-ins. It may run any number
   * of times between two ticks, so time stands still and what it emits is lost.
   */
  predict(): void {
    const { events, schema } = this.stage;
    const { paused } = this;
    const runSystems = (): void => {
      if (this.inputs.run(paused)) this.composer.markStale();
      this.composeHierarchy();
      schema.systems.forEach((system, index) => {
        if (system.kind === 'built-in') this.runBuiltIn(system, index, paused);
        else if ((system as UserSystem).predicted) this.runUserSystem(system as UserSystem, index, paused);
      });
      this.movement.destroyLeavers(this.destroyRow);
    };
    this.exclusively('step', () => events.discarding(runSystems));
    this.resetIsDue = false;
  }

  private runBuiltIn(system: System, index: number, paused: boolean): void {
    this.stage.events.openFor(index);
    if (paused) return;
    if (system === movement) this.move();
    else if (system === hierarchy) this.composer.refresh();
    else if (system === collision) this.collide();
  }

  private move(): void {
    this.movement.run(this.destroyRow);
    this.composer.markStale();
  }

  private collide(): void {
    this.composer.refresh();
    this.collision.run();
    this.movement.forgetPaths();
    this.composer.afterResponse();
  }

  private animate(): void {
    this.animator.advance(this.destroyRow);
    if (this.animator.follow(this.stage.schema.dt, this.stage.positions)) this.composer.markStale();
    this.composer.refresh();
  }

  /** Brings every WorldTransform up to date. Between ticks, this changes neither the hash nor any later tick. */
  composeHierarchy(): void {
    this.composer.afterUserCode();
    this.composer.refresh();
  }

  private runUserSystem(system: UserSystem, index: number, paused: boolean): void {
    if (paused && !system.whilePaused) return;
    this.stage.events.openFor(index);
    try {
      if (system.when && !system.when(this.world)) return;
      if (system.kind === 'serial') return this.checker ? this.checker.run(system, this.world) : system.run(this.world);
    } catch (thrown) {
      throw systemFailure(system.name, thrown);
    } finally {
      if (system.kind === 'serial') this.composer.afterUserCode();
    }
    const runner = this.stage.runners.get(system)!;
    const items = runner.run(this.pool, this.tickNumber, this.seed);
    if (items > 0 && runner.writesTransform) this.composer.markStale();
    try {
      this.commands.apply(items);
    } catch (thrown) {
      throw systemFailure(system.name, thrown);
    }
  }

  private readonly destroyRow = (row: number): void => {
    if (this.stage.table.handles[row] !== 0) this.edits.destroy(row);
  };

  random(): number {
    this.randomState = (this.randomState + MULBERRY_STEP) | 0;
    return mulberryOutput(this.randomState);
  }

  /** Destroys every entity. With the index and the contacts gone too, all rows are free at once. */
  clear(): void {
    const { handles, rowCount } = this.stage.table;
    for (let row = 0; row < rowCount; row++) if (handles[row] !== 0) this.store.destroy(row);
    this.collision.clear();
    this.store.allocator.finishPass(false);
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

  private restart(): void {
    this.exclusively('reset', () => {
      this.resets++;
      this.wipe();
      clearColumns(this.stage.heap, this.stage.table);
      this.setUp();
    });
  }

  load(bytes: Uint8Array | ArrayBuffer, options: LoadOptions): void {
    this.checkIdle('load');
    const install = readSnapshot(this, bytes, options);
    this.journal?.beforeLoad(bytes, options.dropUnknown ?? false);
    this.exclusively('load', () => {
      this.wipe();
      install();
    });
    this.journal?.afterRestart();
  }

  /** Empties the world, and runs no `setup`. */
  wipe(): void {
    this.store.reset();
    this.collision.reset();
    this.composer.invalidate();
    this.stage.resources.reset();
    this.stage.events.reset();
    this.inputs.reset();
    this.tickNumber = this.commands.droppedSpawns = 0;
    this.randomState = this.seed | 0;
    this.paused = false;
    this.onWipe?.();
  }

  private setUp(): void {
    let result: unknown;
    try {
      result = this.stage.schema.game.setup?.(this.world, this.params as never);
    } catch (thrown) {
      throw thrown instanceof ShoalError ? thrown : wrapError('SYSTEM_FAILED', `the game's "setup" threw`, thrown);
    }
    this.resetIsDue = false;
    if (result instanceof Promise) {
      throw new ShoalError(
        'INVALID_DEFINITION',
        '"setup" cannot be async. Load what it needs first, and pass it as "params".',
      );
    }
  }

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
    const { signals } = this.stage.thread;
    if (!signals.running) this.stopped ??= signals.failure();
    if (this.stopped) throw this.stopped;
    if (this.busy) throw new ShoalError('REENTRANT', `${name} cannot be called from a system or from setup.`);
  }

  /** Stops the world and ends its workers. Its state can still be read. */
  fail(error: ShoalError): ShoalError {
    this.stopped ??= this.stage.thread.signals.failure() ?? error;
    this.stage.thread.signals.fail(error);
    void this.release();
    return this.stopped;
  }

  dispose(): Promise<void> {
    this.stopped = new ShoalError('DISPOSED', 'this world has been disposed of.');
    this.stage.thread.signals.stop();
    return this.release();
  }
}
