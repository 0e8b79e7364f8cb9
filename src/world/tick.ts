// What a parallel system may do besides indexing its columns. Each thread has one Tick, which it reuses for every call.
import type { NearestQuery, PointQuery, RayQuery, SpatialQueries } from '../features/physics/collision/queries.ts';
import { newHit, newHitList, type RayHit, type RayHits } from '../features/physics/collision/ray-hits.ts';
import type { RowContacts } from '../features/physics/collision/row-contacts.ts';
import type { AnyComponent, Part } from '../core/definitions/component.ts';
import type { EventColumns, EventType } from '../core/definitions/event.ts';
import type { EventFields } from '../core/definitions/fields.ts';
import type { ReadonlyResourceValues, Resource, ResourceFields } from '../core/definitions/resource.ts';
import { NO_ENTITY, type Entities, type Entity, type Row } from '../core/entities/handles.ts';
import { ShoalError } from '../core/errors.ts';
import { buttonBit } from '../features/gameplay/input/buttons.ts';
import { SYSTEM_CHUNK_ROWS } from '../core/kernels/constants.ts';
import { mix, unitFromHash } from '../core/math/random.ts';
import type { ThreadContext } from '../core/context.ts';
import { isParallel, type PooledSystem } from '../core/systems/system.ts';
import { collisionPlugin } from '../features/physics/collision/index.ts';
import { hierarchyPlugin } from '../features/physics/hierarchy/index.ts';
import type { Positions } from '../features/physics/hierarchy/positions.ts';
import { Commands } from './commands.ts';

/** The last argument of a parallel system's or a job's `run`. Nothing here allocates. */
export class Tick<Index extends number = Row> {
  /** The length of a tick, in seconds. */
  readonly dt: number;
  readonly commands: Commands;
  private tickNumber = 0;
  private randomKey = 0;
  /** How many random numbers each row of the chunk has drawn. */
  private readonly draws = new Uint32Array(SYSTEM_CHUNK_ROWS);
  private hasDrawn = false;
  private readsContacts = false;
  private readonly hit = newHit();
  private readonly hits = newHitList();
  private readonly positions: Positions;
  private readonly queries: SpatialQueries;
  private readonly rowContacts: RowContacts;
  /** @internal */
  readonly context: ThreadContext;

  /** @internal */
  constructor(context: ThreadContext) {
    this.context = context;
    this.dt = context.schema.dt;
    this.commands = new Commands(context.commands);
    this.positions = context.get(hierarchyPlugin);
    ({ queries: this.queries, rowContacts: this.rowContacts } = context.get(collisionPlugin));
  }

  /** @internal */
  begin(system: PooledSystem, number: number, randomKey: number): this {
    this.readsContacts = isParallel(system) && system.contacts;
    if (this.readsContacts) this.rowContacts.refresh();
    this.tickNumber = number;
    this.randomKey = randomKey;
    if (this.hasDrawn) this.draws.fill(0);
    this.hasDrawn = false;
    return this;
  }

  /** How many ticks came before this one. */
  get number(): number {
    return this.tickNumber;
  }

  /** A new number in [0, 1) for each call, decided by the seed, the tick, the system, the row and its calls so far. */
  random(row: Index): number {
    this.hasDrawn = true;
    return unitFromHash(mix(mix(this.randomKey, row), this.draws[row & (SYSTEM_CHUNK_ROWS - 1)]++));
  }

  /** The row's entity, or `NO_ENTITY` if it has none. */
  entityAt(row: Row): Entity {
    return this.context.table.handles[row] ?? NO_ENTITY;
  }

  /** The entity's row, or −1 if it is dead. */
  rowOf(entity: Entity): Row {
    return this.context.table.rowOf(entity);
  }

  has(row: Row, component: AnyComponent): boolean {
    const { table } = this.context;
    return row >= 0 && table.has(row, table.slotOf(component));
  }

  /** The world position of any row, as it was when this system began. A child's is as `hierarchy` last composed it. */
  worldX(row: Row): number {
    return this.positions.of(row, 0);
  }

