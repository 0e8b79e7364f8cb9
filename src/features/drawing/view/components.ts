import { refuse } from '../../../core/checks.ts';
import { defineBuiltIn, defineComponent } from '../../../core/definitions/component.ts';
import { between, entityField, flagField, floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';
import type { Field } from '../../../core/definitions/fields.ts';
import { Transform } from '../../physics/movement/components.ts';
import { NAME_FIELD } from './frames.ts';

const size = floatField(0, NOT_NEGATIVE);

export function colourField(initial = 0xffffff): Field<'int'> {
  const expected = 'a colour from 0x000000 to 0xffffff';
  return { kind: 'int', initial, rule: { expected, accepts: (colour) => colour >>> 24 === 0 } };
}

export function checkTint(name: string, value: unknown): number {
  const isColour = typeof value === 'number' && value >>> 0 === value && value <= 0xffffff;
  return isColour ? value : refuse(name, 'a colour from 0x000000 to 0xffffff', value);
}

/**
 * Draws an entity that has a `Transform` or a `ScreenTransform`. With no frame it draws a plain shape, and with no size
 * either, that of its collider, or else a square of 8 units.
 */
export const Sprite = defineComponent('Sprite', {
  /** A name from the game's `frames`. The column holds its `frameId`. */
  frame: NAME_FIELD,
  /** In world units, before scale. 0 takes the frame's size, or keeps its proportions if the other side is given. */
  width: size,
  height: size,
  /** 0xRRGGBB, multiplied with the picture. */
  tint: colourField(),
  /** From 0 to 1. Drawing clamps other values. */
  alpha: 1,
  /** Higher is in front. Ties go by row. */
  zIndex: 0,
  /** The point of the picture that lies on the entity: 0, 0 is its top left and 1, 1 its bottom right. */
  anchorX: 0.5,
  anchorY: 0.5,
  /** Whether it adds its light to what is behind it, as fire does. */
  additive: flagField(),
  /** Whether a plain shape is an ellipse. */
  round: flagField(),
});

/** Plays the cells of a sprite's frame; see `count` in the game's `frames`. */
export const Animation = defineComponent('Animation', {
  /** Cells a second. 0 holds one cell, and less plays backwards, from the last cell if `cell` is left at 0. */
  fps: 12,
  /** The cell that is shown, counted from 0. Its fraction is the way to the next. */
  cell: 0,
  /** Whether it starts over at the end. If not, it stays on its last cell. */
  loop: flagField(true),
  /** Whether the entity is destroyed at the end instead. */
  destroy: flagField(),
});

/** Centres the view on its entity. The view never tilts. */
export const Camera = defineBuiltIn(
  'Camera',
  {
    /** View units to a world unit. */
    zoom: floatField(1, { expected: 'from 1e-9 to 1e9', accepts: between(1e-9, 1e9).accepts }),
    /** The highest wins, and among equals the lowest row. */
    priority: 0,
    /** An entity to move to at the end of each tick. A camera that is a child moves with its parent instead. */
    follow: entityField(),
    /** How many seconds it trails behind what it follows. */
    smoothing: floatField(0, NOT_NEGATIVE),
  },
  { requires: [Transform] },
);

/** Draws an entity's sprite as a layer that scrolls. Its `Transform` stays where it is, as the base. */
export const ScrollingBackground = defineComponent('ScrollingBackground', {
  /** How much `offset` falls in a second. */
  speed: 0,
  /** Whether it scrolls along x or along y. */
  horizontal: flagField(true),
  /** Whether the sprite is tiled without end. `offset` then stays above minus its size × scale, and at most 0. */
  repeat: flagField(true),
  /** Whether it also repeats across the way it scrolls, to fill the view. Turn it off for a strip such as a skyline. */
  fill: flagField(true),
  /** The share of the camera's motion that it follows: 0 is part of the world, and 1 is as far away as the stars. */
  parallax: 0,
  /** How far from its base it is drawn. */
  offset: 0,
});
