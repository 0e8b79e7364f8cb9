// A digest of the live entities' present fields and of the resources. It adds up a hash for each column, seeded by
// name, so it depends on neither the capacity nor the order in which a game lists its definitions.
import { ALIVE } from '../kernels/assembly/constants.ts';
import { hashText } from '../math/random.ts';
import type { Stage } from './stage.ts';

export function hashWorld({ heap: { kernels }, table, resources }: Stage): string {
  const { masks, handles, rowCount } = table;
  let sum = kernels.hashColumn(0, masks.byteOffset, ALIVE, handles.byteOffset, false, rowCount);

  for (const { component, plane, bit, arrays } of table.slots) {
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
    component.list.names.forEach((field, i) => (sum += hashOf(`${component.name}.${field}`, arrays[i])));
  }

  for (const { resource, scalars, arrays } of resources.slots) {
    const names = [...resource.list.names, ...resource.arrays.map(([name]) => name)];
    [...scalars, ...arrays].forEach(({ byteOffset, byteLength }, i) => {
      sum += kernels.hashWords(hashText(`${resource.name}.${names[i]}`), byteOffset, Math.ceil(byteLength / 4));
    });
  }
  return BigInt.asUintN(64, sum).toString(16).padStart(16, '0');
}
