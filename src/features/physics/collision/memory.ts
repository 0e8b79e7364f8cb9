// The regions that collision needs. kernels/format.ts describes the records in them.
import { BLOCK_ROWS, SLICES } from '../../../core/kernels/constants.ts';
import {
  array,
  constant,
  defineMemory,
  eachRow,
  filterWords,
  perThread,
  scratch,
} from '../../../core/memory/regions.ts';
import type { Sizing } from '../../../core/memory/regions.ts';
import { isParallel } from '../../../core/systems/system.ts';
import * as format from './kernels/format.ts';

const { INDEX_COUNT, MAX_GROUPS, BIN_CELLS, PAGE_RECORDS, STRIDE_ROWS, MAX_RANGES } = format;

export const CONTACT_COLUMNS = ['rowA', 'rowB', 'normalX', 'normalY', 'normalZ', 'depth', 'time'] as const;
/** A group's table has a power of two of cells, and at least this many for each member. */
export const CELLS_PER_MEMBER = 1.5;
/** Each group with itself, with each other moving group, and with each static one. */
const MAX_TASKS = MAX_GROUPS * ((MAX_GROUPS + 1) / 2 + format.GROUPS_PER_INDEX);
/** At most this share of the statics is kept apart as recently changed. */
export const RECENT_SHARE = 1 / 16;

/** Rounded up so that two threads' cursors never share a cache line. */
const binsOf = ({ rows }: Sizing): number =>
  (Math.ceil((2 * CELLS_PER_MEMBER * rows) / BIN_CELLS) + MAX_GROUPS + 8) & -8;
const pagesOf = (sizing: Sizing): number => 1 + sizing.rows / PAGE_RECORDS + sizing.threads * binsOf(sizing);
const recentRowsOf = ({ rows }: Sizing): number => rows * RECENT_SHARE;
/** The statics and the moving colliders share their slots, since a row is one or the other. Retired statics add some. */
const firstLiveSlotOf = (sizing: Sizing): number => sizing.rows + recentRowsOf(sizing);
const slotsOf = (sizing: Sizing): number => firstLiveSlotOf(sizing) + sizing.rows;
const cellsFor = (members: number): number => 2 * CELLS_PER_MEMBER * members + (MAX_GROUPS + 1) * format.MIN_CELLS;
const startStrideOf = ({ rows }: Sizing): number => Math.ceil(rows / STRIDE_ROWS) * STRIDE_ROWS + 4;
declare module '../../../core/settings.ts' {
  interface Settings {
    maxContacts: number;
  }
}

const eachContact = ({ maxContacts }: Sizing): number => maxContacts;
const in3d = ({ game }: Sizing, length: number): number => (game.dimensions === 3 ? length : 0);

export const readsRowContacts = ({ systems }: Pick<Sizing, 'systems'>): boolean =>
  systems.some((system) => isParallel(system) && system.contacts);

export const collisionMemory = defineMemory('collision', {
  maxContacts: constant('i32', eachContact),
  header: array(Int32Array, format.HEADER_WORDS),
  colliders: filterWords,
  firstLiveSlot: constant('i32', firstLiveSlotOf),
  /** Records by slot: the statics, then the moving colliders, and from `firstLiveSlot` on those of LIVE_INDEX. */
  records: array(Int32Array, (sizing) => slotsOf(sizing) * format.RECORD_WORDS),
  /** Each slot's z and half depth. */
  depths: array(Float32Array, (sizing) => in3d(sizing, 2 * slotsOf(sizing))),
  /** Each slot's RECORD_BOX again, side by side for SIMD. */
  boxes: array(Int32Array, slotsOf),
  /** The first slot of each cell: `cellStride` cells for each index, and then those of the recent statics. */
  cells: array(Int32Array, (sizing) => INDEX_COUNT * cellsFor(sizing.rows) + cellsFor(recentRowsOf(sizing))),
  cellStride: constant('i32', ({ rows }) => cellsFor(rows)),
  groups: array(Uint8Array, INDEX_COUNT * format.GROUPS_PER_INDEX * format.GROUP_BYTES),
  /** For each swept row, its centre, its half extents and its path. */
  sweeps: array(Float32Array, ({ rows, game }) => rows * 3 * game.dimensions),
  legs: array(Float32Array, ({ rows, game }) => rows * format.MAX_LEGS * (1 + game.dimensions)),
  /** Room for the classes `Shape` and `Normal`. */
  shape: perThread(Float32Array, 20),
  normal: perThread(Float64Array, 3),
  /** This thread's list of slots, pairs or rows. */
  candidates: perThread(Uint32Array, ({ rows }) => 2 * rows + 2 * format.NARROW_BATCH),
  /** Half of that, which holds any one group. */
  candidateRoom: constant('i32', ({ rows }) => rows + format.NARROW_BATCH),
});

