// A lead that has joined a server. Its ticks are a client's, with the first local player's input. They never stop, or
// the server would drop it.
import type { Entity } from '../src/core/entities/handles.ts';
import type { InputSink } from '../src/features/gameplay/input/control-board.ts';
import { checkInput, type CheckedInput } from '../src/features/gameplay/input/input.ts';
import { Transform } from '../src/features/physics/movement/components.ts';
import type { Point2 } from '../src/features/drawing/view/projection.ts';
import { Client, type FollowerClass } from '../src/net/client/client.ts';
import { linkThrough, type RelayedLink } from '../src/net/client/relay.ts';
import type { Link } from '../src/net/link.ts';
import { webSocketLink } from '../src/net/client/web-socket-link.ts';
import { ownerOf } from '../src/features/gameplay/replication/departures.ts';
import type { Simulation } from '../src/core/simulation.ts';
import type { World } from '../src/world/world.ts';
import type { Post } from './lead-messages.ts';
import { inputPlugin } from '../src/features/gameplay/input/index.ts';

export { followerFor } from '../src/net/client/client.ts';

const NO_INPUT = checkInput({ sequenceId: 0 })!;

export class LeadConnection implements InputSink {
  readonly client: Client;
  /** Resolves when the world holds the server's state. A failure is the lead's to report. */
  readonly ready: Promise<void>;
  private onReady!: () => void;
  /** What the page has been told. */
  private player: Entity | undefined;
  private reconnecting = false;
  private progress = 0;
  private input = NO_INPUT;
  /** Where the player was last drawn. */
  private shownAt: Point2 | undefined;

  constructor(
    private readonly simulation: Simulation<World>,
    private readonly post: Post,
    server: string | RelayedLink,
    token: string | undefined,
    reopen: (() => Promise<RelayedLink>) | undefined,
    Follower: FollowerClass,
  ) {
    const open = (): Link => (typeof server === 'string' ? webSocketLink(new WebSocket(server)) : linkThrough(server));
    const reconnect = typeof server === 'string' ? open : reopen && (() => reopen().then(linkThrough));
    this.client = new Client(simulation.world, open(), { token, reconnect }, Follower);
    this.ready = new Promise((resolve) => (this.onReady = resolve));
  }

  // The page's controls give their input here. In lockstep the world's own queues are shared state.

  positionOf(slot: number): Point2 | undefined {
    return this.simulation.isClient ? this.simulation.get(inputPlugin).positionOf(slot) : this.shownAt;
  }

  nextSequence(): number {
    return 0;
  }

  offerChecked(slot: number, input: CheckedInput): 'accepted' {
    if (slot === 0) this.input = input;
    return 'accepted';
  }

  /** Whose a camera is; see `Cameras`. */
  readonly claimOn = (row: number): number => {
    const owner = ownerOf(this.simulation.context.table, row);
    return owner === 0 ? 0 : owner === this.client.number ? 1 : -1;
  };

  /** Calls `draw` with the player where it is to be seen. */
  show(draw: () => void): void {
    const { world, player } = this.client;
    this.client.showAhead(() => {
      this.shownAt = world.has(player, Transform) ? world.get(player, Transform) : player ? { x: 0, y: 0 } : undefined;
      draw();
    });
  }

  step(): void {
    const { client, input } = this;
    this.input = NO_INPUT;
    client.stepChecked(input);
    if (client.progress !== this.progress)
      this.post({ topic: 'progress', progress: (this.progress = client.progress) });
    const { ready, number, player, reconnecting } = client;
    if (!ready || (player === this.player && reconnecting === this.reconnecting)) return;
    Object.assign(this, { player, reconnecting });
    this.post({ topic: 'player', client: number, player, reconnecting });
    this.onReady();
  }
}
