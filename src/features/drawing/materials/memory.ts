import { array, constant, defineDrawnMemory, scratch, type Sizing } from '../../../core/memory/regions.ts';
import { eachSprite, wholeRows } from '../view/memory.ts';

/** Four half floats. At full precision they would double what the page uploads for a moving sprite. */
const NUMBER_WORDS = 2;

type Limits = Sizing & { names: string[] };

const eachRecord = (sizing: Sizing): number => wholeRows(eachSprite(sizing));

export const shadingMemory = defineDrawnMemory('shading', {
  /** The `frameId` of each material's name. */
  ids: array(Int32Array, ({ names }: Limits) => names.length),
  materialCount: constant<Limits>('i32', ({ names }) => names.length),
  /** The material and the numbers of each row, and of one past the last. */
  rowMaterials: array(Uint8Array, ({ rows }) => rows + 1),
  rowNumbers: scratch('packing', Uint32Array, ({ rows }) => (rows + 1) * NUMBER_WORDS),
  recordsInFrame: constant('i32', eachRecord),
  // Each of the three frames has a third of these three.
  /** For each record, its material counted from 1, or 0. */
  materials: array(Uint8Array, (sizing) => 3 * eachRecord(sizing)),
  numbers: array(Uint32Array, (sizing) => 3 * eachRecord(sizing) * NUMBER_WORDS),
  /** How many records the frame has, and the number of the frame in which their materials last changed. */
  headers: array(Float64Array, 3 * 2),
  /** 1 once any thread has found a record whose material is not as in the previous frame. */
  changed: array(Int32Array, 1),
  /** One more than a row whose material the plugin does not have, or 0. */
  unknown: array(Int32Array, 1),
});
