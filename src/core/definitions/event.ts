// An event type is a named set of fields, and a function that makes one event.
import { ShoalError } from '../errors.ts';
import {
  checkName,
  type EventFields,
  type FieldList,
  type NoFields,
  type ReadonlyColumns,
  type SomeValues,
} from './fields.ts';
import { eventFieldsOf } from './list-fields.ts';

/** An event type of any fields. */
export interface AnyEventType {
  readonly kind: 'event';
  readonly name: string;
  /** @internal */
  readonly list: FieldList;
}

/** A type of message. Call it to make one; fields left out take their defaults. */
export interface EventType<F extends EventFields = NoFields> extends AnyEventType {
  (values?: SomeValues<F>): GameEvent;
  /** The fields as they were declared. */
  readonly fields: F;
}

/** One event, to emit or send. */
export interface GameEvent {
  readonly type: AnyEventType;
  /** @internal In field order, with NaN for those not given, and then the items of its lists. */
  readonly values: readonly number[];
}

/** Events of one type in the order they were emitted, as a column for each field. Good until the tick moves on. */
export type EventColumns<F> = { readonly count: number } & ReadonlyColumns<F>;

/**
 * Declares a message between systems, to the page or from it. Its fields are declared like a component's, or
 * with `entityListField`, `numberListField` and `textField`.
 */
export function defineEvent<F extends EventFields = NoFields>(name: string, fields: F = {} as F): EventType<F> {
  const list = eventFieldsOf(checkName('an event', name), fields);
  if (list.names.includes('count')) {
    throw new ShoalError('INVALID_DEFINITION', `${name}.count would hide the number of events. Rename the field.`);
  }
  const named = { [name]: (values?: SomeValues<F>): GameEvent => ({ type, values: list.parse(values) }) };
  const type: EventType<F> = Object.assign(named[name], { kind: 'event' as const, list, fields });
  return type;
}
