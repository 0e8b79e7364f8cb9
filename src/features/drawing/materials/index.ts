// All of a game's materials are compiled into the sprites' one program, and each record says which it takes. So sprites
// keep their order across materials, at no further draw call. The pool packs the numbers; no tick does anything for them.
import { ShoalError } from '../../../core/errors.ts';
import { CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { materialsKernels } from '../../../generated/materials.ts';
import { Sprite } from '../view/components.ts';
import { NUMBER, partOf, RECORD_COUNT, type PackedFrame } from '../view/frame-buffers.ts';
import { describeId, frameId } from '../view/frames.ts';
import { LAYER_OVERLAY } from '../view/kernels/format.ts';
import { packingMemory } from '../view/memory.ts';
import { Material } from './components.ts';
import { readMaterials, type MaterialOptions } from './definitions.ts';
import { shadingMemory } from './memory.ts';

const SPRITES = { all: [Sprite] };

class MaterialPacker {
  private previousIndex = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly names: readonly string[],
  ) {
    const { ids } = simulation.context.heap.get(shadingMemory);
    if (ids.length > 0) ids.set(names.map(frameId));
  }

  pack({ index, header }: PackedFrame): void {
    const { pool, selector, context } = this.simulation;
    const { heap, table } = context;
    const { headers, changed, unknown } = heap.get(shadingMemory);
    const count = header[RECORD_COUNT] - heap.get(packingMemory).layerCounts[LAYER_OVERLAY];
    const [previousCount, previousSince] = partOf(headers, this.previousIndex);
    changed[0] = Number(count !== previousCount);
    const kernels = heap.kernelsOf(materialsKernels);
    pool.run(kernels.readMaterials, selector.listChunks(SPRITES), table.rowCount);
    pool.run(kernels.gatherMaterials, Math.ceil(count / CHUNK_ROWS), count, index, this.previousIndex);
    partOf(headers, index).set([count, changed[0] ? header[NUMBER] : previousSince]);
    this.previousIndex = index;

    const row = unknown[0] - 1;
    if (row < 0) return;
    const name = describeId(table.slotOf(Material).columns.name[row]);
    const detail = `entity ${table.handles[row]} has the material ${name}. The game has only: ${this.names.join(', ')}.`;
    throw new ShoalError('NOT_LISTED', detail);
  }
}

/** Makes the plugin for `Material`, from shaders by name. A list of shaders is applied in order. */
export function materials(given: Record<string, MaterialOptions | readonly MaterialOptions[]>): Plugin {
  const { definitions, uniforms } = readMaterials(given);
  const names = definitions.map(({ name }) => name);
  return defineFeature<MaterialPacker>({
    name: 'materials',
    limits: { names },
    components: [Material],
    memory: [shadingMemory],
    kernels: materialsKernels,
    start: (simulation) => new MaterialPacker(simulation, names),
    packing: { finish: (packer, frame) => packer.pack(frame) },
    drawing: async () => (await import('./drawing.ts')).drawingOf(definitions, uniforms),
  });
}
