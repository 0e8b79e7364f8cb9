import { BLOCK_ROWS, CHUNK_ROWS, ROW_MASK } from '../../../core/kernels/constants.ts';
import {
  array,
  constant,
  defineDrawnMemory,
  defineMemory,
  eachChunk,
  eachRow,
  perThread,
  scratch,
} from '../../../core/memory/regions.ts';
import type { Sizing } from '../../../core/memory/regions.ts';
import { cellsEnd } from './frames.ts';
import * as format from './kernels/format.ts';

/** A frame has room for the overlay of this many colliders and contacts in view, besides a sprite for each row. */
const MAX_OVERLAY = 160_000;
const FRAME_HEADER_LENGTH = 12;

const chunkCount = eachChunk(CHUNK_ROWS);
const extrasByPlugin = ({ plugins, rows }: Sizing): number[] =>
  plugins.flatMap(
    (plugin: { packing?: { extraSprites?(rows: number): number } }) => plugin.packing?.extraSprites?.(rows) ?? [],
  );
const eachPiece = (sizing: Sizing): number => chunkCount(sizing) * (1 + extrasByPlugin(sizing).length);
/** The rows' own sprites and then the plugins' extra ones, as many as a key can name. */
export const eachSprite = (sizing: Sizing): number =>
  Math.min(
    extrasByPlugin(sizing).reduce((sum, count) => sum + count, sizing.rows),
    ROW_MASK + 1,
  );
const eachExtra = (sizing: Sizing): number => eachSprite(sizing) - sizing.rows;
const maxRecords = (sizing: Sizing): number =>
  sizing.capacity + eachExtra(sizing) + Math.min(8 * sizing.capacity, MAX_OVERLAY);

/** Whole rows of one of the page's textures. */
export const wholeRows = (records: number): number =>
  Math.ceil(records / format.RECORDS_PER_ROW) * format.RECORDS_PER_ROW;
const planeWords = (sizing: Sizing): number => wholeRows(maxRecords(sizing)) * format.TEXEL_WORDS;

function frameTableEntries({ game }: Sizing): number {
  let entries = 1;
  while (entries <= 2 * Object.keys(game.frames ?? {}).length) entries *= 2;
  return entries;
}

function eachCell({ game }: Sizing): number {
  return cellsEnd(game.frames);
}

export const viewMemory = defineMemory('view', {
  /** The game's frames by id; see frame-table.ts. */
  frameTable: array(Int32Array, (sizing) => frameTableEntries(sizing) * format.FRAME_WORDS),
  frameTableMask: constant('i32', (sizing) => frameTableEntries(sizing) - 1),
  /** For the frames with directions, where each direction's entry is in that table. */
  directions: array(
    Int32Array,
    ({ game }) => Object.values(game.frames ?? {}).flatMap((frame) => frame.directions ?? []).length,
  ),
  /** For each cell, its duration or 0. */
  cellSeconds: array(Float32Array, eachCell),
  /** For each cell, how far its centre is from its anchor, and by how much it is larger than its frame: four shares. */
  cellShapes: array(Float32Array, (sizing) => 4 * eachCell(sizing)),
  /** Before rules 3, a clip played backwards once had to be given its last cell, and `stopAfter` did not exist. */
  correctsClips: constant('i32', ({ rules }) => Number(rules >= 3)),
});

export const packingMemory = defineDrawnMemory('packing', {
  lens: array(Float32Array, format.LENS_WORDS),
  /** 1 for each row that the page's viewer must not see. Only a plugin's `hide` hook writes it. */
  hidden: array(Uint8Array, eachRow),
  /** This thread's draft of one block. */
  draft: perThread(Int32Array, format.DRAFT_COLUMNS * BLOCK_ROWS),
  /** Each row's pose in the previous frame, and a stamp that says which entity and frame that was. */
  lastX: array(Float32Array, eachRow),
  lastY: array(Float32Array, eachRow),
  lastAngle: array(Float32Array, eachRow),
  stamps: array(Int32Array, eachRow),
  /** Each visible row's record, at its row, and then the extra sprites'; see kernels/extras.ts. */
  records: scratch('packing', Uint8Array, (sizing) => eachSprite(sizing) * format.RECORD_BYTES),
  recordSlots: constant('i32', eachSprite),
  extras: scratch('packing', Float32Array, (sizing) => eachExtra(sizing) * format.EXTRA_WORDS),
  /** Sort keys, and as much room again for a pass to write to. */
  keys: scratch('packing', BigUint64Array, eachSprite),
  spareKeys: scratch('packing', BigUint64Array, eachSprite),
  pieces: array(Uint8Array, (sizing) => eachPiece(sizing) * format.PIECE_BYTES),
  pieceCount: array(Int32Array, 1),
  histograms: scratch('packing', Int32Array, (sizing) => eachPiece(sizing) << format.DIGIT_BITS),
  /** The row behind each record of the latest frame. An extra sprite's lies past the last row. */
  rows: array(Int32Array, eachSprite),
  /** How far a frame's looks are from its poses, in bytes. */
  looksOffset: constant('i32', (sizing) => 4 * planeWords(sizing)),
  /** 1 once any thread has found a look that is not as in the previous frame. */
  looksChanged: array(Int32Array, 1),
  /** How many records the back and the front layer have, and the overlay, and how many are extra. */
  layerCounts: array(Int32Array, format.EXTRA_COUNT + 1),
  /** One more than a row whose frame the game does not list, or 0. */
  unknownFrame: array(Int32Array, 1),
  /** Each cell's texture, numbered by the page, or `NO_SOURCE`. */
  cellSources: array(Int32Array, format.CELL_MASK + 1),
});

/** The three frames of frame-buffers.ts. Each has a third of every array but the first. */
export const framesMemory = defineDrawnMemory('frames', {
  /** Which frame neither side holds. */
  spare: array(Int32Array, 1),
  headers: array(Float64Array, 3 * FRAME_HEADER_LENGTH),
  records: array(Uint32Array, (sizing) => 3 * 2 * planeWords(sizing)),
  /** Every run but a layer's last, and those that a plugin's drawing cuts short, has filled all its slots. */
  runs: array(
    Int32Array,
    (sizing) => 3 * (Math.ceil(maxRecords(sizing) / format.TEXTURE_SLOTS) + 4 + format.MAX_CUTS) * format.RUN_WORDS,
  ),
});
