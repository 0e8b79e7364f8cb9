// Events between the page and the world. The lead posts only the types that have a handler here.
import { refuse } from '../core/checks.ts';
import type { AnyEventType, GameEvent } from '../core/definitions/event.ts';
import { Events } from '../core/messages/events.ts';
import type { Link } from './link.ts';

type Handler = (values: never) => void;

/** A handler that throws is reported as any uncaught error is, and costs the others nothing. */
export function callEach<T>(handlers: Iterable<(value: T) => void>, value: T): void {
  for (const handler of [...handlers]) {
    try {
      handler(value);
    } catch (thrown) {
      reportError(thrown);
    }
  }
}

export class PageEvents {
  /** Only to look types up: the logs belong to the lead. */
  private readonly events: Events;
  private readonly handlers: Set<Handler>[];

  constructor(private readonly link: Link) {
    const { heap, schema, settings } = link;
    this.events = new Events(heap, schema.events, schema.systems.length, settings.maxEvents);
    this.handlers = schema.events.map(() => new Set());
    link.listen('events', ({ type, count, columns }) => {
      const { names } = schema.events[type].list;
      for (let i = 0; i < count; i++) {
        callEach(
          this.handlers[type],
          Object.fromEntries(names.map((name, field) => [name, columns[field][i]])) as never,
        );
      }
    });
  }

  on(type: AnyEventType, handler: Handler): () => void {
    const { index } = this.events.logOf(type);
    if (typeof handler !== 'function') refuse(`the handler for ${type.name}`, 'a function', handler);
    const handlers = this.handlers[index];
    const own: Handler = (values) => handler(values);
    const update = (): void => this.link.tell((lead) => lead.events.want(index, handlers.size > 0));
    handlers.add(own);
    update();
    return () => void (handlers.delete(own) && update());
  }

  send(event: GameEvent): void {
    const { index } = this.events.logFor(event);
    this.link.tell((lead) => lead.emit(index, event.values));
  }
}
