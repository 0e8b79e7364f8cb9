// A definition's fields, as inputs that show its values and take new ones.
import type { FieldList } from '../core/definitions/fields.ts';
import { element } from './charts.ts';

export type Values = Record<string, number>;

/** Nine digits tell any two float32 numbers apart. */
const FLOAT_DIGITS = 9;

/** The fewest digits that give this float32 back. */
function shortest(value: number): string {
  for (let digits = 1; digits < FLOAT_DIGITS; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(Number(value.toPrecision(FLOAT_DIGITS)));
}

function textOf(name: string, kind: string, value: number): string {
  if (kind === 'float') return shortest(value);
  return kind === 'int' && /tint$/i.test(name) ? `0x${value.toString(16).padStart(6, '0')}` : String(value);
}

export class Form {
  readonly root: HTMLElement;
  private readonly inputs: HTMLInputElement[];

  /** Without `write` the fields can only be read. */
  constructor(
    private readonly list: FieldList,
    write?: (field: string, value: number | string) => void,
  ) {
    this.inputs = list.names.map((field) => {
      const input = Object.assign(document.createElement('input'), {
        name: `${list.owner}.${field}`,
        readOnly: !write,
      });
      // `defaultValue` is the text that was last shown.
      input.onkeydown = ({ key }): void => {
        if (key !== 'Escape') return;
        input.value = input.defaultValue;
        input.blur();
      };
      input.onchange = (): void => {
        // Text may be a name that the field takes, such as a frame's.
        const text = input.value.trim();
        if (text !== input.defaultValue)
          write?.(field, text === '' || Number.isNaN(Number(text)) ? text : Number(text));
        input.blur();
      };
      return input;
    });
    const fields = list.names.map((field, i) =>
      element('label', 'field', element('span', 'name', field), this.inputs[i]),
    );
    this.root = element('div', '', element('div', 'heading', list.owner), ...fields);
  }

  show(values: Values | undefined): void {
    const { names, kinds } = this.list;
    this.root.hidden = !values;
    if (!values) return;
    this.inputs.forEach((input, i) => {
      if (!input.matches(':focus')) input.value = input.defaultValue = textOf(names[i], kinds[i], values[names[i]]);
    });
  }
}
