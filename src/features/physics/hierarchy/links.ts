// Linking and unlinking, with their rules. The World and queued commands both end here. Whatever is refused is refused
// before anything changes.
import type { ComponentPart } from '../../../core/definitions/component.ts';
import type { EditHooks } from '../../../core/entities/edits.ts';
import type { Entity } from '../../../core/entities/handles.ts';
import type { Store } from '../../../core/entities/store.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { ShoalError } from '../../../core/errors.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import type { Simulation } from '../../../core/simulation.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { Static, Transform } from '../movement/components.ts';
import type { Movement } from '../movement/movement.ts';
import { ScreenTransform } from './components.ts';
import type { Composer } from './composer.ts';
import { Poses } from './poses.ts';
import type { Positions } from './positions.ts';
import { nodesOf, type Blueprint } from './prefab.ts';
import { Tree } from './tree.ts';

/**
 * A new link composes this many rows above the child and below it at once, so that building a chain takes linear time.
 * Rows beyond are left to the next composition.
 */
const NEARBY_ROWS = 64;

export class Links implements EditHooks {
  readonly rowBits: number;
  readonly tree: Tree;
  readonly poses: Poses;
  readonly pool: Pool;
  private readonly store: Store;
  private readonly table: Table;
  private readonly staticBit: number;

  constructor(
    { store, edits, pool, context }: Simulation,
    private readonly movement: Movement,
    readonly composer: Composer,
    readonly positions: Positions,
  ) {
    [this.store, this.table, this.pool] = [store, store.table, pool];
    this.tree = new Tree(store);
    this.poses = new Poses(this.table, this.tree, composer, context.schema.game.dimensions);
    this.staticBit = this.table.slotOf(Static).bit;
    this.rowBits = this.tree.linkBits;
    edits.addHooks(this);
  }

  beforeDestroy(row: number): void {
    this.tree.isolate(row);
  }

  addChild(parent: number, child: number): void {
    this.checkIsRoot(child);
    this.adopt(parent, child, false);
  }

  /** Moves `child` to the end of `parent`'s children, or makes it a root if `parent` is −1. */
  adopt(parent: number, child: number, keepWorld: boolean): void {
    const { tree, table, store } = this;
    const before = tree.parentOf(child);
    if (parent < 0 && before < 0) return;
    if (parent >= 0) this.checkLink(parent, child, table.masks[child]);
    const isInWorld = (table.masks[child] & tree.screenBit) === 0;
    const kept = keepWorld && isInWorld ? this.poses.keepingWorld(child, parent) : undefined;

    const name = parent === before ? tree.nameOf(child) : undefined;
    tree.unlink(child);
    if (kept) {
      store.ensure(child, table.slotOf(Transform));
      store.set(child, table.slotOf(Transform), kept);
    }
    if (parent >= 0) tree.link(parent, child);
    if (name !== undefined) tree.name(child, name);
    if (parent !== before) this.movement.forgetPath(child);
    if (parent !== before && !keepWorld) this.movement.markJump(child);
    this.composeAround(child);
  }

  removeChild(parent: number, child: number): void {
    if (this.tree.parentOf(child) !== parent) {
      throw refusal(`${this.label(child)} is not a child of ${this.label(parent)}. Ask parentOf, or use destroy.`);
    }
    this.tree.isolate(child);
    this.store.destroy(child);
  }

  /**
   * Applies a blueprint to `row`, or to a new entity if that is −1. `parent` is the row that `childOf` named, or −1.
   */
  build(blueprint: Blueprint, row: number, parent: number): Entity {
    this.checkBlueprint(blueprint, row, parent);
    const { parts } = blueprint;
    if (row >= 0) this.store.add(row, parts, parts.length);
    const root = row >= 0 ? row : this.store.create(parts, parts.length) & ROW_MASK;
    this.buildTree(blueprint, root, parent);
    if (row >= 0 && parent >= 0) this.movement.markJump(row);
    return this.table.handles[root];
  }

  private checkBlueprint(blueprint: Blueprint, row: number, parent: number): void {
    const bits = this.bitsOf(blueprint.parts) | (row < 0 ? 0 : this.table.masks[row]);
    if (row >= 0) this.beforeAdd(row, blueprint.parts, blueprint.parts.length);
    if (row >= 0 && parent >= 0) this.checkIsRoot(row);
    if (parent >= 0) this.checkLink(parent, row, bits);
    for (const node of nodesOf(blueprint)) {
      if ((node === blueprint ? bits : this.bitsOf(node.parts)) & this.staticBit) continue;
      if (node.children.some(({ parts }) => this.bitsOf(parts) & this.staticBit)) {
        throw staticRefusal("a prefab's child", 'its parent');
      }
    }
  }

