// Checks commands as they are queued, and writes them to the stream of this thread's work item. reader.ts applies them.
import { checkInteger, isFloat32, refuse } from '../checks.ts';
import type { AnyComponent, ComponentPart } from '../definitions/component.ts';
import type { GameEvent } from '../definitions/event.ts';
import type { FieldList } from '../definitions/fields.ts';
import { holdsFloats, type Resource } from '../definitions/resource.ts';
import { isProvisional, type Entity } from '../entities/handles.ts';
import { checkValues, writableSlot } from '../entities/parts.ts';
import type { Table } from '../entities/table.ts';
import { describe, ShoalError } from '../errors.ts';
import type { Events } from '../messages/events.ts';
import type { Resources } from '../messages/resources.ts';
import * as code from './codes.ts';
import type { CommandStream } from './stream.ts';

export class CommandWriter {
  /** How many provisional handles the current work item has been given. */
  spawned = 0;
  private readonly mask: Int32Array;

  constructor(
    readonly stream: CommandStream,
    private readonly side: CommandStream | undefined,
    readonly table: Table,
    private readonly resources: Resources,
    private readonly events: Events,
    private readonly featureCommands: readonly object[],
  ) {
    this.mask = new Int32Array(table.maskWords);
  }

  begin(item: number): void {
    this.spawned = 0;
    this.stream.beginWriting(item);
    this.side?.beginSide();
  }

  /** The parts here and in `add` have passed `arePlain`. */
  spawn(parts: readonly ComponentPart[]): Entity {
    if (this.side && !parts.some(namesProvisional)) {
      this.writeQuickSpawn(parts, this.side);
    } else {
      this.stream.write(code.SPAWN);
      this.writeParts(parts);
    }
    return this.nextProvisional();
  }

  private writeQuickSpawn(parts: readonly ComponentPart[], side: CommandStream): void {
    const { stream, mask } = this;
    stream.write(code.QUICK_SPAWN);
    stream.write(side.write(parts.length));
    for (let i = 0; i < parts.length; i++) {
      const { index, word, bit } = this.table.slotOf(parts[i].component);
      side.write(mask[word] & bit ? ~index : index);
      side.writeAll(parts[i].values);
      mask[word] |= bit;
    }
    for (let word = 0; word < mask.length; word++) {
      stream.write(mask[word]);
      mask[word] = 0;
    }
  }

  destroy(entity: Entity): void {
    this.start(code.DESTROY, entity);
  }

  add(entity: Entity, parts: readonly ComponentPart[]): void {
    this.start(code.ADD, entity);
    this.writeParts(parts);
  }

  remove(entity: Entity, component: AnyComponent): void {
    const { index } = writableSlot(this.table, component);
    this.start(code.REMOVE, entity);
    this.stream.write(index);
  }

  set(entity: Entity, component: AnyComponent, values: object): void {
    const slot = writableSlot(this.table, component);
    const parsed = checkValues(slot, component.list.parse(values));
    this.start(code.SET, entity);
    this.stream.write(slot.index);
    this.writeNumbers(parsed);
  }

  emit(event: GameEvent): void {
    const { index } = this.events.logFor(event);
    this.stream.write(code.EMIT);
    this.stream.write(index);
    this.writeNumbers(event.values);
  }

  increment(entity: Entity, component: AnyComponent, name: string, amount: unknown): void {
    const { index } = writableSlot(this.table, component);
    const field = checkIncrement(component.list, name, amount);
    this.start(code.INCREMENT, entity);
    this.writeIncrement(index, field, amount as number);
  }

  incrementResource(resource: Resource, name: string, amount: unknown): void {
    const { index } = this.resources.slotOf(resource);
    if (arrayIndexOf(resource, name) >= 0) {
      const advice = `Name the element too: increment(${resource.name}, '${name}', index, amount).`;
      throw new ShoalError('INVALID_ARGUMENT', `${resource.name}.${name} is an array. ${advice}`);
    }
    const field = checkIncrement(resource.list, name, amount);
    this.stream.write(code.INCREMENT_RESOURCE);
    this.writeIncrement(index, field, amount as number);
  }

