import { componentsOf } from '../../../core/definitions/component.ts';
import { choiceField, flagField, floatField, intField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';
import { Transform, Velocity } from '../../physics/movement/components.ts';

const defineOwn = componentsOf('orders');

/** All that a unit remembers of its way. As a component it is saved and hashed, so the plugin has no other state. */
export const OrderPlan = defineOwn(
  'OrderPlan',
  {
    phase: choiceField(['unplanned', 'going', 'resting', 'stranded']), // in the order of kernels/format.ts
    /** What the plan was made for: the place, the unit's radius, and the map's revision. */
    placeX: 0,
    placeY: 0,
    radius: 0,
    revision: intField(),
    /** The nearest point to the place at which the unit fits between the walls. */
    spotX: 0,
    spotY: 0,
    /** The point that it walks straight toward, or at which it has stopped. */
    aimX: 0,
    aimY: 0,
    /** The direction of the aim when that was chosen. */
    lineX: 0,
    lineY: 0,
    /** The cost of the way on from the aim, in world units. */
    beyond: 0,
    /** It chooses another aim at this distance from the present one. */
    turnAt: 0,
    /** The nearest that it has been to the aim, and for how many ticks it has come no nearer. */
    nearest: 0,
    stalled: intField(),
    /** The shared route that it follows: see kernels/routes.ts. A reach of 0 means none. */
    anchor: intField(),
    reach: 0,
    /** Whether it has come near enough to search for its own way. */
    isNear: flagField(),
  },
  { managed: 'Change MoveTo instead.' },
);

/** Sends an entity to a place, by setting the x and y of its `Velocity`, which it adds if need be. */
export const MoveTo = defineOwn(
  'MoveTo',
  {
    x: 0,
    y: 0,
    /** World units a second. At 0 the unit stands, and keeps its order. */
    speed: floatField(100, NOT_NEGATIVE),
    /** Set in every tick. A unit that is lost has no way to its place, and stands still. */
    state: choiceField(['walking', 'arrived', 'lost']), // as Navigate's
  },
  { requires: [Transform, Velocity, OrderPlan] },
);
