// The public face of a game in a page. Each method checks its arguments, then delegates to the lead or the picture.
import type { Application, Container, Texture } from 'pixi.js';
import type { LeadStats, SeatNews } from '../../workers/lead-messages.ts';
import { checkFinite, checkFlag, checkInteger, checkKeys, checkPositive, checkRecord, refuse } from '../core/checks.ts';
import type { AnyComponent, Component, Part } from '../core/definitions/component.ts';
import type { EventType, GameEvent } from '../core/definitions/event.ts';
import type { EventFields, Fields, Values } from '../core/definitions/fields.ts';
import type { ReadonlyResourceValues, Resource, ResourceFields } from '../core/definitions/resource.ts';
import { indexesOf, type Query } from '../core/entities/filter.ts';
import { NO_ENTITY, type Entities, type Entity } from '../core/entities/handles.ts';
import { Table, type Slot } from '../core/entities/table.ts';
import { ShoalError } from '../core/errors.ts';
import { Resources } from '../core/messages/resources.ts';
import { alignedBytes } from '../core/files/file.ts';
import type { LoadOptions } from '../core/files/matching.ts';
import { serverOwnsClock } from '../net/client/refusals.ts';
import type { TickProfile } from '../core/threads/timeline.ts';
import { shapeValues } from '../features/physics/collision/components.ts';
import type { NearestQuery, PointQuery, RayQuery } from '../features/physics/collision/queries.ts';
import type { RayHit } from '../features/physics/collision/ray-hits.ts';
import { compressSnapshot, wantsCompression, type SaveOptions } from '../saving/compressed.ts';
import type { MaterialNumber } from '../features/drawing/materials/shipped.ts';
import { Sprite } from '../features/drawing/view/components.ts';
import { checkShot, type Point2, type Shot } from '../features/drawing/view/projection.ts';
import type { ComponentMap, SystemColumns } from '../world/systems.ts';
import { checkPoint, copyParams } from './arguments.ts';
import type { BandOptions } from './bands.ts';
import type { ServerConnection } from './connection.ts';
import { Failures, type ErrorHandler } from './failures.ts';
import type { Link } from './link.ts';
import { PageEvents } from './page-events.ts';
import type { Layers, Picture } from './picture.ts';
import { texturesToAdd, texturesToDrop, type Textures } from './textures.ts';

/** An app's counts and times, as of the latest tick. */
export interface AppStats extends LeadStats {
  /** How long the page's thread took over its latest frame, in milliseconds: Shoal's share and all of pixi's. */
  mainThreadMs: number;
}

/** What `pickAll` takes. */
export interface PickFilter extends Query {
  /** Keeps only the entities whose `Owner` is this client. */
  owner?: number;
}

/** A game that is running in a page. Screen positions are CSS pixels from the canvas's top left corner. */
export class App<P = unknown> {
  /** All that Shoal draws, on `pixi.stage`. Move it, filter it, or put your own objects around it. */
  readonly container: Container;
  readonly layers: Layers;
  /** @internal Run on disposal, the last first. */
  readonly cleanUps: (() => void)[] = [];
  /** With `connect`, how this page stands with its server. */
  connection: ServerConnection<P> | undefined;
  private readonly events: PageEvents;
  private readonly table: Table;
  private readonly resources: Resources;
  private readonly failures: Failures;
  private nextProfile: Promise<TickProfile> | undefined;

  /** @internal */
  constructor(
    readonly pixi: Application,
    /** @internal */
    readonly link: Link,
    /** @internal */
    readonly picture: Picture,
    private readonly statNames: readonly string[],
    parent: HTMLElement,
  ) {
    const { heap, schema, settings } = link;
    ({ container: this.container, layers: this.layers } = picture);
    this.events = new PageEvents(link);
    this.table = new Table(heap, schema.components, settings.capacity);
    this.resources = new Resources(heap, schema.resources);
    this.failures = new Failures(parent);
    link.onFailure = (error) => this.failures.report(error);
    this.cleanUps.push(() => this.failures.dispose());
  }

  private get seat(): SeatNews | undefined {
    return this.connection?.state === 'alone' ? undefined : this.connection?.seat;
  }

