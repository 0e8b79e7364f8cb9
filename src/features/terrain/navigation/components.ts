import { componentsOf } from '../../../core/definitions/component.ts';
import {
  between,
  choiceField,
  flagField,
  floatField,
  NOT_NEGATIVE,
  type Field,
} from '../../../core/definitions/fields.ts';
import { Transform, Velocity } from '../../physics/movement/components.ts';

const defineOwn = componentsOf('navigation');

export const MAX_FIELDS = 64;

const field: Field<'int'> = { kind: 'int', initial: 0, rule: between(0, MAX_FIELDS - 1) };

/** Makes the entity's position a goal of a flow field. A field leads to the nearest of its goals, which may move. */
export const Goal = defineOwn('Goal', { field }, { requires: [Transform] });

/** Steers an entity along a flow field, by setting the x and y of its `Velocity`, which it adds if need be. */
export const Navigate = defineOwn(
  'Navigate',
  {
    field,
    /** World units a second. */
    speed: floatField(100, NOT_NEGATIVE),
    /** The share of the way to the wanted velocity that it goes in a tick. */
    agility: floatField(0.25, between(0, 1)),
    /** Whether it stops at the goal, or on touching another that has arrived, until that goal moves. */
    settle: flagField(),
    /** Set in every tick. One that is lost has no way to any goal, and stands still. */
    state: choiceField(['walking', 'arrived', 'lost']), // in the order of kernels/format.ts
    /** Where the goal was when it last arrived. */
    goalX: 0,
    goalY: 0,
  },
  { requires: [Transform, Velocity] },
);
