// A frame is what has changed since the one before it, and travels in the reliable stream. A client's first frame is
// the whole state, as changes from an empty world.
import { MAX_CAPACITY } from '../../core/entities/handles.ts';
import type { PluginParts } from '../../core/plugins/plugin.ts';
import { malformed } from '../link.ts';
import { ListWriter, Writer, type Reader } from './bytes.ts';
import type { Catalogue, SentEvent } from './catalogue.ts';
import { FRAME } from './kinds.ts';
import { PoseWriter, readPoses, type Pose } from './poses.ts';
import type { Changes, Shape, Words } from './shape.ts';

/** The most that a client accepts as one frame. */
export const MAX_FRAME_BYTES = 2 ** 26;

// An entity's record is a list of edits. From FIRST_COMPONENT on, each component has two: write, and remove.
const END = 0;
const SET_PARENT = 1;
const FIRST_COMPONENT = 2;

export interface EntityRecord {
  /** The server's handle. One that the client does not know is a spawn. */
  entity: number;
  /** Its new parent, or 0 for none, if that has changed. */
  parent: number | undefined;
  /** Places in the catalogue, each with its changes or, if it was removed, without. */
  components: { index: number; changes: Changes | undefined }[];
}

export interface ResourceRecord {
  index: number;
  scalars: Changes;
  /** For each array, the stretches that changed. `start` counts words. */
  arrays: { start: number; bytes: Uint8Array }[][];
}

export interface PluginRecord {
  plugin: PluginParts;
  message: Uint8Array;
}

export interface EventRecord {
  event: SentEvent;
  words: Words;
}

export interface Frame {
  tick: number;
  /** Entities that have died, and those that live on but are no longer sent to this client. */
  removed: number[];
  hidden: number[];
  entities: EntityRecord[];
  poses: Pose[];
  resources: (ResourceRecord | PluginRecord)[];
  events: EventRecord[];
  /** What has changed in the fog of this client's team, for the plugin `vision` to read. Most often it is empty. */
  fog: Uint8Array;
}

/** Entities' records. An edit opens its entity's record, and the caller closes it. */
export class RecordWriter extends ListWriter {
  private isOpen = false;

  open(entity: number): this {
    if (!this.isOpen) this.next().u32(entity);
    this.isOpen = true;
    return this;
  }

  parent(entity: number, parent: number): void {
    this.open(entity).varint(SET_PARENT).u32(parent);
  }

  component(entity: number, index: number, shape: Shape, words: Words, base?: Words): void {
    shape.write(this.open(entity).varint(FIRST_COMPONENT + index * 2), words, base);
  }

  withoutComponent(entity: number, index: number): void {
    this.open(entity).varint(FIRST_COMPONENT + index * 2 + 1);
  }

  close(): void {
    if (this.isOpen) this.varint(END);
    this.isOpen = false;
  }
}

export class FrameWriter {
  readonly removed = new ListWriter();
  readonly hidden = new ListWriter();
  readonly entities = new RecordWriter();
  readonly poses = new PoseWriter();
  readonly resources = new ListWriter();
  readonly events = new ListWriter();
  readonly fog = new Writer();
  private readonly lists = [this.removed, this.hidden, this.entities, this.poses, this.resources, this.events];
  private readonly out = new Writer();

  get isEmpty(): boolean {
    return this.fog.length === 0 && this.lists.every((list) => list.count === 0);
  }

  take(tick: number): Uint8Array {
    this.out.u8(FRAME).varint(tick);
    for (const list of this.lists) list.moveTo(this.out);
    return this.out.varint(this.fog.length).raw(this.fog.take()).take();
  }
}

export function readFrame(from: Reader, catalogue: Catalogue): Frame {
  const frame = {
    tick: from.varint(),
    removed: from.list(() => from.u32()),
    hidden: from.list(() => from.u32()),
    entities: from.list(() => readEntity(from, catalogue)),
    poses: readPoses(from),
    resources: from.list(() => readResource(from, catalogue)),
    events: from.list(() => readEvent(from, catalogue.events)),
    fog: from.raw(from.varint()),
  };
  from.end();
  return frame;
}

export function readEvent(from: Reader, allowed: readonly SentEvent[]): EventRecord {
  const event = allowed[from.varint()] ?? malformed('it has an event that the game does not allow');
  return { event, words: event.shape.merge(event.shape.read(from)) };
}

function readEntity(from: Reader, { components }: Catalogue): EntityRecord {
  const record: EntityRecord = { entity: from.u32(), parent: undefined, components: [] };
  if (record.entity < MAX_CAPACITY) malformed('a record names no entity');
  for (let edit = from.varint(); edit !== END; edit = from.varint()) {
    if (edit === SET_PARENT) {
      record.parent = from.u32();
      continue;
    }
    const index = Math.floor((edit - FIRST_COMPONENT) / 2);
    const { shape } = components[index] ?? malformed('it has an unknown component');
    if (record.components.length === components.length) malformed('it repeats a component');
    record.components.push({ index, changes: edit % 2 === 0 ? shape.read(from) : undefined });
  }
  return record;
}

function readResource(from: Reader, { resources, plugins }: Catalogue): ResourceRecord | PluginRecord {
  const index = from.varint();
  const plugin = plugins[index - resources.length];
  if (plugin) return { plugin, message: from.raw(from.varint()) };
  const { shape, arrays } = resources[index] ?? malformed('it has an unknown resource');
  const readStretches = ({ length }: Uint32Array): ResourceRecord['arrays'][number] =>
    from.list(() => {
      const [start, count] = [from.varint(), from.varint()];
      if (start + count > length) malformed(`it writes past the end of an array of ${shape.list.owner}`);
      return { start, bytes: from.raw(count * 4) };
    });
  return { index, scalars: shape.read(from), arrays: arrays.map(readStretches) };
}
