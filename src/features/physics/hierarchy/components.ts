import { defineBuiltIn, defineComponent } from '../../../core/definitions/component.ts';
import { bitsField, choiceField, entityField, floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';

const LINKED = { managed: 'Use addChild, adopt, detach or the part childOf.' };

/** The ends of an entity's list of children. Readable, not writable. */
export const Parent = defineBuiltIn('Parent', { firstChild: entityField(), lastChild: entityField() }, LINKED);

/** An entity's place under its parent. Readable, not writable. */
export const Child = defineBuiltIn(
  'Child',
  { parent: entityField(), nextSibling: entityField(), previousSibling: entityField() },
  LINKED,
);

/** The `nameKey` under which a prefab declared this child. */
export const ChildName = defineBuiltIn('ChildName', { key: bitsField() }, LINKED);

/**
 * A linked entity's composed affine matrix. `x y z` is its world position; `xx xy xz` is where its local x axis points
 * in the world, and likewise for y and z. Readable, not writable.
 */
export const WorldTransform = defineBuiltIn(
  'WorldTransform',
  { x: 0, y: 0, z: 0, xx: 1, xy: 0, xz: 0, yx: 0, yy: 1, yz: 0, zx: 0, zy: 0, zz: 1 },
  { managed: 'It is composed from Transform, so write that instead.', derived: true },
);

/** Places a sprite on the screen, wherever the camera is. Its size is its `Sprite`'s, in view units. */
export const ScreenTransform = defineComponent('ScreenTransform', {
  /** The point of the view that `x` and `y` count from. `'auto'` is its parent's, or else `'top-left'`. */
  anchor: choiceField([
    'auto',
    'top-left',
    'top',
    'top-right',
    'left',
    'center',
    'right',
    'bottom-left',
    'bottom',
    'bottom-right',
  ]),
  /** Behind the world or in front of it. `'auto'` is its parent's, or else `'front'`. */
  layer: choiceField(['auto', 'back', 'front']),
  /** View units to the right and down, whatever the view's `yAxis`. */
  x: 0,
  y: 0,
  /** Radians, clockwise. */
  rotation: 0,
  scaleX: 1,
  scaleY: 1,
  /** Above 0, the sprite's size on that axis as a share of the view's. */
  widthFraction: floatField(0, NOT_NEGATIVE),
  heightFraction: floatField(0, NOT_NEGATIVE),
});
