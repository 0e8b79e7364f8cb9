import { componentsOf } from '../../../core/definitions/component.ts';
import { floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';
import { colourField } from '../view/components.ts';

const defineOwn = componentsOf('flashes');

/** Fills the outline of its entity's sprite with one colour for a moment. It needs the plugin `flashes`. */
export const Flash = defineOwn('Flash', {
  /** How long is left. At 0 the component stays, and does nothing. */
  seconds: floatField(0.1, NOT_NEGATIVE),
  tint: colourField(),
});
