// A game's `replicate`: what crosses the network besides the built-in components.
import { checkKeys, refuse } from '../../core/checks.ts';
import type { AnyComponent } from '../../core/definitions/component.ts';
import type { AnyEventType } from '../../core/definitions/event.ts';
import type { Resource } from '../../core/definitions/resource.ts';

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
}

declare module '../../core/settings.ts' {
  interface GameConfig {
    readonly replicate?: ReplicateOptions;
  }
}

const LIST_KINDS = { components: 'component', resources: 'resource', events: 'event', clientEvents: 'event' };

export function checkReplicate(options: ReplicateOptions): void {
  checkKeys('"replicate"', options, Object.keys(LIST_KINDS));
  for (const [key, kind] of Object.entries(LIST_KINDS)) {
    const list = options[key as keyof ReplicateOptions] ?? [];
    if (!Array.isArray(list)) refuse(`replicate.${key}`, 'an array', list);
    list.forEach((item: { kind?: string } | undefined, i) => {
      if (item?.kind !== kind) refuse(`replicate.${key}[${i}]`, `${kind === 'event' ? 'an' : 'a'} ${kind}`, item);
    });
  }
}
