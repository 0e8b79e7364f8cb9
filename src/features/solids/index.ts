// Solids push each other apart. That is a step of the system `collision`, once it has found the contacts.
import { defineFeature } from '../../core/plugins/feature.ts';
import { PREDICTED } from '../../core/systems/schedule.ts';
import { solidsKernels } from '../../generated/solids.ts';
import { collision, collisionPlugin } from '../collision/index.ts';
import { Transform } from '../movement/components.ts';
import { Solid } from './components.ts';
import { solidsMemory, wallsMemory } from './memory.ts';
import { Response } from './response.ts';

export const solidsPlugin = defineFeature({
  name: 'solids',
  components: [Solid],
  memory: [solidsMemory, wallsMemory],
  kernels: solidsKernels,
  start: (simulation) => new Response(simulation, simulation.get(collisionPlugin)),
  steps: [{ at: collision, modes: PREDICTED, writes: [Transform], with: [Solid], run: (response) => response.run() }],
});
