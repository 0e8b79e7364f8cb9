// Makes frames, on the lead: the pool culls, orders and packs the sprites, and the result is handed to the page.
// The loops are in kernels/. Packing changes nothing that a tick can read.
import { Collider } from '../../physics/collision/components.ts';
import type { QueryIndexes, Selector } from '../../../core/entities/filter.ts';
import { NO_ENTITY, type Entity } from '../../../core/entities/handles.ts';
import type { Table } from '../../../core/entities/table.ts';
import { ShoalError } from '../../../core/errors.ts';
import { CHUNK_ROWS, ROW_BITS } from '../../../core/kernels/constants.ts';
import * as format from './kernels/format.ts';
import type { Views } from '../../../core/memory/regions.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import type { Simulation } from '../../../core/simulation.ts';
import type { Pool } from '../../../core/threads/pool.ts';
import { viewKernels, type ViewKernels } from '../../../generated/view.ts';
import { movementMemory } from '../../physics/movement/memory.ts';
import type { Bounds } from '../../physics/movement/bounds.ts';
import { Cameras } from './cameras.ts';
import { Sprite } from './components.ts';
import { FrameBuffers, GLIDE_MS, LAST_SHOT, NUMBER, RECORD_COUNT, RUN_COUNT, SHOT } from './frame-buffers.ts';
import { LOOKS_SINCE, writeShot, type PackedFrame } from './frame-buffers.ts';
import { frameName } from './frames.ts';
import { packingMemory } from './memory.ts';
import type { PackHooks } from './pack-hooks.ts';
import { topmostRecord } from './picking.ts';
import { homeShot, viewportOf, type Point2, type Shot, type Viewport } from './projection.ts';

const { LAYER_BACK, LAYER_WORLD, LAYER_FRONT, LAYER_OVERLAY, RUN_WORDS, RUN_DEPTH, RUN_SOURCES, TEXTURE_SLOTS } =
  format;
const SPRITES = { all: [Sprite] };
const COLLIDERS = { all: [Collider] };
/** The page may pan or grow before the next frame, so this share of the view is packed beyond its edges. */
const MARGIN = 0.1;

/** What the page wants to see. */
export interface Viewing {
  viewport: Viewport;
  /** Takes the place of the game's cameras. */
  shot: Shot | null;
  /** Multiplies the zoom of the game's cameras. The default is 1. */
  zoom?: number;
  drawing: boolean;
  debug: boolean;
  /** Where plugins draw between the sprites, in ascending order. */
  cuts?: readonly { layer: number; zIndex: number }[];
}

export class Packer {
  viewing: Viewing = { viewport: viewportOf({}, 1, 1), shot: null, drawing: true, debug: false };
  /** How many sprites the latest frame has. */
  spriteCount = 0;
  readonly cameras: Cameras;
  private readonly buffers: FrameBuffers;
  private readonly table: Table;
  private readonly selector: Selector;
  private readonly pool: Pool;
  private readonly bounds: Bounds | undefined;
  private readonly memory: Views<typeof packingMemory>;
  private readonly kernels: ViewKernels;
  private readonly jumped: Uint8Array;
  private readonly hooks: [PackHooks, state: never][] = [];
  private frameNumber = 0;
  private lastShot: Shot | undefined;
  private latest: PackedFrame | undefined;
  private texturesFit = true;

  constructor(simulation: Simulation) {
    const {
      context: { heap, table, schema },
      selector,
      pool,
    } = simulation;
    simulation.eachPlugin(({ packing }, state) => packing && this.hooks.push([packing, state]));
    [this.table, this.selector, this.pool, this.bounds] = [table, selector, pool, schema.game.bounds];
    this.buffers = new FrameBuffers(heap, 'lead');
    this.memory = heap.get(packingMemory);
    this.kernels = heap.kernelsOf(viewKernels);
    this.jumped = heap.get(movementMemory).jumped;
    this.cameras = new Cameras(table, selector, this.jumped);
  }

  /** Says which texture each cell is in. */
  useTextures(cellSources: readonly number[]): void {
    this.memory.cellSources.set(cellSources);
    this.texturesFit = cellSources.every((source) => source < TEXTURE_SLOTS);
  }

  /** For a world that has been reset or loaded: nothing glides from where it was. */
  forget(): void {
    this.frameNumber++;
    this.lastShot = undefined;
    this.cameras.reset();
  }

