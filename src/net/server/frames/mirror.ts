// One copy of what clients have been told of the entities, which they all share. Each frame's changes are found and
// encoded once, however many clients there are, and a client that lacks an entity is sent the mirror's copy of it.
import type { Slot, Table } from '../../../core/entities/table.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { Child, Parent, WorldTransform } from '../../../features/physics/hierarchy/components.ts';
import { Transform } from '../../../features/physics/movement/components.ts';
import { movementMemory } from '../../../features/physics/movement/memory.ts';
import { Owner, Replicated } from '../../../features/gameplay/replication/components.ts';
import type { Catalogue } from '../../wire/catalogue.ts';
import { RecordWriter, type FrameWriter } from '../../wire/frame.ts';
import type { Cameras } from './cameras.ts';
import { ChangeFinder } from './change-finder.ts';
import { ComponentMirror } from './component-mirror.ts';
import { PoseMirror } from './pose-mirror.ts';
import { watchSelfRunning } from './self-running.ts';

// Why a row must be looked at.
const MOVED = 1;
const EDITED = 2;
/** It has another entity, components, parent or owner, or an ancestor has. */
const RESTRUCTURED = 4;
const RESOLVED = 8;
const JUMPED = 16;
/** The game has written a self-running field. */
const WAS_SET = 32;

export class Mirror {
  readonly poses: PoseMirror;
  /** By row: the entity that clients may know there, the one that they knew before this frame, and its parent. */
  readonly known: Uint32Array;
  readonly knownBefore: Uint32Array;
  readonly parents: Uint32Array;
  /** The rows that may have changed in this frame, ascending. By row, `marks` says why. */
  touched: Uint32Array = new Uint32Array(0);
  readonly marks: Uint8Array;
  /** After a reset the same handles name other entities. */
  wasReset = false;
  /** One past the highest row that has ever been in use. */
  rowCount = 0;

  private readonly table: Table;
  private readonly finder: ChangeFinder;
  private readonly components: readonly ComponentMirror[];
  private readonly records = new RecordWriter();
  private recordBytes: Uint8Array = new Uint8Array(0);
  /** By touched row, where its record starts and ends in `recordBytes`. */
  private readonly recordStarts: Uint32Array;
  private readonly recordEnds: Uint32Array;
  /** Marks for the next frame. */
  private readonly wasSet: Uint8Array;
  private readonly unsettled: Uint32Array;
  private unsettledCount = 0;
  private readonly jumped: Uint8Array;
  private readonly slots: Record<'child' | 'parent' | 'replicated', Slot>;
  private resets = 0;

  constructor(
    private readonly simulation: Simulation,
    catalogue: Catalogue,
    private readonly cameras: Cameras,
  ) {
    const { table, heap } = simulation.context;
    const byRow = (): Uint32Array => new Uint32Array(table.capacity);
    this.table = table;
    this.slots = { child: table.slotOf(Child), parent: table.slotOf(Parent), replicated: table.slotOf(Replicated) };
    this.poses = new PoseMirror(table);
    this.components = catalogue.components.map((sent, i) => new ComponentMirror(table, sent, i, this.visible, cameras));
    [this.known, this.knownBefore, this.parents] = [byRow(), byRow(), byRow()];
    [this.recordStarts, this.recordEnds, this.unsettled] = [byRow(), byRow(), byRow()];
    this.jumped = heap.get(movementMemory).jumped;
    this.wasSet = watchSelfRunning(simulation);
    this.finder = watchColumns(table, catalogue);
    this.marks = this.finder.marks;
  }

  /** The entity if clients may have it, or else 0. */
  readonly visible = (entity: number): number => (this.known[entity & ROW_MASK] === entity ? entity : 0);

  /** Catches up with the world. */
  update(): void {
    const { finder, marks, known, knownBefore, simulation } = this;
    for (let i = 0; i < this.touched.length; i++) {
      const row = this.touched[i];
      if (marks[row] !== MOVED) knownBefore[row] = known[row];
      marks[row] = 0;
    }
    const rowCount = (this.rowCount = Math.max(this.rowCount, this.table.rowCount));
    this.wasReset = this.resets !== simulation.resets;
    this.resets = simulation.resets;
    if (this.wasReset) marks.fill(RESTRUCTURED, 0, rowCount);
    finder.takeFlags(this.jumped, rowCount, JUMPED);
    finder.takeFlags(this.wasSet, rowCount, WAS_SET);
    finder.compare(rowCount);
    for (let i = 0; i < this.unsettledCount; i++) marks[this.unsettled[i]] |= MOVED;
    for (const row of this.cameras.rows) marks[row] |= EDITED;
    this.touched = finder.marked(rowCount);
    if (this.resolveAll()) {
      for (const component of this.components) component.markDangling(simulation.selector, marks, EDITED);
      this.touched = finder.marked(rowCount);
    }

    this.unsettledCount = 0;
    this.poses.beginFrame();
    for (let i = 0; i < this.touched.length; i++) this.updateRow(this.touched[i]);
    this.recordBytes = this.records.take();
  }

  /** Whether the entity that clients knew in a row before this frame is no longer there. */
  isReplaced(row: number): boolean {
    return this.wasReset || this.known[row] !== this.knownBefore[row];
  }

