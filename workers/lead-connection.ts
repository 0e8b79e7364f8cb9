// A lead that has joined a server. Its ticks are a client's, with the first local player's input. They never stop, or
// the server would drop it.
import type { Entity } from '../src/core/entities/handles.ts';
import { checkInput } from '../src/features/input/input.ts';
import { Client } from '../src/net/client/client.ts';
import { linkThrough, type RelayedLink } from '../src/net/client/relay.ts';
import type { Link } from '../src/net/link.ts';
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
  private reconnecting = false;

  constructor(
    private readonly simulation: Simulation<World>,
    private readonly post: Post,
    server: string | RelayedLink,
    token: string | undefined,
    reopen: (() => Promise<RelayedLink>) | undefined,
  ) {
    const open = (): Link => (typeof server === 'string' ? webSocketLink(new WebSocket(server)) : linkThrough(server));
    const reconnect = typeof server === 'string' ? open : reopen && (() => reopen().then(linkThrough));
    this.client = new Client(simulation.world, open(), { token, reconnect });
    this.ready = new Promise((resolve) => (this.onReady = resolve));
  }

  step(): void {
    const { client } = this;
    const { queues } = this.simulation.get(inputPlugin);
    // The page's controls have queued this tick's input as they do in a local game.
    const input = queues.get(0)?.waiting.shift() ?? NO_INPUT;
    queues.clear();
    client.stepChecked(input);
    const { ready, number, player, reconnecting } = client;
    if (!ready || (player === this.player && reconnecting === this.reconnecting)) return;
    Object.assign(this, { player, reconnecting });
    this.post({ topic: 'player', client: number, player, reconnecting });
    this.onReady();
  }
}