  worldY(row: Row): number {
    return this.positions.of(row, 1);
  }

  worldZ(row: Row): number {
    return this.positions.of(row, 2);
  }

  /** The bit of one of the game's `buttons`, to test against `buttons`, `pressed` and `released` of `PlayerInput`. */
  button(name: string): number {
    return buttonBit(this.context.schema.game.buttons, name);
  }

  resource<F extends ResourceFields>(resource: Resource<F>): ReadonlyResourceValues<F> {
    return this.context.resources.slotOf(resource).readable as ReadonlyResourceValues<F>;
  }

  /** The events since this system's last turn. Every call of the system in a tick sees them all. */
  events<F extends EventFields>(type: EventType<F>): EventColumns<F> {
    return this.context.events.logOf(type).read() as EventColumns<F>;
  }

  /** How many contacts any row had in the latest collision pass. They go by time of impact, then by the other row. */
  contactCount(row: Row): number {
    return this.contacts.count(row);
  }

  /** The other row of a contact. If it has died since, `entityAt` gives `NO_ENTITY`. */
  contactRow(row: Row, i: number): Row {
    return this.contacts.otherRow(row, i);
  }

  /** The unit normal of a contact, which points away from `row`. */
  contactNormalX(row: Row, i: number): number {
    return this.contacts.normal(row, i, 0);
  }

  contactNormalY(row: Row, i: number): number {
    return this.contacts.normal(row, i, 1);
  }

  contactNormalZ(row: Row, i: number): number {
    return this.contacts.normal(row, i, 2);
  }

  /** How far the two overlap along the normal, in world units. */
  contactDepth(row: Row, i: number): number {
    return this.contacts.depth(row, i);
  }

  /** The share of the tick at which a fast collider hit, and otherwise 0. */
  contactTime(row: Row, i: number): number {
    return this.contacts.time(row, i);
  }

  /** Whether the two were apart in the pass before. It needs no `events` on the colliders. */
  contactBegan(row: Row, i: number): boolean {
    return this.contacts.began(row, i);
  }

  /**
   * Writes the rows of the other colliders whose surface is within `radius` of this row's world position, ascending, and
   * returns how many it wrote. Those that do not fit `outRows` are left out. Like all queries here, it sees the latest
   * collision pass, or while the game is paused the world as it was when this system began.
   */
  within(row: Row, radius: number, mask: number, outRows: Uint32Array | Int32Array): number {
    return this.queries.neighboursOf(this.positions, row, radius, mask, outRows);
  }

  /** The first collider along a ray, or null. The next call overwrites the object that it returns. */
  raycast(query: RayQuery): RayHit | null {
    return this.queries.raycast(this.queries.systemIndexes, query, this.hit);
  }

  /** Every collider along a ray, nearest first. The next call overwrites the columns that it returns. */
  raycastAll(query: RayQuery): RayHits {
    return this.queries.raycastAll(this.queries.systemIndexes, query, this.hits);
  }

  /** Writes the rows that touch a shape, or without one the point, as `within` does. */
  overlap(query: PointQuery, shape: Part | undefined, outRows: Uint32Array | Int32Array): number;
  /** Without `outRows` it returns their entities in a new array, as the World's does. */
  overlap(query: PointQuery, shape?: Part): Entities;
  overlap(query: PointQuery, shape?: Part, outRows?: Uint32Array | Int32Array): number | Entities {
    const { queries } = this;
    return outRows
      ? queries.overlapInto(queries.systemIndexes, query, shape, outRows)
      : queries.overlap(queries.systemIndexes, query, shape);
  }

  /** The entity with the closest surface, or `NO_ENTITY`. */
  nearest(query: NearestQuery): Entity {
    return this.queries.nearest(this.queries.systemIndexes, query);
  }

  private get contacts(): RowContacts {
    if (this.readsContacts) return this.rowContacts;
    throw new ShoalError('INVALID_DEFINITION', 'to read contacts, a system must be declared with "contacts: true".');
  }
}
