import { componentsOf } from '../../../core/definitions/component.ts';
import { flagField, floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';
import { Transform } from '../../physics/movement/components.ts';
import { colourField } from '../view/components.ts';

const defineOwn = componentsOf('lights');

/** A point light on its entity, or with `spread` a cone that turns with it. It needs the plugin `lights`. */
export const Light = defineOwn(
  'Light',
  {
    /** How far it reaches, in world units. */
    radius: floatField(200, NOT_NEGATIVE),
    tint: colourField(),
    /** At 1, what is next to it has its own colours. All lights together add at most 2. */
    intensity: floatField(1, NOT_NEGATIVE),
    /** It dims by this power of the distance that is left: 0 is even, 1 is linear, and more is tighter. */
    falloff: floatField(1.5, NOT_NEGATIVE),
    /** The width of its cone, in radians. The default is a full turn. */
    spread: floatField(2 * Math.PI, NOT_NEGATIVE),
    /** Added to the entity's rotation, to give the middle of its cone. */
    angle: 0,
    /** Whether the walls of the plugin's `map` and each `ShadowCaster` stop it. */
    shadows: flagField(true),
    /** The radius of its source, in world units. A larger one casts softer shadows. */
    softness: floatField(8, NOT_NEGATIVE),
    /** Above 1 it is this many times as high as the walls and casters: it lights their tops, and their shadows end. */
    height: floatField(0, NOT_NEGATIVE),
  },
  { requires: [Transform] },
);

/** A box that turns with its entity and stops light. With no size it takes its collider's shape, or else 8 units. */
export const ShadowCaster = defineOwn(
  'ShadowCaster',
  {
    /** In world units, whatever the entity's scale. With one given, the other is the same. */
    width: floatField(0, NOT_NEGATIVE),
    height: floatField(0, NOT_NEGATIVE),
    /** Whether its ends are round, which makes a square a circle. */
    round: flagField(),
  },
  { requires: [Transform] },
);

/** Light that falls everywhere. Several add up, and with none the world has its own colours. */
export const AmbientLight = defineOwn('AmbientLight', {
  tint: colourField(),
  intensity: floatField(1, NOT_NEGATIVE),
  /** The share of each `Light` that shows in the air, as in mist, and so even over black ground. */
  haze: floatField(0, NOT_NEGATIVE),
});

/** Exempts its entity's sprite from the lights, so that it keeps its own colours in the dark. */
export const Glow = defineOwn('Glow');
