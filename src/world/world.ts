// The public face of a simulation. Each method checks its arguments before it changes anything, then delegates.
import { checkFinite, checkFlag, checkInteger, refuse } from '../core/checks.ts';
import type { Collision } from '../features/physics/collision/collision.ts';
import { collisionPlugin } from '../features/physics/collision/index.ts';
import type { ContactPairs, Contacts } from '../features/physics/collision/contact-lists.ts';
import type { NearestQuery, PointQuery, RayQuery, SpatialQueries } from '../features/physics/collision/queries.ts';
import { newHit, newHitList, type RayHit, type RayHits } from '../features/physics/collision/ray-hits.ts';
import type { AnyComponent, Component, Part } from '../core/definitions/component.ts';
import type { EventColumns, EventType, GameEvent } from '../core/definitions/event.ts';
import type { Columns, EventFields, Fields, ReadonlyColumn, SomeValues, Values } from '../core/definitions/fields.ts';
import { checkedBlueprint, nameKey, type Blueprint } from '../features/physics/hierarchy/prefab.ts';
import type { Resource, ResourceFields, ResourceValues } from '../core/definitions/resource.ts';
import { checkQuery, type Query } from '../core/entities/filter.ts';
import {
  isProvisional,
  MAX_CAPACITY,
  NO_ENTITY,
  NO_ROW,
  type Entities,
  type Entity,
  type Row,
  type Rows,
} from '../core/entities/handles.ts';
import type { Slot, Table } from '../core/entities/table.ts';
import { describe, ShoalError } from '../core/errors.ts';
import { WorldTransform } from '../features/physics/hierarchy/components.ts';
import { buttonBit } from '../features/gameplay/input/buttons.ts';
import { MAX_SLOTS, PlayerInput } from '../features/gameplay/input/components.ts';
import type { Input, InputResult } from '../features/gameplay/input/input.ts';
import { lengthOf, minus } from '../features/physics/hierarchy/affine.ts';
import type { TickProfile } from '../core/threads/timeline.ts';
import { notRecording } from '../saving/journal.ts';
import type { LoadOptions } from '../core/files/matching.ts';
import { compressSnapshot, wantsCompression, type SaveOptions } from '../saving/compressed.ts';
import { Loader } from '../saving/loader.ts';
import { saveSnapshot } from '../saving/snapshot.ts';
import { Transform } from '../features/physics/movement/components.ts';
import { movementPlugin } from '../features/physics/movement/index.ts';
import { positionValues, type Point } from '../features/physics/movement/teleport.ts';
import { keepsWorld, type LinkOptions } from '../features/physics/hierarchy/commands.ts';
import { hierarchyPlugin } from '../features/physics/hierarchy/index.ts';
import type { Links } from '../features/physics/hierarchy/links.ts';
import { inputPlugin } from '../features/gameplay/input/index.ts';
import { arePlain, checkValues, writableSlot } from '../core/entities/parts.ts';
import type { Edits } from '../core/entities/edits.ts';
import { hashWorld } from '../saving/hash.ts';
import type { Simulation } from '../core/simulation.ts';

/** A world's counts and times. */
export interface WorldStats {
  entities: number;
  capacity: number;
  /** In the latest collision pass. */
  contacts: number;
  tick: number;
  threads: number;
  /** How long the last tick took, in milliseconds. */
  tickMs: number;
  /** Queued spawns that found the world full. */
  droppedSpawns: number;
  /** The size of the world's buffer. The system commits only the pages that are used. */
  bufferBytes: number;
}

/** Entities, their components and the clock. A world is synchronous, and belongs to the thread that made it. */
export class World {
  /** @internal */
  readonly simulation: Simulation<World>;
  /** @internal */
  readonly loader: Loader;
  private readonly table: Table;
  private readonly edits: Edits;
  private readonly links: Links;
  private readonly collision: Collision;
  private readonly queries: SpatialQueries;

