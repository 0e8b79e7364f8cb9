// Makes frames, on the lead: the pool culls, orders and packs the sprites, and the result is handed to the page.
// The loops are in kernels/. Packing changes nothing that a tick can read.
import type { QueryIndexes } from '../../../core/entities/filter.ts';
import { NO_ENTITY, type Entity } from '../../../core/entities/handles.ts';
import { CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { viewKernels, type ViewKernels } from '../../../generated/view.ts';
import { Collider } from '../../physics/collision/components.ts';
import { movementMemory } from '../../physics/movement/memory.ts';
import { Cameras } from './cameras.ts';
import { Sprite } from './components.ts';
import { FrameBuffers, GLIDE_MS, LOOKS_SINCE, NUMBER, RECORD_COUNT, TICK, type PackedFrame } from './frame-buffers.ts';
import { unknownFrame } from './frames.ts';
import { LAYER_OVERLAY, TEXEL_BYTES, TEXEL_WORDS } from './kernels/format.ts';
import { Lens } from './lens.ts';
import { packingMemory } from './memory.ts';
import { hooksOf, type BoundHooks } from './pack-hooks.ts';
import { pickRow } from './picking.ts';
import { viewportOf, type Point2 } from './projection.ts';
import { RecordSorter } from './record-sorter.ts';
import { RunLister } from './run-lister.ts';
import type { Viewing } from './viewing.ts';

const SPRITES = { all: [Sprite] };
const COLLIDERS = { all: [Collider] };

export class Packer {
  viewing: Viewing = { viewport: viewportOf({}, 1, 1), shot: null, drawing: true, debug: false };
  /** How many sprites the latest frame has. */
  spriteCount = 0;
  readonly cameras: Cameras;
  private readonly buffers: FrameBuffers;
  private readonly memory: Views<typeof packingMemory>;
  private readonly kernels: ViewKernels;
  private readonly jumped: Uint8Array;
  private readonly hooks: BoundHooks[];
  private readonly lens: Lens;
  private readonly sorter: RecordSorter;
  private readonly runs: RunLister;
  private frameNumber = 0;
  private latest: PackedFrame | undefined;

  constructor(private readonly simulation: Simulation) {
    const { heap, table } = simulation.context;
    this.buffers = new FrameBuffers(heap, 'lead');
    this.memory = heap.get(packingMemory);
    this.kernels = heap.kernelsOf(viewKernels);
    this.jumped = heap.get(movementMemory).jumped;
    this.hooks = hooksOf(simulation);
    this.cameras = new Cameras(table, simulation.selector, this.jumped);
    this.lens = new Lens(simulation, this.cameras, this.hooks);
    this.sorter = new RecordSorter(simulation, this.hooks);
    this.runs = new RunLister(simulation);
  }

  /** Says which texture each cell is in. */
  useTextures(cellSources: ArrayLike<number>): void {
    this.runs.useTextures(cellSources);
  }

  /** For a world that has been reset or loaded: nothing glides from where it was. */
  forget(): void {
    this.frameNumber++;
    this.lens.reset();
  }

  /** Publishes the world as it is, to be reached from the previous frame in `glideMs`. */
  pack(glideMs: number, contactCount: number): void {
    const { rowCount } = this.simulation.context.table;
    const frame = this.buffers.current;
    const { drawing, debug, cuts, viewer = null } = this.viewing;
    frame.header[NUMBER] = ++this.frameNumber;
    frame.header[TICK] = this.simulation.tickNumber;
    // Contacts belong to a tick, so with the overlay whole ticks are shown.
    frame.header[GLIDE_MS] = debug ? 0 : glideMs;
    for (const [{ hide }, state] of this.hooks) hide?.(state, viewer);
    this.kernels.spreadJumps(rowCount);
    this.lens.aim(frame, this.viewing);
    this.order(frame, this.writeRecords(drawing));
    if (drawing && debug) this.addOverlay(frame, contactCount);
    this.runs.list(frame, this.spriteCount, cuts);
    this.runs.warnOfMissingTexture(frame, this.spriteCount);
    for (const [{ finish }, state] of this.hooks) finish?.(state, frame, drawing);
    this.jumped.fill(0, 0, rowCount);
    this.latest = frame;
    this.buffers.publish();
  }

  /** The topmost sprite of the latest frame at a point, which is given both in view units and in world units. */
  pick(inView: Point2, inWorld: Point2, filter: QueryIndexes): Entity {
    const { table } = this.simulation.context;
    const row = this.latest ? pickRow(this.latest, this.memory.rows, table, inView, inWorld, filter) : -1;
    return row < 0 ? NO_ENTITY : table.handles[row];
  }

  /** Writes a record and a sort key for each visible sprite, and returns how many pieces they are in. */
  private writeRecords(drawing: boolean): number {
    const { pool, selector, context } = this.simulation;
    const { table } = context;
    let pieces = drawing ? selector.listChunks(SPRITES) : 0;
    this.memory.layerCounts.fill(0);
    pool.run(this.kernels.packChunk, pieces, table.rowCount, this.frameNumber);
    const row = this.memory.unknownFrame[0] - 1;
    if (row >= 0) throw unknownFrame(table.handles[row], table.slotOf(Sprite).columns.frame[row]);
    for (const [{ add }, state] of this.hooks) if (drawing && add) pieces += add(state, pieces, this.frameNumber);
    for (const [{ restyle }, state] of this.hooks) restyle?.(state, pieces);
    return pieces;
  }

  private order(frame: PackedFrame, pieces: number): void {
    const { latest } = this;
    this.spriteCount = this.kernels.joinPieces(pieces);
    // The overlay is written later, and is not compared.
    const isComparable = this.spriteCount === latest?.header[RECORD_COUNT] && !this.viewing.debug;
    const looksAreKept = this.sorter.gather(frame, pieces, this.spriteCount, isComparable ? latest : undefined);
    frame.header[LOOKS_SINCE] = looksAreKept ? latest!.header[LOOKS_SINCE] : this.frameNumber;
  }

  private addOverlay({ poses }: PackedFrame, contactCount: number): void {
    const { pool, selector, context } = this.simulation;
    const { layerCounts } = this.memory;
    const start = poses.byteOffset + this.spriteCount * TEXEL_BYTES;
    const room = poses.length / TEXEL_WORDS - this.spriteCount;
    pool.run(this.kernels.outlineChunk, selector.listChunks(COLLIDERS), context.table.rowCount, start, room);
    pool.run(this.kernels.normalsChunk, Math.ceil(contactCount / CHUNK_ROWS), contactCount, start, room);
    layerCounts[LAYER_OVERLAY] = Math.min(layerCounts[LAYER_OVERLAY], room);
  }
}
