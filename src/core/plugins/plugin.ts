// A plugin as the core sees it. `definePlugin` fills the first half, and built-in features may fill all of it through
// `defineFeature`, which gives the types that are `never` and `unknown` here.
import type { CommandReader } from '../commands/reader.ts';
import type { AnyComponent } from '../definitions/component.ts';
import type { AnyEventType } from '../definitions/event.ts';
import type { Resource } from '../definitions/resource.ts';
import { ShoalError } from '../errors.ts';
import type { Install } from '../files/matching.ts';
import type { StateWriter } from '../files/state-writer.ts';
import type { LoadedComponents, StoredWorld } from '../files/stored.ts';
import type { KernelModule } from '../memory/kernel-module.ts';
import type { Memory } from '../memory/regions.ts';
import type { Settings } from '../settings.ts';
import type { Step } from '../systems/schedule.ts';
import type { System } from '../systems/system.ts';

/** A part of a game that can be used again, for `plugins` and `requires`. */
export interface Plugin {
  readonly kind: 'plugin';
  readonly name: string;
}

/** A change that a parallel system can queue. The feature writes it with `CommandWriter.open`. */
export interface FeatureCommand<State = never> {
  apply(state: State, reader: CommandReader): void;
}

export interface WireWriter {
  varint(value: number): this;
  raw(bytes: Uint8Array): this;
}

export interface WireReader {
  readonly remaining: number;
  varint(): number;
  raw(count: number): Uint8Array;
}

/** How a feature's own state travels from a server to its clients. Its messages arrive once and in order. */
export interface Replicator<State> {
  /** On a server. For each frame, `changes` writes any news, and then `whole` writes what a joiner needs. */
  sender(state: State): { changes(out: WireWriter): void; whole(out: WireWriter): void };
  /** On a client. What a server sends may be anything. */
  receive(state: State, from: WireReader, malformed: (problem: string) => never): void;
  /** Whether `receive` made this entity, which the server has not sent. */
  owns?(state: State, entity: number): boolean;
}

export interface PluginParts<State = never> extends Plugin {
  readonly requires?: readonly Plugin[];
  readonly components?: readonly AnyComponent[];
  /** These are saved, hashed and reset with no further code. */
  readonly resources?: readonly Resource[];
  readonly events?: readonly AnyEventType[];
  readonly frames?: object;
  readonly systems?: readonly System[];
  setup?(world: never, params: never): void;

  /** Set by `defineFeature`. Kernels can see a feature's components. */
  readonly isFeature?: boolean;
  readonly memory?: readonly Memory[];
  /** Plain data that the sizes of its memory may depend on. Two copies of a game must agree on it. */
  readonly limits?: object;
  readonly kernels?: KernelModule;
  /** Fetches code that only some worlds need, on each thread before `attach`. */
  fetchCode?(settings: Settings): Promise<void>;
  /** Fetches its code for the page; see features/drawing/view/drawer.ts. */
  drawing?(): Promise<object>;
  /** Plain data that this code can ask for. */
  forPage?(state: State): unknown;
  attach?(context: never): unknown;
  start?(simulation: never): unknown;
  readonly steps?: readonly Step<State>[];
  readonly commands?: readonly FeatureCommand<State>[];
  /** Around a parallel system's calls, with the components whose own columns they may write. */
  beforeSystem?(state: State, written: readonly AnyComponent[], items: number, system: System): void;
  afterSystem?(state: State, system: System): void;
  /** Every entity has been destroyed. */
  clear?(state: State): void;
  /** The world has been emptied, to be set up or loaded. Store watchers have heard nothing of that. */
  reset?(state: State): void;
  readonly replicated?: Replicator<State>;
  /** Walks its own state, for a snapshot or a hash. Returns entries for the snapshot's manifest. */
  save?(state: State, out: StateWriter): object;
  /** Checks those entries, and changes nothing until what it returns is called. */
  read?(state: State, stored: StoredWorld): Install | void;
  /** Throws to refuse a load. Unlike `read`, it sees the components as the game's `migrate` leaves them. */
  checkLoaded?(components: LoadedComponents, dt: number): void;
}

/** Each plugin once, after all that it requires. */
export function withRequired(listed: readonly Plugin[]): PluginParts[] {
  const byName = new Map<string, PluginParts>();
  const add = (plugin: PluginParts): void => {
    if (byName.get(plugin.name) === plugin) return;
    plugin.requires?.forEach(add);
    if (byName.has(plugin.name)) {
      const advice = `Make a plugin once and use that wherever it is needed${plugin.isFeature ? '' : ', or rename one'}.`;
      throw new ShoalError('DUPLICATE_NAME', `two plugins are named "${plugin.name}". ${advice}`);
    }
    byName.set(plugin.name, plugin);
  };
  listed.forEach(add);
  return [...byName.values()];
}

/** What one of a world's plugins made, on this thread. */
export function madeBy<T>(made: ReadonlyMap<Plugin, unknown>, plugin: Plugin): T {
  if (made.has(plugin)) return made.get(plugin) as T;
  throw new ShoalError(
    'NOT_LISTED',
    `this game does not have the plugin "${plugin.name}". List it under "plugins" in defineGame.`,
  );
}
