import { componentsOf } from '../../../core/definitions/component.ts';
import { flagField, intField } from '../../../core/definitions/fields.ts';
import { Animation, Sprite } from '../view/components.ts';

const defineOwn = componentsOf('clips');

/**
 * Plays its entity's `Animation` from the start whenever `Sprite.frame` changes, and tells when it has ended. It needs
 * the plugin `clips`.
 */
export const Clip = defineOwn(
  'Clip',
  {
    /** Set it to play the same frame from its start again. The end of the tick clears it. */
    restart: flagField(true),
    /** How often it has reached its end since it started: at most 1, unless it loops. */
    ended: intField(),
    /** The `frameId` of what is playing. Leave this and `position` to the plugin. */
    playing: intField(),
    /** As `Animation.cell`, but it goes on through the last cell. */
    position: 0,
  },
  { requires: [Sprite, Animation] },
);
