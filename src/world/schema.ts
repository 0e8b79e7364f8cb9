// Resolves a game and its plugins into a schema.
import { refuse } from '../core/checks.ts';
import { missingPlugin } from '../core/definitions/component.ts';
import { ShoalError } from '../core/errors.ts';
import { withRequired, type PluginParts } from '../core/plugins/plugin.ts';
import type { Schema } from '../core/schema.ts';
import { orderSystems } from '../core/systems/order.ts';
import { isJob, isParallel, isPooled, requiredBy } from '../core/systems/system.ts';
import { checkFrames, type Frame, type Frames } from '../features/drawing/view/frames.ts';
import { checkNoSecretsInLockstep } from '../features/gameplay/replication/options.ts';
import { DEFAULT_PLUGINS } from './default-plugins.ts';
import type { AnyGame } from './game.ts';

type Contents = Pick<PluginParts, 'components' | 'resources' | 'events' | 'frames'>;

function checkNames<T extends { name: string }>(what: string, definitions: readonly T[]): readonly T[] {
  const names = new Set<string>();
  for (const { name } of definitions) {
    if (names.has(name)) {
      const counting = "counting Shoal's own and the plugins'";
      throw new ShoalError('DUPLICATE_NAME', `two ${what} are named "${name}", ${counting}. Rename one.`);
    }
    names.add(name);
  }
  return definitions;
}

/** The definitions of one kind in these sources, each once. */
function gather<K extends 'components' | 'resources' | 'events'>(kind: K, sources: readonly Contents[]): Schema[K] {
  return checkNames(kind, [...new Set(sources.flatMap<{ name: string }>((source) => source[kind] ?? []))]) as Schema[K];
}

function framesOf(sources: readonly Contents[]): Frames {
  const all = new Map<string, Frame>();
  const sizeOf = ({ width, height, count = 1 }: Frame): string => `${count} of ${width} × ${height}`;
  for (const [name, frame] of sources.flatMap(({ frames = {} }) => Object.entries(frames as Frames))) {
    const [first, second] = [sizeOf(all.get(name) ?? frame), sizeOf(frame)];
    if (first !== second) {
      throw new ShoalError('DUPLICATE_NAME', `the frame "${name}" is both ${first} and ${second}. Rename one.`);
    }
    all.set(name, frame);
  }
  const frames = Object.fromEntries(all);
  checkFrames(frames);
  return frames;
}

export function schemaOf(game: AnyGame): Schema {
  if ((game as { default?: AnyGame })?.default?.kind === 'game') {
    const detail = 'was given the game\'s module. Pass its default export, and set "type": "module" in package.json.';
    throw new ShoalError('INVALID_ARGUMENT', `Shoal ${detail}`);
  }
  if (game?.kind !== 'game') refuse('the game', 'what defineGame returns', game);
  const listed = withRequired(game.plugins ?? []);
  const systemsOf = (plugins: readonly PluginParts[]): Schema['systems'] =>
    plugins.flatMap((each) => each.systems ?? []);
  const fromPlugins = [...new Set(systemsOf(listed))];
  const own = (game.systems ?? []).filter((system) => !fromPlugins.includes(system));
  const systems = orderSystems(checkNames('systems', [...fromPlugins, ...own, ...systemsOf(DEFAULT_PLUGINS)]));

  const named: Contents = {
    components: systems
      .filter(isParallel)
      .flatMap((system) => [...requiredBy(system), ...system.without, ...Object.values(system.lookup)]),
    resources: systems.filter(isJob).flatMap(({ reads, writes }) => Object.values({ ...reads, ...writes })),
  };
  const { replicate = {} } = game;
  const sources = [...listed, game, named, replicate];
  // Features come first, so that their bits lie in the first word of a mask for as long as they fit.
  const components = gather('components', [...DEFAULT_PLUGINS, ...listed.filter((each) => each.isFeature), ...sources]);
  const stray = components.find(({ traits }) => traits.plugin && !listed.some(({ name }) => name === traits.plugin));
  if (stray) throw missingPlugin(stray);
  const schema = {
    game: { ...game, frames: framesOf([...listed, game]) },
    dt: 1 / game.tickRate,
    plugins: [...DEFAULT_PLUGINS, ...listed],
    components,
    resources: gather('resources', sources),
    events: gather('events', [...sources, { events: replicate.clientEvents }, ...DEFAULT_PLUGINS]),
    systems,
    pooledSystems: systems.filter(isPooled),
  };
  checkNoSecretsInLockstep(schema);
  return schema;
}