  incrementElement(resource: Resource, name: string, element: unknown, amount: unknown): void {
    const { index } = this.resources.slotOf(resource);
    const field = arrayIndexOf(resource, name);
    if (field < 0) {
      const advice = `Give no index: increment(${resource.name}, '${name}', amount).`;
      throw new ShoalError('INVALID_ARGUMENT', `${resource.name}.${name} is not an array. ${advice}`);
    }
    const { type, length } = resource.arrays[field][1];
    const at = checkInteger('the index of an increment', element, 0, length - 1);
    checkAmount(resource.name, name, holdsFloats(type), amount);
    this.stream.write(code.INCREMENT_ELEMENT);
    this.writeIncrement(index, field, amount as number);
    this.stream.write(at);
  }

  // For features. They check every argument before `open`, so that a refusal leaves no half command in the stream.

  /** Starts one of a feature's commands. Its `apply` must read exactly what is written next. */
  open(command: object): void {
    this.stream.write(code.FIRST_FEATURE_CODE + this.featureCommands.indexOf(command));
  }

  write(value: number): void {
    this.stream.write(value);
  }

  writeNumbers(values: readonly number[]): void {
    this.stream.writeAll(values);
  }

  writeParts(parts: readonly ComponentPart[]): void {
    this.stream.write(parts.length);
    for (let i = 0; i < parts.length; i++) {
      const { component, values } = parts[i];
      this.stream.write(this.table.slotOf(component).index);
      this.writeNumbers(values);
    }
  }

  /** The handle that stands for the entity of the spawn just written. */
  nextProvisional(): Entity {
    return ++this.spawned as Entity;
  }

  checkEntity(entity: Entity): Entity {
    if (typeof entity !== 'number' || entity >>> 0 !== entity) refuse("a command's target", 'an entity', entity);
    if (isProvisional(entity) && entity > this.spawned) {
      throw new ShoalError('INVALID_ARGUMENT', `${entity} is not an entity. If it is a row, pass tick.entityAt(row).`);
    }
    return entity;
  }

  private start(command: number, entity: Entity): void {
    this.checkEntity(entity);
    this.stream.write(command);
    this.stream.write(entity);
  }

  private writeIncrement(index: number, field: number, amount: number): void {
    this.stream.write(index);
    this.stream.write(field);
    this.stream.write(amount);
  }
}

function namesProvisional({ component, values }: ComponentPart): boolean {
  const { entityFields } = component.list;
  for (let i = 0; i < entityFields.length; i++) if (isProvisional(values[entityFields[i]])) return true;
  return false;
}

/** The place of a field among a resource's arrays, or −1 if it is a scalar. */
function arrayIndexOf({ name: owner, fields, arrays }: Resource, name: string): number {
  if (Object.hasOwn(fields, name)) return arrays.findIndex((array) => array[0] === name);
  const known = Object.keys(fields).join(', ') || 'none';
  throw new ShoalError('UNKNOWN_FIELD', `${owner} has no field ${describe(name)}. Its fields are: ${known}.`);
}

/** Returns the field's index. */
function checkIncrement(list: FieldList, name: string, amount: unknown): number {
  const field = list.indexOf(name);
  const kind = list.kinds[field];
  if (kind === 'entity') {
    throw new ShoalError('INVALID_ARGUMENT', `${list.owner}.${name} holds an entity, so it cannot be incremented.`);
  }
  checkAmount(list.owner, name, kind === 'float', amount);
  return field;
}

function checkAmount(owner: string, field: string, isFloat: boolean, amount: unknown): void {
  if (isFloat ? isFloat32(amount) : Number.isInteger(amount)) return;
  refuse(`the amount to add to ${owner}.${field}`, isFloat ? 'a finite number' : 'a whole number', amount);
}
