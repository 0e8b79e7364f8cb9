// A lead that has joined a server. Its ticks are a client's, with the first local player's input. They never stop, or
// the server would drop it, so the events that come before the page can have set its handlers are kept for it.
import type { Entity } from '../src/entities/handles.ts';
import { checkInput } from '../src/input/input.ts';
import { Client } from '../src/net/client/client.ts';
import { webSocketLink } from '../src/net/client/web-socket-link.ts';
import type { Lead, LeadMessage, LeadPart } from './lead.ts';

const NO_INPUT = checkInput({ sequenceId: 0 })!;

export class LeadConnection implements LeadPart {
  readonly client: Client;
  /** Resolves when the world holds the server's state. A failure is the lead's to report. */
  readonly ready: Promise<void>;
  private onReady!: () => void;
  private kept: LeadMessage[] | undefined = [];
  /** What the page has been told. */
  private player: Entity | undefined;

  constructor(
    private readonly lead: Lead,
    url: string,
  ) {
    const { world, stage } = lead.simulation;
    this.client = new Client(world, webSocketLink(new WebSocket(url)));
    this.ready = new Promise((resolve) => (this.onReady = resolve));
    for (const type of stage.schema.game.replicate?.events ?? []) lead.forward(stage.events.logOf(type).index, true);
  }

  step(): void {
    const { client, lead } = this;
    const { queues } = lead.simulation.inputs;
    // The page's controls have queued this tick's input as they do in a local game.
    const input = queues.get(0)?.waiting.shift() ?? NO_INPUT;
    queues.clear();
    client.stepChecked(input);
    if (!client.ready || client.player === this.player) return;
    this.player = client.player;
    lead.post({ topic: 'player', client: client.number, player: this.player });
    this.onReady();
  }

  postEvents(message: LeadMessage): void {
    if (this.kept) this.kept.push(message);
    else this.lead.post(message);
  }

  /** The page has had its turn. */
  release(): void {
    for (const message of this.kept ?? []) this.lead.post(message);
    this.kept = undefined;
  }

  dispose(): void {
    this.client.leave();
  }
}
