// Applies the commands that a parallel system queued, work item by work item, which is row order. It reuses its
// buffers, so that applying allocates nothing. Each command is read whole, even if its entity has died.
import { ComponentPart } from '../definitions/component.ts';
import type { Column, FieldList } from '../definitions/fields.ts';
import { holdsFloats } from '../definitions/resource.ts';
import type { Edits } from '../entities/edits.ts';
import { isProvisional, NO_ENTITY, type Entity } from '../entities/handles.ts';
import type { Store } from '../entities/store.ts';
import type { Slot, Table } from '../entities/table.ts';
import { formatCount, ShoalError, warn } from '../errors.ts';
import { MAX_UNWRITTEN, ROW_MASK, SPAWN_BATCH } from '../kernels/constants.ts';
import type { Events } from '../messages/events.ts';
import type { Resources, ResourceSlot } from '../messages/resources.ts';
import type { Pool } from '../threads/pool.ts';
import * as code from './codes.ts';
import { commands } from './memory.ts';
import type { CommandStream } from './stream.ts';

/** Fewer spawns are written before another thread could join in. */
const MIN_FORKED_SPAWNS = 64;
/** Freed rows are scattered, so they are fetched this many at a time. */
const PREFETCHED_SPAWNS = 32;

export class CommandReader {
  readonly table: Table;
  droppedSpawns = 0;
  /** What applies each of the features' commands. */
  readonly handlers: (() => void)[] = [];
  /** What the current work item's provisional handles stand for. */
  private readonly spawned: Entity[] = [];
  private spawnedCount = 0;
  /** How many entries the list of unwritten fields has. */
  private unwritten = 0;
  private quickSpawns = 0;
  private readonly unwrittenList: Int32Array;
  private readonly mask: Int32Array;
  /** Each component that requires another, with that other. */
  private readonly requirements: { by: Slot; required: Slot }[];
  private readonly parts: ComponentPart[] = [];
  /** For each position in `parts`, a part for each component that has stood there. */
  private readonly spareParts: ComponentPart[][] = [];
  private readonly values: number[] = [];
  private hasWarnedOfRefusal = false;

  constructor(
    private readonly stream: CommandStream,
    private readonly store: Store,
    private readonly resources: Resources,
    private readonly events: Events,
    private readonly edits: Edits,
    private readonly pool: Pool,
  ) {
    this.table = store.table;
    this.unwrittenList = store.heap.get(commands).unwritten;
    this.mask = new Int32Array(store.table.maskWords);
    this.requirements = this.table.slots.flatMap((by) =>
      (by.component.traits.requires ?? []).map((component) => ({ by, required: this.table.slotOf(component) })),
    );
  }

  apply(items: number): void {
    const { stream } = this;
    if (stream.isEmpty) return;
    this.store.heap.kernels.prefetchTargets(items);
    this.quickSpawns = 0;
    for (let item = 0; item < items; item++) {
      this.spawnedCount = 0;
      for (stream.beginReading(item); stream.hasMore;) {
        try {
          this.applyNext();
        } catch (thrown) {
          this.finishSpawns();
          this.dropRefused(thrown);
        }
      }
    }
    this.finishSpawns();
    stream.clear();
  }

  private beginSpawn(): void {
    const { mask, requirements, unwrittenList } = this;
    const position = this.read();
    for (let word = 0; word < mask.length; word++) mask[word] = this.read();
    if (!this.hasRoomFor(1)) return this.noteSpawn(NO_ENTITY);
    if (this.unwritten + requirements.length >= MAX_UNWRITTEN) this.finishSpawns();
    if (this.quickSpawns++ % PREFETCHED_SPAWNS === 0) this.store.allocator.prefetch(PREFETCHED_SPAWNS);
    const first = this.unwritten;
    unwrittenList[2 * this.unwritten++] = position;
    for (let i = 0; i < requirements.length; i++) {
      const { by, required } = requirements[i];
      if ((mask[by.word] & by.bit) === 0 || mask[required.word] & required.bit) continue;
      mask[required.word] |= required.bit;
      unwrittenList[2 * this.unwritten++] = ~required.index;
    }
    const entity = this.store.createUnwritten(mask);
    for (let i = first; i < this.unwritten; i++) unwrittenList[2 * i + 1] = entity & ROW_MASK;
    this.noteSpawn(entity);
  }

  private finishSpawns(): void {
    const { unwritten, store } = this;
    if (unwritten === 0) return;
    this.unwritten = 0;
    this.pool.inline = unwritten < MIN_FORKED_SPAWNS;
    this.pool.run(
      store.heap.kernels.finishSpawns,
      Math.ceil(unwritten / SPAWN_BATCH),
      unwritten,
      Number(store.clearsLeftovers),
    );
    this.pool.inline = false;
  }

