// A digest of the live entities' present fields and of the resources. It adds up a hash for each column, seeded by
// name, so it depends on neither the capacity nor the order in which a game lists its definitions.
import { usedSlots } from '../core/entities/history.ts';
import { ALIVE } from '../core/kernels/constants.ts';
import { hashText } from '../core/math/random.ts';
import type { Simulation } from '../core/simulation.ts';

function featureArrays(simulation: Simulation): [name: string, array: ArrayBufferView][] {
  const found: [string, ArrayBufferView][] = [];
  simulation.eachPlugin((plugin, state) => {
    const expose = (arrays: Record<string, ArrayBufferView>): void => {
      for (const name in arrays) found.push([`${plugin.name}:${name}`, arrays[name]]);
    };
    plugin.save?.(state, { add: () => 0, expose, sorted: () => ({}) });
  });
  return found;
}

/** The names of all that a hash can cover: components, their fields, those of resources, and features' own state. */
export function hashedNames(simulation: Simulation): string[] {
  const { components, resources } = simulation.context.schema;
  return [
    ...featureArrays(simulation).map(([name]) => name),
    ...components.flatMap(({ name, list }) => [name, ...list.names.map((field) => `${name}.${field}`)]),
    ...resources.flatMap(({ name, fields }) => Object.keys(fields).map((field) => `${name}.${field}`)),
  ];
}

/**
 * The hash of each column that has any values, by name. With `storedNames`, it covers only the names that are keys of
 * that map, and goes by the names that they map to: those of the game that made a recording.
 */
export function hashParts(simulation: Simulation, storedNames?: ReadonlyMap<string, string>): Map<string, bigint> {
  const { table, resources, heap } = simulation.context;
  const { kernels } = heap;
  const { masks, handles, rowCount } = table;
  const parts = new Map([
    ['(entities)', kernels.hashColumn(0, masks.byteOffset, ALIVE, handles.byteOffset, false, rowCount)],
  ]);
  /** Returns whether it added anything. */
  const add = (ownName: string, hash: (seed: number) => bigint): boolean => {
    const name = storedNames ? storedNames.get(ownName) : ownName;
    const part = name === undefined ? 0n : hash(hashText(name));
    if (part !== 0n) parts.set(name!, (parts.get(name!) ?? 0n) + part);
    return part !== 0n;
  };
  const addWords = (name: string, { byteOffset, byteLength }: ArrayBufferView): boolean =>
    add(name, (seed) => kernels.hashWords(seed, byteOffset, Math.ceil(byteLength / 4)));

  for (const { component, plane, bit, arrays } of usedSlots(table)) {
    const addColumn = (name: string, column: ArrayBufferView): boolean =>
      add(name, (seed) =>
        kernels.hashColumn(
          seed,
          masks.byteOffset + plane * 4,
          bit,
          column.byteOffset,
          column instanceof Float32Array,
          rowCount,
        ),
      );
    if (!addColumn(component.name, handles) || component.traits.derived) continue;
    component.list.names.forEach((field, i) => addColumn(`${component.name}.${field}`, arrays[i]));
  }
  for (const [name, array] of resources.slots.flatMap(({ named }) => named)) addWords(name, array);
  for (const [name, array] of featureArrays(simulation)) addWords(name, array);
  return parts;
}

export function sumOf(parts: Iterable<bigint>): bigint {
  let sum = 0n;
  for (const part of parts) sum += part;
  return BigInt.asUintN(64, sum);
}

/** Recordings store this hash, so the way in which it is worked out never changes. */
export function hashWorld(simulation: Simulation): string {
  return sumOf(hashParts(simulation).values()).toString(16).padStart(16, '0');
}
