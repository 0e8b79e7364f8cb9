// Applies the commands that a parallel system queued, chunk by chunk, which is row order. It reuses its buffers, so
// that applying allocates nothing but a prefab's tree.
import { ComponentPart } from '../definitions/component.ts';
import type { Column, FieldList } from '../definitions/fields.ts';
import { emptyBlueprint, type Blueprint } from '../../features/hierarchy/prefab.ts';
import { isProvisional, NO_ENTITY, NO_ROW, type Entity } from '../entities/handles.ts';
import { formatCount, ShoalError, warn } from '../errors.ts';
import type { Arena } from '../memory/arena.ts';
import { Command, NO_PARENT } from '../../world/commands.ts';
import type { Edits } from '../entities/edits.ts';
import type { Stage } from '../context.ts';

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
  private hasWarnedOfLink = false;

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
      for (arena.beginReading(item); arena.hasMore;) {
        try {
          this.applyNext();
        } catch (thrown) {
          this.dropRefusedLink(thrown);
        }
      }
    }
    arena.clear();
  }

  /** Each command is read whole before it is applied, and a refusal changes nothing, so the stream can go on. */
  private dropRefusedLink(thrown: unknown): void {
    if (!(thrown instanceof ShoalError) || thrown.code !== 'INVALID_LINK') throw thrown;
    if (!this.hasWarnedOfLink) warn(`a queued command was dropped. ${thrown.message}`);
    this.hasWarnedOfLink = true;
  }

  private applyNext(): void {
    const command = this.arena.read();
    if (command === Command.spawn) return this.spawn();
    if (command === Command.spawnBlueprint) return this.spawnBlueprint();
    if (command === Command.emit) {
      const log = this.stage.events.logs[this.arena.read()];
      return log.append(this.readValues(log.type.list, this.values));
    }
    if (command === Command.incrementResource) {
      const { resource, scalars } = this.stage.resources.slots[this.arena.read()];
      return this.increment(resource.list, scalars, 0, true);
    }
    this.applyToRow(command, this.readRow());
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
    } else if (command === Command.addBlueprint) {
      const blueprint = this.readBlueprint();
      if (row >= 0 && this.admits(blueprint, blueprint.size - 1)) edits.build(blueprint, row, this.parentOf(blueprint));
    } else if (command >= Command.addChild) {
      this.link(command, row);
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
    this.spawned[this.spawnedCount++] = this.hasRoomFor(1) ? this.edits.spawn(this.parts, count) : NO_ENTITY;
  }

  private spawnBlueprint(): void {
    const blueprint = this.readBlueprint();
    const index = this.spawnedCount++;
    this.spawned[index] = NO_ENTITY;
    if (!this.admits(blueprint, blueprint.size)) return;
    this.spawned[index] = this.edits.build(blueprint, NO_ROW, this.parentOf(blueprint));
  }

  private parentOf({ parent }: Blueprint): number {
    return this.stage.table.rowOf(parent ?? NO_ENTITY);
  }

  /** A child whose parent has died is dropped, as it would have died with it. */
  private admits(blueprint: Blueprint, entities: number): boolean {
    return (blueprint.parent === undefined || this.parentOf(blueprint) >= 0) && this.hasRoomFor(entities);
  }

  private hasRoomFor(entities: number): boolean {
    const fits = this.edits.hasRoomFor(entities);
    if (!fits && this.droppedSpawns++ === 0) {
      const capacity = formatCount(this.stage.table.capacity);
      warn(`a queued spawn was dropped, since this world holds ${capacity}. Raise "capacity" in createWorld or play.`);
    }
    return fits;
  }

  private link(command: number, child: number): void {
    const { links } = this.edits;
    const parent = this.readRow();
    const keepWorld = this.arena.read() === 1;
    if (child < 0 || (parent < 0 && command !== Command.detach)) return;
    if (command === Command.addChild) links.addChild(parent, child);
    else if (command === Command.removeChild) links.removeChild(parent, child);
    else links.adopt(parent, child, keepWorld);
  }

  private increment(list: FieldList, columns: readonly Column[], row: number, present: boolean): void {
    const field = this.arena.read();
    const amount = this.arena.read();
    if (present) columns[field][row] = list.check(field, columns[field][row] + amount);
  }

  private readRow(): number {
    return this.stage.table.rowOf(this.resolve(this.arena.read()));
  }

  private readBlueprint(): Blueprint {
    const { arena } = this;
    const root = emptyBlueprint();
    const parent = arena.read();
    if (parent !== NO_PARENT) root.parent = this.resolve(parent) as Entity;
    const nodes = [root];
    for (const { parts, names, children } of nodes) {
      for (let left = arena.read(); left > 0; left--) {
        const { component } = this.stage.table.slots[arena.read()];
        parts.push(new ComponentPart(component, this.readValues(component.list, [])));
      }
      for (let left = arena.read(); left > 0; left--) {
        const child = emptyBlueprint();
        names.push(arena.read());
        children.push(child);
        nodes.push(child);
      }
    }
    root.size = nodes.length;
    return root;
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
