// Applies the commands that a parallel system queued, chunk by chunk, which is row order. It reuses its buffers, so
// that applying allocates nothing.
import { ComponentPart } from '../definitions/component.ts';
import type { Column, FieldList } from '../definitions/fields.ts';
import { isProvisional, NO_ENTITY, type Entity } from '../entities/handles.ts';
import { formatCount, warn } from '../errors.ts';
import type { Arena } from '../memory/arena.ts';
import { Command } from '../systems/commands.ts';
import type { Edits } from './edits.ts';
import type { Stage } from './stage.ts';

export class CommandReader {
  droppedSpawns = 0;
  private readonly arena: Arena;
  /** What the current chunk's provisional handles stand for. */
  private readonly spawned: Entity[] = [];
  private spawnedCount = 0;
  private readonly parts: ComponentPart[] = [];
  /** For each position in `parts`, a part for each component that has stood there. */
  private readonly spareParts: ComponentPart[][] = [];
  private readonly values: number[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly edits: Edits,
  ) {
    this.arena = stage.commandArena;
  }

  apply(items: number): void {
    const { arena } = this;
    if (arena.isEmpty) return;
    for (let item = 0; item < items; item++) {
      this.spawnedCount = 0;
      for (arena.beginReading(item); arena.hasMore;) this.applyNext();
    }
    arena.clear();
  }

  private applyNext(): void {
    const command = this.arena.read();
    if (command === Command.spawn) return this.spawn();
    if (command === Command.emit) {
      const log = this.stage.events.logs[this.arena.read()];
      return log.append(this.readValues(log.type.list, this.values));
    }
    if (command === Command.incrementResource) {
      const { resource, scalars } = this.stage.resources.slots[this.arena.read()];
      return this.increment(resource.list, scalars, 0, true);
    }
    this.applyToRow(command, this.stage.table.rowOf(this.resolve(this.arena.read())));
  }

  /** Reads the whole command even if its entity has died, in which case `row` is −1. */
  private applyToRow(command: number, row: number): void {
    const { edits } = this;
    const { table } = this.stage;
    if (command === Command.destroy) {
      if (row >= 0) edits.destroy(row);
    } else if (command === Command.add) {
      const count = this.readParts();
      if (row >= 0) edits.add(row, this.parts, count);
    } else {
      const slot = table.slots[this.arena.read()];
      const present = row >= 0 && table.has(row, slot);
      if (command === Command.increment) {
        this.increment(slot.component.list, slot.arrays, row, present);
        if (present) edits.set(row, slot, slot.component.list.parse(undefined));
      } else if (command === Command.remove) {
        if (present) edits.remove(row, slot);
      } else {
        const values = this.readValues(slot.component.list, this.values);
        if (present && command === Command.teleport) edits.teleport(row, values);
        else if (present) edits.set(row, slot, values);
      }
    }
  }

  private spawn(): void {
    const count = this.readParts();
    const fits = this.edits.hasRoomFor(1);
    this.spawned[this.spawnedCount++] = fits ? this.edits.spawn(this.parts, count) : NO_ENTITY;
    if (fits || this.droppedSpawns++ > 0) return;
    const capacity = formatCount(this.stage.table.capacity);
    warn(`a queued spawn was dropped, since this world holds ${capacity}. Raise "capacity" in createWorld or play.`);
  }

  private increment(list: FieldList, columns: readonly Column[], row: number, present: boolean): void {
    const field = this.arena.read();
    const amount = this.arena.read();
    if (present) columns[field][row] = list.check(field, columns[field][row] + amount);
  }

  private readParts(): number {
    const count = this.arena.read();
    for (let i = 0; i < count; i++) {
      const { component, index } = this.stage.table.slots[this.arena.read()];
      const part = ((this.spareParts[i] ??= [])[index] ??= new ComponentPart(component, []));
      this.readValues(component.list, part.values);
      this.parts[i] = part;
    }
    return count;
  }

  private readValues({ kinds }: FieldList, into: number[]): number[] {
    for (let i = 0; i < kinds.length; i++) {
      const value = this.arena.read();
      into[i] = kinds[i] === 'entity' ? this.resolve(value) : value;
    }
    return into;
  }

  private resolve(entity: number): number {
    if (!isProvisional(entity)) return entity;
    return entity <= this.spawnedCount ? this.spawned[entity - 1] : NO_ENTITY;
  }
}
