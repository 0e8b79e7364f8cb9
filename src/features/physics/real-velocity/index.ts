// The engine moves an entity in three turns: by input, by velocity and by pushes. Each is measured by itself, so that
// what a game's systems do between them is left out.
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { type Step } from '../../../core/systems/schedule.ts';
import { realVelocityKernels } from '../../../generated/real-velocity.ts';
import { collision } from '../collision/index.ts';
import { movement } from '../movement/index.ts';
import { RealVelocity } from './components.ts';
import { turnStartMemory } from './memory.ts';

const MEASURED = { all: [RealVelocity] };

/** The turns that move entities, each with its first step. */
const TURNS = [
  ['start', 'collision.beginTick'],
  [movement, 'movement.move'],
  [collision, 'collision.indexStatics'],
] as const;

function measure([at, firstStep]: (typeof TURNS)[number], turn: number): Step<Simulation>[] {
  const step = (kernel: 'notePlaces' | 'addSteps'): Step<Simulation> => ({
    name: kernel,
    at,
    run({ pool, selector, context: { heap, table } }) {
      pool.run(heap.kernelsOf(realVelocityKernels)[kernel], selector.listChunks(MEASURED), table.rowCount, turn);
    },
  });
  return [{ ...step('notePlaces'), before: [firstStep] }, step('addSteps')];
}

/** The plugin for `RealVelocity`. */
export const realVelocities: Plugin = defineFeature<Simulation>({
  name: 'realVelocities',
  components: [RealVelocity],
  memory: [turnStartMemory],
  kernels: realVelocityKernels,
  start: (simulation) => simulation,
  steps: TURNS.flatMap(measure),
});