const eachForm = ({ rows }: Sizing): number => rows * format.FORM_NUMBERS;

/** Empty unless the game lists `orientedColliders`. Only the forms of oriented colliders are written. */
export const orientedMemory = defineMemory(
  'oriented',
  {
    isOn: constant('i32', 1),
    /** By row: as the latest pass saw them, and as the index for queries between ticks does. */
    forms: array(Float32Array, eachForm),
    liveForms: array(Float32Array, eachForm),
    /** In the order of the solids' bodies. */
    bodyForms: array(Float32Array, eachForm),
  },
  ({ plugins }) =>
    plugins.some(
      ({ isFeature, name }: { isFeature?: boolean; name?: string }) => isFeature && name === 'orientedColliders',
    ),
);

/** See static-index.ts. */
export const staticsMemory = defineMemory('statics', {
  filter: filterWords,
  recentRows: array(Int32Array, recentRowsOf),
  slotOfRow: array(Int32Array, eachRow),
  /** The rows whose columns were found to differ from the index. The count goes on past the room for them. */
  writtenRows: array(Int32Array, recentRowsOf),
  writtenCount: array(Int32Array, 1),
  maxWritten: constant('i32', recentRowsOf),
});

export const pagesMemory = defineMemory('pages', {
  count: constant('i32', pagesOf),
  /** Bins to a thread. */
  binStride: constant('i32', binsOf),
  /** A `Cursor` for each thread and bin. */
  cursors: array(Int32Array, (sizing) => 2 * sizing.threads * binsOf(sizing)),
  /** For each page, the end of the one that its thread filled before it in the same bin. */
  links: scratch('indexing', Int32Array, pagesOf),
  records: scratch('indexing', Int32Array, (sizing) => pagesOf(sizing) * PAGE_RECORDS * format.RECORD_WORDS),
  depths: scratch('indexing', Float32Array, (sizing) => in3d(sizing, 2 * pagesOf(sizing) * PAGE_RECORDS)),
});

export const scatterMemory = defineMemory('scatter', {
  block: perThread(Int32Array, format.SAVED_COLUMNS * BLOCK_ROWS),
  /** Small work items balance many threads. On one or two, the extra calls cost more than that saves. */
  slicesPerItem: constant('i32', ({ threads }) => (threads > 2 ? 1 : SLICES)),
  unread: perThread(Int32Array, 8),
});

export const sortingMemory = defineMemory('sorting', {
  /** The work items: a `Group` for each bin. */
  bins: array(Uint8Array, (sizing) => binsOf(sizing) * format.GROUP_BYTES),
});

export const pairsMemory = defineMemory('pairs', { tasks: array(Int32Array, MAX_TASKS * format.TASK_WORDS) });

export const narrowMemory = defineMemory('narrow', {
  /** For each set of four lanes, their numbers packed to the front: as words, then as bytes for a swizzle. */
  laneTable: array(Uint8Array, 2 * 16 * 16),
  /** This thread's contacts from one batch: six columns. */
  hits: perThread(Int32Array, 6 * (format.NARROW_BATCH + 16)),
});

/**
 * As they were found, until `world.contacts` is read and puts them in order. Before that, `rowA` also has the contact's
 * tags, and `time` is written only with TAG_SWEPT.
 */
