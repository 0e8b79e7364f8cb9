// The response, phase by phase. Before the contacts are found, walls stop the solids that moved far
// (kernels/paths.ts). Afterwards:
//   1. Fast solids stop at the first solid that they hit (kernels/impacts.ts).
//   2. Contacts are split into sets that threads can solve at once (kernels/strips.ts).
//   3. Solids that touch a wall slide along their paths, and all become bodies (kernels/bodies.ts).
//   4. Stacks and rows are solved exactly (kernels/chains.ts).
//   5. Jammed bodies give up their steps, and a few passes part all pairs (kernels/passes.ts).
//   6. Each solid slides to where its body was pushed (kernels/settle.ts).
import { Filter } from '../../../core/entities/filter.ts';
import { ROW_MASK, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { solidsKernels, type SolidsKernels } from '../../../generated/solids.ts';
import type { Collision } from '../collision/collision.ts';
import { Collider, Solid } from '../collision/components.ts';
import { TAG_SOLID } from '../collision/kernels/format.ts';
import { contactsMemory } from '../collision/memory.ts';
import { MIN_FORKED_COLLIDERS } from '../collision/spatial-index.ts';
import { Static, Transform } from '../movement/components.ts';
import { wallsPlugin } from '../walls/index.ts';
import * as format from './kernels/format.ts';
import { solidsMemory } from './memory.ts';
import { Strips } from './strips.ts';

export class Response {
  private readonly kernels: SolidsKernels;
  private readonly memory: Views<typeof solidsMemory>;
  private readonly solids: Filter;
  private readonly strips: Strips;

  constructor(
    private readonly simulation: Simulation,
    private readonly collision: Collision,
  ) {
    const { heap, table } = collision;
    this.kernels = heap.kernelsOf(solidsKernels);
    this.memory = heap.get(solidsMemory);
    collision.movement.recordPathsOf(Solid);
    this.solids = new Filter(heap, table, this.memory.filter).write({ all: [Transform, Collider, Solid] });
    this.strips = new Strips(table, this.memory, collision.options.dimensions);
  }

  beforeContacts(): void {
    const { pool, table } = this.collision;
    const { header } = this.memory;
    this.kernels.beginResponse();
    const chunks = this.solids.listChunks(SYSTEM_CHUNK_ROWS);
    if (chunks === 0) return;
    this.strips.cut();
    pool.inline = this.collision.moving.count < MIN_FORKED_COLLIDERS;
    pool.run(this.kernels.tracePaths, chunks, table.rowCount, this.strips.axis);
    pool.inline = false;
    if (header[format.HEADER_ANY_TURNED]) this.simulation.freshness.wrote([Transform], [Solid], [Static]);
  }

  afterContacts(): void {
    const { kernels, memory } = this;
    const { pool, lists, moving, table } = this.collision;
    if (!lists.anyHas(TAG_SOLID) && !memory.header[format.HEADER_ANY_TURNED]) return;
    if (memory.header[format.HEADER_ANY_SWEPT]) this.resolveImpacts();
    this.simulation.get(wallsPlugin).prepare(() => this.strips.typicalWidth(), lists.count);

    const blocks = Math.ceil(lists.count / format.SPLIT_BLOCK);
    const chunks = this.solids.listChunks(SYSTEM_CHUNK_ROWS);
    pool.inline = moving.count < MIN_FORKED_COLLIDERS;
    pool.run(kernels.splitPairs, blocks, lists.count);
    pool.run(kernels.makeBodies, chunks, table.rowCount);
    if (memory.header[format.HEADER_ANY_ALIGNED]) pool.run(kernels.solveChains, chunks, table.rowCount);
    pool.run(kernels.solvePairs, 1, format.SPANNING_SET, blocks, chunks);
    pool.run(kernels.solvePairs, Math.ceil(this.strips.count / 2), 0, blocks, chunks);
    pool.run(kernels.solvePairs, Math.floor(this.strips.count / 2), 1, blocks, chunks);
    pool.run(kernels.settleBodies, chunks, table.rowCount);
    pool.inline = false;
  }

  private resolveImpacts(): void {
    const count = this.kernels.listImpacts();
    if (count === 0) return;
    const { time, rowA, rowB } = this.collision.heap.get(contactsMemory);
    this.memory.impacts
      .subarray(0, count)
      .sort((a, b) => time[a] - time[b] || (rowA[a] & ROW_MASK) - (rowA[b] & ROW_MASK) || rowB[a] - rowB[b]);
    this.kernels.resolveImpacts(count);
  }
}
