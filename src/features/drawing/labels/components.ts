import { refuse } from '../../../core/checks.ts';
import { componentsOf, type Component, type Part } from '../../../core/definitions/component.ts';
import { between, bitsField, floatField, NOT_NEGATIVE } from '../../../core/definitions/fields.ts';
import type { Field } from '../../../core/definitions/fields.ts';
import { colourField } from '../view/components.ts';
import { NAME_FIELD } from '../view/frames.ts';
import { MAX_DECIMALS, TEXT_UNITS } from './kernels/format.ts';

const defineOwn = componentsOf('labels');

const decimals: Field<'int'> = { kind: 'int', initial: 0, rule: between(0, MAX_DECIMALS) };

/**
 * How an entity's `labelText`, and after that its `LabelNumber`, are drawn: on one line that follows the entity, and
 * neither turns nor scales with it. It needs the plugin `labels`.
 */
export const Label = defineOwn('Label', {
  /** A name from `fonts` in `play`. The default is the first of them. */
  font: NAME_FIELD,
  /** The font's size in world units. */
  size: floatField(16, NOT_NEGATIVE),
  tint: colourField(),
  alpha: 1,
  /** How far its middle is above the entity on the screen. */
  above: 0,
  /** The point of the line that lies on the entity: 0 is its start and 1 its end. */
  anchorX: 0.5,
  /** Added to that of the entity's `Sprite`. */
  zIndex: 0,
});

/** A number for a `Label` to show, which a system can write like any column. */
export const LabelNumber = defineOwn('LabelNumber', { value: 0, decimals }, { requires: [Label] });

// The text lies in the component, two UTF-16 units to a field, so it is saved, hashed and sent like any other.
const WORDS = Array.from({ length: TEXT_UNITS / 2 }, (_, i) => `units${i}`);

/** The component that `labelText` gives, for queries, `remove` and `replicate`. Its fields hold the encoded text. */
export const LabelText: Component<Record<string, Field<'bits'>>> = defineOwn(
  'LabelText',
  Object.fromEntries(WORDS.map((name) => [name, bitsField()])),
  { requires: [Label] },
);

/** A part that gives a `Label` its text, of up to 32 UTF-16 units. Add another to change it. */
export function labelText(text: string): Part {
  if (typeof text !== 'string' || text.length > TEXT_UNITS) {
    refuse("a label's text", `a string with a length of up to ${TEXT_UNITS}`, text);
  }
  const wordAt = (i: number): number => text.charCodeAt(2 * i) | (text.charCodeAt(2 * i + 1) << 16);
  return LabelText(Object.fromEntries(WORDS.map((name, i) => [name, wordAt(i)])));
}
