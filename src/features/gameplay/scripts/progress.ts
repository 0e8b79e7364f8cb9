// How far an entity has come in a script. Every script has a component of its own with these fields. They are the same
// for any steps, so a save still fits after the steps have changed.
import { intField, type Field, type NamedField } from '../../../core/definitions/fields.ts';

/** The fields of a script's component. Only `step` is for a game to write, and only with the name of a label. */
export type ScriptProgress<Label extends string = string> = {
  /** The id of the step that it is at. During a wait it counts up to −1 instead, so waiting touches only this field. */
  step: NamedField<Label>;
  /** The last label that it passed, as the script's `label` numbers it. */
  label: Field<'int'>;
  /** How many more ticks the step takes, or during a wait that step's id. */
  left: Field<'int'>;
  /** The turns of the repeats around the step, in one number. */
  rounds: Field<'int'>;
};

/** The values from which a tween started. Only a script with `writes` can tween, so only such a script has them. */
export const TWEEN_FIELDS = { start0: 0, start1: 0, start2: 0, start3: 0 };

export function progressFields<Label extends string>(
  numberOf: (label: Label) => number,
  canTween: boolean,
): ScriptProgress<Label> {
  const fields = { step: { ...intField(), numberOf }, label: intField(), left: intField(), rounds: intField() };
  return canTween ? { ...fields, ...TWEEN_FIELDS } : fields;
}
