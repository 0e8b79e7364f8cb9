// Starting over: a reset empties the world and runs each `setup`, and a load empties it and fills it from a file.
import type { CommandReader } from './commands/reader.ts';
import type { ThreadContext } from './context.ts';
import { clearColumns } from './entities/history.ts';
import type { Store } from './entities/store.ts';
import { asShoalError, ShoalError } from './errors.ts';
import type { Journal } from './journal.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { PluginParts } from './plugins/plugin.ts';

/** The part of a Simulation that starting over uses. */
interface Restartable {
  readonly world: unknown;
  readonly context: ThreadContext;
  readonly store: Store;
  readonly commands: CommandReader;
  readonly lifecycle: Lifecycle;
  readonly journal: Journal | undefined;
  readonly seed: number;
  params: unknown;
  tickNumber: number;
  randomState: number;
  paused: boolean;
  resets: number;
  eachPlugin(visit: (plugin: PluginParts, state: never) => void): void;
}

export class Restarter {
  /** Whether a system has asked for a reset. */
  isDue = false;
  /** These hear that the world has been emptied, to be reset or loaded. */
  readonly listeners: (() => void)[] = [];

  constructor(private readonly simulation: Restartable) {}

  /** Starts over as a new world would. Asked for during a tick, it happens when the tick ends. */
  reset(params: unknown): void {
    const { journal, lifecycle } = this.simulation;
    if (!lifecycle.busy) journal?.beforeReset(params);
    this.simulation.params = params;
    this.isDue = lifecycle.busy;
    if (this.isDue) return;
    this.restart();
    journal?.afterRestart();
  }

  resetIfDue(): void {
    if (this.isDue) this.restart();
  }

  restart(): void {
    const { heap, table, schema } = this.simulation.context;
    this.replace('reset', () => {
      clearColumns(heap, table);
      for (const plugin of schema.plugins) this.runSetup(`the plugin "${plugin.name}"`, plugin);
      this.runSetup('the game', schema.game);
      this.isDue = false;
    });
  }

  /** Empties the world, and has `fill` put another in its place. `name` is the call that an error names. */
  replace(name: string, fill: () => void): void {
    const { simulation } = this;
    simulation.lifecycle.exclusively(name, () => {
      simulation.resets++;
      this.isDue = false;
      simulation.store.reset();
      simulation.context.resources.reset();
      simulation.context.events.reset();
      simulation.eachPlugin((plugin, state) => plugin.reset?.(state));
      simulation.tickNumber = simulation.commands.droppedSpawns = 0;
      simulation.randomState = simulation.seed | 0;
      simulation.paused = false;
      for (const listener of this.listeners) listener();
      fill();
    });
  }

  private runSetup(name: string, owner: Pick<PluginParts, 'setup'>): void {
    let result: unknown;
    try {
      result = owner.setup?.(this.simulation.world as never, this.simulation.params as never);
    } catch (thrown) {
      throw asShoalError('SYSTEM_FAILED', `${name}'s "setup" threw`, thrown);
    }
    if (!(result instanceof Promise)) return;
    const advice = 'Load what it needs first, and pass it as "params".';
    throw new ShoalError('INVALID_DEFINITION', `${name}'s "setup" cannot be async. ${advice}`);
  }
}