  /** With `connect`, the number by which the server's systems know this page. In a local game it is 0. */
  get client(): number {
    return this.seat?.client ?? 0;
  }

  /** With `connect`, the entity that this page controls. It is `NO_ENTITY` between lives, and in a local game. */
  get player(): Entity {
    return this.seat?.player ?? NO_ENTITY;
  }

  /** With `connect`, whether the connection has broken and is being opened again. The world stands still meanwhile. */
  get reconnecting(): boolean {
    return (this.seat?.reconnecting ?? false) && !this.link.ended;
  }

  // Talking to the world

  /** Calls `handler` once for each such event that the world emits from now on. Returns a function that stops it. */
  on<F extends EventFields>(type: EventType<F>, handler: (event: Values<F>) => void): () => void {
    return this.events.on(type, handler);
  }

  /** Emits an event in the world. Each system sees it once, in the next tick. With `connect`, the server's do. */
  send(event: GameEvent): void {
    if (this.seat && event?.type) this.connection!.checkSend(event);
    this.events.send(event);
  }

  /** A live view, to read. The world does not wait for the page, so two reads may fall in different ticks. */
  resource<F extends ResourceFields>(resource: Resource<F>): ReadonlyResourceValues<F> {
    return this.resources.slotOf(resource).readable as ReadonlyResourceValues<F>;
  }

  /** A plain copy of the component's fields, taken between two ticks. */
  async get<F extends Fields>(entity: Entity, component: Component<F>): Promise<Values<F>> {
    const { index } = this.table.slotOf(component);
    return (await this.link.call((lead) => lead.queries.get(entity, index))) as Values<F>;
  }

  /**
   * Copies the fields of many entities at once, between two ticks: those of a list, or all that match a query. Entities
   * that are dead or lack one of the components are left out, so `entities` says whose value is at each index.
   */
  async read<Components extends ComponentMap>(
    which: ArrayLike<Entity> | Query,
    components: Components,
  ): Promise<{ entities: Entities } & SystemColumns<unknown, Components>> {
    const named = Object.entries(checkRecord('the components to read', components));
    if ('entities' in components) refuse('the name of a component to read', 'other than "entities"', 'entities');
    const indexes = named.map(([, component]) => this.table.slotOf(component).index);
    const isList = Array.isArray(which) || ArrayBuffer.isView(which);
    const chosen = isList ? (Uint32Array.from(which as Entities) as Entities) : indexesOf(this.table, which as Query);
    const { entities, columns } = await this.link.call((lead) => lead.queries.read(chosen, indexes));
    const fieldsOf = ({ list }: AnyComponent, at: number): object =>
      Object.fromEntries(list.names.map((field, i) => [field, columns[at][i]]));
    return { entities, ...Object.fromEntries(named.map(([name, each], at) => [name, fieldsOf(each, at)])) } as never;
  }

  /** A World's `overlap`, between two ticks: the entities in a selection box, say. */
  async overlap(query: PointQuery, shape?: Part): Promise<Entities> {
    const values = shape === undefined ? undefined : shapeValues(shape);
    return this.link.call((lead) => lead.queries.overlap(query, values));
  }

  /** A World's `raycast`, between two ticks. */
  raycast(query: RayQuery): Promise<RayHit | null> {
    return this.link.call((lead) => lead.world.raycast(query));
  }

  /** A World's `nearest`, between two ticks. */
  nearest(query: NearestQuery): Promise<Entity> {
    return this.link.call((lead) => lead.world.nearest(query));
  }

  /** The same digest as a World's `hash`, taken between two ticks. */
  hash(): Promise<string> {
    return this.link.call((lead) => lead.world.hash());
  }

  stats(): AppStats {
    const stats = this.statNames.map((name, i) => [name, this.link.status.stats[i]]);
    return { ...Object.fromEntries(stats), mainThreadMs: this.picture.mainThreadMs };
  }

  /** Where the time of the next tick goes, the packing of its frame included. While paused, it waits for `step`. */
  profile(): Promise<TickProfile> {
    if (this.nextProfile) return this.nextProfile;
    this.link.tell((lead) => lead.requestProfile());
    return (this.nextProfile = this.link.next('profile').then(({ profile }) => {
      this.nextProfile = undefined;
      return profile;
    }));
  }