  /** @internal */
  constructor(simulation: Simulation<World>) {
    this.simulation = simulation;
    this.loader = new Loader(simulation);
    this.table = simulation.context.table;
    this.edits = simulation.edits;
    this.links = simulation.get(hierarchyPlugin);
    this.collision = simulation.get(collisionPlugin);
    this.queries = simulation.context.get(collisionPlugin).queries;
  }

  // Entities

  /** How many entities are alive. */
  get count(): number {
    return this.simulation.store.allocator.live;
  }

  /** Makes an entity. Several parts for one component merge by field, the later winning. */
  spawn(...parts: Part[]): Entity {
    if (!arePlain(this.table, parts)) return this.build(checkedBlueprint(this.table, parts), NO_ROW);
    this.edits.requireRoomFor(1);
    return this.edits.spawn(parts, parts.length);
  }

  /** Makes `count` entities with the same parts, or none if they do not all fit. */
  spawnMany(count: number, ...parts: Part[]): Entities {
    const blueprint = checkedBlueprint(this.table, parts);
    this.edits.requireRoomFor(checkInteger('count', count, 0, Number.MAX_SAFE_INTEGER) * blueprint.size);
    const entities = new Uint32Array(count) as Entities;
    if (blueprint.size === 1 && blueprint.parent === undefined) this.edits.spawnMany(blueprint.parts, entities);
    else for (let i = 0; i < count; i++) entities[i] = this.build(blueprint, NO_ROW);
    return entities;
  }

  /** Destroys the entity and its subtree. Does nothing if it is already dead. */
  destroy(entity: Entity): void {
    const row = this.table.rowOf(entity);
    if (row >= 0) this.edits.destroy(row);
    else checkHandle(entity);
  }

  isAlive(entity: Entity): boolean {
    return this.table.rowOf(entity) >= 0;
  }

  /** Destroys every entity, and removes all particles and decals. Resources, events and the tick count stay. */
  clear(): void {
    this.simulation.clear();
  }

  // Components

  /** Gives the entity these components. One that it has is replaced, defaults and all. */
  add(entity: Entity, ...parts: Part[]): void {
    if (arePlain(this.table, parts)) this.edits.add(this.liveRow(entity), parts, parts.length);
    else this.build(checkedBlueprint(this.table, parts), this.liveRow(entity));
  }

  /** Does nothing if the entity lacks the component. */
  remove(entity: Entity, component: AnyComponent): void {
    this.edits.remove(this.liveRow(entity), writableSlot(this.table, component));
  }

  /** False for a dead entity. */
  has(entity: Entity, component: AnyComponent): boolean {
    const slot = this.table.slotOf(component);
    const row = this.table.rowOf(entity);
    return row >= 0 && this.table.has(row, slot);
  }

  /** A plain copy of the component's fields. */
  get<F extends Fields>(entity: Entity, component: Component<F>): Values<F> {
    const slot = this.table.slotOf(component);
    const row = this.rowWith(entity, slot);
    if ((component as AnyComponent) === WorldTransform) this.links.composer.composeWithAncestors(row);
    const { names } = component.list;
    const values: Record<string, number> = {};
    for (let i = 0; i < names.length; i++) values[names[i]] = slot.arrays[i][row];
    return values as Values<F>;
  }

  /** Writes some fields of a component that the entity has. */
  set<F extends Fields>(entity: Entity, component: Component<F>, values: SomeValues<F>): void {
    const slot = writableSlot(this.table, component);
    const row = this.rowWith(entity, slot);
    this.edits.set(row, slot, checkValues(slot, component.list.parse(values)));
  }

  /** Sets the position in `Transform`, as a move that is neither swept nor interpolated. */
  teleport(entity: Entity, to: Point): void {
    this.simulation
      .get(movementPlugin)
      .teleport(this.rowWith(entity, this.table.slotOf(Transform)), positionValues(to));
  }

  // Hierarchy