  /** Publishes the world as it is, to be reached from the previous frame in `glideMs`. */
  pack(glideMs: number, contactCount: number): void {
    const { table, pool } = this;
    const frame = this.buffers.current;
    const { drawing, debug } = this.viewing;
    frame.header[NUMBER] = ++this.frameNumber;
    // Contacts belong to a tick, so with the overlay whole ticks are shown.
    frame.header[GLIDE_MS] = debug ? 0 : glideMs;
    this.kernels.spreadJumps(table.rowCount);
    this.aim(frame);

    let items = drawing ? this.selector.listChunks(SPRITES) : 0;
    this.memory.layerCounts.fill(0);
    pool.run(this.kernels.packChunk, items, table.rowCount, this.frameNumber);
    for (const [{ add }, state] of this.hooks) if (drawing && add) items += add(state, items, this.frameNumber);
    for (const [{ restyle }, state] of this.hooks) restyle?.(state, items);
    this.jumped.fill(0, 0, table.rowCount);
    this.checkFrames();
    this.spriteCount = this.kernels.joinPieces(items);
    this.gather(frame, items);
    if (drawing && debug) this.addOverlay(frame, contactCount);
    this.listRuns(frame);
    for (const [{ finish }, state] of this.hooks) finish?.(state, this.frameNumber, drawing);
    this.latest = frame;
    this.buffers.publish();
  }

  /** The topmost sprite of the latest frame at a point, which is given both in view units and in world units. */
  pick(inView: Point2, inWorld: Point2, [all, any, none]: QueryIndexes): Entity {
    const { table } = this;
    const { rows } = this.memory;
    const counts = (index: number): boolean => {
      const has = (component: number): boolean => table.has(rows[index], table.slots[component]);
      return rows[index] < table.rowStride && all.every(has) && (any.length === 0 || any.some(has)) && !none.some(has);
    };
    const index = this.latest ? topmostRecord(this.latest, inView, inWorld, counts) : -1;
    return index < 0 ? NO_ENTITY : table.handles[rows[index]];
  }

  /** Chooses the frame's shot, and tells the kernels what can be seen on the way to it. */
  private aim(frame: PackedFrame): void {
    const { cameras } = this;
    const { lens } = this.memory;
    const { viewport, zoom = 1 } = this.viewing;
    const camera = cameras.update();
    if (camera >= 0) {
      cameras.shot!.zoom *= zoom;
      for (const [{ aim }, state] of this.hooks) aim?.(state, camera, cameras.shot!, viewport);
    }
    const home = homeShot(viewport, this.bounds);
    const shot = this.viewing.shot ?? cameras.shot ?? home;
    const glides = this.lastShot && !cameras.cut && shot === cameras.shot;
    const last = glides ? this.lastShot! : shot;
    this.lastShot = shot === cameras.shot ? shot : undefined;
    writeShot(frame, SHOT, shot);
    writeShot(frame, LAST_SHOT, last);

    const reach = (0.5 + MARGIN) / Math.min(shot.zoom, last.zoom);
    lens[format.LENS_X] = (shot.x + last.x) / 2;
    lens[format.LENS_Y] = (shot.y + last.y) / 2;
    lens[format.LENS_REACH_X] = viewport.width * reach + Math.abs(shot.x - last.x) / 2;
    lens[format.LENS_REACH_Y] = viewport.height * reach + Math.abs(shot.y - last.y) / 2;
    lens[format.LENS_PAN_X] = shot.x - home.x;
    lens[format.LENS_PAN_Y] = shot.y - home.y;
    lens[format.LENS_CUT] = Number(cameras.cut);
    lens[format.LENS_DOWN] = viewport.down;
    lens[format.LENS_VIEW_WIDTH] = viewport.width;
    lens[format.LENS_VIEW_HEIGHT] = viewport.height;
    lens[format.LENS_ZOOM] = shot.zoom;
    lens[format.LENS_SHOT_X] = shot.x;
    lens[format.LENS_SHOT_Y] = shot.y;
  }

