import { componentsOf } from '../../../core/definitions/component.ts';
import { floatField, intField } from '../../../core/definitions/fields.ts';
import { MAX_MASS, MIN_MASS } from './kernels/format.ts';

const defineOwn = componentsOf('agents');

/**
 * How far other agents pushed this one in the latest tick, in world units. For one that stands, `drive` is 3 if a friend
 * who walks is pushing it, and 2 or 1 if that push comes through one or two others. Every `Agent` has it, and it is read-only.
 */
export const AgentPush = defineOwn('AgentPush', { x: 0, y: 0, drive: intField() }, { managed: 'It comes with Agent.' });

const mass = floatField(1, {
  expected: 'from 1e-15 to 1e15',
  accepts: (value) => value >= MIN_MASS && value <= MAX_MASS,
});

/**
 * Makes a circle in a 2D game a member of a crowd: it parts from other agents, steps around them, and walls stop it.
 * Agents of one `team` are friends. They give way in inverse proportion to `mass`. It needs the plugin `agents`.
 */
export const Agent = defineOwn('Agent', { team: intField(), mass }, { requires: [AgentPush] });