  /**
   * Call it with a handler, or assign one, to hear why the world has stopped; the call returns a function that removes
   * the handler. With none, the error is logged and shown in the page.
   */
  get onError(): (handler: ErrorHandler) => () => void {
    return (handler) => this.failures.listen(handler);
  }

  set onError(handler: ErrorHandler) {
    this.onError(handler);
  }

  // Time

  /** Whether `pause` has stopped the clock. Unlike `world.paused`, that runs no system at all. */
  get paused(): boolean {
    return this.link.isHeld('paused');
  }

  /** Stops the clock. The workers then sleep. */
  pause(): Promise<void> {
    return this.seat ? Promise.reject(serverOwnsClock()) : this.link.hold('paused', true);
  }

  resume(): Promise<void> {
    return this.link.hold('paused', false);
  }

  /** Runs ticks at once, whether paused or not, and shows where they end. */
  async step(ticks = 1): Promise<void> {
    checkInteger('ticks', ticks, 0, Number.MAX_SAFE_INTEGER);
    await this.link.call((lead) => lead.step(ticks));
    this.picture.invalidate();
  }

  /** Starts over as a new world would, `setup` included, with these params or else the last. */
  async reset(params?: P): Promise<void> {
    const copy = copyParams(params);
    await this.link.call((lead) => lead.reset(copy));
    await this.picture.drawers.ready();
    this.picture.invalidate();
  }

  // Files

  /** A snapshot of the world, taken between two ticks. */
  async save(options: SaveOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    const isWanted = wantsCompression(options);
    const bytes = await this.link.call((lead) => lead.save());
    return isWanted ? compressSnapshot(bytes) : bytes;
  }

