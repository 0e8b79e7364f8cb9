import { componentsOf } from '../../../core/definitions/component.ts';
import { between, floatField, NOT_NEGATIVE, type Field } from '../../../core/definitions/fields.ts';
import { Transform } from '../../physics/movement/components.ts';
import { MAX_TEAMS } from './kernels/format.ts';

const defineOwn = componentsOf('vision');

const team: Field<'int'> = { kind: 'int', initial: 0, rule: between(-1, MAX_TEAMS - 1) };

/** Makes an entity see for its team, and hides the entity from each other team where that team does not see. */
export const Sight = defineOwn(
  'Sight',
  {
    /** With −1, or a team that `vision` does not have, it belongs to no team. */
    team,
    /** How far it sees, in world units. With 0 it sees nothing. */
    range: floatField(200, NOT_NEGATIVE),
  },
  { requires: [Transform] },
);
