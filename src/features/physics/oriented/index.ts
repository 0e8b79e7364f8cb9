// Capsules and boxes that turn. Collision has their geometry (kernels/forms.ts), on the slow path that huge shapes take.
// Listing this plugin turns that on (see `orientedMemory`), and it saves the forms.
import { ShoalError } from '../../../core/errors.ts';
import { defineFeature } from '../../../core/plugins/feature.ts';
import type { Plugin } from '../../../core/plugins/plugin.ts';
import type { Collision } from '../collision/collision.ts';
import { collisionPlugin } from '../collision/index.ts';
import { orientedTables } from './shapes.ts';
import { readForms, saveForms } from './saving.ts';

/** The plugin for `capsule` and `orientedBox`, in a 2D game. */
export const orientedColliders: Plugin = defineFeature<Collision>({
  name: 'orientedColliders',
  attach(context) {
    if (context.schema.game.dimensions !== 2) {
      const advice = 'Remove the plugin, and use sphere and box.';
      throw new ShoalError('INVALID_DEFINITION', `orientedColliders works only in 2D, and this game is 3D. ${advice}`);
    }
    orientedTables.add(context.table);
  },
  start: (simulation) => simulation.get(collisionPlugin),
  save: (collision, out) => out.sorted(() => saveForms(collision, out)),
  read: readForms,
});
