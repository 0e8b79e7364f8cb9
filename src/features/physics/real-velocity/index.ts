// The engine moves an entity in three turns: by input, by velocity and by pushes. Each is measured by itself, so that
// what a game's systems do between them is left out.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { EARLY, LATE, type Step } from '../../../core/systems/schedule.ts';
import { realVelocityKernels } from '../../../generated/real-velocity.ts';
import { collision } from '../collision/index.ts';
import { movement } from '../movement/index.ts';
import { RealVelocity } from './components.ts';
import { turnStartMemory } from './memory.ts';

const MEASURED = { all: [RealVelocity] };

function measure(at: Step['at'], turn: number): Step<Simulation>[] {
  const phase = (order: number, kernel: 'notePlaces' | 'addSteps'): Step<Simulation> => ({
    at,
    order,
    run({ pool, selector, context: { heap, table } }) {
      pool.run(heap.kernelsOf(realVelocityKernels)[kernel], selector.listChunks(MEASURED), table.rowCount, turn);
    },
  });
  return [phase(EARLY - 1, 'notePlaces'), phase(LATE, 'addSteps')];
}

/** The plugin for `RealVelocity`. */
export const realVelocities: Plugin = defineFeature<Simulation>({
  name: 'realVelocities',
  components: [RealVelocity],
  memory: [turnStartMemory],
  kernels: realVelocityKernels,
  start: (simulation) => simulation,
  steps: (['start', movement, collision] as const).flatMap(measure),
});
