// A game, resolved: every definition in a fixed order and the systems in running order. Each thread derives its own
// from its own copy of the game, and their fingerprints must agree.
import { refuse } from './checks.ts';
import type { AnyComponent } from './definitions/component.ts';
import type { AnyEventType } from './definitions/event.ts';
import type { Resource } from './definitions/resource.ts';
import { ShoalError } from './errors.ts';
import { orderSystems } from './systems/order.ts';
import { requiredBy, type ParallelSystem, type System, type UserSystem } from '../world/systems.ts';
import { BUILT_IN_COMPONENTS, BUILT_IN_EVENTS } from '../world/built-ins.ts';
import type { AnyGame } from '../world/game.ts';

export interface Schema {
  readonly game: AnyGame;
  /** Seconds a tick. */
  readonly dt: number;
  readonly components: readonly AnyComponent[];
  readonly resources: readonly Resource[];
  readonly events: readonly AnyEventType[];
  /** In running order, with the built-ins. */
  readonly systems: readonly System[];
  readonly parallelSystems: readonly ParallelSystem[];
}

function checkNames<T extends { name: string }>(what: string, definitions: readonly T[]): readonly T[] {
  const names = new Set<string>();
  for (const { name } of definitions) {
    if (names.has(name)) {
      throw new ShoalError('DUPLICATE_NAME', `two ${what} are named "${name}", counting Shoal's own. Rename one.`);
    }
    names.add(name);
  }
  return definitions;
}

export function schemaOf(game: AnyGame): Schema {
  if ((game as { default?: AnyGame })?.default?.kind === 'game') {
    const detail = 'was given the game\'s module. Pass its default export, and set "type": "module" in package.json.';
    throw new ShoalError('INVALID_ARGUMENT', `Shoal ${detail}`);
  }
  if (game?.kind !== 'game') refuse('the game', 'what defineGame returns', game);
  const listed = checkNames('systems', (game.systems ?? []) as UserSystem[]);
  const systems = checkNames('systems', orderSystems(listed));
  const parallelSystems = systems.filter((system): system is ParallelSystem => system.kind === 'parallel');
  const named = parallelSystems.flatMap((system) => [
    ...requiredBy(system),
    ...system.without,
    ...Object.values(system.lookup),
  ]);
  const { components = [], resources = [], events = [], clientEvents = [] } = game.replicate ?? {};
  return {
    game,
    dt: 1 / game.tickRate,
    components: checkNames('components', [
      ...new Set([...BUILT_IN_COMPONENTS, ...(game.components ?? []), ...named, ...components]),
    ]),
    resources: checkNames('resources', [...new Set([...(game.resources ?? []), ...resources])]),
    events: checkNames('events', [
      ...new Set([...(game.events ?? []), ...events, ...clientEvents, ...BUILT_IN_EVENTS]),
    ]),
    systems,
    parallelSystems,
  };
}

function describeSystem(system: System): string {
  if (system.kind !== 'parallel') return `${system.kind} system "${system.name}"`;
  const parallel = system as ParallelSystem;
  const [needs, excludes] = [requiredBy(parallel), parallel.without].map((list) => list.map(({ name }) => name));
  return `parallel system "${system.name}" (with ${needs}; without ${excludes})`;
}

/** A line for everything that two copies of a game must share. Code is left out, since builds rewrite it. */
export function fingerprintOf({ game, components, resources, events, systems }: Schema): string[] {
  const arraysOf = ({ arrays }: Resource): string[] =>
    arrays.map(([name, { type, length }]) => `${name}:${type.name}[${length}]`);
  return [
    ...systems.map(describeSystem),
    ...components.map(({ name, list }) => `component "${name}" (${list.signature()})`),
    ...resources.map(
      (resource) => `resource "${resource.name}" (${[resource.list.signature(), ...arraysOf(resource)]})`,
    ),
    ...events.map(({ name, list }) => `event "${name}" (${list.signature()})`),
    `setting of ${game.dimensions} dimensions at ${game.tickRate} ticks a second`,
    `buttons ${JSON.stringify(game.buttons ?? [])}`,
    ...Object.entries(game.frames ?? {}).map(
      ([name, { width, height, count = 1 }]) => `frame "${name}" (${count} of ${width} × ${height})`,
    ),
    `bounds ${JSON.stringify(game.bounds ?? null)}`,
  ];
}

export function checkSameGame(ours: readonly string[], theirs: readonly string[]): void {
  const missing = ours.find((line) => !theirs.includes(line));
  const extra = theirs.find((line) => !ours.includes(line));
  const moved = ours.find((line, i) => line !== theirs[i]);
  if (!missing && !extra && !moved) return;
  const differences = [missing && `it lacks the ${missing}`, extra && `it has the ${extra}`].filter(Boolean);
  throw new ShoalError(
    'GAME_MISMATCH',
    `the worker serves a different game: ${differences.join(', and ') || `the ${moved} is listed elsewhere`}. ` +
      'Its script must call serve() with the same game.',
  );
}
