// A parallel system cannot change the world's structure, so it queues commands. Each is checked when it is queued, and
// written as numbers to its chunk's stream: a code, then its arguments. command-reader.ts applies them.
import { checkFinite, checkKeys, isFloat32, refuse } from '../core/checks.ts';
import type { AnyComponent, Component, ComponentPart, Part } from '../core/definitions/component.ts';
import type { GameEvent } from '../core/definitions/event.ts';
import type { FieldList, Fields, SomeValues } from '../core/definitions/fields.ts';
import { nodesOf, type Blueprint } from '../features/hierarchy/prefab.ts';
import type { Resource, ResourceFields } from '../core/definitions/resource.ts';
import { isProvisional, NO_ENTITY, type Entity } from '../core/entities/handles.ts';
import type { Table } from '../core/entities/table.ts';
import { ShoalError } from '../core/errors.ts';
import type { Arena } from '../core/memory/arena.ts';
import type { Events } from '../core/messages/events.ts';
import type { Resources } from '../core/messages/resources.ts';
import { Transform } from '../features/movement/components.ts';
import { arePlain, checkedBlueprint, writableSlot } from '../core/entities/parts.ts';

export const Command = {
  spawn: 0,
  destroy: 1,
  add: 2,
  remove: 3,
  set: 4,
  teleport: 5,
  emit: 6,
  increment: 7,
  incrementResource: 8,
  spawnBlueprint: 9,
  addBlueprint: 10,
  addChild: 11,
  adopt: 12,
  detach: 13,
  removeChild: 14,
} as const;

/** A position in world units. */
export interface Point {
  x: number;
  y: number;
  z?: number;
}

const POINT_KEYS = ['x', 'y', 'z'];

/** A checked point as values for `Transform`. */
export function positionValues(to: Point): number[] {
  checkKeys('a position', to, POINT_KEYS);
  checkFinite('x', to.x);
  checkFinite('y', to.y);
  return Transform.list.parse(to);
}

/** What `adopt` and `detach` take. */
export interface LinkOptions {
  /** Rewrites the child's `Transform` so that it stays where it is. Otherwise its local values are kept. */
  keepWorld?: boolean;
}

const LINK_KEYS = ['keepWorld'];

export function keepsWorld(options: LinkOptions | undefined): boolean {
  if (options === undefined) return false;
  const { keepWorld = false } = checkKeys('a link', options, LINK_KEYS);
  return typeof keepWorld === 'boolean' ? keepWorld : refuse('"keepWorld"', 'true or false', keepWorld);
}

/** In a blueprint's stream, in place of the entity that `childOf` would have named. */
export const NO_PARENT = -1;

/**
 * Changes that take effect when the system ends, in row order. A command for an entity that has died by then is
 * dropped, and so is a `set` or `increment` of a component that it lacks. One that would break a rule of the
 * hierarchy is dropped with a warning, since another row's command may be the cause.
 */
export class Commands {
  private spawned = 0;

  /** @internal */
  constructor(
    private readonly arena: Arena,
    private readonly table: Table,
    private readonly resources: Resources,
    private readonly events: Events,
  ) {}

  /** @internal */
  begin(item: number): void {
    this.spawned = 0;
    this.arena.beginWriting(item);
  }

  /** @internal */
  end(): void {
    this.arena.endWriting();
  }

  /**
   * Returns a provisional handle, good only in later commands of this call. If the world is full, the spawn is
   * dropped and counted in `stats().droppedSpawns`.
   */
  spawn(...parts: Part[]): Entity {
    if (arePlain(this.table, parts)) {
      this.arena.write(Command.spawn);
      this.writeParts(parts);
    } else {
      const blueprint = this.blueprintOf(parts);
      this.arena.write(Command.spawnBlueprint);
      this.writeBlueprint(blueprint);
    }
    return ++this.spawned as Entity;
  }

  destroy(entity: Entity): void {
    this.start(Command.destroy, entity);
  }

  add(entity: Entity, ...parts: Part[]): void {
    if (arePlain(this.table, parts)) {
      this.start(Command.add, entity);
      this.writeParts(parts);
    } else {
      const blueprint = this.blueprintOf(parts);
      this.start(Command.addBlueprint, entity);
      this.writeBlueprint(blueprint);
    }
  }

  remove(entity: Entity, component: AnyComponent): void {
    const { index } = writableSlot(this.table, component);
    this.start(Command.remove, entity);
    this.arena.write(index);
  }

