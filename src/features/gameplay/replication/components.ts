// What a game uses to speak of its clients. Every world has these, and in a local game they do nothing.
import { defineComponent } from '../../../core/definitions/component.ts';
import { defineEvent, type AnyEventType, type EventType, type GameEvent } from '../../../core/definitions/event.ts';
import { entityField, intField, type Field, type Fields } from '../../../core/definitions/fields.ts';
import { ShoalError } from '../../../core/errors.ts';

/** Sends an entity to a server's clients, and its children with it. */
export const Replicated = defineComponent('Replicated');

/**
 * Gives an entity to a client. The one that also has `PlayerInput` is that client's player. What a client still owns
 * when the tick of its `Left` event ends is destroyed.
 */
export const Owner = defineComponent('Owner', { client: intField() });

/** Sends an entity's whole tree to every client, in its view or not. List it under `components`. */
export const ForEveryone = defineComponent('ForEveryone');

/**
 * Sends an entity and its descendants only to the client that owns it, itself or through an ancestor. A root goes to that
 * client wherever it is. List it under `components`.
 */
export const ForOwner = defineComponent('ForOwner');

/**
 * A client is new to this world: it has connected, or the world was reset, or was loaded from a save that has no seat for
 * it. Clients are numbered from 1.
 */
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

/**
 * On a client, an entity that lives on at the server is no longer sent, and has been removed here. Only a game that
 * lists it under `events` gets it.
 */
export const LeftView = defineEvent('LeftView', { entity: entityField() });

/**
 * On a client, an entity has been removed because the server destroyed it. `x` and `y` are where it was in the world.
 * Only a game that lists it under `events` gets it.
 */
export const Despawned = defineEvent('Despawned', { entity: entityField(), x: 0, y: 0 });

const RECIPIENT: Field<'int'> = Object.freeze(intField());

/** A replicated event's field that holds the number of the one client to get it. With 0, its default, all do. */
export function recipientField(): Field<'int'> {
  return RECIPIENT;
}

/** The name of the type's `recipientField`, if it has one. */
export function recipientFieldOf(type: AnyEventType): string | undefined {
  const names = type.list.names.filter((name) => (type as EventType<Fields>).fields[name] === RECIPIENT);
  if (names.length < 2) return names[0];
  throw new ShoalError(
    'INVALID_DEFINITION',
    `${type.name} has ${names.length} recipient fields. Emit it once for each client instead.`,
  );
}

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
export function sentBy(client: number, event: GameEvent): GameEvent {
  const { type, values } = event;
  const isSender = senderFieldsOf(type);
  return { type, values: values.map((value, i) => (isSender[i] ? client : value)) };
}
