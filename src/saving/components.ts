// Which components each row has, and their columns. The file lists its components by name. In the file's masks, the
// component at place i of that list has bit i + 1. The game that opens the file may use another bit.
import { blockPlane, usedSlots } from '../core/entities/history.ts';
import type { Slot, Table } from '../core/entities/table.ts';
import { ALIVE } from '../core/kernels/constants.ts';
import type { Heap } from '../core/memory/heap.ts';
import type { ThreadContext } from '../core/context.ts';
import type { FileWriter } from '../core/files/file.ts';
import type { KeptRows } from '../core/files/kept-rows.ts';
import type { StoredComponents } from '../core/files/stored.ts';
import type { Install } from '../core/files/matching.ts';
import { describeFields, type Matcher, type StoredRecord } from './matcher.ts';
import { StoredColumn, writeColumn } from './runs.ts';
import { wordsOf } from '../core/memory/words.ts';

/** Each component costs a pass over all rows, so a small file with very many could keep the reader busy for minutes. */
const MAX_COMPONENTS = 4095;

export function saveComponents(file: FileWriter, { heap, table }: ThreadContext, rows: KeptRows): object {
  const used = new Set(usedSlots(table));
  const masks = Array.from({ length: table.maskWords }, (_, word) =>
    writeColumn(file, heap, rows, table.masks.subarray(word * table.rowStride)),
  );
  const components = table.slots.map((slot) => {
    const { name, list } = slot.component;
    if (!used.has(slot)) return { name };
    return {
      name,
      fields: describeFields(list, (i) => ({ column: writeColumn(file, heap, rows, slot.arrays[i], slot) })),
    };
  });
  return { masks, components };
}

export function readComponents(
  matcher: Matcher,
  { heap, table }: ThreadContext,
  rows: KeptRows,
  handles: Int32Array,
): StoredComponents & { install: Install } {
  const { file } = matcher;
  const rowCount = handles.length;
  const stored = file.named(file.manifest.components, 'list of components');
  const { planes, present } = readMasks(matcher, table, [...stored.keys()], rows, handles);
  const has = (row: number, { word, bit }: Slot): boolean => (planes[word][row] & bit) !== 0;

  const columns = new Map<Slot, (StoredColumn | undefined)[]>();
  for (const [name, { fields }] of stored) {
    const component = matcher.find('components', name);
    const slot = component && table.slotOf(component);
    // A component that no entity has gives way to one that was renamed to its name.
    if (!slot || (present.get(slot) ?? name) !== name) continue;
    if (fields === undefined && present.has(slot)) file.damaged(`fields of ${name}`);
    if (fields === undefined) continue;
    const read = (field: StoredRecord | undefined): StoredColumn | undefined =>
      field && new StoredColumn(file, field.column, `column ${name}.${field.name}`, rows);
    columns.set(slot, matcher.fields('components', name, component.list, fields).map(read));
  }

  const install = (): void => {
    const usedBefore = new Set(usedSlots(table));
    installMasks(heap, table, planes);
    for (const slot of table.slots) {
      if (!columns.has(slot) && !usedBefore.has(slot)) continue;
      slot.arrays.forEach((array, i) => {
        const column = columns.get(slot)?.[i];
        column?.install(heap, array, slot);
        heap.kernels.fillUsed(array.byteOffset, blockPlane(slot), slot.bit, column ? rowCount : 0, table.rowStride, 0);
        if (column || !present.has(slot)) return;
        for (let row = 0; row < rowCount; row++) if (has(row, slot)) array[row] = slot.component.list.defaults[i];
      });
    }
  };
  return {
    members(component) {
      const slot = table.slotOf(component);
      return (row) => has(row, slot);
    },
    isPresent: (component) => present.has(table.slotOf(component)),
    column: (component, field) =>
      columns.get(table.slotOf(component))?.[component.list.indexOf(field)]?.decode() ?? new Int32Array(rowCount),
    install,
  };
}

/** The file's masks with this world's bits, and the components that any row has, each with its name in the file. */
function readMasks(
  matcher: Matcher,
  table: Table,
  names: string[],
  rows: KeptRows,
  handles: Int32Array,
): { planes: Int32Array[]; present: Map<Slot, string> } {
  const { file } = matcher;
  const rowCount = handles.length;
  const sections = file.list(file.manifest.masks, 'masks');
  const tooMany = names.length > Math.max(MAX_COMPONENTS, table.slots.length);
  if (tooMany || sections.length !== (names.length >> 5) + 1) file.damaged('list of components');
  const planes = Array.from({ length: table.maskWords }, () => new Int32Array(rowCount));
  const present = new Map<Slot, string>();

  let anyMoved = false;
  sections.forEach((section, word) => {
    const stored = new StoredColumn(file, section, 'masks', rows).decode();
    const union = unionOf(stored, handles, word === 0 ? ALIVE : 0) ?? file.damaged('masks');
    let unmoved = word === 0 ? ALIVE : 0;
    for (let place = word === 0 ? 1 : 0; place < 32; place++) {
      const bit = 1 << place;
      if ((union & bit) === 0) continue;
      const name = names[32 * word + place - 1] ?? file.damaged('masks');
      const component = matcher.definition('components', name);
      const slot = component && table.slotOf(component);
      if (slot?.word === word && slot.bit === bit) unmoved |= bit;
      else if (slot) moveBit(stored, bit, planes[slot.word], slot.bit);
      if (slot) present.set(slot, name);
      anyMoved ||= (unmoved & bit) === 0;
    }
    if (unmoved === 0) return;
    if (unmoved === union && !anyMoved) planes[word].set(stored);
    else copyBits(stored, unmoved, planes[word]);
  });
  return { planes, present };
}

/** The OR of all masks. Nothing, if an empty row has any bit or an entity lacks a `required` one. */
function unionOf(masks: Int32Array, handles: Int32Array, required: number): number | undefined {
  let union = 0;
  for (let row = 0; row < masks.length; row++) {
    const mask = masks[row];
    if (handles[row] === 0 ? mask !== 0 : (mask & required) !== required) return undefined;
    union |= mask;
  }
  return union;
}

function moveBit(from: Int32Array, fromBit: number, to: Int32Array, toBit: number): void {
  for (let row = 0; row < from.length; row++) if (from[row] & fromBit) to[row] |= toBit;
}

function copyBits(from: Int32Array, bits: number, to: Int32Array): void {
  for (let row = 0; row < from.length; row++) to[row] |= from[row] & bits;
}

function installMasks({ kernels }: Heap, { masks, rowStride }: Table, planes: Int32Array[]): void {
  const rowCount = planes[0].length;
  planes.forEach((plane, word) => wordsOf(masks).set(plane, word * rowStride));
  kernels.rebuildSummaries(rowCount);
  // Every row below the count has had an entity.
  kernels.markUsed(0, ALIVE, 0, rowCount);
}
