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

/** With `only`, it is the hash that a game with just those names would have. Replays store it, so it never changes. */
export function hashWorld(simulation: Simulation, only?: ReadonlySet<string>): string {
  const { table, resources, heap } = simulation.context;
  const { kernels } = heap;
  const covers = (name: string): boolean => only?.has(name) ?? true;
  const { masks, handles, rowCount } = table;
  let sum = kernels.hashColumn(0, masks.byteOffset, ALIVE, handles.byteOffset, false, rowCount);

  for (const { component, plane, bit, arrays } of usedSlots(table)) {
    if (!covers(component.name)) continue;
    const hashOf = (name: string, column: ArrayBufferView): bigint =>
      kernels.hashColumn(
        hashText(name),
        masks.byteOffset + plane * 4,
        bit,
        column.byteOffset,
        column instanceof Float32Array,
        rowCount,
      );
    const members = hashOf(component.name, handles);
    if (members === 0n) continue;
    sum += members;
    if (component.traits.derived) continue;
    component.list.names.forEach((field, i) => {
      if (covers(`${component.name}.${field}`)) sum += hashOf(`${component.name}.${field}`, arrays[i]);
    });
  }

  for (const { resource, scalars, arrays } of resources.slots) {
    const names = [...resource.list.names, ...resource.arrays.map(([name]) => name)];
    [...scalars, ...arrays].forEach(({ byteOffset, byteLength }, i) => {
      const name = `${resource.name}.${names[i]}`;
      if (covers(name)) sum += kernels.hashWords(hashText(name), byteOffset, Math.ceil(byteLength / 4));
    });
  }
  for (const [name, { byteOffset, byteLength }] of featureArrays(simulation)) {
    if (covers(name)) sum += kernels.hashWords(hashText(name), byteOffset, Math.ceil(byteLength / 4));
  }
  return BigInt.asUintN(64, sum).toString(16).padStart(16, '0');
}
