// One client of a server, over any transport and with no timer: whoever owns it calls `step`. Messages are read as they
// arrive, but change the world only in `step`, when the clock reaches their tick.
import { refuse } from '../../core/checks.ts';
import type { GameEvent } from '../../core/definitions/event.ts';
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { describe, ShoalError, type ErrorCode } from '../../core/errors.ts';
import { checkInput, type CheckedInput, type Input } from '../../features/input/input.ts';
import { createWorld } from '../../world/create-world.ts';
import type { Game } from '../../world/game.ts';
import type { WorldOptions } from '../../world/settings.ts';
import type { World } from '../../world/world.ts';
import { checkLink, DATAGRAM_BYTES, malformed, Violation, type DropReason, type Link } from '../link.ts';
import { Reader, Writer } from '../wire/bytes.ts';
import { Catalogue } from '../wire/catalogue.ts';
import { MAX_FRAME_BYTES, readFrame, type Frame } from '../wire/frame.ts';
import { encodeHello, readGoodbye, sayGoodbye } from '../wire/handshake.ts';
import { CHUNK, GOODBYE, POSES, REPORT, STATUS } from '../wire/kinds.ts';
import { readPoses } from '../wire/poses.ts';
import { writeReport } from '../wire/report.ts';
import { readStatus, type Status } from '../wire/status.ts';
import { Inbox, Outbox, readChunk, writeChunk } from '../wire/stream.ts';
import { Clock } from './clock.ts';
import { Prediction } from './prediction.ts';
import { notAClientEvent } from './refusals.ts';
import { Replica } from './replica.ts';

const SILENT_SECONDS = 10;
/** How long a hello or an event goes unanswered before a lossy link is given it again. */
const REPEAT_SECONDS = 0.25;
/** A client that is not stepped, or a server that runs wild, must not fill the memory. */
const MAX_WAITING_BYTES = 2 * MAX_FRAME_BYTES;
/** What a waiting frame is taken to cost besides its own bytes. */
const FRAME_OVERHEAD_BYTES = 4096;

const ERROR_CODES: Partial<Record<DropReason, ErrorCode>> = {
  game: 'GAME_MISMATCH',
  protocol: 'PROTOCOL_MISMATCH',
  full: 'SERVER_FULL',
};

/** What exists once the server has sent its welcome. */
interface Session {
  readonly interval: number;
  readonly replica: Replica;
  readonly prediction: Prediction;
  clock?: Clock;
}

/** A world that follows a server's. */
export class Client {
  /** The local copy, to read. Its handles are not the server's. */
  readonly world: World;
  private readonly catalogue: Catalogue;
  private readonly tickRate: number;
  private readonly inbox = new Inbox(MAX_FRAME_BYTES);
  private readonly outbox: Outbox;
  private readonly out = new Writer();
  private readonly frames: { frame: Frame; bytes: number }[] = [];
  private waitingBytes = 0;
  private session: Session | undefined;
  private status: Status | undefined;
  /** The tick of the first status to name the present player. */
  private playerSince = 0;
  private clientNumber = 0;
  private hasState = false;
  private packets = 0;
  private tick = 0;
  private heardAt = 0;
  /** Buttons from a tick that went without an input, which the next one carries. */
  private unsentButtons = 0;
  private failure: ShoalError | undefined;

  /** @internal The world must be empty. */
  constructor(
    world: World,
    private readonly link: Link,
  ) {
    this.world = world;
    world.simulation.isClient = true;
    this.catalogue = new Catalogue(world.simulation.context);
    this.tickRate = world.simulation.context.schema.game.tickRate;
    this.outbox = new Outbox(link, DATAGRAM_BYTES);
    link.listen(
      (message) => this.guarded(() => this.read(new Reader(message))),
      () => this.end('closed', this.session ? 'the connection to the server was lost' : UNREACHABLE),
    );
  }

  /** The number by which the server's systems know this client, or 0 until it has been admitted. */
  get number(): number {
    return this.clientNumber;
  }

  /** Whether the world holds the server's state. */
  get ready(): boolean {
    return this.hasState;
  }

  /** The entity that this client controls, or `NO_ENTITY`. */
  get player(): Entity {
    const player = this.session?.prediction.player ?? NO_ENTITY;
    return this.world.isAlive(player) ? player : NO_ENTITY;
  }

  /** How often the server has disagreed with a prediction. */
  get corrections(): number {
    return this.session?.prediction.corrections ?? 0;
  }

  /** Sends one of the game's `replicate.clientEvents`. It reaches the server's systems exactly once. */
  send(event: GameEvent): void {
    if (this.failure) throw this.failure;
    const { type } = this.world.simulation.context.events.logFor(event);
    const index = this.catalogue.clientEvents.findIndex((sent) => sent.type === type);
    if (index < 0) throw notAClientEvent(type.name);
    const { shape } = this.catalogue.clientEvents[index];
    const words = shape.translate(shape.wordsOf(event.values), (entity) => this.session?.replica.toServer(entity) ?? 0);
    shape.write(this.out.varint(index), words);
    this.outbox.push(this.out.take());
  }

  /** One tick, with the player's input for it. Throws, from then on, if the connection is refused or lost. */
  step(input: Omit<Input, 'sequenceId'> = {}): void {
    const checked = checkInput({ ...input, sequenceId: 0 });
    if (!checked) throw new ShoalError('INVALID_VALUE', `${describe(input)} is not an input of finite numbers.`);
    this.stepChecked(checked);
  }

  /** @internal */
  stepChecked(input: CheckedInput): void {
    if (++this.tick - this.heardAt > SILENT_SECONDS * this.tickRate) {
      this.end('silent', `the server has sent nothing for ${SILENT_SECONDS} seconds`);
    }
    this.guarded(() => (this.session ? this.follow(this.session, input) : this.greet()));
    if (this.failure) throw this.failure;
  }

