// A game is a description: its systems, its definitions and how it starts. Every thread loads the same one.
import { checkKeys, checkList, refuse } from '../core/checks.ts';
import type { AnyComponent } from '../core/definitions/component.ts';
import type { AnyEventType } from '../core/definitions/event.ts';
import type { Resource } from '../core/definitions/resource.ts';
import type { Plugin } from '../core/plugins/plugin.ts';
import type { System } from '../core/systems/system.ts';
import { checkVersions, type Renamed } from '../core/versions.ts';
import type { OldSnapshot } from '../saving/old-snapshot.ts';
import { checkReplicate, type ReplicateOptions } from '../features/gameplay/replication/options.ts';
import { checkButtons } from '../features/gameplay/input/buttons.ts';
import { checkBounds, type Bounds } from '../features/physics/movement/bounds.ts';
import type { Frames } from '../features/drawing/view/frames.ts';
import { checkContents, CONTENT_KEYS, type Params } from './plugins.ts';
import type { World } from './world.ts';

/** What `defineGame` takes. */
export interface GameOptions<P = Params> {
  /** Their systems and `setup`s come before the game's own. */
  plugins?: readonly Plugin[];
  systems?: readonly System[];
  /** Fills a new world, and again after `reset`. `params` is `{}` if none were given. */
  setup?(world: World, params: P): void;
  /** Your components, unless a system's declaration names them. */
  components?: readonly AnyComponent[];
  resources?: readonly Resource[];
  events?: readonly AnyEventType[];
  /** 2 by default. */
  dimensions?: 2 | 3;
  bounds?: Bounds;
  /** Ticks a second; 60 by default. */
  tickRate?: number;
  /** The pictures that sprites can show, by name, with their sizes. */
  frames?: Frames;
  /** Up to 32 names. The first is bit 0 of an input's `buttons`, and so on. */
  buttons?: readonly string[];
  /** What a server and its clients send each other. A local game ignores it. */
  replicate?: ReplicateOptions<World>;
  /** Snapshots and recordings store it. Raise it when an update needs `renamed` or `migrate`. The default is 1. */
  version?: number;
  /** For each version, the names that it changed: `{ 2: { Foe: 'Enemy', 'Foe.hp': 'Enemy.health', 'Foe.armour': null } }`. */
  renamed?: Renamed;
  /** Runs after a snapshot of the lower version `from` has loaded. If it throws, the world is as it was before. */
  migrate?(world: World, from: number, old: OldSnapshot): void;
}

/** A game, for `createWorld`, `play` and `serve`. */
export interface Game<P = Params> extends Readonly<GameOptions<P>> {
  readonly kind: 'game';
  readonly dimensions: 2 | 3;
  readonly tickRate: number;
  readonly version: number;
}

/** A game whatever its parameters. */
export type AnyGame = Game<never>;

const GAME_KEYS = [
  ...CONTENT_KEYS,
  'plugins',
  'dimensions',
  'bounds',
  'tickRate',
  'buttons',
  'replicate',
  'version',
  'renamed',
  'migrate',
];

/** Declares a game. Its module runs in workers, so it must not use the DOM or pixi. */
export function defineGame<P = Params>(options: GameOptions<P>): Game<P> {
  const {
    bounds,
    dimensions = 2,
    tickRate = 60,
    version = 1,
    renamed = {},
  } = checkKeys('defineGame', options, GAME_KEYS);
  checkContents(options);
  checkList('plugins', options.plugins, ['plugin'], 'a plugin');
  if (dimensions !== 2 && dimensions !== 3) refuse('"dimensions"', '2 or 3', dimensions);
  if (!(typeof tickRate === 'number' && tickRate >= 1 && tickRate <= 1000))
    refuse('"tickRate"', 'from 1 to 1,000', tickRate);
  checkVersions(version, renamed, options.migrate);
  checkButtons(options.buttons ?? []);
  if (bounds !== undefined) checkBounds(bounds);
  if (options.replicate !== undefined) checkReplicate(options.replicate);
  return { ...options, kind: 'game', dimensions, tickRate, version };
}
