// The links between entities. All of them are in component columns: a parent has the ends of a doubly linked list of
// its children. An entity has Parent while it has children, Child while it has a parent, and WorldTransform while it
// has either, unless it is on the screen. Nothing here checks its arguments; links.ts does that first.
import { NO_ENTITY, NO_ROW, type Entities, type Entity } from '../../../core/entities/handles.ts';
import type { Store } from '../../../core/entities/store.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import { Child, ChildName, Parent, ScreenTransform, WorldTransform } from './components.ts';

export class Tree {
  /** A row with any of these bits in its first mask word is linked. */
  readonly linkBits: number;
  readonly screenBit: number;
  private readonly table: Table;
  private readonly slots: Record<'parent' | 'child' | 'name' | 'matrix', Slot>;
  private readonly ends: Record<keyof typeof Parent.fields, Entities>;
  private readonly links: Record<keyof typeof Child.fields, Entities>;

  constructor(private readonly store: Store) {
    const table = (this.table = store.table);
    const [parent, child, name, matrix] = [Parent, Child, ChildName, WorldTransform].map((each) => table.slotOf(each));
    this.slots = { parent, child, name, matrix };
    this.linkBits = parent.bit | child.bit;
    this.screenBit = table.slotOf(ScreenTransform).bit;
    this.ends = parent.columns as typeof this.ends;
    this.links = child.columns as typeof this.links;
  }

  hasMatrix(row: number): boolean {
    return this.table.has(row, this.slots.matrix);
  }

  // These four give rows, or −1.

  parentOf(row: number): number {
    return this.table.has(row, this.slots.child) ? rowOfLink(this.links.parent[row]) : NO_ROW;
  }

  firstChildOf(row: number): number {
    return this.table.has(row, this.slots.parent) ? rowOfLink(this.ends.firstChild[row]) : NO_ROW;
  }

  nextSiblingOf(row: number): number {
    return rowOfLink(this.links.nextSibling[row]);
  }

  /** The row after `row` in a walk of `root`'s subtree that visits each parent before its children. */
  nextBelow(root: number, row: number): number {
    const child = this.firstChildOf(row);
    if (child >= 0) return child;
    while (row !== root && this.nextSiblingOf(row) < 0) row = this.parentOf(row);
    return row === root ? NO_ROW : this.nextSiblingOf(row);
  }

  /** These rows and all below them, each parent before its children, or undefined if that is more than `limit`. */
  subtreesOf(roots: readonly number[], limit: number): number[] | undefined {
    const rows = [];
    for (const root of roots) {
      for (let row = root; row >= 0; row = this.nextBelow(root, row)) if (rows.push(row) > limit) return undefined;
    }
    return rows;
  }

  /** Whether `row` is `root` or lies below it. It takes as long as the smaller of the row's depth and the subtree. */
  contains(root: number, row: number): boolean {
    for (let above = row, below = root; above >= 0 && below >= 0; above = this.parentOf(above)) {
      if (above === root) return true;
      below = this.nextBelow(root, below);
    }
    return false;
  }

  childrenOf(row: number): Entity[] {
    const children = [];
    for (let child = this.firstChildOf(row); child >= 0; child = this.nextSiblingOf(child)) {
      children.push(this.table.handles[child]);
    }
    return children;
  }

  childNamed(row: number, key: number): Entity {
    for (let child = this.firstChildOf(row); child >= 0; child = this.nextSiblingOf(child)) {
      if (this.nameOf(child) === key) return this.table.handles[child];
    }
    return NO_ENTITY;
  }

  nameOf(row: number): number | undefined {
    return this.table.has(row, this.slots.name) ? this.slots.name.arrays[0][row] : undefined;
  }

  name(row: number, key: number): void {
    this.store.ensure(row, this.slots.name);
    this.slots.name.arrays[0][row] = key;
  }

  /** Makes `child`, a root, the last child of `parent`. */
  link(parent: number, child: number): void {
    const { ends, links } = this;
    const { handles } = this.table;
    this.join(parent, this.slots.parent);
    this.join(child, this.slots.child);
    const last = ends.lastChild[parent];
    links.parent[child] = handles[parent];
    links.previousSibling[child] = last;
    if (last === NO_ENTITY) ends.firstChild[parent] = handles[child];
    else links.nextSibling[last & ROW_MASK] = handles[child];
    ends.lastChild[parent] = handles[child];
  }

  /** Gives a linked row its matrix, unless it is on the screen. */
  admit(row: number): void {
    if ((this.table.masks[row] & this.screenBit) === 0) this.store.ensure(row, this.slots.matrix);
  }

  /** Makes a row a root, if it is not one. */
  unlink(child: number): void {
    const parent = this.parentOf(child);
    if (parent < 0) return;
    const { ends, links } = this;
    const previous = links.previousSibling[child];
    const next = links.nextSibling[child];
    if (previous === NO_ENTITY) ends.firstChild[parent] = next;
    else links.nextSibling[previous & ROW_MASK] = next;
    if (next === NO_ENTITY) ends.lastChild[parent] = previous;
    else links.previousSibling[next & ROW_MASK] = previous;
    if (ends.firstChild[parent] === NO_ENTITY) this.leave(parent, this.slots.parent);
    this.leave(child, this.slots.child);
    this.store.remove(child, this.slots.name);
  }

  /** For a row that is about to be destroyed: unlinks it, and destroys all below it, each child before its parent. */
  isolate(root: number): void {
    this.unlink(root);
    for (let row = this.firstLeafBelow(root); row !== root;) {
      const sibling = this.nextSiblingOf(row);
      const next = sibling < 0 ? this.parentOf(row) : this.firstLeafBelow(sibling);
      this.store.destroy(row);
      row = next;
    }
  }

  private firstLeafBelow(row: number): number {
    for (let child = row; child >= 0; child = this.firstChildOf(row)) row = child;
    return row;
  }

  private join(row: number, slot: Slot): void {
    this.store.ensure(row, slot);
    this.admit(row);
  }

  private leave(row: number, slot: Slot): void {
    this.store.remove(row, slot);
    if ((this.table.masks[row] & this.linkBits) === 0) this.store.remove(row, this.slots.matrix);
  }
}

function rowOfLink(entity: Entity): number {
  return entity === NO_ENTITY ? NO_ROW : entity & ROW_MASK;
}
