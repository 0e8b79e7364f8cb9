// The client's copy of the server's entities and resources, kept in an ordinary world with handles of its own.
import { ComponentPart } from '../../core/definitions/component.ts';
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import type { Slot } from '../../core/entities/table.ts';
import { Despawned, LeftView, Owner } from '../../features/gameplay/replication/components.ts';
import { visibilityOf } from '../../features/gameplay/replication/visibility.ts';
import { Transform } from '../../features/physics/movement/components.ts';
import { Camera } from '../../features/drawing/view/components.ts';
import type { World } from '../../world/world.ts';
import { malformed } from '../link.ts';
import { Reader } from '../wire/bytes.ts';
import type { Catalogue, SentComponent, SentResource } from '../wire/catalogue.ts';
import type { EntityRecord, Frame, PluginRecord, ResourceRecord } from '../wire/frame.ts';
import { poseKey, type Pose } from '../wire/poses.ts';
import { UNCHANGED, type Changes, type Shape, type Words } from '../wire/shape.ts';
import { Track } from './track.ts';
import { movementPlugin } from '../../features/physics/movement/index.ts';

interface Remote {
  readonly entity: Entity;
  /** What the frames have said of each component in the catalogue, with the server's handles. */
  readonly components: (Words | undefined)[];
}

export class Replica {
  /** By the server's handle. */
  private readonly remotes = new Map<number, Remote>();
  private readonly serverHandles = new Map<Entity, number>();
  /** By `poseKey`. A loose pose may overtake its entity's spawn, so a track can be there first. */
  private readonly tracks = new Map<number, Track>();
  private readonly cameras = new Set<Remote>();
  private readonly cameraIndex: number;
  /** Those that have been sent a component with an entity field. */
  private readonly referrers = new Set<Remote>();
  /** What the frames have said of each resource's fields, with the server's handles. */
  private readonly scalars: Words[];
  /** The entity whose pose and predicted components are left to prediction. */
  private held: Entity = NO_ENTITY;
  private readonly predictedSlots: ReadonlySet<Slot>;

  constructor(
    private readonly world: World,
    private readonly catalogue: Catalogue,
    private readonly client: number,
  ) {
    this.cameraIndex = catalogue.components.findIndex(({ slot }) => slot.component === Camera);
    this.scalars = catalogue.resources.map(({ shape }) => shape.defaults);
    this.predictedSlots = new Set(catalogue.predicted.map(({ slot }) => slot));
  }

  readonly toLocal = (handle: number): Entity => this.remotes.get(handle)?.entity ?? NO_ENTITY;
  readonly toServer = (entity: number): number => this.serverHandles.get(entity as Entity) ?? 0;

  addPoses(tick: number, poses: readonly Pose[], loose: boolean): void {
    const limit = 2 * this.world.simulation.context.table.capacity;
    for (const pose of poses) {
      if (!loose || this.tracks.size < limit || this.tracks.has(pose.key))
        this.trackOf(pose.key).add(pose, tick, loose);
    }
  }

  /** Removes all that an earlier connection has left in the world. Its handles stay dead, as they would not in a reset. */
  empty(): void {
    this.world.clear();
    this.world.simulation.context.resources.reset();
  }

  /** All of a frame but its poses, which the tracks have had since it arrived. */
  apply({ removed, hidden, entities, resources, events, fog }: Frame): void {
    const { world } = this;
    this.announce(removed, hidden);
    // A child that has moved out must not die with its old parent.
    for (const { entity, parent } of entities) {
      const child = this.toLocal(entity);
      if (parent !== undefined && world.isAlive(child) && world.parentOf(child) !== NO_ENTITY) world.detach(child);
    }
    // An event may name an entity that died in the same frame.
    const gone = [...removed, ...hidden];
    const dead = new Map(gone.map((handle) => [handle, this.toLocal(handle)]));
    for (const handle of gone) this.remove(handle);
    const arrived = entities.map(({ entity }) => entity).filter((entity) => !this.remotes.has(entity));
    for (const entity of arrived) if (!this.remotes.has(entity)) this.spawn(entity);
    for (const record of entities) this.change(record);
    for (const { entity, parent } of entities) if (parent) this.link(entity, parent);
    for (const camera of this.cameras) this.hideIfForeign(camera);
    for (const record of resources) {
      if ('plugin' in record) this.changePlugin(record);
      else this.changeResource(record);
    }
    if (fog.length > 0) this.changeFog(new Reader(fog));
    if (gone.length + arrived.length > 0) this.retranslate(new Set([...gone, ...arrived]));
    for (const { event, words } of events) {
      const local = event.shape.translate(words, (handle) => this.toLocal(handle) || (dead.get(handle) ?? NO_ENTITY));
      world.emit({ type: event.type, values: event.shape.valuesOf(local) });
    }
  }

