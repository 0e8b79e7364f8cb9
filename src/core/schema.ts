// A game, resolved: every definition in a fixed order, and the systems in running order. Each thread derives its own
// from its own copy of the game.
import type { AnyComponent } from './definitions/component.ts';
import type { AnyEventType } from './definitions/event.ts';
import type { Resource } from './definitions/resource.ts';
import type { PluginParts } from './plugins/plugin.ts';
import type { GameConfig } from './settings.ts';
import type { PooledSystem, System } from './systems/system.ts';

export interface Schema {
  readonly game: GameConfig & { setup?(world: never, params: never): void };
  /** Seconds a tick. */
  readonly dt: number;
  /** The default ones, then the game's, each after what it requires. */
  readonly plugins: readonly PluginParts[];
  readonly components: readonly AnyComponent[];
  readonly resources: readonly Resource[];
  readonly events: readonly AnyEventType[];
  /** In running order, with the built-ins. */
  readonly systems: readonly System[];
  readonly pooledSystems: readonly PooledSystem[];
}
