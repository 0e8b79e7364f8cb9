import { componentsOf } from '../../../core/definitions/component.ts';
import { entityField, floatField, NOT_NEGATIVE, type Field } from '../../../core/definitions/fields.ts';
import { ALL_LAYERS, LAYER_SET } from '../../physics/collision/components.ts';
import { Transform } from '../../physics/movement/components.ts';

const defineOwn = componentsOf('targeting');

const mask: Field<'bits'> = { kind: 'bits', initial: ALL_LAYERS, rule: LAYER_SET };

/** Keeps track of the nearest other collider in some layers. It needs the plugin `targeting`. */
export const Target = defineOwn(
  'Target',
  {
    /** The layers to look in. The default is all. */
    mask,
    /** How far to look, from the entity's position to a collider's surface, in world units. */
    range: floatField(100, NOT_NEGATIVE),
    /** Set after each collision pass: what `nearest` finds, or `NO_ENTITY`. */
    entity: entityField(),
    /** How far that collider's surface is, or 0 if there is none. */
    distance: 0,
  },
  { requires: [Transform] },
);
