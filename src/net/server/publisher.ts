// Turns the world into frames. It keeps one mirror of what has been sent, which every client shares: a frame is found
// and encoded once, however many clients there are, and a newcomer is sent the mirror itself.
import type { Slot, Table } from '../../core/entities/table.ts';
import { Child, Parent } from '../../features/hierarchy/components.ts';
import { ROW_MASK } from '../../core/kernels/constants.ts';
import { Replicated } from '../../features/replication/components.ts';
import type { Simulation } from '../../core/simulation.ts';
import { Writer } from '../wire/bytes.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import { FrameWriter } from '../wire/frame.ts';
import { ComponentMirror, SELF_RUNNING } from './component-mirror.ts';
import { PoseMirror } from './pose-mirror.ts';
import { ResourceMirror } from './resource-mirror.ts';
import { movementMemory } from '../../features/movement/memory.ts';

export class Publisher {
  readonly poses: PoseMirror;
  private readonly table: Table;
  private readonly components: readonly ComponentMirror[];
  private readonly resources: readonly ResourceMirror[];
  private readonly frame = new FrameWriter();
  /** The events since the last frame began, encoded. */
  private readonly events: Uint8Array[] = [];
  private readonly out = new Writer();
  /** The rows that clients have, ascending. By row: the entity that they know there, and its parent. */
  private rows = new Uint32Array(0);
  private readonly known: Uint32Array;
  private readonly parents: Uint32Array;
  /** By row: the entity that this frame includes. */
  private readonly included: Uint32Array;
  private readonly jumped: Uint8Array;
  private readonly wasSet: Uint8Array;
  private readonly suspects: Uint8Array;
  private readonly scratch: Uint32Array;
  private readonly child: Slot;
  private resets = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly catalogue: Catalogue,
  ) {
    const { table, heap } = simulation.context;
    this.table = table;
    this.poses = new PoseMirror(table);
    this.components = catalogue.components.map((sent, i) => new ComponentMirror(table, sent, i, this.visible));
    this.resources = catalogue.resources.map((sent, i) => new ResourceMirror(sent, i, this.visible));
    [this.known, this.parents, this.included, this.scratch] = [0, 1, 2, 3].map(() => new Uint32Array(table.capacity));
    this.jumped = heap.get(movementMemory).jumped;
    this.wasSet = new Uint8Array(table.capacity);
    this.suspects = new Uint8Array(table.capacity);
    this.child = table.slotOf(Child);
    const bits = SELF_RUNNING.reduce((mask, { component }) => mask | table.slotOf(component).bit, 0);
    simulation.store.watch({ rowBits: bits, changeBits: bits, changed: (row) => void (this.wasSet[row] = 1) });
  }

  /** The entity if clients have it, or else 0. */
  readonly visible = (entity: number): number => (this.included[entity & ROW_MASK] === entity ? entity : 0);

  /** Keeps the last tick's events for the next frame. */
  gatherEvents(beginsFrame: boolean): void {
    if (beginsFrame) this.events.length = 0;
    this.catalogue.events.forEach(({ type, shape }, index) => {
      const seen = this.simulation.context.events.logOf(type).read() as Record<string, Float32Array> & {
        count: number;
      };
      for (let i = 0; i < seen.count; i++) {
        const values = type.list.names.map((name) => (Number.isFinite(seen[name][i]) ? seen[name][i] : NaN));
        shape.write(this.out.varint(index), shape.wordsOf(values));
        this.events.push(this.out.take());
      }
    });
  }

  /** The changes since the last call, if there are any besides loose poses. */
  publish(tick: number): Uint8Array | undefined {
    const { frame, known, included } = this;
    const before = this.rows;
    this.findRows();
    // After a reset the same handles name other entities, so clients start afresh.
    const wasReset = this.resets !== this.simulation.resets;
    this.resets = this.simulation.resets;
    for (let i = 0; i < before.length; i++) {
      if (wasReset || known[before[i]] !== included[before[i]]) this.remove(before[i]);
    }
    for (const component of this.components) component.markSuspects(this.rows, this.scratch, this.suspects);
    this.poses.beginFrame();
    for (let i = 0; i < this.rows.length; i++) this.update(this.rows[i]);
    for (const marks of [this.jumped, this.wasSet, this.suspects]) marks.fill(0, 0, this.table.rowCount);
    for (const resource of this.resources) resource.update(frame);
    for (const event of this.events) frame.events.next().raw(event);
    return frame.isEmpty ? undefined : frame.take(tick);
  }

  /** All that has been published, as one frame, with the latest frame's events. */
  whole(tick: number): Uint8Array {
    const frame = new FrameWriter();
    for (const row of this.rows) {
      const entity = this.known[row];
      frame.entity(entity);
      if (this.parents[row] !== 0) frame.parent(entity, this.parents[row]);
      for (const component of this.components) component.writeWhole(frame, row, entity);
      this.poses.writeWhole(frame.poses, row);
    }
    for (const resource of this.resources) resource.writeWhole(frame);
    for (const event of this.events) frame.events.next().raw(event);
    return frame.take(tick);
  }

  /** The entities marked Replicated, and all their descendants. */
  private findRows(): void {
    const { included, table, child } = this;
    const { selector } = this.simulation;
    for (let i = 0; i < this.rows.length; i++) included[this.rows[i]] = 0;
    const marked = selector.borrow({ all: [Replicated] }).slice();
    for (let i = 0; i < marked.length; i++) included[marked[i]] = table.handles[marked[i]];

    const parent = table.slotOf(Parent);
    const descendants: number[] = [];
    const pending: number[] = Array.from(selector.borrow({ all: [Replicated, Parent] }));
    for (let row = pending.pop(); row !== undefined; row = pending.pop()) {
      for (let at = parent.columns.firstChild[row]; at !== 0; at = child.columns.nextSibling[at & ROW_MASK]) {
        if (included[at & ROW_MASK] === at) continue;
        included[at & ROW_MASK] = at;
        descendants.push(at & ROW_MASK);
        if (table.has(at & ROW_MASK, parent)) pending.push(at & ROW_MASK);
      }
    }
    this.rows = descendants.length === 0 ? marked : Uint32Array.from([...marked, ...descendants]).sort();
  }

  private remove(row: number): void {
    this.frame.removed.next().u32(this.known[row]);
    this.known[row] = this.parents[row] = 0;
    for (const component of this.components) component.present[row] = 0;
    this.poses.forget(row);
  }

  private update(row: number): void {
    const { frame, table, components, child } = this;
    const entity = table.handles[row];
    if (this.known[row] === 0) frame.entity((this.known[row] = entity));

    const parent = table.has(row, child) ? child.columns.parent[row] : 0;
    const shown = parent && this.visible(parent);
    const relinked = shown !== this.parents[row];
    if (relinked) frame.parent(entity, (this.parents[row] = shown));
    if (this.suspects[row] !== 0 || this.wasSet[row] !== 0) {
      for (let i = 0; i < components.length; i++) components[i].update(frame, row, this.wasSet[row] !== 0);
    }
    if (relinked || this.jumped[row] !== 0) this.poses.forget(row);
    this.poses.update(frame.poses, row, shown !== parent);
  }
}
