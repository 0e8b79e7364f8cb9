// What clients have been told of one component: a copy of its columns, compared with the real ones for each frame.
import type { Table } from '../../core/entities/table.ts';
import { Animation, ScrollingBackground } from '../../features/view/components.ts';
import type { SentComponent } from '../wire/catalogue.ts';
import type { FrameWriter } from '../wire/frame.ts';
import { isFiniteWord, type Shape, type Translate, type Words } from '../wire/shape.ts';

/** Fields that clients advance by themselves, at a rate. They are sent only when the game interferes with them. */
export const SELF_RUNNING = [
  { component: Animation, field: 'cell', rate: 'fps' },
  { component: ScrollingBackground, field: 'offset', rate: 'speed' },
];

/** A word as clients may have it: an entity that they cannot see is none, and a number that is not finite waits. */
export function publicWord(shape: Shape, field: number, word: number, before: number, visible: Translate): number {
  const kind = shape.kinds[field];
  if (kind === 'entity') return visible(word);
  return kind === 'float' && !isFiniteWord(word) ? before : word;
}

export class ComponentMirror {
  /** 1 for the rows where clients have the component. */
  readonly present: Uint8Array;
  private readonly copies: readonly Uint32Array[];
  private readonly hasEntities: boolean;
  private readonly running: { field: number; rate: ArrayLike<number> } | undefined;
  private readonly before: Words = [];
  private readonly after: Words = [];

  constructor(
    private readonly table: Table,
    private readonly sent: SentComponent,
    private readonly index: number,
    private readonly visible: Translate,
  ) {
    const { component, columns } = sent.slot;
    this.present = new Uint8Array(table.capacity);
    this.copies = sent.columns.map(() => new Uint32Array(table.capacity));
    this.hasEntities = sent.shape.kinds.includes('entity');
    const running = SELF_RUNNING.find((entry) => entry.component === component);
    this.running = running && { field: component.list.indexOf(running.field), rate: columns[running.rate] };
  }

  /** Marks the rows that `update` must look at. It goes a column at a time, since nearly all rows are unchanged. */
  markSuspects(rows: Uint32Array, holders: Uint32Array, suspects: Uint8Array): void {
    const { present, copies, hasEntities } = this;
    const { masks } = this.table;
    const { plane, bit } = this.sent.slot;
    let count = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const has = (masks[plane + row] & bit) !== 0 ? 1 : 0;
      // An entity field changes for clients when its entity stops being replicated.
      if (has !== present[row] || (has === 1 && hasEntities)) suspects[row] = 1;
      else if (has === 1) holders[count++] = row;
    }
    for (let field = 0; field < copies.length; field++) {
      const copy = copies[field];
      const column = this.sent.columns[field];
      for (let i = 0; i < count; i++) if (copy[holders[i]] !== column[holders[i]]) suspects[holders[i]] = 1;
    }
  }

  /** `wasSet` says that the game has called `set` or `add` for a self-running component of this row. */
  update(frame: FrameWriter, row: number, wasSet: boolean): void {
    const has = this.table.has(row, this.sent.slot);
    const had = this.present[row] !== 0;
    if (has) this.send(frame, row, had, wasSet);
    else if (had) frame.withoutComponent(this.table.handles[row], this.index);
    if (has !== had) this.present[row] = Number(has);
  }

  writeWhole(frame: FrameWriter, row: number, entity: number): void {
    if (this.present[row] === 0) return;
    this.copies.forEach((copy, i) => (this.after[i] = copy[row]));
    frame.component(entity, this.index, this.sent.shape, this.after);
  }

  private send(frame: FrameWriter, row: number, had: boolean, wasSet: boolean): void {
    const { copies, before, after, running } = this;
    const { shape, columns } = this.sent;
    const runsAlone = running && running.rate[row] !== 0 ? running.field : -1;
    let changed = !had || (wasSet && running !== undefined);
    for (let i = 0; i < copies.length; i++) {
      before[i] = had ? copies[i][row] : shape.defaults[i];
      copies[i][row] = after[i] = publicWord(shape, i, columns[i][row], before[i], this.visible);
      if (i !== runsAlone && after[i] !== before[i]) changed = true;
    }
    if (!changed) return;
    // The clients' value has run on, so it is not known here.
    if (running && had) before[running.field] = NaN;
    frame.component(this.table.handles[row], this.index, shape, after, before);
  }
}