  /** Leaves the server and disposes of the world. */
  dispose(): Promise<void> {
    this.leave();
    return this.world.dispose();
  }

  /** @internal */
  leave(): void {
    this.fail('closed', new ShoalError('DISPOSED', 'this client has been disposed of.'));
  }

  private greet(): void {
    const repeats = !this.link.reliable && this.tick % Math.ceil(REPEAT_SECONDS * this.tickRate) === 0;
    if (this.tick === 1 || repeats) this.link.send(encodeHello(this.catalogue.fingerprint));
  }

  private follow(session: Session, input: CheckedInput): void {
    const { status, world } = this;
    if (!status) return this.report([]);
    const { replica, prediction, interval } = session;
    const clock = (session.clock ??= new Clock(status.tick, interval, this.tickRate));
    const before = clock.now;
    clock.advance();
    while (this.frames.length > 0 && this.frames[0].frame.tick <= clock.now) {
      const { frame, bytes } = this.frames.shift()!;
      this.waitingBytes -= bytes;
      replica.apply(frame);
      this.hasState = true;
    }
    replica.advance(before, clock.now, interval);
    replica.place();

    world.paused = status.paused;
    prediction.reconcile(status, clock.now >= this.playerSince);
    const buttons = (input.buttons | this.unsentButtons) >>> 0;
    const rests = prediction.rest();
    this.unsentButtons = rests ? buttons & ~prediction.buttons : 0;
    const fresh = rests ? [] : [prediction.advance({ ...input, buttons })];
    this.report(this.link.reliable ? fresh : prediction.unreceived(status.received));
    // Prediction may have pushed other entities about.
    replica.place();
    world.step();
  }

  private report(inputs: readonly CheckedInput[]): void {
    const { out, link } = this;
    link.send(writeReport(out.u8(REPORT).varint(this.packets++), this.status?.tick ?? 0, this.inbox, inputs).take());
    this.outbox.flush(this.tick, REPEAT_SECONDS * this.tickRate, (chunk) =>
      link.send(writeChunk(out.u8(CHUNK).varint(this.packets++), chunk).take()),
    );
  }

  private read(from: Reader): void {
    this.heardAt = this.tick;
    const kind = from.u8();
    if (kind === CHUNK) this.inbox.receive(readChunk(from), (message) => this.readReliable(new Reader(message)));
    else if (kind === STATUS) this.readStatus(from);
    else if (kind === POSES) {
      const [tick, poses] = [from.varint(), readPoses(from)];
      from.end();
      this.session?.replica.addPoses(tick, poses, true);
    } else if (kind === GOODBYE) {
      const { reason, detail, line } = readGoodbye(from);
      const ours = this.catalogue.fingerprint[line - 1];
      const advice = ERROR_CODES[reason] ? '' : `the server ended the connection (${reason}): `;
      this.end(reason, advice + detail + (ours ? `; this client has the ${ours}` : ''));
    } else malformed('it is of an unknown kind');
  }

  private readStatus(from: Reader): void {
    const status = readStatus(from, this.catalogue);
    this.outbox.acknowledge(status.ack);
    this.session?.clock?.observe(status.tick);
    if (this.status && status.tick <= this.status.tick) return;
    if (status.player !== this.status?.player) this.playerSince = status.tick;
    this.status = status;
  }

  /** The stream's first message is the welcome, and all the rest are frames. */
  private readReliable(from: Reader): void {
    if (this.session) {
      const bytes = from.remaining + FRAME_OVERHEAD_BYTES;
      if ((this.waitingBytes += bytes) > MAX_WAITING_BYTES) throw new Violation('slow', 'too many frames are waiting');
      const frame = readFrame(from, this.catalogue);
      this.session.replica.addPoses(frame.tick, frame.poses, false);
      this.frames.push({ frame, bytes });
      return;
    }
    const [client, interval] = [from.varint(), from.varint()];
    from.end();
    if (client === 0 || interval === 0 || interval > this.tickRate + 1) malformed('its welcome is out of range');
    const replica = new Replica(this.world, this.catalogue, client);
    this.clientNumber = client;
    this.session = { interval, replica, prediction: new Prediction(this.world, this.catalogue, replica) };
  }

  /** Whatever goes wrong ends the connection, and is kept for `step` to throw. */
  private guarded(work: () => void): void {
    if (this.failure) return;
    try {
      work();
    } catch (thrown) {
      if (thrown instanceof ShoalError) this.fail('closed', thrown);
      else if (thrown instanceof Violation) this.end(thrown.reason, `refused what the server sent: ${thrown.message}`);
      else throw thrown;
    }
  }

  private end(reason: DropReason, detail: string): void {
    this.fail(reason, new ShoalError(ERROR_CODES[reason] ?? 'DISCONNECTED', `${detail}.`));
  }

  private fail(reason: DropReason, failure: ShoalError): void {
    if (this.failure) return;
    this.failure = failure;
    sayGoodbye(this.link, { reason, detail: '', line: 0 });
  }
}

const UNREACHABLE = 'cannot reach the server. Check the address, and that its "origins" allow this page';

/** A client with no page, for a bot or a test. It says hello in its first `step`, and is `ready` some steps later. */
export async function createClient<P>(game: Game<P>, link: Link, options: WorldOptions<never> = {}): Promise<Client> {
  checkLink(link);
  if (game?.kind !== 'game') refuse('the game', 'what defineGame returns', game);
  const world = await createWorld({ ...game, setup: undefined }, options);
  try {
    return new Client(world, link);
  } catch (error) {
    await world.dispose();
    throw error;
  }
}
