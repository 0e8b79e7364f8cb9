// Every thread, and a server and its clients, load their own copy of a game. A fingerprint shows that the copies agree.
import type { Resource } from '../core/definitions/resource.ts';
import { ShoalError } from '../core/errors.ts';
import type { Schema } from '../core/schema.ts';
import { isJob, isParallel, requiredBy, type System } from '../core/systems/system.ts';

function describeSystem(system: System): string {
  if (isJob(system)) return `job "${system.name}" (over ${system.count})`;
  if (!isParallel(system)) return `${system.kind} system "${system.name}"`;
  const [needs, excludes] = [requiredBy(system), system.without].map((list) => list.map(({ name }) => name));
  return `parallel system "${system.name}" (with ${needs}; without ${excludes})`;
}

/** A line for everything that two copies of a game must share. Code is left out, since builds rewrite it. */
export function fingerprintOf({ game, plugins, components, resources, events, systems }: Schema): string[] {
  const arraysOf = ({ arrays }: Resource): string[] =>
    arrays.map(([name, { type, length }]) => `${name}:${type.name}[${length}]`);
  return [
    `version ${game.version}`,
    ...systems.map(describeSystem),
    ...components.map(({ name, list }) => `component "${name}" (${list.signature()})`),
    ...resources.map(
      (resource) => `resource "${resource.name}" (${[resource.list.signature(), ...arraysOf(resource)]})`,
    ),
    ...events.map(({ name, list }) => `event "${name}" (${list.signature()})`),
    `setting of ${game.dimensions} dimensions at ${game.tickRate} ticks a second`,
    `buttons ${JSON.stringify(game.buttons ?? [])}`,
    ...Object.entries(game.frames ?? {}).map(
      ([name, { width, height, count = 1, durations }]) =>
        `frame "${name}" (${count} of ${width} × ${height}${durations ? `, for ${durations} s` : ''})`,
    ),
    `bounds ${JSON.stringify(game.bounds ?? null)}`,
    ...plugins.map(({ name, limits = {} }) => `plugin "${name}" ${JSON.stringify(limits)}`),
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
