// Solids push each other apart, and walls hold them. Both are steps of the system `collision`.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { PREDICTED } from '../../../core/systems/schedule.ts';
import { solidsKernels } from '../../../generated/solids.ts';
import { Solid } from '../collision/components.ts';
import { collision, collisionPlugin } from '../collision/index.ts';
import { Static, Transform } from '../movement/components.ts';
import { solidsMemory } from './memory.ts';
import { Response } from './response.ts';

/** Only a world that replays a recording of release 0.1.0 fetches that release's response. */
let frozen: typeof import('./frozen-response.ts') | undefined;

export const solidsPlugin = defineFeature<Pick<Response, 'beforeContacts' | 'afterContacts'>>({
  name: 'solids',
  components: [Solid],
  memory: [solidsMemory],
  kernels: solidsKernels,
  async fetchCode({ rules }) {
    if (rules === 1) frozen = await import('./frozen-response.ts');
  },
  start(simulation) {
    const Kind = simulation.context.settings.rules === 1 ? frozen!.FrozenResponse : Response;
    return new Kind(simulation, simulation.get(collisionPlugin));
  },
  steps: [
    {
      name: 'stopAtWalls',
      at: collision,
      after: ['walls.retraceWraps'],
      before: ['collision.findContacts'],
      modes: PREDICTED,
      run: (response) => response.beforeContacts(),
    },
    {
      name: 'separate',
      at: collision,
      after: ['collision.findContacts'],
      before: ['collision.finishPass'],
      modes: PREDICTED,
      writes: [Transform],
      with: [Solid],
      without: [Static],
      run: (response) => response.afterContacts(),
    },
  ],
});