  advance(before: number, now: number, interval: number): void {
    for (const [key, track] of this.tracks) {
      if (track.waiting.length > 0) track.advance(before, now, interval);
      else if (track.entity === NO_ENTITY) this.tracks.delete(key);
    }
  }

  /** Puts every remote entity where its track is. */
  place(): void {
    const { edits, context } = this.world.simulation;
    const { table } = context;
    const [transform, camera] = [table.slotOf(Transform), table.slotOf(Camera)];
    const { x, y, rotation } = transform.columns;
    const [X, Y, ROTATION] = ['x', 'y', 'rotation'].map((name) => Transform.list.indexOf(name));
    const values = Transform.list.parse({});
    for (const track of this.tracks.values()) {
      const row = table.rowOf(track.entity);
      if (row < 0 || track.entity === this.held || !table.has(row, transform)) continue;
      // A camera follows by itself here, which keeps it on the predicted player.
      if (!track.jumped && table.has(row, camera) && camera.columns.follow[row] !== NO_ENTITY) continue;
      values[X] = Math.fround(track.x);
      values[Y] = Math.fround(track.y);
      values[ROTATION] = Math.fround(track.rotation);
      if (track.jumped) this.world.simulation.get(movementPlugin).teleport(row, values);
      else if (x[row] !== values[X] || y[row] !== values[Y] || rotation[row] !== values[ROTATION]) {
        edits.set(row, transform, values);
      }
      track.jumped = false;
    }
  }

  /** Leaves an entity to prediction, and makes the last one an ordinary remote again. */
  hold(entity: Entity): void {
    const released = this.remotes.get(this.toServer(this.held));
    this.held = entity;
    if (!released || !this.world.isAlive(released.entity)) return;
    for (const slot of this.predictedSlots) {
      const index = this.catalogue.components.findIndex((sent) => sent.slot === slot);
      const words = released.components[index];
      if (words) this.write(released.entity, this.catalogue.components[index], words);
      else this.world.remove(released.entity, slot.component);
    }
  }

  /** Destroys whatever a predicted system has spawned: the server's own copy is on its way. */
  destroyPredictedSpawns(): void {
    const { world } = this;
    const all = Array.from(world.query(), (row) => world.entityAt(row));
    const isOwned = (entity: Entity): boolean =>
      this.catalogue.plugins.some((plugin) => plugin.replicated!.owns?.(world.simulation.get(plugin) as never, entity));
    for (const entity of all) if (!this.serverHandles.has(entity) && !isOwned(entity)) world.destroy(entity);
  }

  /** Sets or adds a component, or with no words removes it. The words hold local handles. */
  writeLocal(entity: Entity, { slot, shape }: SentComponent, words: Changes | undefined): void {
    const { world } = this;
    if (!words) return world.remove(entity, slot.component);
    const values = shape.valuesOf(words);
    if (world.has(entity, slot.component)) world.simulation.edits.set(world.rowOf(entity), slot, values);
    else world.add(entity, new ComponentPart(slot.component, values));
  }

  private write(entity: Entity, sent: SentComponent, words: Changes | undefined): void {
    this.writeLocal(entity, sent, words && sent.shape.translate(words, this.toLocal));
  }

  private trackOf(key: number): Track {
    let track = this.tracks.get(key);
    if (!track) this.tracks.set(key, (track = new Track()));
    return track;
  }

  private spawn(handle: number): void {
    const entity = this.world.spawn();
    this.remotes.set(handle, { entity, components: [] });
    this.serverHandles.set(entity, handle);
    this.trackOf(poseKey(handle)).entity = entity;
  }

  private remove(handle: number): void {
    const remote = this.remotes.get(handle) ?? malformed('it removes an entity that it never sent');
    this.world.destroy(remote.entity);
    this.remotes.delete(handle);
    this.serverHandles.delete(remote.entity);
    this.cameras.delete(remote);
    this.referrers.delete(remote);
    this.trackOf(poseKey(handle)).entity = NO_ENTITY;
  }

