// What a later tick can read of the latest collision pass, for snapshots. It is kept in terms of rows and entities, so
// that it outlasts any change to the index: the shapes that the pass saw, its contacts, and its pairs.
import * as format from './kernels/format.ts';
import { CHUNK_ROWS, ROW_MASK, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { Collision, CollisionOptions } from './collision.ts';
import { collisionMemory, CONTACT_COLUMNS, contactsMemory } from './memory.ts';
import { RowContacts } from './row-contacts.ts';

/**
 * Named arrays of 32-bit words, which hold floats where a name says so. Stored snapshots have these names.
 * - `shape.x y z halfX halfY halfZ` (floats), `shape.filter` and `shape.flags`: one for each row, or none at all.
 * - `contact.rowA rowB`, and `contact.normalX normalY normalZ depth time` (floats): as in `world.contacts`.
 * - `before.rowA rowB`: the contacts of the pass before that, if a system reads its rows' contacts.
 * - `touching`, `began` and `ended`, each with `.entityA` and `.entityB`.
 *
 * A 2D game leaves out what belongs to z. An array that is left out stands for zeros.
 */
type CollisionState = Record<string, Uint32Array>;

type Loaded = Partial<CollisionState>;

const SHAPE_COLUMNS = ['x', 'y', 'z', 'halfX', 'halfY', 'halfZ', 'filter', 'flags'];
const PAIR_LISTS = ['touching', 'began', 'ended'] as const;
const NOTHING = new Uint32Array(0);
const FLOAT_ONE = 0x3f800000;

const isAboutZ = (name: string): boolean => /z$/i.test(name);
export const unsignedOf = (array: ArrayBufferView): Uint32Array =>
  new Uint32Array(array.buffer, array.byteOffset, array.byteLength / 4);

/** A column of the saved shapes. It borrows the records of the live index; see kernels/saved.ts. */
function shapeColumn({ heap, table }: Collision, column: number): Uint32Array {
  const { records, firstLiveSlot } = heap.get(collisionMemory);
  const start = firstLiveSlot * format.RECORD_WORDS + column * table.rowStride;
  return unsignedOf(records).subarray(start, start + table.rowCount);
}

export function exportState(collision: Collision): CollisionState {
  const { lists, moving, statics, pool, options } = collision;
  const state: CollisionState = {};
  const isKept = (name: string): boolean => options.dimensions === 3 || !isAboutZ(name);

  const slots = statics.count + moving.count;
  if (slots > 0) {
    collision.live.invalidate();
    SHAPE_COLUMNS.forEach((name, i) => isKept(name) && (state[`shape.${name}`] = shapeColumn(collision, i).fill(0)));
    pool.run(collision.kernels.saveShapes, Math.ceil(slots / CHUNK_ROWS), statics.count, slots);
  }
  for (const name of CONTACT_COLUMNS.filter(isKept))
    state[`contact.${name}`] = unsignedOf(lists.contacts[name] as ArrayBufferView);
  if (options.listsByRow)
    [state['before.rowA'], state['before.rowB']] = new RowContacts(collision.heap).refresh().previous.pairs();
  return { ...state, ...exportPairs(collision) };
}

export function exportPairs({ lists }: Collision): CollisionState {
  const state: CollisionState = {};
  for (const name of PAIR_LISTS) {
    const { count, entityA, entityB } = lists.events[name];
    [state[`${name}.entityA`], state[`${name}.entityB`]] = [entityA.subarray(0, count), entityB.subarray(0, count)];
  }
  return state;
}

export function checkState(state: Loaded, rowCount: number, { maxContacts }: CollisionOptions): string | undefined {
  const lengthOf = (name: string): number => state[name]?.length ?? 0;
  const lengths: Record<string, number> = {
    shape: lengthOf('shape.flags'),
    contact: lengthOf('contact.rowA'),
    before: lengthOf('before.rowA'),
  };
  for (const name of PAIR_LISTS) lengths[name] = lengthOf(`${name}.entityA`);
  for (const name in state) {
    const family = name.split('.')[0];
    if (!Object.hasOwn(lengths, family)) continue;
    if (lengthOf(name) !== lengths[family]) return `the collision array "${name}" has the wrong length`;
    if (family !== 'shape' && lengths[family] > maxContacts) return `it has more contacts than "maxContacts" allows`;
  }
  if (lengths.shape > rowCount) return 'it has more collision shapes than rows';
  if (!['contact', 'before'].every((family) => arePairsInOrder(state, family, rowCount)))
    return 'its contacts are not pairs of rows in order';
  if (state['contact.time']?.some((bits) => bits > FLOAT_ONE)) return "a contact's time is not from 0 to 1";
  return ['X', 'Y', 'Z'].every((axis) => areShapesFinite(state, axis)) ? undefined : 'a collision shape is not finite';
}

function arePairsInOrder(state: Loaded, family: string, rowCount: number): boolean {
  const [rowA, rowB] = [state[`${family}.rowA`] ?? NOTHING, state[`${family}.rowB`] ?? NOTHING];
  for (let i = 0; i < rowA.length; i++) {
    if (!(rowA[i] < rowB[i] && rowB[i] < rowCount)) return false;
    if (i > 0 && (rowA[i] < rowA[i - 1] || (rowA[i] === rowA[i - 1] && rowB[i] < rowB[i - 1]))) return false;
  }
  return true;
}

function areShapesFinite(state: Loaded, axis: string): boolean {
  const [centres, halves] = [axis.toLowerCase(), `half${axis}`].map((name) =>
    floatsOf(state[`shape.${name}`] ?? NOTHING),
  );
  if (centres.length !== halves.length) return false;
  for (let row = 0; row < centres.length; row++) {
    if (!(halves[row] >= 0 && Math.fround(Math.abs(centres[row]) + halves[row]) < Infinity)) return false;
  }
  return true;
}

export function importState(collision: Collision, state: Loaded): void {
  const { heap, lists, pool, options } = collision;
  const { header } = heap.get(collisionMemory);
  const contacts = heap.get(contactsMemory);
  const restore = (to: Uint32Array, name: string, length: number): void => {
    const from = options.dimensions === 3 || !isAboutZ(name) ? state[name] : undefined;
    if (from) to.set(from);
    else to.fill(0, 0, length);
  };
  collision.reset();

  const rows = state['shape.flags']?.length ?? 0;
  SHAPE_COLUMNS.forEach((name, i) => restore(shapeColumn(collision, i), `shape.${name}`, rows));
  const scatterInto = (index: number) => (): void =>
    pool.run(collision.kernels.scatterSaved, Math.ceil(rows / SYSTEM_CHUNK_ROWS), index, rows);
  if (rows > 0) {
    collision.statics.build(scatterInto(format.STATIC_INDEX));
    collision.moving.build(collision.statics.count, scatterInto(format.MOVING_INDEX));
  }

  for (const family of ['before', 'contact']) {
    lists.beginPass();
    const count = (header[format.HEADER_CONTACTS] = state[`${family}.rowA`]?.length ?? 0);
    for (const name of CONTACT_COLUMNS) restore(unsignedOf(contacts[name]), `${family}.${name}`, count);
    const [rowA, times] = [contacts.rowA, unsignedOf(contacts.time)];
    for (let i = 0; i < count; i++) if (times[i] !== 0) rowA[i] |= header[format.HEADER_TAGS] = format.TAG_SWEPT;
    if (options.listsByRow) lists.listByRow();
  }

  for (const name of PAIR_LISTS) {
    const [entityA, entityB] = [state[`${name}.entityA`] ?? NOTHING, state[`${name}.entityB`] ?? NOTHING];
    lists.events[name].clear(entityA.length);
    entityA.forEach((entity, i) => lists.events[name].add(entity, entityB[i] ?? 0));
  }
  lists.isPaused = false;
}

/** The rows that the latest pass saw as oriented colliders, in order. The state has only their bounds. */
export function listOrientedRows(collision: Collision): Int32Array {
  const records = recordsOfPass(collision);
  const rows = [];
  for (let at = format.RECORD_TAG; at < records.length; at += format.RECORD_WORDS) {
    if (records[at] & format.TAG_ORIENTED && !(records[at] & format.TAG_RETIRED)) rows.push(records[at] & ROW_MASK);
  }
  return Int32Array.from(rows).sort();
}

/** After `importState`: makes these rows' shapes oriented again. Their forms must be in `orientedMemory`. */
export function markOrientedRows(collision: Collision, rows: Int32Array): void {
  const [records, listed] = [recordsOfPass(collision), new Set(rows)];
  for (let at = format.RECORD_TAG; at < records.length; at += format.RECORD_WORDS) {
    if (listed.has(records[at] & ROW_MASK)) records[at] |= format.TAG_ORIENTED | format.TAG_HUGE;
  }
}

function recordsOfPass({ heap, statics, moving }: Collision): Int32Array {
  return heap.get(collisionMemory).records.subarray(0, (statics.count + moving.count) * format.RECORD_WORDS);
}
