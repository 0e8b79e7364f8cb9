import { componentsOf } from '../../../core/definitions/component.ts';
import { between, entityField, flagField, floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';
import { colourField } from '../view/components.ts';

const defineOwn = componentsOf('minimaps');

/**
 * Makes the sprite of an entity with a `ScreenTransform` a map, on which each `MinimapDot` is drawn. It needs the
 * plugin `minimaps`.
 */
export const Minimap = defineOwn('Minimap', {
  /** The world point in its middle, counted from `follow` if that is alive. */
  x: 0,
  y: 0,
  follow: entityField(),
  /** View units to a world unit. */
  zoom: floatField(0.05, { ...between(1e-9, 1e9), expected: 'from 1e-9 to 1e9' }),
  /** The outline of what the camera sees. An alpha of 0 hides it. */
  viewTint: colourField(),
  viewAlpha: 0.6,
});

/** Shows its entity on the minimap. */
export const MinimapDot = defineOwn('MinimapDot', {
  /** In view units. */
  size: floatField(3, NOT_NEGATIVE),
  tint: colourField(),
  round: flagField(),
  /** Added to that of the map's `Sprite`. */
  zIndex: floatField(0, NOT_NEGATIVE),
});
