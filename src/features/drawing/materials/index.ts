// All of a game's materials are compiled into the sprites' one program, and each record says which it takes. So sprites
// keep their order across materials, at no further draw call. The pool packs the numbers; no tick does anything for them.
import type { ThreadContext } from '../../../core/context.ts';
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

const notListed = (owner: string, id: number, names: readonly string[]): ShoalError =>
  new ShoalError('NOT_LISTED', `${owner} has the material ${describeId(id)}. The game has only: ${names.join(', ')}.`);

/** Refuses a misspelt name where it is given, since a headless world packs no frame that would find it. */
function checkNames({ table }: ThreadContext, names: readonly string[]): void {
  const listed = new Set([0, NaN, ...names.map(frameId)]);
  const field = Material.list.indexOf('name');
  table.slotOf(Material).valueChecks.push((values) => {
    if (!listed.has(values[field])) throw notListed('a sprite', values[field], names);
  });
}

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
    throw notListed(`entity ${table.handles[row]}`, table.slotOf(Material).columns.name[row], this.names);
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
    attach: (context) => void checkNames(context, names),
    start: (simulation) => new MaterialPacker(simulation, names),
    packing: { finish: (packer, frame) => packer.pack(frame) },
    drawing: async () => (await import('./drawing.ts')).drawingOf(definitions, uniforms),
  });
}
