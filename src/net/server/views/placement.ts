// Keeps each replicated entity in the group of those who may get it. It looks only at rows that have changed, so an
// entity at rest costs nothing here. A tree is placed as one, so that a client never has a child without its parent.
import type { Slot, Table } from '../../../core/entities/table.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import { Child, Parent, ScreenTransform } from '../../../features/physics/hierarchy/components.ts';
import { Transform } from '../../../features/physics/movement/components.ts';
import { ForEveryone, ForOwner } from '../../../features/gameplay/replication/components.ts';
import { ownerOf } from '../../../features/gameplay/replication/departures.ts';
import { Camera, ScrollingBackground } from '../../../features/drawing/view/components.ts';
import type { World } from '../../../world/world.ts';
import type { Mirror } from '../frames/mirror.ts';
import { Extents, lengthOf } from './extents.ts';
import type { Grid } from './grid.ts';
import { EVERYONE, NOWHERE, type Groups } from './groups.ts';

/** As a row's reader: anyone who watches its group, and nobody at all. */
export const ANYONE = 0;
const NOBODY = -1;

export class Placement {
  /** By row, now and before this frame: the one client that may read it. */
  readonly readers: Int32Array;
  readonly readersBefore: Int32Array;
  readonly extents: Extents;
  private readonly table: Table;
  private readonly personal = new Map<number, number>();
  /** The rows that may have other viewers than in the last frame, as a list and as flags. */
  private readonly crossing: Uint32Array;
  private crossingCount = 0;
  private readonly isCrossing: Uint8Array;
  /** By row, whether its tree has been placed in this frame. */
  private readonly isPlaced: Uint8Array;
  private readonly slots: Record<'transform' | 'parent' | 'child' | 'camera' | 'screen' | 'background', Slot>;
  private readonly forEveryone: Slot | undefined;
  private readonly forOwner: Slot | undefined;

  constructor(
    world: World,
    private readonly mirror: Mirror,
    readonly groups: Groups,
    readonly grid: Grid | undefined,
  ) {
    const { context } = world.simulation;
    const { table } = context;
    const { capacity } = (this.table = table);
    [this.readers, this.readersBefore] = [0, 1].map(() => new Int32Array(capacity));
    [this.isCrossing, this.isPlaced] = [0, 1].map(() => new Uint8Array(capacity));
    this.crossing = new Uint32Array(capacity);
    this.extents = new Extents(context);
    const [transform, parent, child, camera, screen, background] = [
      Transform,
      Parent,
      Child,
      Camera,
      ScreenTransform,
      ScrollingBackground,
    ].map((component) => table.slotOf(component));
    this.slots = { transform, parent, child, camera, screen, background };
    [this.forEveryone, this.forOwner] = [ForEveryone, ForOwner].map((mark) =>
      table.slots.find((slot) => slot.component === mark),
    );
  }

  /** The group of what is for one client alone, wherever it is. */
  personalTo(client: number): number {
    return this.personal.get(client) ?? this.groups.create({ directory: this.personal, key: client });
  }

  /** Begins a frame, and follows the mirror. */
  update(): void {
    const { mirror, groups, isPlaced } = this;
    const { touched, known } = mirror;
    const { masks } = this.table;
    const { transform, parent, child } = this.slots;
    const { x, y } = transform.columns;
    const placeBits = transform.bit | parent.bit | child.bit;
    this.settle();
    for (let i = 0; i < touched.length; i++) {
      const row = touched[i];
      // The usual case: an entity that has no links has only moved, and not out of its cell.
      const isLone = (masks[row] & placeBits) === transform.bit;
      if (isLone && mirror.hasOnlyMoved(row) && groups.contains(groups.of[row], x[row], y[row])) continue;
      if (known[row] === 0) this.assign(row, NOWHERE, ANYONE);
      else if (isPlaced[row] === 0) this.placeTree(this.rootOf(row));
    }
  }

