// Movement, as a plugin. Every feature has this shape:
//   components.ts  what entities have
//   memory.ts      its other arrays in the shared buffer
//   kernels/       its inner loops, which the build compiles into generated/movement.ts
//   movement.ts    what the world's own thread keeps, and how it sets the kernels to work
import { defineFeature } from '../../../core/plugins/feature.ts';
import { ALWAYS, ON_CLIENTS, PREDICTED } from '../../../core/systems/schedule.ts';
import { builtInSystem } from '../../../core/systems/system.ts';
import { movementKernels } from '../../../generated/movement.ts';
import { Confine, Pattern, Static, Transform, Velocity } from './components.ts';
import { boundsMemory, movementMemory } from './memory.ts';
import { Movement } from './movement.ts';
import { teleportCommand } from './teleport.ts';

/** The built-in that adds `Velocity` to `Transform` and applies `Confine`. */
export const movement = builtInSystem('movement');

export const movementPlugin = defineFeature({
  name: 'movement',
  // Components and resources are saved, hashed and reset for you. Other state needs `save`, `read` and `reset`.
  components: [Transform, Velocity, Confine, Pattern, Static],
  memory: [movementMemory, boundsMemory],
  kernels: movementKernels,
  systems: [movement],
  // Steps and commands are given what this returns. Other features ask for it with `simulation.get(movementPlugin)`.
  start: (simulation) => new Movement(simulation),
  steps: [
    // `writes` tells whatever is derived from Transform, such as the hierarchy, that it is stale.
    {
      name: 'move',
      at: movement,
      modes: PREDICTED,
      writes: [Transform],
      without: [Static],
      run: (state) => state.move(),
      runOnRow: (state, { row }) => state.moveRow(row),
    },
    { name: 'destroyLeavers', at: 'end', modes: ALWAYS, whilePaused: true, run: (state) => state.destroyLeavers() },
    { name: 'warn', at: 'end', modes: ON_CLIENTS, whilePaused: true, run: (state) => state.nonFinite.report() },
  ],
  commands: [teleportCommand],
});