  /** Links a row that has a checked blueprint's parts, and spawns its descendants, for which there is room. */
  private buildTree(blueprint: Blueprint, root: number, parent: number): void {
    const { store, tree } = this;
    const nodes = nodesOf(blueprint);
    if (parent >= 0) tree.link(parent, root);
    const rows = [root];
    for (let i = 0; i < nodes.length; i++) {
      const { children, names } = nodes[i];
      for (let k = 0; k < children.length; k++) {
        const row = store.create(children[k].parts, children[k].parts.length) & ROW_MASK;
        tree.link(rows[i], row);
        tree.name(row, names[k]);
        rows.push(row);
      }
    }
    this.composeAround(root, rows.length + NEARBY_ROWS);
  }

  /** Refuses parts that would break a rule for a row that is linked already. */
  beforeAdd(row: number, parts: readonly ComponentPart[], count: number): void {
    const bits = this.bitsOf(parts, count);
    const parent = this.tree.parentOf(row);
    if (parent >= 0) this.checkStatic(parent, row, bits);
    if (bits & this.tree.screenBit && this.tree.hasMatrix(row)) {
      throw refusal(
        `${this.label(row)} has a WorldTransform, so it cannot have a ScreenTransform. Add that before linking it.`,
      );
    }
  }

  beforeRemove(row: number, slot: Slot): void {
    const { tree } = this;
    const first = slot.component === Static ? tree.firstChildOf(row) : -1;
    for (let child = first; child >= 0; child = tree.nextSiblingOf(child)) {
      if (this.table.masks[child] & this.staticBit) throw staticRefusal(this.label(child), this.label(row));
    }
  }

  afterRemove(row: number, slot: Slot): void {
    if (slot.component !== ScreenTransform) return;
    this.tree.admit(row);
    this.composeAround(row);
  }

  private checkIsRoot(row: number): void {
    const parent = this.tree.parentOf(row);
    if (parent >= 0) throw refusal(`${this.label(row)} is a child of ${this.label(parent)}. Use adopt to move it.`);
  }

  /** `child` is −1 for an entity that is yet to be spawned, with the components in `bits`. */
  private checkLink(parent: number, child: number, bits: number): void {
    this.checkStatic(parent, child, bits);
    if (child < 0 || !this.tree.contains(child, parent)) return;
    throw refusal(`${this.label(child)} cannot be a child of ${this.label(parent)}: the link would close a loop.`);
  }

  private checkStatic(parent: number, child: number, bits: number): void {
    if (bits & ~this.table.masks[parent] & this.staticBit) throw staticRefusal(this.label(child), this.label(parent));
  }

  /** The first mask word that these parts would give. */
  private bitsOf(parts: readonly ComponentPart[], count = parts.length): number {
    let bits = 0;
    for (let i = 0; i < count; i++) {
      const { word, bit } = this.table.slotOf(parts[i].component);
      if (word === 0) bits |= bit;
    }
    return bits;
  }

  private composeAround(root: number, below = NEARBY_ROWS): void {
    const { tree, composer } = this;
    if (tree.firstChildOf(root) < 0) composer.forgetComposed(root);
    else composer.forgetAllComposed();
    const top = tree.hasMatrix(root) ? root : tree.parentOf(root);
    if (top >= 0 && tree.hasMatrix(top)) composer.composeWithAncestors(top, NEARBY_ROWS);
    for (let row = tree.nextBelow(root, root); row >= 0; row = tree.nextBelow(root, row)) {
      if (below-- === 0) return composer.markStale();
      if (tree.hasMatrix(row)) composer.composeWithAncestors(row, 0);
    }
  }

  private label(row: number): string {
    return row < 0 ? 'the new entity' : `entity ${this.table.handles[row]}`;
  }
}

function refusal(detail: string): ShoalError {
  return new ShoalError('INVALID_LINK', detail);
}

function staticRefusal(child: string, parent: string): ShoalError {
  return refusal(`${child} cannot be Static unless ${parent} is too, since it moves with its parent.`);
}