  /** Makes a root the last child of `parent`. Its `Transform` is kept, and is now relative to the parent. */
  addChild(parent: Entity, child: Entity): void {
    this.links.addChild(this.liveRow(parent), this.liveRow(child));
  }

  /** The same for an entity that may have a parent already. */
  adopt(parent: Entity, child: Entity, options?: LinkOptions): void {
    this.links.adopt(this.liveRow(parent), this.liveRow(child), keepsWorld(options));
  }

  /** Leaves a child alive, as a root. Does nothing to a root. */
  detach(child: Entity, options?: LinkOptions): void {
    this.links.adopt(NO_ROW, this.liveRow(child), keepsWorld(options));
  }

  /** Destroys a child of `parent`, and its subtree. To keep it alive, use `detach`. */
  removeChild(parent: Entity, child: Entity): void {
    this.links.removeChild(this.liveRow(parent), this.liveRow(child));
  }

  /** `NO_ENTITY` for a root. */
  parentOf(entity: Entity): Entity {
    return this.entityAt(this.links.tree.parentOf(this.liveRow(entity)));
  }

  /** A new array, in the order in which they were linked. */
  childrenOf(entity: Entity): Entity[] {
    return this.links.tree.childrenOf(this.liveRow(entity));
  }

  /** The child that the entity's prefab declared under this name, or `NO_ENTITY` if it has died or left. */
  childNamed(entity: Entity, name: string): Entity {
    if (typeof name !== 'string') refuse("a child's name", 'a string', name);
    return this.links.tree.childNamed(this.liveRow(entity), nameKey(name));
  }

  /** Where the entity is in the world, up to date at any time. In a 2D game `z` is 0. */
  worldPosition(entity: Entity): Required<Point> {
    const [x, y, z] = this.links.poses.positionOf(this.liveRow(entity));
    return { x, y, z };
  }

  /** Between two entities' world positions. */
  distanceTo(from: Entity, to: Entity): number {
    const { poses } = this.links;
    return lengthOf(minus(poses.positionOf(this.liveRow(to)), poses.positionOf(this.liveRow(from))));
  }

  /** Sets the entity's `rotation` so that it faces a point of the world. If it is at that point, it does not turn. */
  lookAt(entity: Entity, x: number, y: number): void {
    const row = this.rowWith(entity, this.table.slotOf(Transform));
    const rotation = this.links.poses.rotationToward(row, checkFinite('x', x), checkFinite('y', y));
    if (!Number.isNaN(rotation)) this.set(entity, Transform, { rotation });
  }

  // Rows

  /** The component's columns, to index by row. Writes are not checked, and rows without the component hold anything. */
  columns<F extends Fields>(component: Component<F>): Columns<F> {
    this.simulation.freshness.expose(component);
    return this.table.slotOf(component).columns as Columns<F>;
  }

  /** Each row's bitmask of components, to read; see `maskBit`. It is 0 for a row with no entity. */
  get masks(): ReadonlyColumn<Uint32Array> {
    return this.table.masks;
  }

  /** A row has the component when `masks[offset + row] & bit` is not 0. */
  maskBit(component: AnyComponent): { offset: number; bit: number } {
    const { plane, bit } = this.table.slotOf(component);
    return { offset: plane, bit };
  }

  /** The entity's row, or −1 if it is dead. */
  rowOf(entity: Entity): Row {
    return this.table.rowOf(entity);
  }

  /** The row's entity, or `NO_ENTITY` if it has none. */
  entityAt(row: Row | number): Entity {
    return this.table.handles[row] ?? NO_ENTITY;
  }

  /** The matching rows, ascending, in a new array: it is safe to spawn and destroy while looping over it. */
  query(query: Query = {}): Rows {
    return this.simulation.selector.borrow(checkQuery(query)).slice() as Rows;
  }

  // Collision. In a tick, queries see the latest pass. Between ticks they see the world as it is.

