// What a game sends, numbered. Both ends derive it from their own copy of the game, and the handshake proves them equal.
import type { AnyComponent } from '../../core/definitions/component.ts';
import type { AnyEventType } from '../../core/definitions/event.ts';
import type { Resource } from '../../core/definitions/resource.ts';
import type { Slot } from '../../core/entities/table.ts';
import { ShoalError } from '../../core/errors.ts';
import { Player, PlayerInput } from '../../features/gameplay/input/components.ts';
import type { PluginParts } from '../../core/plugins/plugin.ts';
import { Owner, recipientFieldOf } from '../../features/gameplay/replication/components.ts';
import { ScreenTransform } from '../../features/physics/hierarchy/components.ts';
import { Confine, Transform, Velocity } from '../../features/physics/movement/components.ts';
import { requiredBy, type UserSystem } from '../../core/systems/system.ts';
import { Animation, Camera, ScrollingBackground, Sprite } from '../../features/drawing/view/components.ts';
import { fingerprintOf } from '../../world/fingerprint.ts';
import type { ThreadContext } from '../../core/context.ts';
import { LIMIT_KEYS, type Limits } from '../link.ts';
import { Shape } from './shape.ts';

const ALWAYS_SENT = [Transform, Sprite, Owner, Animation, Camera, ScreenTransform, ScrollingBackground];
const ALWAYS_PREDICTED = [Transform, PlayerInput, Player, Velocity, Confine];

/** A pose travels apart from the rest of its Transform. */
const BESIDES_POSE = Transform.list.names.filter((name) => !['x', 'y', 'rotation'].includes(name));
/** The fields of PlayerInput that outlast a tick. A client's own player stays in slot 0, where the page's controls are. */
const LASTING_INPUT = ['angle', 'aimX', 'aimY', 'buttons'];
/** What the predicted components may take of a status, which must fit in one datagram. */
const MAX_PREDICTED_BYTES = 1100;
/** The fields of an event from a client, without its lists, are one chunk of one datagram. */
const MAX_CLIENT_EVENT_BYTES = 1100;

export interface SentComponent {
  readonly slot: Slot;
  readonly shape: Shape;
  /** The shape's columns, as words. */
  readonly columns: readonly Uint32Array[];
}

export interface SentResource {
  readonly shape: Shape;
  /** One word each. */
  readonly scalars: readonly Uint32Array[];
  readonly arrays: readonly Uint32Array[];
}

export interface SentEvent {
  readonly type: AnyEventType;
  readonly shape: Shape;
  /** The name of the field that holds the one client to get it. */
  readonly recipientField: string | undefined;
  /** Whether only the clients who see its `x` and `y` get it: in their view, and through the fog. */
  readonly isLocal: boolean;
  readonly isFogged: boolean;
}

/** Every region of a world is padded, so an array of bytes can be rounded up to whole words. */
function asWords({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint32Array {
  return new Uint32Array(buffer, byteOffset, Math.ceil(byteLength / 4));
}

export class Catalogue {
  /** What every client gets of every replicated entity. */
  readonly components: readonly SentComponent[];
  /** What a client gets of its own player with each confirmation: all that prediction depends on. */
  readonly predicted: readonly SentComponent[];
  readonly resources: readonly SentResource[];
  /** Those with state of their own to send. In a frame they are numbered on from the resources. */
  readonly plugins: readonly PluginParts[];
  readonly events: readonly SentEvent[];
  readonly clientEvents: readonly SentEvent[];
  /** A line for everything that the two copies of the game must share. */
  readonly fingerprint: readonly string[];
  /** In lockstep, the limits that the two worlds must share. */
  readonly limits: Limits | undefined;

  constructor(private readonly context: ThreadContext) {
    const { schema, settings } = context;
    const { replicate = {} } = schema.game;
    const { components = [], resources = [], events = [], clientEvents = [], view, fog, lockstep } = replicate;
    if (components.includes(PlayerInput)) {
      invalid('replicate.components lists PlayerInput, but inputs go no further than the server. Remove it.');
    }
    const predictors = (schema.systems as UserSystem[]).filter((system) => system.predicted);
    // A serial system does not say what it touches.
    const touched = predictors.flatMap((system) =>
      system.kind === 'parallel' ? [...requiredBy(system), ...system.without] : components,
    );
    this.components = this.componentsOf([...ALWAYS_SENT, ...components], Transform, BESIDES_POSE);
    this.predicted = this.componentsOf(lockstep ? [] : [...ALWAYS_PREDICTED, ...touched], PlayerInput, LASTING_INPUT);
    this.resources = [...new Set(resources)].map((resource) => this.resourceOf(resource));
    this.plugins = schema.plugins.filter(({ replicated }) => replicated);
    [this.events, this.clientEvents] = [events, clientEvents].map((types) =>
      [...new Set(types)].map((type) => ({
        type,
        shape: new Shape(type.list),
        recipientField: recipientFieldOf(type),
        isLocal: view?.events?.includes(type) ?? false,
        isFogged: fog?.events?.includes(type) ?? false,
      })),
    );
    this.checkSizes();

    const lists = [this.components, this.predicted, this.resources, this.events, this.clientEvents];
    const titles = ['replicated components', 'predicted components', 'replicated resources', 'replicated events'];
    this.fingerprint = [
      lockstep ? `mode of lockstep, under rules ${settings.rules}` : 'mode of replication',
      ...fingerprintOf(schema),
      ...lists.map((list, i) => `${titles[i] ?? 'client events'} [${list.map(({ shape }) => shape.list.owner)}]`),
    ];
    if (lockstep) this.limits = Object.fromEntries(LIMIT_KEYS.map((key) => [key, settings[key]])) as Limits;
  }

  /** Of the component `partial`, only the fields `names` are sent. */
  private componentsOf(list: readonly AnyComponent[], partial: AnyComponent, names: string[]): SentComponent[] {
    return [...new Set(list)]
      .filter((component) => !component.traits.managed)
      .map((component) => {
        const slot = this.context.table.slotOf(component);
        const shape = new Shape(component.list, component === partial ? names : undefined);
        return { slot, shape, columns: shape.fields.map((field) => asWords(slot.arrays[field])) };
      });
  }

  private resourceOf(resource: Resource): SentResource {
    const slot = this.context.resources.slotOf(resource);
    const [scalars, arrays] = [slot.scalars, slot.arrays].map((views) => views.map(asWords));
    return { shape: new Shape(resource.list), scalars, arrays };
  }

  private checkSizes(): void {
    const bytes = this.predicted.reduce((sum, { shape }) => sum + 1 + shape.maxBytes, 0);
    if (bytes > MAX_PREDICTED_BYTES) {
      invalid(`the predicted systems use ${bytes} bytes of components, and ${MAX_PREDICTED_BYTES} fit. Use fewer.`);
    }
    for (const { type, shape } of this.clientEvents) {
      if (shape.fieldBytes > MAX_CLIENT_EVENT_BYTES)
        invalid(`the client event ${type.name} has too many fields. Split it.`);
    }
  }
}

function invalid(detail: string): never {
  throw new ShoalError('INVALID_DEFINITION', detail);
}
