// Keeps each replicated entity in the group of those who may get it. It looks only at rows that have changed, so an
// entity at rest costs nothing here. A tree is placed as one, so that a client never has a child without its parent.
import type { Entity } from '../../../core/entities/handles.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import { Child, Parent } from '../../../features/hierarchy/components.ts';
import { ForEveryone, ForOwner } from '../../../features/replication/components.ts';
import { Camera, ScreenTransform, ScrollingBackground } from '../../../features/view/components.ts';
import type { World } from '../../../world/world.ts';
import { ownerOf } from '../frames/cameras.ts';
import { MOVED, type Mirror } from '../frames/mirror.ts';
import { contains, Group, type Grid } from './grid.ts';
import { Extents, lengthOf } from './reach.ts';

/** As a row's `reader`: anyone who watches its group, and nobody at all. */
export const ANYONE = 0;
const NOBODY = -1;

export class Placement {
  readonly everyone = new Group();
  /** By row, now and before this frame: its group, and the one client that may read it. */
  readonly groups: Group[];
  readonly groupsBefore: Group[];
  readonly readers: Int32Array;
  readonly readersBefore: Int32Array;
  readonly extents: Extents;
  private readonly table: Table;
  private readonly nowhere = new Group();
  private readonly personal = new Map<number, Group>();
  /** The groups that have lists for this frame, and the rows that have changed group or reader in it. */
  private readonly active: Group[] = [];
  private readonly crossers: number[] = [];
  /** By row: its index among its group's members, and the frame in which it was last placed or crossed. */
  private readonly indexes: Uint32Array;
  private readonly placedIn: Uint32Array;
  private readonly crossedIn: Uint32Array;
  private frame = 0;
  private readonly slots: Record<'parent' | 'child' | 'camera' | 'screen' | 'background', Slot>;
  private readonly forEveryone: Slot | undefined;
  private readonly forOwner: Slot | undefined;

  constructor(
    private readonly world: World,
    private readonly mirror: Mirror,
    private readonly grid: Grid | undefined,
  ) {
    const { context } = world.simulation;
    const { table } = context;
    const { capacity } = (this.table = table);
    [this.groups, this.groupsBefore] = [0, 1].map(() => new Array<Group>(capacity).fill(this.nowhere));
    [this.readers, this.readersBefore] = [0, 1].map(() => new Int32Array(capacity));
    [this.indexes, this.placedIn, this.crossedIn] = [0, 1, 2].map(() => new Uint32Array(capacity));
    this.extents = new Extents(context);
    const [parent, child, camera, screen, background] = [
      Parent,
      Child,
      Camera,
      ScreenTransform,
      ScrollingBackground,
    ].map((component) => table.slotOf(component));
    this.slots = { parent, child, camera, screen, background };
    [this.forEveryone, this.forOwner] = [ForEveryone, ForOwner].map((mark) =>
      table.slots.find((slot) => slot.component === mark),
    );
  }

  /** What is for one client alone, wherever it is. */
  personalTo(client: number): Group {
    if (!this.personal.has(client)) this.personal.set(client, new Group(-1, client));
    return this.personal.get(client)!;
  }

  /** Follows the mirror, and fills the groups' lists for this frame. */
  update(): void {
    const { mirror, groups, crossedIn } = this;
    const { touched, known } = mirror;
    this.forgetFrame();
    const frame = ++this.frame;
    for (let i = 0; i < touched.length; i++) {
      const row = touched[i];
      if (known[row] === 0) this.assign(row, this.nowhere, ANYONE);
      else if (this.placedIn[row] !== frame && !this.staysPut(row)) this.placeTree(this.rootOf(row));
      if (known[row] === 0 || crossedIn[row] === frame) continue;
      if (mirror.hasNews(row)) this.activate(groups[row]).news.push(row);
      if (mirror.poses.isSentLoose(row)) this.activate(groups[row]).loose.push(row);
    }
  }

  /** Forgets a group that is of no more use. */
  prune(group: Group): void {
    this.grid?.prune(group);
    if (group.members.length + group.watchers === 0 && this.personal.get(group.key) === group)
      this.personal.delete(group.key);
  }

