// A lead that has joined a server. Its ticks are a client's, with the first local player's input. They never stop, or
// the server would drop it.
import type { Entity } from '../src/core/entities/handles.ts';
import { checkInput } from '../src/features/input/input.ts';
import { Client } from '../src/net/client/client.ts';
import { webSocketLink } from '../src/net/client/web-socket-link.ts';
import type { Simulation } from '../src/core/simulation.ts';
import type { World } from '../src/world/world.ts';
import type { Post } from './lead-messages.ts';
import { inputPlugin } from '../src/features/input/index.ts';

const NO_INPUT = checkInput({ sequenceId: 0 })!;

export class LeadConnection {
  readonly client: Client;
  /** Resolves when the world holds the server's state. A failure is the lead's to report. */
  readonly ready: Promise<void>;
  private onReady!: () => void;
  /** What the page has been told. */
  private player: Entity | undefined;

  constructor(
    private readonly simulation: Simulation<World>,
    private readonly post: Post,
    url: string,
  ) {
    this.client = new Client(simulation.world, webSocketLink(new WebSocket(url)));
    this.ready = new Promise((resolve) => (this.onReady = resolve));
  }

  step(): void {
    const { client } = this;
    const { queues } = this.simulation.get(inputPlugin);
    // The page's controls have queued this tick's input as they do in a local game.
    const input = queues.get(0)?.waiting.shift() ?? NO_INPUT;
    queues.clear();
    client.stepChecked(input);
    if (!client.ready || client.player === this.player) return;
    this.player = client.player;
    this.post({ topic: 'player', client: client.number, player: this.player });
    this.onReady();
  }
}