  /** Whether that entity has been destroyed, rather than kept from clients. */
  hasDied(row: number): boolean {
    return this.wasReset || this.table.handles[row] !== this.knownBefore[row];
  }

  /** Whether this frame has a record or a reliable pose for a touched row. */
  hasChanges(row: number): boolean {
    return this.hasRecord(row) || this.poses.isSentReliably(row);
  }

  /** Whether a touched row is as it was but for its pose. */
  hasOnlyMoved(row: number): boolean {
    return (this.marks[row] & RESTRUCTURED) === 0 && !this.hasRecord(row);
  }

  /** What is new about a touched row, but for a loose pose. Rows must be written in ascending order. */
  writeChanges(frame: FrameWriter, row: number): void {
    if (this.hasRecord(row))
      frame.entities.next().raw(this.recordBytes.subarray(this.recordStarts[row], this.recordEnds[row]));
    this.poses.writeChanges(frame.poses, row);
  }

  /** All of a row's entity, for a client that lacks it. */
  writeWhole({ entities, poses }: FrameWriter, row: number): void {
    const entity = this.known[row];
    entities.open(entity);
    if (this.parents[row] !== 0) entities.parent(entity, this.parents[row]);
    for (const component of this.components) component.writeWhole(entities, row, entity);
    entities.close();
    this.poses.writeWhole(poses, row);
  }

  /** Decides anew which of the restructured rows are replicated. Returns whether there were any. */
  private resolveAll(): boolean {
    const { touched, marks, known, table } = this;
    const { child, parent, replicated } = this.slots;
    const pending: number[] = [];
    let any = false;
    for (let i = 0; i < touched.length; i++) {
      if ((marks[touched[i]] & (RESTRUCTURED | RESOLVED)) !== RESTRUCTURED) continue;
      any = true;
      const above = this.parentOf(touched[i]) & ROW_MASK;
      // Its parent is visited later, and that visit covers the whole subtree.
      if (table.has(touched[i], child) && (marks[above] & RESTRUCTURED) !== 0) continue;
      for (let row: number | undefined = touched[i]; row !== undefined; row = pending.pop()) {
        marks[row] |= RESTRUCTURED | RESOLVED;
        known[row] = table.has(row, replicated) || this.visible(this.parentOf(row)) !== 0 ? table.handles[row] : 0;
        let at = table.has(row, parent) ? parent.columns.firstChild[row] : 0;
        for (; at !== 0; at = child.columns.nextSibling[at & ROW_MASK]) pending.push(at & ROW_MASK);
      }
    }
    return any;
  }

  private hasRecord(row: number): boolean {
    return this.marks[row] !== MOVED && this.recordEnds[row] > this.recordStarts[row];
  }

  private parentOf(row: number): number {
    const { child } = this.slots;
    return this.table.has(row, child) ? child.columns.parent[row] : 0;
  }

  private updateRow(row: number): void {
    const { records, poses } = this;
    const marks = this.marks[row];
    const entity = this.known[row];
    const parent = this.parentOf(row);
    if (marks !== MOVED) {
      this.recordStarts[row] = records.length;
      this.updateRecord(row, entity, parent && this.visible(parent), marks);
      this.recordEnds[row] = records.length;
    }
    const isOrphan = parent !== 0 && this.parents[row] === 0;
    if (entity !== 0 && !poses.update(row, isOrphan)) this.unsettled[this.unsettledCount++] = row;
  }

  private updateRecord(row: number, entity: number, parent: number, marks: number): void {
    const { records, components, poses } = this;
    if (this.isReplaced(row)) {
      this.parents[row] = 0;
      for (const component of components) component.present[row] = 0;
      poses.forget(row);
      if (entity !== 0) records.open(entity);
    }
    if (entity === 0) return;
    const relinked = parent !== this.parents[row];
    if (relinked) records.parent(entity, (this.parents[row] = parent));
    for (let i = 0; i < components.length; i++) components[i].update(records, row, (marks & WAS_SET) !== 0);
    records.close();
    if (relinked || (marks & JUMPED) !== 0) poses.forget(row);
  }
}

function watchColumns(table: Table, catalogue: Catalogue): ChangeFinder {
  const { masks, maskWords, rowStride } = table;
  const [transform, composed, child, owner] = [Transform, WorldTransform, Child, Owner].map((each) =>
    table.slotOf(each),
  );
  const planes = Array.from({ length: maskWords }, (_, word) =>
    masks.subarray(word * rowStride, (word + 1) * rowStride),
  );
  const finder = new ChangeFinder(table);
  finder.watch(undefined, [table.handles, ...planes], RESTRUCTURED);
  finder.watch(child, [child.columns.parent], RESTRUCTURED);
  finder.watch(owner, [owner.columns.client], RESTRUCTURED);
  finder.watch(
    transform,
    ['x', 'y', 'rotation'].map((name) => transform.columns[name]),
    MOVED,
  );
  finder.watch(
    composed,
    ['x', 'y', 'xx', 'xy'].map((name) => composed.columns[name]),
    MOVED,
  );
  for (const { slot, columns } of catalogue.components) finder.watch(slot, columns, EDITED);
  return finder;
}
