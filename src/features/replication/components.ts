// What a game uses to speak of its clients. Every world has these, and in a local game they do nothing.
import { defineComponent } from '../../core/definitions/component.ts';
import { defineEvent, type AnyEventType, type EventType, type GameEvent } from '../../core/definitions/event.ts';
import { intField, type Field } from '../../core/definitions/fields.ts';

/** Sends an entity to a server's clients, and its children with it. */
export const Replicated = defineComponent('Replicated');

/**
 * Gives an entity to a client. The one that also has `PlayerInput` is that client's player. What a client still owns
 * when the tick of its `Left` event ends is destroyed.
 */
export const Owner = defineComponent('Owner', { client: intField() });

/** A client has connected to the server, or was connected when the world was reset. Clients are numbered from 1. */
export const Joined = defineEvent('Joined', { client: intField() });

/** A client has gone. Its number is never used again. */
export const Left = defineEvent('Left', { client: intField() });

/**
 * A client's connection has broken, and the server keeps its seat for `graceSeconds`. `Reconnected` or `Left` follows.
 * Only a game that lists it under `events` gets it.
 */
export const Disconnected = defineEvent('Disconnected', { client: intField() });

/** A client is back in its seat. Only a game that lists it under `events` gets it. */
export const Reconnected = defineEvent('Reconnected', { client: intField() });

const SENDER: Field<'int'> = Object.freeze(intField());

/** An event's field that the server fills with the number of the client that sent it. Otherwise its default is 0. */
export function senderField(): Field<'int'> {
  return SENDER;
}

/** Whether each of the type's fields, in order, is a `senderField`. */
function senderFieldsOf(type: AnyEventType): boolean[] {
  return Object.values((type as EventType).fields).map((field) => field === SENDER);
}

/** The event with a client's number in each `senderField`. */
export function sentBy(client: number, { type, values }: GameEvent): GameEvent {
  const isSender = senderFieldsOf(type);
  return { type, values: values.map((value, i) => (isSender[i] ? client : value)) };
}
