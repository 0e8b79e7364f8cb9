// Events on their way to the page. After each tick, those of every type that the page listens for are posted, so the
// page gets each once however many frames it skips.
import type { EventLog, Events } from '../src/core/messages/events.ts';
import type { LeadMessage, Post } from './lead-messages.ts';

export class LeadEvents {
  private readonly wanted = new Set<EventLog>();
  private kept: Extract<LeadMessage, { topic: 'events' }>[] | undefined;

  constructor(
    private readonly events: Events,
    private readonly post: Post,
  ) {}

  /** `type` is its index in the game's schema. */
  want(type: number, wanted: boolean): void {
    this.wanted[wanted ? 'add' : 'delete'](this.events.logs[type]);
  }

  /** Holds events of every type back until `release`, for a world that ticks before the page can have set its handlers. */
  keep(): void {
    this.kept = [];
  }

  release(): void {
    for (const message of this.kept ?? []) if (this.wanted.has(this.events.logs[message.type])) this.post(message);
    this.kept = undefined;
  }

  readonly forward = (): void => {
    for (const log of this.kept ? this.events.logs : this.wanted) {
      const events = log.read() as { count: number } & Record<string, Float32Array>;
      if (events.count === 0) continue;
      const columns = log.type.list.names.map((name) => events[name].slice());
      const message = { topic: 'events' as const, type: log.index, count: events.count, columns };
      if (this.kept) this.kept.push(message);
      else this.post(message);
    }
  };
}
