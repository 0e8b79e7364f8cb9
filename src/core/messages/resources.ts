// A world's resources, as any thread sees them. Each has a word for every scalar field, and a region for every array.
import { COLUMN_TYPES, type Column } from '../definitions/fields.ts';
import type { Resource } from '../definitions/resource.ts';
import { describe, ShoalError } from '../errors.ts';
import type { Heap } from '../memory/heap.ts';
import type { LayoutPlan } from '../memory/layout.ts';
import type { ArrayType } from '../memory/regions.ts';
import { bytesOf } from '../memory/words.ts';

export interface ResourceSlot {
  readonly resource: Resource;
  readonly index: number;
  /** A one-element array for each scalar field, in order. */
  readonly scalars: readonly Column[];
  readonly arrays: readonly ArrayBufferView[];
  /** All of those, each under a name such as `Score.points`. */
  readonly named: readonly (readonly [name: string, values: ArrayBufferView])[];
  /** The views that users get. */
  readonly writable: object;
  readonly readable: object;
}

function viewOf(resource: Resource, scalars: Column[], arrays: ArrayBufferView[], writable: boolean): object {
  // Only a write to a field that the view lacks reaches its prototype.
  const set = (_: object, field: string | symbol): never => {
    const known = Object.keys(resource.fields).join(', ');
    const detail = `${resource.name} has no field ${describe(String(field))}. Its fields are: ${known}.`;
    throw new ShoalError('UNKNOWN_FIELD', detail);
  };
  const view = Object.create(new Proxy({}, { set })) as object;
  const refuseWrite = (field: string, advice: string) => (): never => {
    throw new ShoalError('READ_ONLY', `${resource.name}.${field} cannot be assigned here. ${advice}`);
  };
  resource.list.names.forEach((field, i) => {
    const cell = scalars[i];
    const set = writable
      ? (value: unknown): void => void (cell[0] = resource.list.check(i, value))
      : refuseWrite(field, 'Use commands.increment, or a serial system.');
    Object.defineProperty(view, field, { enumerable: true, get: () => cell[0], set });
  });
  resource.arrays.forEach(([field], i) => {
    const set = refuseWrite(field, 'Write into the array instead.');
    const array = arrays[i];
    Object.defineProperty(view, field, { enumerable: true, get: () => array, set });
  });
  return Object.preventExtensions(view);
}

export class Resources {
  readonly slots: readonly ResourceSlot[];
  private readonly byResource: Map<Resource, ResourceSlot>;

  static reserve(plan: LayoutPlan, resources: readonly Resource[]): void {
    resources.forEach(({ list, arrays }, index) => {
      plan.reserve(`resources.${index}`, list.names.length * 4);
      for (const [field, { type, length }] of arrays) {
        plan.reserve(`resources.${index}.${field}`, length * type.BYTES_PER_ELEMENT);
      }
    });
  }

  constructor(heap: Heap, resources: readonly Resource[]) {
    this.slots = resources.map((resource, index) => {
      const scalars = resource.list.kinds.map((kind, i) => {
        const Type: ArrayType<Column> = COLUMN_TYPES[kind];
        return new Type(heap.buffer, heap.address(`resources.${index}`) + i * 4, 1);
      });
      const arrays = resource.arrays.map(([field, { type }]) =>
        heap.view<ArrayBufferView>(type, `resources.${index}.${field}`),
      );
      const [writable, readable] = [true, false].map((mayWrite) => viewOf(resource, scalars, arrays, mayWrite));
      const fields = [...resource.list.names, ...resource.arrays.map(([field]) => field)];
      const named = [...scalars, ...arrays].map((values, i) => [`${resource.name}.${fields[i]}`, values] as const);
      return { resource, index, scalars, arrays, named, writable, readable };
    });
    this.byResource = new Map(this.slots.map((slot) => [slot.resource, slot]));
  }

  slotOf(resource: Resource): ResourceSlot {
    const slot = this.byResource.get(resource);
    if (slot) return slot;
    if (resource?.kind !== 'resource') {
      throw new ShoalError('INVALID_ARGUMENT', `expected a resource, but got ${describe(resource)}.`);
    }
    throw new ShoalError(
      'NOT_LISTED',
      `this game does not know the resource ${resource.name}. List it under "resources" in defineGame.`,
    );
  }

  reset(): void {
    for (const { resource, scalars, arrays } of this.slots) {
      scalars.forEach((cell, i) => (cell[0] = resource.list.defaults[i]));
      for (const array of arrays) bytesOf(array).fill(0);
    }
  }
}
