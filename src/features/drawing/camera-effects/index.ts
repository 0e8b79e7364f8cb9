import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { ON_CLIENTS } from '../../../core/systems/schedule.ts';
import { Transform } from '../../physics/movement/components.ts';
import { Camera } from '../view/components.ts';
import { CameraLimits, CameraShake, CameraSnap } from './components.ts';
import { CameraEffects } from './effects.ts';

/** The plugin for `CameraShake`, `CameraLimits` and `CameraSnap`. */
export const cameraEffects: Plugin = defineFeature<CameraEffects>({
  name: 'cameraEffects',
  components: [CameraShake, CameraLimits, CameraSnap],
  start: (simulation) => new CameraEffects(simulation),
  steps: [
    { name: 'calmDown', at: 'start', modes: ON_CLIENTS, run: (effects) => effects.calmDown() },
    {
      name: 'snap',
      at: 'end',
      after: ['view.follow'],
      before: ['hierarchy.composeAtEnd'],
      modes: ON_CLIENTS,
      writes: [Transform],
      with: [Camera],
      run: (effects) => effects.snap(),
    },
  ],
  packing: { aim: (effects, camera, shot, viewport, cut) => effects.aim(camera, shot, viewport, cut) },
});
