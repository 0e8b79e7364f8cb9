// Follows a server that sends frames. They are read as they arrive, but change the world only in `step`, when the clock
// reaches their tick.
import type { Entity } from '../../core/entities/handles.ts';
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import type { World } from '../../world/world.ts';
import { malformed, Violation } from '../link.ts';
import type { Reader } from '../wire/bytes.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import type { Welcome } from '../wire/handshake.ts';
import { MAX_FRAME_BYTES, readFrame, type Frame } from '../wire/frame.ts';
import { FRAME, POSES } from '../wire/kinds.ts';
import { readPoses } from '../wire/poses.ts';
import type { Status } from '../wire/status.ts';
import { Clock } from './clock.ts';
import type { Connection } from './connection.ts';
import type { Follower } from './follower.ts';
import { Prediction } from './prediction.ts';
import { Replica } from './replica.ts';

/** A client that is not stepped, or a server that runs wild, must not fill the memory. */
const MAX_WAITING_BYTES = 2 * MAX_FRAME_BYTES;
/** What a waiting frame is taken to cost besides its own bytes. */
const FRAME_OVERHEAD_BYTES = 4096;

export class FrameFollower implements Follower {
  ready = false;
  private readonly interval: number;
  private readonly replica: Replica;
  private readonly prediction: Prediction;
  private clock: Clock | undefined;
  private readonly frames: { frame: Frame; bytes: number }[] = [];
  private waitingBytes = 0;
  /** The tick of the first status to name the present player. */
  private playerSince: number;

  /** `isReturning` says that the world holds what an earlier connection left. That is shown until the new state is due. */
  constructor(
    private readonly world: World,
    private readonly catalogue: Catalogue,
    private readonly connection: Connection,
    { client, interval }: Welcome,
    private readonly isReturning: boolean,
  ) {
    this.interval = interval;
    this.replica = new Replica(world, catalogue, client);
    this.prediction = new Prediction(world, catalogue, this.replica);
    this.playerSince = connection.status?.tick ?? 0;
  }

  get player(): Entity {
    return this.prediction.player;
  }

  get corrections(): number {
    return this.prediction.corrections;
  }

  read(kind: number, from: Reader): void {
    if (kind !== FRAME) malformed('it is of an unknown kind');
    const bytes = from.remaining + FRAME_OVERHEAD_BYTES;
    if ((this.waitingBytes += bytes) > MAX_WAITING_BYTES) throw new Violation('slow', 'too many frames are waiting');
    const frame = readFrame(from, this.catalogue);
    this.replica.addPoses(frame.tick, frame.poses, false);
    this.frames.push({ frame, bytes });
  }

  readLoose(kind: number, from: Reader): void {
    if (kind !== POSES) malformed('it is of an unknown kind');
    const [tick, poses] = [from.varint(), readPoses(from)];
    from.end();
    this.replica.addPoses(tick, poses, true);
  }

  observe({ tick, player }: Status): void {
    const newest = this.connection.status;
    this.clock?.observe(tick);
    if (tick > (newest?.tick ?? -1) && player !== newest?.player) this.playerSince = tick;
  }

  toServer(entity: number): number {
    return this.replica.toServer(entity);
  }

  step(input: CheckedInput): void {
    const { world, connection, replica, prediction, interval } = this;
    const { status } = connection;
    if (!status) return void connection.report();
    const clock = (this.clock ??= new Clock(status.tick, interval, world.simulation.context.schema.game.tickRate));
    const before = clock.now;
    clock.advance();
    this.applyFrames(clock.now);
    if (this.isReturning && !this.ready) return void connection.report();
    replica.advance(before, clock.now, interval);
    replica.place();

    world.paused = status.paused;
    prediction.reconcile(status, clock.now >= this.playerSince);
    const sent = connection.report(input);
    if (sent) prediction.advance(sent);
    // Prediction may have pushed other entities about.
    replica.place();
    world.step();
  }

  private applyFrames(now: number): void {
    while (this.frames.length > 0 && this.frames[0].frame.tick <= now) {
      const { frame, bytes } = this.frames.shift()!;
      this.waitingBytes -= bytes;
      if (this.isReturning && !this.ready) this.replica.empty();
      this.replica.apply(frame);
      this.ready = true;
    }
  }
}
