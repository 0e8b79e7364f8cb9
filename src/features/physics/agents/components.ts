import { componentsOf } from '../../../core/definitions/component.ts';
import { floatField, intField } from '../../../core/definitions/fields.ts';
import { MAX_MASS, MIN_MASS } from './kernels/format.ts';

const defineOwn = componentsOf('agents');

/**
 * Makes a circle in a 2D game a member of a crowd: it parts from other agents, steps around them, and walls stop it.
 * Agents of one `team` are friends. They give way in inverse proportion to `mass`. The engine fills in `pushX` and
 * `pushY`: how far others pushed the agent in the latest tick. It needs the plugin `agents`.
 */
export const Agent = defineOwn('Agent', {
  team: intField(),
  mass: floatField(1, { expected: 'from 1e-15 to 1e15', accepts: (mass) => mass >= MIN_MASS && mass <= MAX_MASS }),
  pushX: 0,
  pushY: 0,
});