  private change({ entity: handle, components }: EntityRecord): void {
    const remote = this.remotes.get(handle)!;
    // An animation may destroy its entity here before the server's frame says so.
    if (!this.world.isAlive(remote.entity)) return;
    for (const { index, changes } of components) {
      const sent = this.catalogue.components[index];
      remote.components[index] = changes && sent.shape.merge(changes, remote.components[index]);
      if (sent.shape.kinds.includes('entity')) this.referrers.add(remote);
      if (index === this.cameraIndex) this.cameras[changes ? 'add' : 'delete'](remote);
      if (remote.entity !== this.held || !this.predictedSlots.has(sent.slot)) this.write(remote.entity, sent, changes);
    }
  }

  /** Tells a game that listens why entities are about to go. */
  private announce(removed: readonly number[], hidden: readonly number[]): void {
    const { world } = this;
    const { events } = world.simulation.context.schema;
    if (events.includes(LeftView)) for (const handle of hidden) world.emit(LeftView({ entity: this.toLocal(handle) }));
    if (!events.includes(Despawned)) return;
    for (const entity of removed.map(this.toLocal)) {
      const { x, y } = world.has(entity, Transform) ? world.worldPosition(entity) : { x: 0, y: 0 };
      world.emit(Number.isFinite(x + y) ? Despawned({ entity, x, y }) : Despawned({ entity }));
    }
  }

  /** A field that names an entity reads NO_ENTITY while that is out of view, though the server's value stays the same. */
  private retranslate(handles: ReadonlySet<number>): void {
    const { world, catalogue } = this;
    const affected = ({ kinds }: Shape, words: Words | undefined): Changes | undefined => {
      const isAffected = (word: number, i: number): boolean => kinds[i] === 'entity' && handles.has(word);
      return words?.some(isAffected) ? words.map((word, i) => (isAffected(word, i) ? word : UNCHANGED)) : undefined;
    };
    for (const { entity, components } of this.referrers) {
      catalogue.components.forEach((sent, i) => {
        const changes = affected(sent.shape, components[i]);
        const isPredicted = entity === this.held && this.predictedSlots.has(sent.slot);
        if (changes && !isPredicted && world.has(entity, sent.slot.component)) this.write(entity, sent, changes);
      });
    }
    catalogue.resources.forEach((sent, i) => this.writeScalars(sent, affected(sent.shape, this.scalars[i]) ?? []));
  }

  private link(handle: number, parentHandle: number): void {
    const [child, parent] = [this.toLocal(handle), this.toLocal(parentHandle)];
    if (parent === NO_ENTITY) malformed('it names a parent that it never sent');
    if (this.world.isAlive(child) && this.world.isAlive(parent)) this.world.adopt(parent, child);
  }

  /** A camera that another client owns, itself or through an ancestor, is ignored by this client. */
  private hideIfForeign({ entity, components }: Remote): void {
    const { world } = this;
    if (!world.isAlive(entity)) return;
    let owned = entity;
    while (owned !== NO_ENTITY && !world.has(owned, Owner)) owned = world.parentOf(owned);
    const owner = owned === NO_ENTITY ? 0 : world.get(owned, Owner).client;
    const isOurs = owner === 0 || owner === this.client;
    if (isOurs === world.has(entity, Camera)) return;
    this.write(entity, this.catalogue.components[this.cameraIndex], isOurs ? components[this.cameraIndex] : undefined);
  }

  private changeResource({ index, scalars, arrays }: ResourceRecord): void {
    const sent = this.catalogue.resources[index];
    this.scalars[index] = sent.shape.merge(scalars, this.scalars[index]);
    this.writeScalars(sent, scalars);
    sent.arrays.forEach(({ buffer, byteOffset }, i) => {
      for (const { start, bytes } of arrays[i]) new Uint8Array(buffer).set(bytes, byteOffset + start * 4);
    });
  }

  private changePlugin({ plugin, message }: PluginRecord): void {
    const from = new Reader(message);
    plugin.replicated!.receive(this.world.simulation.get(plugin) as never, from, malformed);
    from.end();
  }

  private changeFog(from: Reader): void {
    (visibilityOf(this.world.simulation) ?? malformed('it has a fog, and the game has none')).receive(from, malformed);
    from.end();
  }

  private writeScalars({ shape, scalars }: SentResource, changes: Changes): void {
    shape.translate(changes, this.toLocal).forEach((word, i) => word !== UNCHANGED && (scalars[i][0] = word));
  }
}
