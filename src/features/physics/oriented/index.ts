// Capsules and boxes that turn. The features that meet colliders declare hooks for them, which their own kernels are
// compiled without. This plugin brings those kernels again, compiled with kernels/hooks, to run in their place.
import { ShoalError } from '../../../core/errors.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import { collisionKernels } from '../../../generated/oriented-collision.ts';
import { solidsKernels } from '../../../generated/oriented-solids.ts';
import { tilemapKernels } from '../../../generated/oriented-tilemap.ts';
import { viewKernels } from '../../../generated/oriented-view.ts';
import type { Collision } from '../collision/collision.ts';
import { collisionPlugin } from '../collision/index.ts';
import { orientedTables } from './shapes.ts';
import { orientedMemory } from './memory.ts';
import { readForms, saveForms } from './saving.ts';

/** The plugin for `capsule` and `orientedBox`, in a 2D game. */
export const orientedColliders: Plugin = defineFeature<Collision>({
  name: 'orientedColliders',
  memory: [orientedMemory],
  replacesKernels: [collisionKernels, solidsKernels, tilemapKernels, viewKernels],
  attach(context) {
    if (context.schema.game.dimensions !== 2) {
      const advice = 'Remove the plugin, and use sphere and box.';
      throw new ShoalError('INVALID_DEFINITION', `orientedColliders works only in 2D, and this game is 3D. ${advice}`);
    }
    orientedTables.add(context.table);
    context.get(collisionPlugin).queries.roundsBoxes = true;
  },
  start: (simulation) => simulation.get(collisionPlugin),
  save: (collision, out) => out.sorted(() => saveForms(collision, out)),
  read: readForms,
});