  /** Puts the sprites' records in the frame in order, and notes whether their looks are those of the previous one. */
  private gather({ header, poses }: PackedFrame, items: number): void {
    const { latest } = this;
    const { looksChanged } = this.memory;
    // The overlay and the texture slots are written later, and are not compared.
    const comparable = this.spriteCount === latest?.header[RECORD_COUNT] && !this.viewing.debug && this.texturesFit;
    looksChanged[0] = Number(!comparable);
    let passes = 0;
    for (const [{ presort }, state] of this.hooks)
      passes = presort?.(state, items, () => this.sort(items, 0)) ?? passes;
    this.pool.run(
      this.kernels.gatherRecords,
      items,
      this.sort(items, passes),
      poses.byteOffset,
      latest?.poses.byteOffset,
    );
    header[LOOKS_SINCE] = looksChanged[0] ? this.frameNumber : latest!.header[LOOKS_SINCE];
  }

  /** Adds the passes that it took to those before: none if all sprites have one layer and `zIndex`. */
  private sort(items: number, passes: number): number {
    const { kernels } = this;
    for (let bit = kernels.nextVaryingBit(items, ROW_BITS); bit >= 0; passes++) {
      this.pool.run(this.kernels.countDigits, items, passes, bit);
      kernels.placeDigits(items);
      this.pool.run(this.kernels.scatterDigits, items, passes, bit);
      bit = kernels.nextVaryingBit(items, bit + format.DIGIT_BITS);
    }
    return passes;
  }

  private addOverlay({ poses }: PackedFrame, contactCount: number): void {
    const { pool } = this;
    const { layerCounts } = this.memory;
    const start = poses.byteOffset + this.spriteCount * format.TEXEL_BYTES;
    const room = poses.length / format.TEXEL_WORDS - this.spriteCount;
    pool.run(this.kernels.outlineChunk, this.selector.listChunks(COLLIDERS), this.table.rowCount, start, room);
    pool.run(this.kernels.normalsChunk, Math.ceil(contactCount / CHUNK_ROWS), contactCount, start, room);
    layerCounts[LAYER_OVERLAY] = Math.min(layerCounts[LAYER_OVERLAY], room);
  }

  /** Cuts the records into draw calls: one for each layer, and more where plugins draw or textures outnumber the slots. */
  private listRuns({ header, looks, runs }: PackedFrame): void {
    const counts = this.memory.layerCounts;
    counts[LAYER_WORLD] = this.spriteCount - counts[LAYER_BACK] - counts[LAYER_FRONT];
    const depths = floatsOf(runs);
    let [start, at] = [0, 0];
    for (let layer = LAYER_BACK; layer <= LAYER_OVERLAY; layer++) {
      for (const layerEnd = start + counts[layer]; start < layerEnd; at += RUN_WORDS) {
        for (let slot = 0; slot < TEXTURE_SLOTS; slot++) runs[at + RUN_SOURCES + slot] = slot;
        depths[at + RUN_DEPTH] = layer === LAYER_OVERLAY ? 0 : this.depthOf(start);
        const cut = this.nextCut(layer, start, layerEnd);
        const end = this.texturesFit
          ? cut
          : this.kernels.fillRun(looks.byteOffset, start, cut, runs.byteOffset + at * 4);
        runs.set([layer, start, end - start], at);
        start = end;
      }
    }
    header[RECORD_COUNT] = start;
    header[RUN_COUNT] = at / RUN_WORDS;
  }

  private depthOf(record: number): number {
    const row = this.memory.rows[record];
    const extra = row - this.table.rowStride;
    return extra < 0 ? this.table.slotOf(Sprite).columns.zIndex[row] : this.memory.extras[extra * format.EXTRA_WORDS];
  }

  /** The first record after `start` that has a plugin's drawing just behind it, or `end`. */
  private nextCut(layer: number, start: number, end: number): number {
    const cut = this.viewing.cuts?.find((each) => each.layer === layer && each.zIndex > this.depthOf(start));
    for (let behind = start; cut && end - behind > 1;) {
      const middle = (behind + end) >> 1;
      if (this.depthOf(middle) < cut.zIndex) behind = middle;
      else end = middle;
    }
    return end;
  }

  private checkFrames(): void {
    const row = this.memory.unknownFrame[0] - 1;
    if (row < 0) return;
    const id = this.table.slotOf(Sprite).columns.frame[row];
    const name = frameName(id);
    throw new ShoalError(
      'MISSING_TEXTURE',
      `entity ${this.table.handles[row]} shows the frame ${name === undefined ? `with the id ${id}` : `"${name}"`}, ` +
        'which the game does not have. List it under "frames" in defineGame, and give play a texture for it.',
    );
  }
}
