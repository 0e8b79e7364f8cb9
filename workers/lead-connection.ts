// A lead that has joined a server. Its ticks are a client's, with the first local player's input. They never stop, or
// the server would drop it.
import type { GameEvent } from '../src/core/definitions/event.ts';
import { reportOf, ShoalError } from '../src/core/errors.ts';
import type { InputSink } from '../src/features/gameplay/input/control-board.ts';
import { checkInput, type CheckedInput } from '../src/features/gameplay/input/input.ts';
import { Transform } from '../src/features/physics/movement/components.ts';
import type { Point2 } from '../src/features/drawing/view/projection.ts';
import { Client, type FollowerClass } from '../src/net/client/client.ts';
import { linkThrough, type RelayedLink } from '../src/net/client/relay.ts';
import type { LinkOpener } from '../src/net/client/session.ts';
import { webSocketLink } from '../src/net/client/web-socket-link.ts';
import type { Simulation } from '../src/core/simulation.ts';
import type { World } from '../src/world/world.ts';
import type { Post, SeatNews } from './lead-messages.ts';
import { inputPlugin } from '../src/features/gameplay/input/index.ts';

export { followerFor } from '../src/net/client/client.ts';

const NO_INPUT = checkInput({ sequenceId: 0 })!;

/** How a page asks its lead to join a server. */
export interface JoinOptions {
  /** The address of a WebSocket, or a link that the page has opened. With neither, `reopen` opens the first link too. */
  server: string | RelayedLink | undefined;
  token: string | undefined;
  /** Whether the world outlasts its connection, so that the page can join again or play alone. */
  retry: boolean;
}

/** Has the page open a link. */
export type Reopen = (isResuming: boolean) => Promise<RelayedLink>;

function openerOf(server: JoinOptions['server'], reopen: Reopen | undefined): LinkOpener | undefined {
  if (typeof server === 'string') return () => webSocketLink(new WebSocket(server));
  return (
    reopen && Object.assign(() => reopen(false).then(linkThrough), { resume: () => reopen(true).then(linkThrough) })
  );
}

export class LeadConnection implements InputSink {
  readonly client: Client;
  /** Resolves when the world holds the server's state, or with `retry` when the first attempt has failed. */
  readonly ready: Promise<void>;
  private onReady!: () => void;
  private readonly retry: boolean;
  /** Why the last connection ended, until another has brought the server's state. */
  private error: ShoalError | undefined;
  private isJoining = true;
  /** What the page has been told. */
  private told: SeatNews | undefined;
  private progress = 0;
  private input = NO_INPUT;
  /** Where the player was last drawn. */
  private shownAt: Point2 | undefined;

  constructor(
    private readonly simulation: Simulation<World>,
    private readonly post: Post,
    { server, token, retry }: JoinOptions,
    reopen: Reopen | undefined,
    Follower: FollowerClass,
  ) {
    const link = typeof server === 'object' ? linkThrough(server) : undefined;
    this.client = new Client(simulation.world, link, { token, reconnect: openerOf(server, reopen) }, Follower);
    this.retry = retry;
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

  /** Calls `draw` with the player where it is to be seen. */
  show(draw: () => void): void {
    const { world, player } = this.client;
    this.client.showAhead(() => {
      this.shownAt = world.has(player, Transform) ? world.get(player, Transform) : player ? { x: 0, y: 0 } : undefined;
      draw();
    });
  }

  /** The page has checked the event, and that there is room for it. */
  send(event: GameEvent): void {
    this.client.events.push(event);
  }

  /** Does nothing while there is a connection, or an attempt at one. */
  rejoin(): void {
    if (!this.error || this.isJoining) return;
    this.isJoining = true;
    this.client.rejoin();
  }

  step(): void {
    const { client, input } = this;
    this.input = NO_INPUT;
    if (this.error) client.events.clear();
    if (this.error && !this.isJoining) return;
    try {
      client.stepChecked(input);
    } catch (thrown) {
      // Other limits need another world, which `play` makes if this is its first attempt.
      if (!(this.retry && thrown instanceof ShoalError && thrown.reason) || (thrown.limits && !this.told)) throw thrown;
      [this.error, this.isJoining] = [thrown, false];
      return this.tell();
    }
    if (client.progress !== this.progress)
      this.post({ topic: 'progress', progress: (this.progress = client.progress) });
    if (client.ready && !client.reconnecting) [this.error, this.isJoining] = [undefined, false];
    if (!this.isJoining) this.tell();
  }

  /** Tells the page what has changed, and of each attempt that has failed. */
  private tell(): void {
    const { error, told } = this;
    const { number: client, player, reconnecting, events } = this.client;
    const news = { client, player, reconnecting, allowance: events.allowance, error: error && reportOf(error) };
    if (told && Object.entries(news).every(([key, value]) => told[key as keyof SeatNews] === value)) return;
    this.post({ topic: 'seat', ...(this.told = news) });
    this.onReady();
  }
}