  /** Another row's command may be the cause of a broken link rule, and a refusal changes nothing, so the stream goes on. */
  private dropRefused(thrown: unknown): void {
    if (!(thrown instanceof ShoalError) || thrown.code !== 'INVALID_LINK') throw thrown;
    if (!this.hasWarnedOfRefusal) warn(`a queued command was dropped. ${thrown.message}`);
    this.hasWarnedOfRefusal = true;
  }

  private applyNext(): void {
    const command = this.read();
    if (command === code.QUICK_SPAWN) {
      this.beginSpawn();
    } else if (command === code.SPAWN) {
      const count = this.readParts();
      this.noteSpawn(this.hasRoomFor(1) ? this.edits.spawn(this.parts, count) : NO_ENTITY);
    } else if (command === code.EMIT) {
      const log = this.events.logs[this.read()];
      const { list } = log.type;
      log.append(list.lists.length > 0 ? this.readWithItems(list) : this.readValues(list));
    } else if (command === code.INCREMENT_RESOURCE) {
      const { resource, scalars } = this.resources.slots[this.read()];
      this.increment(resource.list, scalars, 0, true);
    } else if (command === code.INCREMENT_ELEMENT) {
      this.incrementElement(this.resources.slots[this.read()]);
    } else if (command >= code.FIRST_FEATURE_CODE) {
      this.handlers[command - code.FIRST_FEATURE_CODE]();
    } else {
      this.applyToRow(command, this.readRow());
    }
  }

  private applyToRow(command: number, row: number): void {
    const { edits, table } = this;
    if (command === code.DESTROY) {
      if (row >= 0) edits.destroy(row);
    } else if (command === code.ADD) {
      const count = this.readParts();
      if (row >= 0) edits.add(row, this.parts, count);
    } else {
      const slot = table.slots[this.read()];
      const { list } = slot.component;
      const present = row >= 0 && table.has(row, slot);
      if (command === code.REMOVE) {
        if (present) edits.remove(row, slot);
      } else if (command === code.SET) {
        const values = this.readValues(list);
        if (present) edits.set(row, slot, values);
      } else {
        this.increment(list, slot.arrays, row, present);
        // Setting no field tells the watchers.
        if (present) edits.set(row, slot, list.parse(undefined));
      }
    }
  }

  private increment(list: FieldList, columns: readonly Column[], row: number, present: boolean): void {
    const field = this.read();
    const amount = this.read();
    if (present) columns[field][row] = list.check(field, columns[field][row] + amount);
  }

  private incrementElement({ resource, arrays }: ResourceSlot): void {
    const field = this.read();
    const amount = this.read();
    const at = this.read();
    const array = arrays[field] as Float64Array;
    const sum = array[at] + amount;
    array[at] = sum;
    const [name, { type }] = resource.arrays[field];
    if (holdsFloats(type) ? Number.isFinite(array[at]) : array[at] === sum) return;
    throw new ShoalError(
      'INVALID_VALUE',
      `${resource.name}.${name}[${at}] would be ${sum}, which its ${type.name} cannot hold.`,
    );
  }

  private readWithItems(list: FieldList): number[] {
    const values = this.readValues(list, []);
    for (const { field, kind } of list.lists)
      for (let i = 0; i < values[field]; i++) values.push(kind === 'entities' ? this.readEntity() : this.read());
    return values;
  }

  private readParts(): number {
    const count = this.read();
    for (let i = 0; i < count; i++) {
      const { component, index } = this.table.slots[this.read()];
      const part = ((this.spareParts[i] ??= [])[index] ??= new ComponentPart(component, []));
      this.readValues(component.list, part.values);
      this.parts[i] = part;
    }
    return count;
  }

  // For features' commands

  read(): number {
    return this.stream.read();
  }

  /** Reads an entity, which may be provisional. */
  readEntity(): Entity {
    const entity = this.read();
    if (!isProvisional(entity)) return entity as Entity;
    // Only a provisional handle can name a row that is still unwritten.
    this.finishSpawns();
    return entity <= this.spawnedCount ? this.spawned[entity - 1] : NO_ENTITY;
  }

  /** The same as a row, or −1 if it has died. */
  readRow(): number {
    return this.table.rowOf(this.readEntity());
  }

  /** Reads a value for each field. Without `into`, the next call overwrites the array. */
  readValues({ kinds }: FieldList, into = this.values): number[] {
    for (let i = 0; i < kinds.length; i++) into[i] = kinds[i] === 'entity' ? this.readEntity() : this.read();
    return into;
  }

  /** Says what the next provisional handle stands for. */
  noteSpawn(entity: Entity): void {
    this.spawned[this.spawnedCount++] = entity;
  }

  /** Counts a spawn that does not fit as dropped. */
  hasRoomFor(entities: number): boolean {
    const fits = this.edits.hasRoomFor(entities);
    if (!fits && this.droppedSpawns++ === 0) {
      const capacity = formatCount(this.table.capacity);
      warn(`a queued spawn was dropped, since this world holds ${capacity}. Raise "capacity" in createWorld or play.`);
    }
    return fits;
  }
}
