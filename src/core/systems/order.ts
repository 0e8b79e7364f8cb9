// Puts a game's systems in the order in which they run: each as early as `before` and `after` allow.
// Ties go to the first listed.
//
// A system that is named in an ordering but not listed does not run. Its own orderings still hold, so a test that lists
// one system of a game runs that system at its usual place among the built-in ones.
import { refuse } from '../checks.ts';
import { ShoalError } from '../errors.ts';
import type { OrderedSystem, System } from './system.ts';

const KINDS: readonly System['kind'][] = ['parallel', 'serial', 'job', 'built-in'];

/** The listed systems, after those that only their orderings name. */
function withUnlisted(listed: readonly OrderedSystem[]): OrderedSystem[] {
  const all = new Set(listed);
  for (const { name, after = [], before = [] } of all) {
    for (const other of [...after, ...before]) {
      all.add(
        KINDS.includes(other?.kind) ? other : refuse(`each of "before" and "after" of ${name}`, 'a system', other),
      );
    }
  }
  return [...[...all].slice(listed.length), ...listed];
}

export function orderSystems(listed: readonly OrderedSystem[]): System[] {
  const all = withUnlisted(listed);
  const waitsFor = new Map<System, System[]>(all.map((system) => [system, []]));
  for (const system of all) {
    waitsFor.get(system)!.push(...(system.after ?? []));
    for (const later of system.before ?? []) waitsFor.get(later)!.push(system);
  }

  const order: System[] = [];
  const blockerOf = (system: System): System | undefined => waitsFor.get(system)!.find((other) => waitsFor.has(other));
  while (waitsFor.size > 0) {
    const remaining = [...waitsFor.keys()];
    const next = remaining.find((system) => !blockerOf(system));
    if (!next) throw cycleError(remaining[0], blockerOf);
    if (listed.includes(next)) order.push(next);
    waitsFor.delete(next);
  }
  return order;
}

function cycleError(start: System, blockerOf: (system: System) => System | undefined): ShoalError {
  const path = [start];
  while (path.indexOf(path[0], 1) === -1) path.unshift(blockerOf(path[0])!);
  const names = path.slice(0, path.indexOf(path[0], 1) + 1).map((system) => system.name);
  return new ShoalError(
    'ORDER_CYCLE',
    `"before" and "after" ask for ${names.join(' → ')}. Drop one of these orderings.`,
  );
}
