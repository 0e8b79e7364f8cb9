// Players' input: queues of it, the component that it is applied to, and the ready-made mover.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { PREDICTED } from '../../../core/systems/schedule.ts';
import { Static, Transform } from '../../physics/movement/components.ts';
import { movementPlugin } from '../../physics/movement/index.ts';
import { Player, PlayerInput } from './components.ts';
import { Inputs } from './inputs.ts';
import { readInputs, saveInputs } from './saving.ts';

export const inputPlugin = defineFeature({
  name: 'input',
  components: [PlayerInput, Player],
  start: (simulation) => new Inputs(simulation, simulation.get(movementPlugin)),
  steps: [
    {
      name: 'apply',
      at: 'start',
      before: ['hierarchy.composeAtStart'],
      modes: PREDICTED,
      whilePaused: true,
      writes: [Transform],
      with: [Player],
      without: [Static],
      run: (inputs, paused) => inputs.run(paused),
      runOnRow: (inputs, { row }) => inputs.mover.move(row),
    },
  ],
  reset: (inputs) => inputs.reset(),
  save: saveInputs,
  read: readInputs,
});
