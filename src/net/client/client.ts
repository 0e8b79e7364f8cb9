// One client of a server, over any transport and with no timer: whoever owns it calls `step`.
import { checkKeys, refuse } from '../../core/checks.ts';
import type { GameEvent } from '../../core/definitions/event.ts';
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { describe, ShoalError } from '../../core/errors.ts';
import type { GameConfig } from '../../core/settings.ts';
import { checkInput, type CheckedInput, type Input } from '../../features/gameplay/input/input.ts';
import { createWorld } from '../../world/create-world.ts';
import type { Game } from '../../world/game.ts';
import { WORLD_OPTION_KEYS, type WorldOptions } from '../../world/settings.ts';
import type { World } from '../../world/world.ts';
import { checkLink, type Link } from '../link.ts';
import { Catalogue } from '../wire/catalogue.ts';
import { checkToken } from '../wire/handshake.ts';
import { EventSender } from './event-sender.ts';
import type { Follower } from './follower.ts';
import { FrameFollower } from './frame-follower.ts';
import { backlogIsFull, notAClientEvent } from './refusals.ts';
import { Session, type SessionOptions } from './session.ts';

/** What `createClient` takes. */
export interface ClientOptions extends WorldOptions<never>, SessionOptions {}

export type FollowerClass = new (...given: ConstructorParameters<typeof FrameFollower>) => Follower;

/** Lockstep's code, with its decompressor, is fetched only by the games that use it. */
export async function followerFor({ replicate }: GameConfig): Promise<FollowerClass> {
  return replicate?.lockstep ? (await import('../lockstep/tick-follower.ts')).TickFollower : FrameFollower;
}

/** A world that follows a server's. */
export class Client {
  /** The local copy, to read. Its handles are the server's only in lockstep. */
  readonly world: World;
  /** @internal */
  readonly events: EventSender;
  private readonly catalogue: Catalogue;
  private readonly session: Session;
  /** The follower whose state the world holds. After a break it is not the session's until the new state has come. */
  private shown: Follower | undefined;
  private earlierCorrections = 0;

  /** @internal The world must be empty. With no link, the client opens one with `reconnect`. */
  constructor(world: World, link: Link | undefined, options: SessionOptions, Follower: FollowerClass) {
    const { context } = world.simulation;
    this.world = world;
    world.simulation.isClient = !context.schema.game.replicate?.lockstep;
    this.catalogue = new Catalogue(context);
    this.events = new EventSender(this.catalogue);
    this.session = new Session(this.catalogue, context.schema.game.tickRate, options, (connection, welcome) => {
      return new Follower(world, this.catalogue, connection, welcome, this.ready);
    });
    if (link) this.session.connect(link);
    else this.session.reopen();
  }

  /** The number by which the server's systems know this client, or 0 until it has been admitted. */
  get number(): number {
    return this.session.number;
  }

  /** Whether the world holds the server's state. */
  get ready(): boolean {
    return this.shown !== undefined;
  }

  /** How much of the server's state has arrived, from 0 to 1. In lockstep it starts again when another is sent. */
  get progress(): number {
    const { follower } = this.session;
    return follower?.progress ?? Number(follower?.ready ?? false);
  }

  /** Whether the connection has broken and is being opened again. The world stands still meanwhile. */
  get reconnecting(): boolean {
    return this.ready && this.shown !== this.session.follower && !this.session.failure;
  }

  /** The entity that this client controls, or `NO_ENTITY`. */
  get player(): Entity {
    const player = this.shown?.player ?? NO_ENTITY;
    return this.world.isAlive(player) ? player : NO_ENTITY;
  }

  /** How often the server has disagreed with a prediction, or in lockstep has had to mend this client. */
  get corrections(): number {
    return this.earlierCorrections + (this.shown?.corrections ?? 0);
  }

  /**
   * Sends one of the game's `replicate.clientEvents`. Events reach the server's systems once and in order, at its
   * `eventRate`, unless the link breaks while they are on the way. Throws if 30 seconds of them are waiting.
   */
  send(event: GameEvent): void {
    const { failure } = this.session;
    if (failure) throw failure;
    const { type } = this.world.simulation.context.events.logFor(event);
    if (!this.catalogue.clientEvents.some((sent) => sent.type === type)) throw notAClientEvent(type.name);
    if (this.events.total >= this.events.allowance) throw backlogIsFull(type.name);
    this.events.push(event);
  }

  /**
   * One tick, with the player's input for it. In lockstep it runs as many ticks as are due, which may be none. Throws,
   * from then on, if the connection is refused or lost.
   */
  step(input: Omit<Input, 'sequenceId'> = {}): void {
    const checked = checkInput({ ...input, sequenceId: 0 });
    if (!checked) throw new ShoalError('INVALID_VALUE', `${describe(input)} is not an input of finite numbers.`);
    this.stepChecked(checked);
  }

  /** @internal */
  stepChecked(input: CheckedInput): void {
    const { session } = this;
    if (session.follower) this.events.flush(session.connection!);
    session.step(input);
    if (session.follower?.ready && session.follower !== this.shown) {
      this.earlierCorrections = this.corrections;
      this.shown = session.follower;
    }
    if (session.failure) throw session.failure;
  }

  /** @internal After the connection has ended, joins again. The world keeps what it has until the new state has come. */
  rejoin(): void {
    this.events.clear();
    this.session.reopen();
  }

  /** @internal */
  showAhead(draw: () => void): void {
    if (this.shown?.showAhead) this.shown.showAhead(draw);
    else draw();
  }

  /** Leaves the server and disposes of the world. */
  dispose(): Promise<void> {
    this.leave();
    return this.world.dispose();
  }

  /** @internal */
  leave(): void {
    this.session.fail(new ShoalError('DISPOSED', 'this client has been disposed of.'));
  }
}

/** A client with no page, for a bot or a test. It says hello in its first `step`, and is `ready` some steps later. */
export async function createClient<P>(game: Game<P>, link: Link, options: ClientOptions = {}): Promise<Client> {
  checkLink(link);
  if (game?.kind !== 'game') refuse('the game', 'what defineGame returns', game);
  const { token, reconnect, ...rest } = checkKeys('createClient', options, [
    ...WORLD_OPTION_KEYS,
    'token',
    'reconnect',
  ]);
  checkToken(token);
  if (reconnect !== undefined && typeof reconnect !== 'function') refuse('"reconnect"', 'a function', reconnect);
  // The state comes from the server. A lockstep client needs `setup` only for a reset that a system asks for.
  let setup: Game<P>['setup'] = undefined;
  const world = await createWorld<P>({ ...game, setup: (...given) => setup?.(...given) }, rest);
  if (game.replicate?.lockstep) setup = game.setup?.bind(game);
  try {
    return new Client(world, link, { token, reconnect }, await followerFor(game));
  } catch (error) {
    await world.dispose();
    throw error;
  }
}