  readonly markCrossing = (row: number): void => {
    if (this.isCrossing[row] === 0) this.crossing[this.crossingCount++] = row;
    this.isCrossing[row] = 1;
  };

  /** Ascending. */
  crossingRows(): Uint32Array {
    return this.crossing.subarray(0, this.crossingCount).sort();
  }

  private settle(): void {
    const { groups, crossing } = this;
    for (let i = 0; i < this.crossingCount; i++) {
      const row = crossing[i];
      groups.before[row] = groups.of[row];
      this.readersBefore[row] = this.readers[row];
      this.isCrossing[row] = 0;
    }
    this.crossingCount = 0;
    this.isPlaced.fill(0, 0, this.mirror.rowCount);
    groups.settle();
  }

  private rootOf(row: number): number {
    const { parents } = this.mirror;
    while (parents[row] !== 0) row = parents[row] & ROW_MASK;
    return row;
  }

  private placeTree(root: number): void {
    const { table } = this;
    const { parent, child } = this.slots;
    const rows = [root];
    const readers = [ANYONE];
    // An ancestor that is not replicated may still be marked as one client's.
    for (let row = root; this.forOwner && table.has(row, child);) {
      row = child.columns.parent[row] & ROW_MASK;
      readers[0] = this.narrow(readers[0], row);
    }
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      readers[i] = this.narrow(readers[i], row);
      let at = table.has(row, parent) ? parent.columns.firstChild[row] : 0;
      for (; at !== 0; at = child.columns.nextSibling[at & ROW_MASK]) {
        rows.push(at & ROW_MASK);
        readers.push(readers[i]);
      }
    }
    const group = readers[0] === ANYONE ? this.groupOf(rows) : this.personalTo(readers[0]);
    rows.forEach((row, i) => this.assign(row, group, readers[i]));
  }

  /** Who is left to read, once a row's own `ForOwner` is counted. */
  private narrow(reader: number, row: number): number {
    const { table, forOwner } = this;
    if (!forOwner || !table.has(row, forOwner)) return reader;
    const owner = ownerOf(table, row) || NOBODY;
    return reader === ANYONE || reader === owner ? owner : NOBODY;
  }

  /** For a tree, given root first. */
  private groupOf(rows: readonly number[]): number {
    const { table, extents, grid, forEveryone } = this;
    const [root] = rows;
    const centre = extents.positionOf(root);
    if (!grid || !centre || this.isOnEveryScreen(root)) return EVERYONE;
    const [x, y] = [centre.x[root], centre.y[root]];
    const present = this.mirror.isReplaced(root) ? NOWHERE : this.groups.of[root];
    let reach = 0;
    for (const row of rows) {
      if (forEveryone && table.has(row, forEveryone)) return EVERYONE;
      const at = table.has(row, this.slots.screen) ? undefined : extents.positionOf(row);
      if (at) reach = Math.max(reach, (lengthOf(at.x[row] - x, at.y[row] - y) || 0) + extents.reachOf(row));
    }
    if (Number.isFinite(x + y)) return grid.groupFor(present, x, y, reach);
    // Clients keep the last pose that was finite, or else the origin.
    return grid.cellOf(present) ? present : grid.groupFor(present, 0, 0, reach);
  }

  private isOnEveryScreen(row: number): boolean {
    const { table } = this;
    const { camera, screen, background } = this.slots;
    if (table.has(row, screen) || table.has(row, background)) return true;
    return table.has(row, camera) && ownerOf(table, row) === 0;
  }

  private assign(row: number, group: number, reader: number): void {
    const { groups, readers } = this;
    const moves = group !== groups.of[row];
    this.isPlaced[row] = 1;
    if (moves || reader !== readers[row] || (group !== NOWHERE && this.mirror.isReplaced(row))) this.markCrossing(row);
    if (moves) groups.move(row, group);
    readers[row] = reader;
  }
}