  get contacts(): Contacts {
    return this.collision.lists.contacts;
  }

  /** The pairs that started touching in the latest pass, where either collider has `events`. */
  get began(): ContactPairs {
    return this.collision.lists.began;
  }

  /** The pairs that had begun, and that the latest pass found apart or gone. */
  get ended(): ContactPairs {
    return this.collision.lists.ended;
  }

  /** The first collider along a ray, or null. */
  raycast(query: RayQuery): RayHit | null {
    return this.queries.raycast(this.collision.searched, query, newHit());
  }

  /** Every collider along a ray, nearest first, in new columns. */
  raycastAll(query: RayQuery): RayHits {
    return this.queries.raycastAll(this.collision.searched, query, newHitList());
  }

  /** The entities that touch a shape from `box`, `circle` or `sphere`, or without one the point, in row order. */
  overlap(query: PointQuery, shape?: Part): Entities {
    return this.queries.overlap(this.collision.searched, query, shape);
  }

  /** The entity with the closest surface, or `NO_ENTITY`. */
  nearest(query: NearestQuery): Entity {
    return this.queries.nearest(this.collision.searched, query);
  }

  /**
   * Writes the rows of the other colliders within `radius` of a row's world position, and returns how many it wrote.
   */
  within(row: Row, radius: number, mask: number, outRows: Uint32Array | Int32Array): number {
    return this.queries.within(this.collision.searched, this.links.positions, row, radius, mask, outRows);
  }

  // Resources and events

  /** A live view. Writes to its scalar fields are checked. */
  resource<F extends ResourceFields>(resource: Resource<F>): ResourceValues<F> {
    return this.simulation.context.resources.slotOf(resource).writable as ResourceValues<F>;
  }

  /** Every system sees the event once, in this tick or the next. */
  emit(event: GameEvent): void {
    this.simulation.context.events.logFor(event).append(event.values);
  }

  /** In a system, the events since its last turn. Between steps, those of the last tick. */
  events<F extends EventFields>(type: EventType<F>): EventColumns<F> {
    return this.simulation.context.events.logOf(type).read() as EventColumns<F>;
  }

  // Input

  /** Queues an input for one entity with `PlayerInput`. Each tick applies one. */
  input(player: Entity, input: Input): InputResult {
    this.rowWith(player, this.table.slotOf(PlayerInput));
    return this.simulation.get(inputPlugin).offer(player, input);
  }

  /** Queues an input for whichever entities have this `PlayerInput.slot` when it applies, as a page's `controls` do. */
  inputToSlot(slot: number, input: Input): InputResult {
    return this.simulation.get(inputPlugin).offer(checkInteger('the slot', slot, 0, MAX_SLOTS - 1), input);
  }

  /** The bit of one of the game's `buttons`, to test against `buttons`, `pressed` and `released` of `PlayerInput`. */
  button(name: string): number {
    return buttonBit(this.simulation.context.schema.game.buttons, name);
  }

  // Time

  /** Runs whole ticks. If one fails, this throws, and so does every later call. */
  step(ticks = 1): void {
    checkInteger('ticks', ticks, 0, Number.MAX_SAFE_INTEGER);
    for (let i = 0; i < ticks; i++) this.simulation.step();
  }

  /** Runs one tick, as `step` does, and says where its time went. Other ticks pay nothing for this. */
  profile(): TickProfile {
    return this.simulation.pool.profile(this.tick, () => this.simulation.step());
  }

  /** How many ticks have ended. */
  get tick(): number {
    return this.simulation.tickNumber;
  }

  /** The length of a tick, in seconds. */
  get dt(): number {
    return this.simulation.context.schema.dt;
  }

  /** While true, ticks run only the `whilePaused` systems. A change takes effect from the next tick. */
  get paused(): boolean {
    return this.simulation.paused;
  }

  set paused(paused: boolean) {
    this.simulation.paused = checkFlag('paused', paused);
  }

