import { componentsOf } from '../../../core/definitions/component.ts';
import { floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';

const defineOwn = componentsOf('cameraEffects');

/** Shakes a camera's picture, and leaves its `Transform` alone. It needs the plugin `cameraEffects`. */
export const CameraShake = defineOwn('CameraShake', {
  /** How far the picture may move on each axis, in view units. It falls evenly to 0. */
  strength: floatField(8, NOT_NEGATIVE),
  /** How long is left. At 0 the component stays, and does nothing. */
  seconds: floatField(0.3, NOT_NEGATIVE),
  /** About how often it swings there and back in a second. */
  frequency: floatField(15, NOT_NEGATIVE),
});

const FAR = 1e30;

/**
 * Keeps what a camera shows inside a box, in world units. A side that is left out is open. It needs the plugin
 * `cameraEffects`.
 */
export const CameraLimits = defineOwn('CameraLimits', { minX: -FAR, minY: -FAR, maxX: FAR, maxY: FAR });

/**
 * Puts a camera on what it follows at once, whatever its `smoothing`, and is then removed. It needs the plugin
 * `cameraEffects`.
 */
export const CameraSnap = defineOwn('CameraSnap');
