// Lights change only the picture. The lead packs those in view, the page adds them up in a small texture, the light map,
// and all that is drawn in the world takes one sample of that. So lights and sprites never multiply each other's cost.
import { checkKeys, checkNotNegative, checkPositive, refuse } from '../../../core/checks.ts';
import { formatCount, warn } from '../../../core/errors.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { lightsKernels } from '../../../generated/lights.ts';
import type { Tilemap } from '../../terrain/tilemap/index.ts';
import { NUMBER, partOf, type PackedFrame } from '../view/frame-buffers.ts';
import { AmbientLight, Glow, Light, ShadowCaster } from './components.ts';
import { MAX_CASTERS, MAX_LIGHTS } from './kernels/format.ts';
import { AMBIENT, CASTER_COUNT, GRID, LIGHT_COUNT, lightingMemory, SOURCES } from './memory.ts';

/** What `lights` takes. */
export interface LightsOptions {
  /** A tile map whose walls cast shadows. */
  map?: Tilemap;
  /** How far light reaches into the face of a wall or a caster, in world units. The default is 16. */
  wallDepth?: number;
  /** Texels of the light map for each CSS pixel, along one side. The default is 0.5. */
  resolution?: number;
}

const LIGHTS = { all: [Light] };
const CASTERS = { all: [ShadowCaster] };
const AMBIENTS = { all: [AmbientLight] };
const GLOWING = { all: [Glow] };

class LightPacker {
  private readonly warned = new Set<string>();

  constructor(
    private readonly simulation: Simulation,
    private readonly map: Tilemap | undefined,
  ) {}

  markGlowing(pieces: number): void {
    const { pool, selector, context } = this.simulation;
    if (selector.listChunks(GLOWING) > 0) pool.run(context.heap.kernelsOf(lightsKernels).markGlowing, pieces);
  }

  pack(frame: PackedFrame, drawing: boolean): void {
    const { selector, context } = this.simulation;
    const memory = context.heap.get(lightingMemory);
    const { packLights, packCasters } = context.heap.kernelsOf(lightsKernels);
    const header = partOf(memory.headers, frame.index);
    const pack = (kernel: typeof packLights, items: number, records: Uint32Array): number =>
      kernel(items, context.table.rowCount, partOf(records, frame.index).byteOffset, frame.header[NUMBER]);
    const lights = pack(packLights, drawing ? selector.listChunks(LIGHTS) : 0, memory.lights);
    const casters = pack(packCasters, lights > 0 ? selector.listChunks(CASTERS) : 0, memory.casters);
    header[LIGHT_COUNT] = this.limited('lights', lights, MAX_LIGHTS);
    header[CASTER_COUNT] = this.limited('shadow casters', casters, MAX_CASTERS);
    header.set(memory.sources, SOURCES);
    header.set(this.ambient(), AMBIENT);
    if (!this.map) return;
    const { x, y, tileWidth, tileHeight, width, height, epoch } = context.get(this.map.feature).memory;
    [x, y, tileWidth, tileHeight, width, height, epoch].forEach((value, i) => (header[GRID + i] = value[0]));
  }

  private limited(what: string, count: number, most: number): number {
    if (count > most && !this.warned.has(what)) {
      this.warned.add(what);
      warn(`${formatCount(count)} ${what} are in view, and only the first ${formatCount(most)} are drawn.`);
    }
    return Math.min(count, most);
  }

  private ambient(): number[] {
    const { selector, context } = this.simulation;
    const { tint, intensity, haze } = context.table.slotOf(AmbientLight).columns;
    const rows = selector.borrow(AMBIENTS);
    const sum = rows.length > 0 ? [0, 0, 0, 0] : [1, 1, 1, 0];
    for (const row of rows) {
      for (let i = 0; i < 3; i++) sum[i] += (((tint[row] >> (16 - 8 * i)) & 255) / 255) * intensity[row];
      sum[3] += haze[row];
    }
    return sum;
  }
}

/** Makes the plugin for `Light`, `AmbientLight`, `ShadowCaster` and `Glow`. */
export function lights(options: LightsOptions = {}): Plugin {
  const { map, wallDepth = 16, resolution = 0.5 } = checkKeys('lights', options, ['map', 'wallDepth', 'resolution']);
  if (map !== undefined && map?.name !== 'tilemap') refuse('"map"', 'what tilemap() returns', map);
  checkNotNegative('"wallDepth"', wallDepth);
  checkPositive('"resolution"', resolution);
  return defineFeature<LightPacker>({
    name: 'lights',
    requires: map ? [map] : [],
    components: [Light, AmbientLight, ShadowCaster, Glow],
    memory: [lightingMemory],
    kernels: lightsKernels,
    start: (simulation) => new LightPacker(simulation, map),
    packing: {
      restyle: (packer, pieces) => packer.markGlowing(pieces),
      finish: (packer, frame, drawing) => packer.pack(frame, drawing),
    },
    drawing: async () => (await import('./drawing.ts')).drawingOf(wallDepth, resolution),
  });
}
