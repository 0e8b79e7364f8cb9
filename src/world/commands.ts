// A parallel system cannot change the world's structure, so it queues commands. Each is checked when it is queued.
import type { CommandWriter } from '../core/commands/writer.ts';
import type { AnyComponent, Component, Part } from '../core/definitions/component.ts';
import type { GameEvent } from '../core/definitions/event.ts';
import type { Fields, SomeValues } from '../core/definitions/fields.ts';
import type { Resource, ResourceFields } from '../core/definitions/resource.ts';
import { NO_ENTITY, type Entity } from '../core/entities/handles.ts';
import { arePlain } from '../core/entities/parts.ts';
import { keepsWorld, Link, queueBuild, queueLink, type LinkOptions } from '../features/physics/hierarchy/commands.ts';
import { queueTeleport, type Point } from '../features/physics/movement/teleport.ts';

/**
 * Changes that take effect when the system ends, in row order. A command for an entity that has died by then is
 * dropped, and so is a `set` or `increment` of a component that it lacks. One that would break a rule of the
 * hierarchy is dropped with a warning, since another row's command may be the cause.
 */
export class Commands {
  /** @internal */
  readonly writer: CommandWriter;

  /** @internal */
  constructor(writer: CommandWriter) {
    this.writer = writer;
  }

  /**
   * Returns a provisional handle, good only in later commands of this call. If the world is full, the spawn is
   * dropped and counted in `stats().droppedSpawns`.
   */
  spawn(...parts: Part[]): Entity {
    const { writer } = this;
    if (arePlain(writer.table, parts)) return writer.spawn(parts);
    queueBuild(writer, parts);
    return writer.nextProvisional();
  }

  destroy(entity: Entity): void {
    this.writer.destroy(entity);
  }

  add(entity: Entity, ...parts: Part[]): void {
    const { writer } = this;
    if (arePlain(writer.table, parts)) writer.add(entity, parts);
    else queueBuild(writer, parts, writer.checkEntity(entity));
  }

  remove(entity: Entity, component: AnyComponent): void {
    this.writer.remove(entity, component);
  }

  set<F extends Fields>(entity: Entity, component: Component<F>, values: SomeValues<F>): void {
    this.writer.set(entity, component, values);
  }

  /** A move that is neither swept nor interpolated. */
  teleport(entity: Entity, to: Point): void {
    queueTeleport(this.writer, entity, to);
  }

  emit(event: GameEvent): void {
    this.writer.emit(event);
  }

  /** Adds to a field. Unlike with `set`, two hits in one tick both count. */
  increment<F extends Fields>(entity: Entity, component: Component<F>, field: keyof F & string, amount: number): void;
  increment<F extends ResourceFields>(resource: Resource<F>, field: keyof F & string, amount: number): void;
  /** Adds to one element of a resource's array. */
  increment<F extends ResourceFields>(
    resource: Resource<F>,
    field: keyof F & string,
    index: number,
    amount: number,
  ): void;
  increment(target: Entity | Resource, second: AnyComponent | string, third: string | number, fourth?: number): void {
    if (typeof target !== 'object') this.writer.increment(target, second as AnyComponent, third as string, fourth);
    else if (fourth === undefined) this.writer.incrementResource(target, second as string, third);
    else this.writer.incrementElement(target, second as string, third, fourth);
  }

  /** Makes a root the last child of `parent`. */
  addChild(parent: Entity, child: Entity): void {
    queueLink(this.writer, Link.addChild, parent, child);
  }

  /** The same for an entity that may have a parent already. */
  adopt(parent: Entity, child: Entity, options?: LinkOptions): void {
    queueLink(this.writer, Link.adopt, parent, child, keepsWorld(options));
  }

  /** Leaves a child alive, as a root. */
  detach(child: Entity, options?: LinkOptions): void {
    queueLink(this.writer, Link.detach, NO_ENTITY, child, keepsWorld(options));
  }

  /** Destroys a child of `parent`, and its subtree. */
  removeChild(parent: Entity, child: Entity): void {
    queueLink(this.writer, Link.removeChild, parent, child);
  }
}
