// A digest of all that a later tick can read, as one hash for each named column, so that a difference can be named.
// It covers what a snapshot holds, but not what rows keep of components that they have lost. All NaNs count as one.
import { ARRAY_TYPES, FileWriter, type ArrayName, type NumberArray } from '../../core/files/file.ts';
import { KeptRows } from '../../core/files/kept-rows.ts';
import type { StateWriter } from '../../core/files/state-writer.ts';
import { ALIVE } from '../../core/kernels/constants.ts';
import { hashText, mix } from '../../core/math/random.ts';
import { wordsOf } from '../../core/memory/words.ts';
import type { Simulation } from '../../core/simulation.ts';
import { COLUMNS_A_PHASE, digestMemory } from '../../features/gameplay/replication/memory.ts';
import { replicationKernels } from '../../generated/replication.ts';
import { saveEvents } from '../../saving/events.ts';

/** The kernel takes this many bytes at a time. */
const STRIDE_BYTES = 64;

interface RowColumn {
  readonly name: string;
  readonly array: ArrayBufferView;
  readonly word: number;
  readonly bit: number;
}

/** Hashes plain data. The order of an object's keys does not count, since a load may change it. */
function hashOf(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((hash: number, item) => mix(hash, hashOf(item)), 1);
  if (typeof value !== 'object' || value === null) return hashText(JSON.stringify(value) ?? 'null');
  let sum = 0;
  for (const [key, item] of Object.entries(value))
    if (item !== undefined) sum = (sum + mix(hashText(key), hashOf(item))) | 0;
  return sum;
}

/** Takes the place of a snapshot's file, and gives each section's hash in place of its index. */
class HashingFile extends FileWriter {
  constructor(private readonly simulation: Simulation) {
    super();
  }

  override add(array: NumberArray): number {
    const { heap } = this.simulation.context;
    const { byteOffset, byteLength, length, BYTES_PER_ELEMENT } = array;
    const isFloat = array instanceof Float32Array || array instanceof Float64Array;
    const strides = array.buffer === heap.buffer ? Math.floor(byteLength / STRIDE_BYTES) : 0;
    const floatBytes = isFloat ? BYTES_PER_ELEMENT : 0;
    let hash = mix(
      strides && heap.kernelsOf(replicationKernels).digestVectors(byteOffset, strides, floatBytes),
      length,
    );
    const rest = array.subarray((strides * STRIDE_BYTES) / BYTES_PER_ELEMENT);
    const words = isFloat ? wordsOf(rest) : rest;
    const shift = floatBytes >> 3;
    for (let i = 0; i < words.length; i++) hash = mix(hash, Number.isNaN(rest[i >> shift]) ? -1 : words[i]);
    return hash;
  }

  override reserve(type: ArrayName, length: number, fill: (out: NumberArray) => void): number {
    const array = new ARRAY_TYPES[type](length);
    fill(array);
    return this.add(array);
  }
}

export class Digest {
  /** The columns' names, in the order of their hashes. Those in brackets are the engine's own state. */
  readonly names: readonly string[];
  private readonly rowColumns: RowColumn[];
  private readonly others: [name: string, hash: () => number][] = [];

  constructor(private readonly simulation: Simulation) {
    const { context, store } = simulation;
    const { table, resources } = context;
    const { allocator } = store;
    const file = new HashingFile(simulation);

    this.rowColumns = [{ name: '(entities)', array: table.handles, word: 0, bit: ALIVE }];
    for (const { component, arrays, word, bit } of table.slots) {
      const { name, list, traits } = component;
      this.rowColumns.push({ name, array: table.handles, word, bit });
      if (traits.derived) continue;
      arrays.forEach((array, i) => this.rowColumns.push({ name: `${name}.${list.names[i]}`, array, word, bit }));
    }
    this.rowColumns.push({ name: '(births)', array: allocator.births, word: 0, bit: ALIVE });

    for (const [name, array] of resources.slots.flatMap(({ named }) => named))
      this.others.push([name, () => file.add(array as NumberArray)]);
    const freeRows = (): unknown[] => {
      const { held, heldCount, epoch, isHolding } = allocator;
      const hash = allocator.freeHandles().reduce(mix, 0);
      return [hash, file.add(held.subarray(0, heldCount)), table.rowCount, epoch, isHolding];
    };
    this.others.push(
      ['(random state)', () => mix(simulation.seed, simulation.randomState)],
      ['(tick)', () => hashOf(simulation.tickNumber)],
      ['(pause)', () => Number(simulation.paused)],
      ['(events)', () => hashOf(saveEvents(file, context))],
      ['(free rows)', () => hashOf([...freeRows(), simulation.commands.droppedSpawns])],
    );
    const out: StateWriter = {
      add: (array) => file.add(array),
      expose() {},
      sorted: (write, checksum) => checksum?.() ?? write(new KeptRows(table.rowCount, new Uint32Array(0))),
    };
    simulation.eachPlugin((plugin, state) => {
      if (plugin.save) this.others.push([`(${plugin.name})`, () => hashOf(plugin.save!(state, out))]);
    });
    this.names = [...this.rowColumns.map(({ name }) => name), ...this.others.map(([name]) => name)];
  }

  /** Each column's hash. Call it between ticks. */
  take(): Int32Array {
    const { rowColumns } = this;
    const { pool, context } = this.simulation;
    const { heap, table } = context;
    const { columns, maskWords, bits, areFloats, results } = heap.get(digestMemory);
    const hashes = new Int32Array(this.names.length);
    for (let first = 0; first < rowColumns.length; first += COLUMNS_A_PHASE) {
      const phase = rowColumns.slice(first, first + COLUMNS_A_PHASE);
      phase.forEach(({ array, word, bit }, item) => {
        columns[item] = array.byteOffset;
        maskWords[item] = word;
        bits[item] = bit;
        areFloats[item] = Number(array instanceof Float32Array);
      });
      pool.run(heap.kernelsOf(replicationKernels).digestColumn, phase.length, table.rowCount);
      hashes.set(results.subarray(0, phase.length), first);
    }
    this.others.forEach(([, hash], i) => (hashes[rowColumns.length + i] = hash()));
    return hashes;
  }
}

/** The columns' hashes as one number, which is what the host sends. */
export function totalOf(hashes: Int32Array): number {
  return hashes.reduce((total, hash) => mix(total, hash), 0) >>> 0;
}
