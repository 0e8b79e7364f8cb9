// Parents and children: links, prefabs, and WorldTransform, which is derived from the Transforms of a row and its
// ancestors.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { ON_CLIENTS, ALWAYS, PREDICTED } from '../../../core/systems/schedule.ts';
import { builtInSystem } from '../../../core/systems/system.ts';
import { hierarchyKernels } from '../../../generated/hierarchy.ts';
import { Transform } from '../movement/components.ts';
import { movement, movementPlugin } from '../movement/index.ts';
import { buildCommand, linkCommand } from './commands.ts';
import { Child, ChildName, Parent, WorldTransform } from './components.ts';
import { Composer } from './composer.ts';
import { Links } from './links.ts';
import { frozenMemory, hierarchyMemory } from './memory.ts';
import { Positions } from './positions.ts';
import { linksFormForest } from './saving.ts';

/** The built-in that composes `WorldTransform`. It runs after `movement`. */
export const hierarchy = builtInSystem('hierarchy', movement);

export const hierarchyPlugin = defineFeature<Links, Positions>({
  name: 'hierarchy',
  components: [Parent, Child, ChildName, WorldTransform],
  memory: [hierarchyMemory, frozenMemory],
  kernels: hierarchyKernels,
  systems: [hierarchy],
  attach: (context) => new Positions(context),
  start: (simulation): Links =>
    new Links(
      simulation,
      simulation.get(movementPlugin),
      new Composer(simulation),
      simulation.context.get(hierarchyPlugin),
    ),
  // A step that reads WorldTransform has it composed first. After these three, a game may count on it being up to date.
  steps: [
    { name: 'composeAtStart', at: 'start', modes: ALWAYS, whilePaused: true, reads: [WorldTransform] },
    { name: 'compose', at: hierarchy, modes: PREDICTED, reads: [WorldTransform] },
    { name: 'composeAtEnd', at: 'end', modes: ON_CLIENTS, whilePaused: true, reads: [WorldTransform] },
  ],
  commands: [buildCommand, linkCommand],
  beforeSystem({ positions, pool }, written, items) {
    if (written.includes(Transform)) pool.run(positions.freeze, items);
  },
  afterSystem: ({ positions }) => positions.thaw(),
  reset: ({ composer }) => composer.invalidate(),
  read(_, { file, handles, components }) {
    if (!linksFormForest(handles, components)) file.damaged('hierarchy');
  },
});