  /** Replaces the world with a saved one, compressed or not. If the snapshot is refused, the game goes on as it was. */
  async load(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Promise<void> {
    const snapshot = alignedBytes('the snapshot', bytes);
    await this.link.call((lead) => lead.load(snapshot, options));
    await this.picture.drawers.ready();
    this.picture.invalidate();
  }

  /** The run so far, for the option `replay`. It needs the option `record`, and works after a system has thrown. */
  async recording(): Promise<Uint8Array<ArrayBuffer>> {
    return this.link.lastRecording?.slice() ?? this.link.call((lead) => lead.recording());
  }

  // The view

  /** Where a world point is on the screen, in this animation frame. */
  worldToScreen(x: number, y: number): Point2 {
    return this.picture.worldToScreen(checkPoint(x, y));
  }

  screenToWorld(x: number, y: number): Point2 {
    return this.picture.screenToWorld(checkPoint(x, y));
  }

  /** The world point that the minimap shows at this screen position, or null if no minimap is there. */
  minimapToWorld(x: number, y: number): Point2 | null {
    return this.picture.minimapToWorld(checkPoint(x, y));
  }

  /**
   * The entity whose sprite is topmost at this screen position, or `NO_ENTITY`. Transparent pixels count as its.
   * It looks through entities that do not match `filter`.
   */
  async pick(x: number, y: number, filter: Query = {}): Promise<Entity> {
    const indexes = indexesOf(this.table, filter);
    const inWorld = this.screenToWorld(x, y);
    const inView = this.picture.screenToView({ x, y });
    return inView ? this.link.call((lead) => lead.packer.pick(inView, inWorld, indexes)) : NO_ENTITY;
  }

  /** The entities whose sprites have their centres in the rectangle between two screen positions, in row order. */
  async pickAll(from: Point2, to: Point2, filter: PickFilter = {}): Promise<Entities> {
    const [a, b] = [from, to].map((corner) => this.screenToWorld(corner?.x, corner?.y));
    const { owner, ...query } = checkKeys('pickAll', filter, ['all', 'any', 'none', 'owner']);
    if (owner !== undefined) checkInteger('"owner"', owner, 0, 2 ** 31 - 1);
    const indexes = indexesOf(this.table, query);
    return this.link.call((lead) => lead.selection.between(a, b, indexes, owner));
  }

  /**
   * Draws these entities, and no longer any others, with a tint, or with other numbers in their `Material`. Only this
   * page sees it: the world is unchanged.
   */
  highlight(entities: ArrayLike<Entity>, look: number | Partial<Record<MaterialNumber, number>> = 0xffff00): void {
    if (!Array.isArray(entities) && !ArrayBuffer.isView(entities)) refuse('the entities', 'an array', entities);
    const isTint = typeof look !== 'object';
    const values = isTint
      ? { tint: checkInteger('the tint', look, 0, 0xffffff) }
      : checkKeys('highlight', look, ['a', 'b', 'c', 'd']);
    // Found by its plugin's name, so that a game with no materials does not bundle their code.
    const isMaterial = ({ component }: Slot): boolean => component.traits.plugin === 'materials';
    const component = (isTint ? this.table.slotOf(Sprite) : this.table.slots.find(isMaterial))?.index;
    if (component === undefined) {
      throw new ShoalError(
        'NOT_LISTED',
        'highlight with numbers needs the plugin materials. List it under "plugins" in defineGame.',
      );
    }
    const fields = Object.entries(values).map(([field, value]) => ({
      component,
      field,
      value: checkFinite(`"${field}"`, value),
    }));
    const copy = Uint32Array.from(entities);
    this.link.tell((lead) => lead.highlight(copy, fields));
    this.picture.invalidate();
  }

  /** What is being looked at. Assign to it to pan and zoom from the page, and `null` to return to the game's cameras. */
  get camera(): Shot {
    this.picture.update();
    return { ...this.picture.shot };
  }

  set camera(shot: Shot | null) {
    this.picture.change({ shot: shot === null ? null : checkShot(shot) });
  }

  /** Multiplies the zoom of the game's cameras, on this page alone. They go on following, shaking and keeping limits. */
  get zoom(): number {
    return this.picture.viewing.zoom ?? 1;
  }

  set zoom(zoom: number) {
    this.picture.change({ zoom: checkPositive('zoom', zoom) });
  }

  /** With the plugin `vision`, the team that this page sees as, or `null` to see all. It changes only the picture. */
  get viewer(): number | null {
    return this.picture.viewing.viewer ?? null;
  }

  set viewer(team: number | null) {
    this.picture.change({ viewer: team === null ? null : checkInteger('viewer', team, 0, 2 ** 31 - 1) });
  }

  /** While false, sprites are neither packed nor drawn. */
  get drawing(): boolean {
    return this.picture.viewing.drawing;
  }

  set drawing(drawing: boolean) {
    this.picture.change({ drawing: checkFlag('drawing', drawing) });
  }

  /** Whether colliders and the normals of their contacts are drawn over the world. */
  get debug(): boolean {
    return this.picture.viewing.debug;
  }

  set debug(debug: boolean) {
    this.picture.change({ debug: checkFlag('debug', debug) });
  }

  /**
   * A pixi container that holds all that is drawn in a range of `zIndex`. It takes filters, a mask and a blend mode, and
   * objects that you add to it are drawn over its sprites. Destroy it to undo this.
   */
  addBand(options: BandOptions): Container {
    return this.picture.sprites.addBand(options);
  }

  /** Gives frames their textures, in place of any that they had. */
  async addTextures(textures: Textures): Promise<void> {
    return this.picture.changeTextures(texturesToAdd(this.link.schema, textures));
  }

  /** Lets go of these frames' textures, which you may then destroy. It takes names, or what `addTextures` took. */
  async dropTextures(frames: readonly string[] | Textures): Promise<void> {
    return this.picture.changeTextures(texturesToDrop(this.link.schema, frames));
  }

  /** With the plugin `materials`, the uniforms that its shaders declare. Assign to them. */
  get uniforms(): Record<string, number | readonly number[] | Texture | null> {
    return (this.picture.drawers.uniforms ?? Object.freeze({})) as App['uniforms'];
  }

  /** Ends the workers and removes what `play` added to the page. Your own Application and textures are left. */
  dispose(): Promise<void> {
    for (const cleanUp of this.cleanUps.splice(0).reverse()) cleanUp();
    return this.link.dispose();
  }
}
