// Crowds that flow, pass and make way. Agents are not bodies: they keep no energy, and nothing here changes a Velocity.
import { ShoalError } from '../../../core/errors.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { PREDICTED } from '../../../core/systems/schedule.ts';
import { agentsKernels } from '../../../generated/agents.ts';
import { collision, collisionPlugin } from '../collision/index.ts';
import { Static, Transform } from '../movement/components.ts';
import { wallsPlugin } from '../walls/index.ts';
import { Agent, AgentPush } from './components.ts';
import { Crowd } from './crowd.ts';
import { agentsMemory } from './memory.ts';

/** The plugin for `Agent`, in a 2D game. */
export const agents: Plugin = defineFeature<Crowd>({
  name: 'agents',
  components: [Agent, AgentPush],
  memory: [agentsMemory],
  kernels: agentsKernels,
  start(simulation) {
    if (simulation.context.schema.game.dimensions === 3) {
      throw new ShoalError('INVALID_DEFINITION', 'the plugin agents needs a 2D game. In 3D, use Solid.');
    }
    return new Crowd(simulation, simulation.get(collisionPlugin), simulation.get(wallsPlugin));
  },
  steps: [
    {
      name: 'stopAtWalls',
      at: collision,
      after: ['walls.retraceWraps'],
      before: ['collision.findContacts'],
      modes: PREDICTED,
      run: (crowd) => crowd.beforeIndex(),
    },
    {
      name: 'separate',
      at: collision,
      after: ['collision.findContacts'],
      before: ['collision.finishPass'],
      modes: PREDICTED,
      writes: [Transform],
      with: [Agent],
      without: [Static],
      run: (crowd) => crowd.afterIndex(),
    },
  ],
});
