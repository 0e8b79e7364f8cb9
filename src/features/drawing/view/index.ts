// Sprites, cameras and the screen. A tick only animates; under `play`, the lead then packs a frame with packer.ts.
import { defineFeature } from '../../../core/plugins/feature.ts';
import { ON_CLIENTS } from '../../../core/systems/schedule.ts';
import { viewKernels } from '../../../generated/view.ts';
import { ScreenTransform, WorldTransform } from '../../physics/hierarchy/components.ts';
import { hierarchyPlugin } from '../../physics/hierarchy/index.ts';
import { Transform } from '../../physics/movement/components.ts';
import { Animator } from './animator.ts';
import { Animation, Camera, ScrollingBackground, Sprite } from './components.ts';
import { checkSpriteFrames } from './frame-check.ts';
import { framesMemory, packingMemory, viewMemory } from './memory.ts';

const AT_END = { at: 'end', before: ['hierarchy.composeAtEnd'], modes: ON_CLIENTS } as const;

export const viewPlugin = defineFeature({
  name: 'view',
  components: [Sprite, Animation, Camera, ScreenTransform, ScrollingBackground],
  memory: [viewMemory, packingMemory, framesMemory],
  kernels: viewKernels,
  attach: checkSpriteFrames,
  start: (simulation) => new Animator(simulation, simulation.context.get(hierarchyPlugin)),
  steps: [
    { ...AT_END, name: 'animate', reads: [WorldTransform], run: (animator) => animator.advance() },
    {
      ...AT_END,
      name: 'follow',
      writes: [Transform],
      with: [Camera],
      run: (animator) => animator.follow(),
      runOnRow: (animator, guess) => animator.follow(guess),
    },
  ],
});
