import { defineBuiltIn, defineComponent } from '../../../core/definitions/component.ts';
import {
  between,
  bitsField,
  floatField,
  intField,
  NOT_NEGATIVE,
  type Field,
} from '../../../core/definitions/fields.ts';
import { Transform } from '../../physics/movement/components.ts';

export const MAX_SLOTS = 1024;

const slot: Field<'int'> = { kind: 'int', initial: 0, rule: between(-1, MAX_SLOTS - 1) };

/**
 * The input applied in this tick. It comes from the entity's own queue (`world.input`) or else from its `slot`.
 * In a tick with no input, `moveX`, `moveY`, `pressed` and `released` are 0, and buttons, angle and aim stay as they were.
 */
export const PlayerInput = defineComponent('PlayerInput', {
  /** Whose input this entity gets: 0 is the first player of `controls`, and −1 is nobody. Entities may share a slot. */
  slot,
  /** 1 if an input was applied in this tick. */
  applied: intField(),
  /** Of the latest input applied. */
  sequenceId: intField(),
  /** With `moveY`, a direction in the world, at most 1 long. */
  moveX: 0,
  moveY: 0,
  /** In radians. `hasAngle` is 1 if this tick's input gave one. */
  angle: 0,
  hasAngle: intField(),
  /** With `aimY`, the point aimed at, in world units. */
  aimX: 0,
  aimY: 0,
  /** The position that this tick's input claimed, if `hasPosition` is 1. It is only a claim. */
  x: 0,
  y: 0,
  hasPosition: intField(),
  /** The buttons that are down. Bit i is the game's `buttons[i]`; `button(name)` on a world or a tick gives it. */
  buttons: bitsField(),
  /** The buttons that went down in this tick, and those that came up. */
  pressed: bitsField(),
  released: bitsField(),
});

/** Moves and turns an entity by its `PlayerInput` as each tick begins, at `speed` world units a second. */
export const Player = defineBuiltIn(
  'Player',
  { speed: floatField(200, NOT_NEGATIVE) },
  { requires: [PlayerInput, Transform] },
);
