// A game's `replicate`: what crosses the network besides the built-in components.
import { checkFlag, checkKeys, checkList, checkNotNegative, checkPositive, refuse } from '../../../core/checks.ts';
import type { AnyComponent } from '../../../core/definitions/component.ts';
import type { AnyEventType } from '../../../core/definitions/event.ts';
import type { Resource } from '../../../core/definitions/resource.ts';
import { ShoalError } from '../../../core/errors.ts';
import type { Schema } from '../../../core/schema.ts';
import { ForOwner, recipientFieldOf } from './components.ts';

/** The rectangle that a client is sent, in world units. It is centred on that client's own camera, or else on its player. */
export interface ClientView {
  width: number;
  height: number;
  /** How far beyond each side entities are sent for certain. The default is a sixteenth of the longer side. */
  margin?: number;
  /** Those of `replicate.events` that go only to the clients who see the place in their fields `x` and `y`. */
  events?: readonly AnyEventType[];
}

/** Keeps from each client what its team does not see. It needs the plugin `vision`. `W` is the World. */
export interface ClientFog<W = never> {
  /** The team that a client sees as, asked for each frame. With anything else than one of the teams, it sees nothing. */
  teamOf(world: W, client: number): number | undefined;
  /** Those of `replicate.events` that go only to the teams that see their `x` and `y`, besides those of `view.events`. */
  events?: readonly AnyEventType[];
}

/** What clients get besides transforms, sprites and links, and what they may send. These need no other listing. */
export interface ReplicateOptions<W = never> {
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
  /** Sends each client only the entities that its team sees. By default the fog hides only the picture. */
  fog?: ClientFog<W>;
}

declare module '../../../core/settings.ts' {
  interface GameConfig {
    readonly replicate?: ReplicateOptions;
  }
}

const LIST_KINDS = { components: 'component', resources: 'resource', events: 'event', clientEvents: 'event' };

export function checkReplicate(options: ReplicateOptions): void {
  checkKeys('"replicate"', options, [...Object.keys(LIST_KINDS), 'view', 'fog', 'lockstep']);
  checkFlag('replicate.lockstep', options.lockstep ?? false);
  for (const key of ['view', 'fog'] as const) {
    if (options.lockstep && options[key]) refuse(`replicate.${key}`, 'left out with "lockstep"', options[key]);
  }
  for (const [key, kind] of Object.entries(LIST_KINDS)) {
    const expected = `${kind === 'event' ? 'an' : 'a'} ${kind}`;
    checkList(`replicate.${key}`, options[key as keyof typeof LIST_KINDS], [kind], expected);
  }
  if (options.view !== undefined) checkView(options.view, options.events ?? []);
  if (options.fog !== undefined) checkFog(options.fog, options.events ?? []);
}

function checkView(view: ClientView, replicated: readonly AnyEventType[]): void {
  const { margin = 0, events = [] } = checkKeys('replicate.view', view, ['width', 'height', 'margin', 'events']);
  for (const side of ['width', 'height'] as const) checkPositive(`replicate.view.${side}`, view[side]);
  checkNotNegative('replicate.view.margin', margin);
  checkPlacedEvents('replicate.view.events', events, replicated);
}

function checkFog(fog: ClientFog, replicated: readonly AnyEventType[]): void {
  const { teamOf, events = [] } = checkKeys('replicate.fog', fog, ['teamOf', 'events']);
  if (typeof teamOf !== 'function') refuse('replicate.fog.teamOf', 'a function', teamOf);
  checkPlacedEvents('replicate.fog.events', events, replicated);
}

function checkPlacedEvents(name: string, events: readonly AnyEventType[], replicated: readonly AnyEventType[]): void {
  if (!Array.isArray(events)) refuse(name, 'an array', events);
  events.forEach((type: AnyEventType, i) => {
    if (replicated.includes(type) && ['x', 'y'].every((field) => type.list.names.includes(field))) return;
    refuse(`${name}[${i}]`, 'one of replicate.events, with the fields x and y', type);
  });
}

/** In lockstep every client has the whole world, so a game that marks anything as one client's secret is refused. */
export function checkNoSecretsInLockstep({ game, components, events }: Schema): void {
  if (!game.replicate?.lockstep) return;
  const addressed = events.find(recipientFieldOf);
  if (!addressed && !components.includes(ForOwner)) return;
  const [culprit, remedy] = addressed
    ? [`the recipientField of ${addressed.name}`, 'Make it an intField']
    : ['ForOwner', 'Remove it'];
  throw new ShoalError(
    'INVALID_DEFINITION',
    `${culprit} cannot keep a secret in lockstep, where every client has the whole world. ${remedy}, or leave out "lockstep".`,
  );
}