  /** The next number in [0, 1) from the world's seeded generator, mulberry32. */
  random(): number {
    return this.simulation.random();
  }

  /** Starts over as a new world would, `setup` included. Called from a system, it happens when the tick ends. */
  reset(params: unknown = this.simulation.params): void {
    this.loader.reset(params);
  }

  // The whole world

  /** A digest of the live entities' components and of the resources. It is the same at any thread count. */
  hash(): string {
    return hashWorld(this.simulation);
  }

  /** All that a later tick can read, in a format that every later release opens. Call it between ticks. */
  save(options?: { compress?: false }): Uint8Array<ArrayBuffer>;
  /** With `compress`, the same in gzip. The world may step again at once. */
  save(options: { compress: true }): Promise<Uint8Array<ArrayBuffer>>;
  save(options: SaveOptions): Promise<Uint8Array<ArrayBuffer>> | Uint8Array<ArrayBuffer>;
  save(options: SaveOptions = {}): Promise<Uint8Array<ArrayBuffer>> | Uint8Array<ArrayBuffer> {
    return wantsCompression(options) ? compressSnapshot(saveSnapshot(this.simulation)) : saveSnapshot(this.simulation);
  }

  /**
   * Replaces the world with a saved one. If the snapshot is refused, the world is untouched. An ordinary snapshot loads
   * at once. For a compressed one it returns a promise, so await the call if the bytes may be of either kind.
   */
  load(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): void | Promise<void> {
    return this.loader.load(bytes, options);
  }

  /** The run so far, for the option `replay`. It needs the option `record`, and works after the world has failed. */
  recording(): Uint8Array<ArrayBuffer> {
    const bytes = this.simulation.journal?.recording();
    if (!bytes) throw notRecording();
    return bytes;
  }

  /** How many ticks of the option `replay` are still to run. At 0, the world takes live input again. */
  get replayTicksLeft(): number {
    return this.simulation.journal?.ticksLeft ?? 0;
  }

  stats(): WorldStats {
    const { context, tickMs, commands } = this.simulation;
    return {
      entities: this.count,
      capacity: this.table.capacity,
      contacts: this.contacts.count,
      tick: this.tick,
      threads: context.settings.threads,
      tickMs,
      droppedSpawns: commands.droppedSpawns,
      bufferBytes: context.heap.buffer.byteLength,
    };
  }

  /** Ends the world's workers. It cannot step afterwards. */
  dispose(): Promise<void> {
    return this.simulation.lifecycle.dispose();
  }

  /** `row` is −1 to spawn. */
  private build(blueprint: Blueprint, row: Row): Entity {
    const parent = blueprint.parent === undefined ? NO_ROW : this.liveRow(blueprint.parent);
    this.edits.requireRoomFor(row < 0 ? blueprint.size : blueprint.size - 1);
    return this.links.build(blueprint, row, parent);
  }

  private liveRow(entity: Entity): Row {
    const row = this.table.rowOf(entity);
    if (row >= 0) return row;
    checkHandle(entity);
    const name = entity === NO_ENTITY ? 'NO_ENTITY' : `entity ${entity} (row ${entity % MAX_CAPACITY})`;
    throw new ShoalError('DEAD_ENTITY', `${name} is not alive. Ask isAlive first.`);
  }

  private rowWith(entity: Entity, slot: Slot): Row {
    const row = this.liveRow(entity);
    if (this.table.has(row, slot)) return row;
    throw new ShoalError(
      'MISSING_COMPONENT',
      `entity ${entity} has no ${slot.component.name}. Add it first, or ask has.`,
    );
  }
}

function checkHandle(entity: Entity): void {
  if (typeof entity === 'number' && entity >>> 0 === entity && !isProvisional(entity)) return;
  throw new ShoalError('INVALID_ARGUMENT', `${describe(entity)} is not an entity. If it is a row, pass entityAt(row).`);
}
