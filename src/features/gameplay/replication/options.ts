// A game's `replicate`: what crosses the network besides the built-in components.
import { checkFinite, checkKeys, checkNotNegative, refuse } from '../../../core/checks.ts';
import type { AnyComponent } from '../../../core/definitions/component.ts';
import type { AnyEventType } from '../../../core/definitions/event.ts';
import type { Resource } from '../../../core/definitions/resource.ts';

/** The rectangle that a client is sent, in world units. It is centred on that client's own camera, or else on its player. */
export interface ClientView {
  width: number;
  height: number;
  /** How far beyond each side entities are sent for certain. The default is a sixteenth of the longer side. */
  margin?: number;
  /** Those of `replicate.events` that go only to the clients who see the place in their fields `x` and `y`. */
  events?: readonly AnyEventType[];
}

/** What clients get besides transforms, sprites and links, and what they may send. These need no other listing. */
export interface ReplicateOptions {
  /** Sent with each `Replicated` entity that has them, and again when they change. */
  components?: readonly AnyComponent[];
  /** Sent on joining, and again when they change. */
  resources?: readonly Resource[];
  /** Sent from the server to every client, exactly once. */
  events?: readonly AnyEventType[];
  /** The only events that a client may send to the server. */
  clientEvents?: readonly AnyEventType[];
  /** Every machine runs the whole game, and only inputs and events travel. Nothing need be `Replicated`. */
  lockstep?: boolean;
  /** Sends each client only the entities in and near its view. By default it gets them all. */
  view?: ClientView;
}

declare module '../../../core/settings.ts' {
  interface GameConfig {
    readonly replicate?: ReplicateOptions;
  }
}

const LIST_KINDS = { components: 'component', resources: 'resource', events: 'event', clientEvents: 'event' };

export function checkReplicate(options: ReplicateOptions): void {
  checkKeys('"replicate"', options, [...Object.keys(LIST_KINDS), 'view', 'lockstep']);
  if (typeof (options.lockstep ?? false) !== 'boolean') refuse('replicate.lockstep', 'true or false', options.lockstep);
  if (options.lockstep && options.view) refuse('replicate.view', 'left out with "lockstep"', options.view);
  for (const [key, kind] of Object.entries(LIST_KINDS)) {
    const list = options[key as keyof typeof LIST_KINDS] ?? [];
    if (!Array.isArray(list)) refuse(`replicate.${key}`, 'an array', list);
    list.forEach((item: { kind?: string } | undefined, i) => {
      if (item?.kind !== kind) refuse(`replicate.${key}[${i}]`, `${kind === 'event' ? 'an' : 'a'} ${kind}`, item);
    });
  }
  if (options.view !== undefined) checkView(options.view, options.events ?? []);
}

function checkView(view: ClientView, replicated: readonly AnyEventType[]): void {
  const { margin = 0, events = [] } = checkKeys('replicate.view', view, ['width', 'height', 'margin', 'events']);
  for (const side of ['width', 'height'] as const) {
    if (checkFinite(`replicate.view.${side}`, view[side]) <= 0) refuse(`replicate.view.${side}`, 'above 0', view[side]);
  }
  checkNotNegative('replicate.view.margin', margin);
  if (!Array.isArray(events)) refuse('replicate.view.events', 'an array', events);
  events.forEach((type: AnyEventType, i) => {
    if (replicated.includes(type) && ['x', 'y'].every((name) => type.list.names.includes(name))) return;
    refuse(`replicate.view.events[${i}]`, 'one of replicate.events, with the fields x and y', type);
  });
}
