import { componentsOf } from '../../../core/definitions/component.ts';
import { flagField, floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';
import { colourField } from '../view/components.ts';

const defineOwn = componentsOf('healthBars');

/** Draws a bar that follows its entity, and neither turns nor scales with it. It needs the plugin `healthBars`. */
export const HealthBar = defineOwn('HealthBar', {
  /** The health at which it is full. */
  max: floatField(100, { expected: 'above 0', accepts: (max) => max > 0 }),
  /** In world units. */
  width: floatField(32, NOT_NEGATIVE),
  height: floatField(4, NOT_NEGATIVE),
  /** How far its middle is above the entity on the screen. */
  above: 24,
  tint: colourField(0x40ff70),
  /** The colour of the empty part. */
  emptyTint: colourField(0x303030),
  /** Added to that of the entity's `Sprite`. */
  zIndex: 0,
  /** Whether it is drawn only once the entity is hurt. */
  hideWhenFull: flagField(),
});