  private forgetFrame(): void {
    for (const group of this.active) {
      group.isActive = false;
      if (group.crossings.length > 0) this.prune(group);
      group.news.length = group.loose.length = group.crossings.length = 0;
    }
    for (const row of this.crossers) {
      this.groupsBefore[row] = this.groups[row];
      this.readersBefore[row] = this.readers[row];
    }
    this.active.length = this.crossers.length = 0;
  }

  /** The usual case: an entity that has no links has only moved, and not out of its cell. */
  private staysPut(row: number): boolean {
    const { table, slots } = this;
    if (this.mirror.marks[row] !== MOVED || table.has(row, slots.parent) || table.has(row, slots.child)) return false;
    const position = this.extents.positionOf(row);
    return !position || contains(this.groups[row], position.x[row], position.y[row]);
  }

  private rootOf(row: number): number {
    const { parents } = this.mirror;
    while (parents[row] !== 0) row = parents[row] & ROW_MASK;
    return row;
  }

  private placeTree(root: number): void {
    const { table, forOwner } = this;
    const { parent, child } = this.slots;
    const rows = [root];
    const readers = [ANYONE];
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (forOwner && table.has(row, forOwner)) {
        const owner = ownerOf(this.world, table.handles[row] as Entity) || NOBODY;
        readers[i] = readers[i] === ANYONE || readers[i] === owner ? owner : NOBODY;
      }
      let at = table.has(row, parent) ? parent.columns.firstChild[row] : 0;
      for (; at !== 0; at = child.columns.nextSibling[at & ROW_MASK]) {
        rows.push(at & ROW_MASK);
        readers.push(readers[i]);
      }
    }
    const group = readers[0] === ANYONE ? this.groupOf(rows) : this.personalTo(readers[0]);
    rows.forEach((row, i) => this.assign(row, group, readers[i]));
  }

  /** For a tree, given root first. */
  private groupOf(rows: readonly number[]): Group {
    const { table, extents, grid, everyone, forEveryone } = this;
    const [root] = rows;
    const centre = extents.positionOf(root);
    if (!grid || !centre || this.isOnEveryScreen(root)) return everyone;
    const [x, y] = [centre.x[root], centre.y[root]];
    const present = this.mirror.isReplaced(root) ? this.nowhere : this.groups[root];
    let reach = 0;
    for (const row of rows) {
      if (forEveryone && table.has(row, forEveryone)) return everyone;
      const at = table.has(row, this.slots.screen) ? undefined : extents.positionOf(row);
      if (at) reach = Math.max(reach, (lengthOf(at.x[row] - x, at.y[row] - y) || 0) + extents.reachOf(row));
    }
    // Clients keep the last pose that was finite, or else the origin.
    if (!Number.isFinite(x + y)) return present.level >= 0 ? present : (grid.cellFor(present, 0, 0, reach) ?? everyone);
    return grid.cellFor(present, x, y, reach) ?? everyone;
  }

  private isOnEveryScreen(row: number): boolean {
    const { table } = this;
    const { camera, screen, background } = this.slots;
    if (table.has(row, screen) || table.has(row, background)) return true;
    return table.has(row, camera) && ownerOf(this.world, table.handles[row] as Entity) === 0;
  }

  private assign(row: number, group: Group, reader: number): void {
    const { indexes } = this;
    const before = this.groups[row];
    this.placedIn[row] = this.frame;
    if (group === before && reader === this.readers[row] && (group === this.nowhere || !this.mirror.isReplaced(row)))
      return;
    this.crossedIn[row] = this.frame;
    this.crossers.push(row);
    this.groups[row] = group;
    this.readers[row] = reader;
    if (before !== this.nowhere) {
      const last = before.members.pop()!;
      if (last !== row) before.members[(indexes[last] = indexes[row])] = last;
      this.activate(before).crossings.push(row);
    }
    if (group !== this.nowhere) {
      indexes[row] = group.members.push(row) - 1;
      this.activate(group).crossings.push(row);
    }
  }

  private activate(group: Group): Group {
    if (!group.isActive) this.active.push(group);
    group.isActive = true;
    return group;
  }
}
