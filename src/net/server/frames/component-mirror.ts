// What clients have been told of one component: a copy, compared with its columns in a row that has changed.
import type { Selector } from '../../../core/entities/filter.ts';
import type { Table } from '../../../core/entities/table.ts';
import { Camera } from '../../../features/drawing/view/components.ts';
import type { SentComponent } from '../../wire/catalogue.ts';
import type { RecordWriter } from '../../wire/frame.ts';
import { isFiniteWord, type Shape, type Translate, type Words } from '../../wire/shape.ts';
import type { Cameras } from './cameras.ts';
import { SELF_RUNNING } from './self-running.ts';

/** A word as clients may have it: an entity that they cannot see is none, and a number that is not finite waits. */
export function publicWord(shape: Shape, field: number, word: number, before: number, visible: Translate): number {
  const kind = shape.kinds[field];
  if (kind === 'entity') return visible(word);
  return kind === 'float' && !isFiniteWord(word) ? before : word;
}

export class ComponentMirror {
  /** 1 for the rows where clients have the component. */
  readonly present: Uint8Array;
  /** A row's fields lie together, since they are read for one row at a time. */
  private readonly copies: Uint32Array;
  private readonly width: number;
  /** Rows whose component is kept from clients. */
  private readonly withheld: ReadonlySet<number> | undefined;
  private readonly running: { field: number; rate: ArrayLike<number> } | undefined;
  private readonly before: Words = [];
  private readonly after: Words = [];

  constructor(
    private readonly table: Table,
    private readonly sent: SentComponent,
    private readonly index: number,
    private readonly visible: Translate,
    cameras: Cameras,
  ) {
    const { component, columns } = sent.slot;
    this.present = new Uint8Array(table.capacity);
    this.width = sent.columns.length;
    this.copies = new Uint32Array(table.capacity * this.width);
    this.withheld = component === Camera ? cameras.abandoned : undefined;
    const running = SELF_RUNNING.find((entry) => entry.component === component);
    this.running = running && { field: component.list.indexOf(running.field), rate: columns[running.rate] };
  }

  /** An entity field changes for clients when its entity starts or stops being replicated. This marks those rows. */
  markDangling(selector: Selector, marks: Uint8Array, mark: number): void {
    const { present, visible, copies, width } = this;
    const { shape, columns, slot } = this.sent;
    shape.kinds.forEach((kind, field) => {
      if (kind !== 'entity') return;
      const column = columns[field];
      for (const row of selector.borrow({ all: [slot.component] })) {
        if (present[row] !== 0 && copies[row * width + field] !== visible(column[row])) marks[row] |= mark;
      }
    });
  }

  /** `wasSet` says that the game has written a self-running field of this row. */
  update(records: RecordWriter, row: number, wasSet: boolean): void {
    const has = this.table.has(row, this.sent.slot) && !this.withheld?.has(row);
    const had = this.present[row] !== 0;
    if (has) this.send(records, row, had, wasSet);
    else if (had) records.withoutComponent(this.table.handles[row], this.index);
    if (has !== had) this.present[row] = Number(has);
  }

  writeWhole(records: RecordWriter, row: number, entity: number): void {
    if (this.present[row] === 0) return;
    for (let i = 0; i < this.width; i++) this.after[i] = this.copies[row * this.width + i];
    records.component(entity, this.index, this.sent.shape, this.after);
  }

  private send(records: RecordWriter, row: number, had: boolean, wasSet: boolean): void {
    const { copies, width, before, after, running } = this;
    const { shape, columns } = this.sent;
    const runsAlone = running && running.rate[row] !== 0 ? running.field : -1;
    let changed = !had || (wasSet && running !== undefined);
    for (let i = 0; i < width; i++) {
      before[i] = had ? copies[row * width + i] : shape.defaults[i];
      copies[row * width + i] = after[i] = publicWord(shape, i, columns[i][row], before[i], this.visible);
      if (i !== runsAlone && after[i] !== before[i]) changed = true;
    }
    if (!changed) return;
    // The clients' value has run on, so it is not known here.
    if (running && had) before[running.field] = NaN;
    records.component(this.table.handles[row], this.index, shape, after, before);
  }
}