  set<F extends Fields>(entity: Entity, component: Component<F>, values: SomeValues<F>): void {
    const { index } = writableSlot(this.table, component);
    const parsed = component.list.parse(values);
    this.start(Command.set, entity);
    this.writeValues(index, parsed);
  }

  /** A move that is neither swept nor interpolated. */
  teleport(entity: Entity, to: Point): void {
    const parsed = positionValues(to);
    this.start(Command.teleport, entity);
    this.writeValues(this.table.slotOf(Transform).index, parsed);
  }

  emit(event: GameEvent): void {
    const { index } = this.events.logFor(event);
    this.arena.write(Command.emit);
    this.writeValues(index, event.values);
  }

  /** Adds to a field. Unlike with `set`, two hits in one tick both count. */
  increment<F extends Fields>(entity: Entity, component: Component<F>, field: keyof F & string, amount: number): void;
  increment<F extends ResourceFields>(resource: Resource<F>, field: keyof F & string, amount: number): void;
  increment(target: Entity | Resource, second: AnyComponent | string, third: string | number, fourth?: number): void {
    const ofResource = typeof target === 'object';
    const { index } = ofResource ? this.resources.slotOf(target) : writableSlot(this.table, second as AnyComponent);
    const { list } = ofResource ? target : (second as AnyComponent);
    const field = list.indexOf((ofResource ? second : third) as string);
    const amount = checkAmount(list, field, ofResource ? third : fourth);
    if (ofResource) this.arena.write(Command.incrementResource);
    else this.start(Command.increment, target);
    this.arena.write(index);
    this.arena.write(field);
    this.arena.write(amount);
  }

  /** Makes a root the last child of `parent`. */
  addChild(parent: Entity, child: Entity): void {
    this.writeLink(Command.addChild, parent, child, false);
  }

  /** The same for an entity that may have a parent already. */
  adopt(parent: Entity, child: Entity, options?: LinkOptions): void {
    this.writeLink(Command.adopt, parent, child, keepsWorld(options));
  }

  /** Leaves a child alive, as a root. */
  detach(child: Entity, options?: LinkOptions): void {
    this.writeLink(Command.detach, NO_ENTITY, child, keepsWorld(options));
  }

  /** Destroys a child of `parent`, and its subtree. */
  removeChild(parent: Entity, child: Entity): void {
    this.writeLink(Command.removeChild, parent, child, false);
  }

  private checkEntity(entity: Entity): void {
    if (typeof entity !== 'number' || entity >>> 0 !== entity) refuse("a command's target", 'an entity', entity);
    if (isProvisional(entity) && entity > this.spawned) {
      throw new ShoalError('INVALID_ARGUMENT', `${entity} is not an entity. If it is a row, pass tick.entityAt(row).`);
    }
  }

  private start(command: number, entity: Entity): void {
    this.checkEntity(entity);
    this.arena.write(command);
    this.arena.write(entity);
  }

  private writeLink(command: number, parent: Entity, child: Entity, keepWorld: boolean): void {
    this.checkEntity(parent);
    this.start(command, child);
    this.arena.write(parent);
    this.arena.write(Number(keepWorld));
  }

  private blueprintOf(parts: readonly Part[]): Blueprint {
    const blueprint = checkedBlueprint(this.table, parts);
    if (blueprint.parent !== undefined) this.checkEntity(blueprint.parent);
    return blueprint;
  }

  /** The whole tree travels, so a game need not list its prefabs. */
  private writeBlueprint(blueprint: Blueprint): void {
    this.arena.write(blueprint.parent ?? NO_PARENT);
    for (const { parts, names } of nodesOf(blueprint)) {
      this.writeParts(parts);
      this.arena.write(names.length);
      for (const name of names) this.arena.write(name);
    }
  }

  private writeParts(parts: readonly ComponentPart[]): void {
    this.arena.write(parts.length);
    for (const { component, values } of parts) this.writeValues(this.table.slotOf(component).index, values);
  }

  private writeValues(index: number, values: readonly number[]): void {
    this.arena.write(index);
    for (let i = 0; i < values.length; i++) this.arena.write(values[i]);
  }
}

function checkAmount(list: FieldList, field: number, amount: unknown): number {
  const kind = list.kinds[field];
  if (kind === 'float' ? isFloat32(amount) : kind !== 'entity' && Number.isInteger(amount)) return amount as number;
  const name = `${list.owner}.${list.names[field]}`;
  if (kind === 'entity')
    throw new ShoalError('INVALID_ARGUMENT', `${name} holds an entity, so it cannot be incremented.`);
  return refuse(`the amount to add to ${name}`, kind === 'float' ? 'a finite number' : 'a whole number', amount);
}
