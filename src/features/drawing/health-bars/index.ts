// A bar is an extra sprite, which the pool packs from the game's own column. No tick does anything for it.
import { refuse } from '../../../core/checks.ts';
import { isComponent, type Component } from '../../../core/definitions/component.ts';
import type { Fields } from '../../../core/definitions/fields.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { healthBarsKernels } from '../../../generated/health-bars.ts';
import { HealthBar } from './components.ts';
import { barsMemory } from './memory.ts';

const BARRED = { all: [HealthBar] };

/** Makes the plugin for `HealthBar`. A bar shows this field of one of your components, on an entity that has both. */
export function healthBars<F extends Fields>(health: Component<F>, field: keyof F & string): Plugin {
  if (!isComponent(health)) refuse('the first argument of healthBars', 'a component', health);
  const index = health.list.indexOf(field);
  const kind = health.list.kinds[index];
  if (kind !== 'float' && kind !== 'int') refuse('the field of healthBars', 'a number or an intField', field);

  return defineFeature<Simulation>({
    name: 'healthBars',
    // Listed through a plain plugin, the game's component is no kernel's, and so may have any name.
    requires: [{ kind: 'plugin', name: 'healthBars.health', components: [health] } as Plugin],
    components: [HealthBar],
    memory: [barsMemory],
    kernels: healthBarsKernels,
    start(simulation) {
      const { heap, table } = simulation.context;
      const memory = heap.get(barsMemory);
      const { arrays, plane, bit } = table.slotOf(health);
      memory.column.fill(arrays[index].byteOffset);
      memory.isFloat.fill(Number(kind === 'float'));
      memory.masks.fill(table.masks.subarray(plane).byteOffset);
      memory.bit.fill(bit);
      return simulation;
    },
    packing: {
      extraSprites: (rows) => rows,
      add({ pool, selector, context: { heap, table } }, firstPiece, frameNumber) {
        const items = selector.listChunks(BARRED);
        pool.run(heap.kernelsOf(healthBarsKernels).packBars, items, table.rowCount, firstPiece, frameNumber);
        return items;
      },
    },
  });
}
