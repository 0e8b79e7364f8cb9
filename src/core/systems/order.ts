// Puts a game's systems in the order in which they run: each as early as `before` and `after` allow.
// Ties go to the first listed.
import { describe, ShoalError } from '../errors.ts';
import type { OrderedSystem, System } from './system.ts';

export function orderSystems(listed: readonly OrderedSystem[]): System[] {
  const waitsFor = new Map<System, System[]>(listed.map((system) => [system, []]));
  const known = (owner: System, other: System): System => {
    if (waitsFor.has(other)) return other;
    const name = other?.name ?? describe(other);
    throw new ShoalError(
      'NOT_LISTED',
      `${owner.name} is ordered against ${name}, which is not in the game's "systems".`,
    );
  };
  for (const system of listed) {
    for (const earlier of system.after ?? []) waitsFor.get(system)!.push(known(system, earlier));
    for (const later of system.before ?? []) waitsFor.get(known(system, later))!.push(system);
  }

  const order: System[] = [];
  const blockerOf = (system: System): System | undefined => waitsFor.get(system)!.find((other) => waitsFor.has(other));
  while (waitsFor.size > 0) {
    const remaining = [...waitsFor.keys()];
    const next = remaining.find((system) => !blockerOf(system));
    if (!next) throw cycleError(remaining[0], blockerOf);
    order.push(next);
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
