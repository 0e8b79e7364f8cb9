import { componentsOf } from '../../../core/definitions/component.ts';
import { between, floatField } from '../../../core/definitions/fields.ts';
import { Transform } from '../../physics/movement/components.ts';
import { NAME_FIELD } from '../view/frames.ts';

const defineOwn = componentsOf('particles');

export const MAX_TRAIL_RATE = 10_000;

/** Fires bursts evenly along its entity's path. It needs the plugin `particles`. */
export const Trail = defineOwn(
  'Trail',
  {
    /** The name of one of the plugin's effects. */
    effect: NAME_FIELD,
    /** Bursts a second. */
    rate: floatField(60, between(0, MAX_TRAIL_RATE)),
    /** Where they are fired from and which way, in the entity's own axes. */
    offsetX: 0,
    offsetY: 0,
    angle: 0,
  },
  { requires: [Transform] },
);