export const contactsMemory = defineMemory('contacts', {
  rowA: array(Uint32Array, eachContact),
  rowB: array(Uint32Array, eachContact),
  normalX: array(Float32Array, eachContact),
  normalY: array(Float32Array, eachContact),
  normalZ: array(Float32Array, eachContact),
  depth: array(Float32Array, eachContact),
  time: array(Float32Array, eachContact),
});

/** The size of a `SplitContact`. */
const splitBytesOf = ({ game }: Sizing): number => 16 + 4 * game.dimensions;

export const listsMemory = defineMemory('lists', {
  /** Each block's entries, split by range, and for each block where its ranges start. */
  split: scratch('sorting', Uint8Array, (sizing) => splitBytesOf(sizing) * sizing.maxContacts),
  splitBytes: constant('i32', splitBytesOf),
  splitStarts: scratch(
    'sorting',
    Int32Array,
    ({ maxContacts }) => Math.ceil(maxContacts / format.CONTACT_BLOCK) * (MAX_RANGES + 4),
  ),
  /** The entries of LIST_ORDERED or LIST_EVENTS. */
  sorted: scratch('sorting', Uint32Array, ({ maxContacts }) => 2 * maxContacts),
  /** The two per-row lists, `2 × maxContacts` entries apart. */
  entries: array(Int32Array, (sizing) => (readsRowContacts(sizing) ? 8 * sizing.maxContacts : 0)),
  /** For the two per-row lists, each row's first entry: `startStride` words apart. */
  starts: array(Int32Array, (sizing) => (readsRowContacts(sizing) ? 2 * startStrideOf(sizing) : 0)),
  /** For the same two, and as far apart, a byte for each row: 1 if a partial list leaves it out. */
  leftOut: array(Uint8Array, (sizing) => (readsRowContacts(sizing) ? 2 * startStrideOf(sizing) : 0)),
  startStride: constant('i32', startStrideOf),
  /** This thread's counters: for a range's rows or a block's contacts, and for a radix sort. */
  counters: perThread(Int32Array, ({ rows }) => Math.max(Math.ceil((2 * rows) / MAX_RANGES), format.CONTACT_BLOCK)),
  digits: perThread(Int32Array, 256),
});

export const queriesMemory = defineMemory('queries', {
  numbers: perThread(Float64Array, format.QUERY_LENGTH),
  sorted: perThread(Uint32Array, format.MAX_SORTED),
  /** The rows that changed since LIVE_INDEX was built: a count, then the rows. */
  changedRows: array(Int32Array, 256),
  /** A byte for each row, set while it is in that list. */
  isChanged: array(Uint8Array, eachRow),
  waste: array(Int32Array, INDEX_COUNT * format.WASTE_WORDS),
});

/** Room for 32 neighbours a row, and in a huge world for 24, which the scratch for sorting contacts holds anyway. */
const neighbourWordsOf = ({ rows }: Sizing): number => Math.min(32 * rows, 24 * rows + 2 ** 20);
/** Numbers to a thread in `demands`, which keeps each thread's on a cache line of its own. */
export const DEMAND_STRIDE = 16;

/** See neighbour-lists.ts. */
export const neighboursMemory = defineMemory('neighbours', {
  request: array(Float64Array, 3),
  demands: array(Float64Array, ({ threads }) => threads * DEMAND_STRIDE),
  /** For each row, one more than the length of its list, or 0 if it has none. */
  lengths: scratch('system', Uint8Array, eachRow),
  lists: scratch('system', Uint32Array, (sizing) => (sizing.systems.some(isParallel) ? neighbourWordsOf(sizing) : 0)),
  seekers: perThread(Float32Array, 5 * format.NEIGHBOUR_SLOTS),
  nearby: perThread(Float32Array, format.NEARBY_COLUMNS * (format.MAX_NEARBY + 4)),
});

export const COLLISION_MEMORY = [
  collisionMemory,
  orientedMemory,
  staticsMemory,
  pagesMemory,
  scatterMemory,
  sortingMemory,
  pairsMemory,
  narrowMemory,
  contactsMemory,
  listsMemory,
  queriesMemory,
  neighboursMemory,
];
