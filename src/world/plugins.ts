// Declaring a plugin, and the checks that a plugin and a game share.
import { checkKeys, checkList, refuse } from '../core/checks.ts';
import type { AnyComponent } from '../core/definitions/component.ts';
import type { AnyEventType } from '../core/definitions/event.ts';
import { checkName } from '../core/definitions/fields.ts';
import type { Resource } from '../core/definitions/resource.ts';
import type { Plugin } from '../core/plugins/plugin.ts';
import type { System } from '../core/systems/system.ts';
import { checkFrames, type Frames } from '../features/drawing/view/frames.ts';
import type { World } from './world.ts';

/** What `setup` is given: plain data, since it may cross to a worker. */
export type Params = Record<string, unknown>;

/** What `definePlugin` takes. Its lists are added to the game's. */
export interface PluginOptions<P = Params> {
  /** Unique in the game. */
  name: string;
  /** Plugins that come before this one. They are added to the game for you. */
  requires?: readonly Plugin[];
  /** Its components, unless a system's declaration names them. */
  components?: readonly AnyComponent[];
  resources?: readonly Resource[];
  events?: readonly AnyEventType[];
  frames?: Frames;
  /** They count as listed before the game's own. */
  systems?: readonly System[];
  /** Runs before the game's `setup`, with the same `params`. */
  setup?(world: World, params: P): void;
}

const LIST_KINDS = {
  systems: ['parallel', 'serial', 'job'],
  components: ['component'],
  resources: ['resource'],
  events: ['event'],
};

export const CONTENT_KEYS = [...Object.keys(LIST_KINDS), 'frames', 'setup'];

export function checkContents(options: Omit<PluginOptions<never>, 'name'>): void {
  for (const [key, kinds] of Object.entries(LIST_KINDS)) {
    checkList(key, options[key as keyof typeof LIST_KINDS], kinds, `one of your own ${key}`);
  }
  const { setup, frames } = options;
  if (setup !== undefined && typeof setup !== 'function') refuse('"setup"', 'a function', setup);
  if (frames !== undefined) checkFrames(frames);
}

/** Declares a part of a game that can be used again. List it under `plugins` in `defineGame`. */
export function definePlugin<P = Params>(options: PluginOptions<P>): Plugin {
  checkName('a plugin', checkKeys('definePlugin', options, ['name', 'requires', ...CONTENT_KEYS]).name);
  checkList('requires', options.requires, ['plugin'], 'a plugin');
  checkContents(options);
  return { ...options, kind: 'plugin' };
}
