// Pushes touching solids apart.
import { Filter } from '../../core/entities/filter.ts';
import { SYSTEM_CHUNK_ROWS } from '../../core/kernels/constants.ts';
import type { Simulation } from '../../core/simulation.ts';
import { solidsKernels, type SolidsKernels } from '../../generated/solids.ts';
import type { Collision } from '../collision/collision.ts';
import { Collider } from '../collision/components.ts';
import { BODY_BATCH, RESPONSE_PASSES, TAG_SOLID } from '../collision/kernels/format.ts';
import { MIN_FORKED_COLLIDERS } from '../collision/spatial-index.ts';
import { Transform } from '../movement/components.ts';
import { Solid } from './components.ts';
import { solidsMemory } from './memory.ts';

export class Response {
  private readonly kernels: SolidsKernels;
  private readonly solids: Filter;

  constructor(
    { context: { heap, table } }: Simulation,
    private readonly collision: Collision,
  ) {
    this.kernels = heap.kernelsOf(solidsKernels);
    this.solids = new Filter(heap, table, heap.get(solidsMemory).filter).write({ all: [Transform, Collider, Solid] });
  }

  run(): void {
    const { kernels } = this;
    const { pool, lists, moving, statics, table, options } = this.collision;
    if (!lists.anyHas(TAG_SOLID)) return;
    if (!options.listsByRow) lists.listByRow();
    const batches = Math.ceil(moving.count / BODY_BATCH);
    pool.inline = moving.count < MIN_FORKED_COLLIDERS;
    pool.run(kernels.makeBodies, batches, lists.currentList, moving.count);
    for (let pass = 0; pass < RESPONSE_PASSES; pass++) pool.run(kernels.relaxBodies, batches, pass);
    const chunks = this.solids.listChunks(SYSTEM_CHUNK_ROWS);
    pool.run(kernels.settleBodies, chunks, lists.currentList, table.rowCount, statics.count);
    pool.inline = false;
  }
}
