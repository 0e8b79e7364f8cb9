// The lead owns a page's world. It runs ticks by the clock, and after each it publishes a frame, its figures and the
// events that the page listens for. It is in a worker, or on the page itself when that is not isolated.
//
// The page calls its methods between ticks, through comlink, so they take and return plain data. A feature that needs
// a say in every tick adds itself to `parts`.
import { transfer } from 'comlink';
import type { Entity } from '../src/entities/handles.ts';
import { reportOf, ShoalError, wrapError, type ErrorReport } from '../src/errors.ts';
import { ControlBoard } from '../src/input/control-board.ts';
import type { EventLog } from '../src/messages/events.ts';
import { serverOwnsClock } from '../src/net/client/refusals.ts';
import { BETWEEN_SYSTEMS, LeadStatus, LONG_WORK } from '../src/scheduling/lead-status.ts';
import type { JournalOptions } from '../src/snapshot/journal.ts';
import type { LoadOptions } from '../src/snapshot/matching.ts';
import type { TickProfile } from '../src/scheduling/timeline.ts';
import { Packer, type Viewing } from '../src/view/packer.ts';
import type { Point2 } from '../src/view/projection.ts';
import { Simulation } from '../src/world/simulation.ts';
import type { Stage } from '../src/world/stage.ts';
import type { WorldStats } from '../src/world/world.ts';
import { LeadClock } from './lead-clock.ts';
import { LeadConnection } from './lead-connection.ts';

/** What the lead tells the page unasked. It arrives in order with the answers to calls. */
export type LeadMessage =
  | { topic: 'failure'; report: ErrorReport; recording: Uint8Array<ArrayBuffer> | undefined }
  | { topic: 'player'; client: number; player: Entity }
  | { topic: 'profile'; profile: TickProfile }
  | { topic: 'events'; type: number; count: number; columns: ArrayLike<number>[] };

export interface LeadPart {
  beforeTick?(): void;
  /** Before the frame is packed. */
  afterTick?(): void;
  /** The page has had the world reset or loaded. */
  restarted?(): void;
  dispose?(): void;
}

/** A world's figures, and the lead's. */
export interface LeadStats extends WorldStats {
  /** How many sprites the latest frame has in view. */
  sprites: number;
  /** How long packing that frame took, in milliseconds. It is not part of `tickMs`. */
  packMs: number;
  /** The recent rate of ticks. It falls below the game's `tickRate` when the machine cannot keep up. */
  ticksPerSecond: number;
  /** How many ticks of the option `replay` are still to run. */
  replayTicksLeft: number;
}

const handedOver = (bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> => transfer(bytes, [bytes.buffer]);

export class Lead {
  readonly simulation: Simulation;
  readonly packer: Packer;
  readonly clock: LeadClock;
  readonly parts: LeadPart[] = [];
  /** The page's devices. A networked client takes from it for itself. */
  controls: ControlBoard | undefined;
  private readonly status: LeadStatus;
  /** The events that the page listens for. */
  private readonly forwarded = new Set<EventLog>();
  private connection: LeadConnection | undefined;
  private packMs = 0;
  private begun = false;
  private profileIsDue = false;

  constructor(
    stage: Stage,
    readonly post: (message: LeadMessage) => void,
  ) {
    const { heap, table, schema } = stage;
    // The page started the workers, so it ends them.
    this.simulation = new Simulation(stage, async () => {});
    this.packer = new Packer(heap, table, this.simulation.selector, this.simulation.pool, schema.game.bounds);
    this.clock = new LeadClock(schema.dt * 1000, this.tickByClock);
    this.status = new LeadStatus(heap);
    this.simulation.onTurn = (system) => this.status.enter(system);
    this.simulation.onWipe = () => this.packer.forget();
  }

  // Time

  /** Runs the first `setup`. */
  start(options: JournalOptions): void {
    this.replaceWorld(() => this.simulation.start(options));
  }

  /** Runs `setup`, with the params that it last had if there are none. */
  reset(params: unknown = this.simulation.params): void {
    this.replaceWorld(() => this.simulation.reset(params));
  }

  /** In place of the first `reset`: follows a server's world. It resolves when that has arrived. */
  join(url: string): Promise<void> {
    const connection = new LeadConnection(this, url);
    this.replaceWorld(() => this.simulation.wipe());
    this.parts.push((this.connection = connection));
    this.clock.start();
    return connection.ready;
  }

  /** Runs work that puts another state in the world's place, and shows that. The world's failure stops the lead. */
  replaceWorld(work: () => void): void {
    if (this.connection) throw serverOwnsClock();
    this.status.enter(LONG_WORK);
    this.guarded(() => {
      work();
      this.begun = true;
      for (const part of this.parts) part.restarted?.();
      this.publish(0);
    });
  }

  setRunning(running: boolean): void {
    if (running) this.clock.start();
    else if (!this.connection) this.clock.stop();
    if (running) this.connection?.release();
    this.publishStats();
  }

  step(ticks: number): void {
    if (this.connection) throw serverOwnsClock();
    this.guarded(() => {
      for (let i = 1; i < ticks; i++) this.tick();
      if (ticks > 0) this.tickAndPublish(0);
      else this.publish(0);
    });
  }

  /** Has the next tick that is shown profiled, with the packing of its frame. */
  requestProfile(): void {
    this.profileIsDue = true;
  }

  private tickAndPublish(glideMs: number): void {
    const { pool, tickNumber } = this.simulation;
    if (this.profileIsDue) {
      this.profileIsDue = false;
      return this.post({ topic: 'profile', profile: pool.profile(tickNumber, () => this.tickAndPublish(glideMs)) });
    }
    this.tick();
    pool.timeline?.beginSystem('(frame)');
    this.publish(glideMs);
  }

  private tick(): void {
    if (!this.simulation.isClient) this.controls?.feed(this.simulation.inputs);
    for (const part of this.parts) part.beforeTick?.();
    (this.connection ?? this.simulation).step();
    this.status.enter(BETWEEN_SYSTEMS);
    for (const part of this.parts) part.afterTick?.();
    this.forwardEvents();
  }

  private readonly tickByClock = (): void => {
    try {
      this.tickAndPublish(this.clock.expectedMs);
    } catch (thrown) {
      this.fail(thrown);
    }
  };

  // Input and files

  useControls(buffer: ArrayBufferLike): void {
    this.controls = new ControlBoard(buffer);
  }

  save(): Uint8Array<ArrayBuffer> {
    return handedOver(this.simulation.world.save());
  }

  load(bytes: Uint8Array, options: LoadOptions): void {
    this.replaceWorld(() => this.simulation.load(bytes, options));
  }

  recording(): Uint8Array<ArrayBuffer> {
    return handedOver(this.simulation.world.recording());
  }

  // What the page sees

  useTextures(cellSources: number[]): void {
    this.packer.useTextures(cellSources);
  }

  view(viewing: Viewing): void {
    this.packer.viewing = viewing;
    if (this.begun && !this.clock.running) this.guarded(() => this.publish(0));
  }

  private publish(glideMs: number): void {
    const started = performance.now();
    try {
      if (glideMs === 0) this.simulation.composeHierarchy();
      else this.simulation.composer.refresh();
      this.packer.pack(glideMs, this.simulation.world.contacts.count);
    } catch (thrown) {
      throw this.fail(thrown);
    }
    this.simulation.nonFinite.report();
    this.packMs = performance.now() - started;
    this.publishStats();
  }

  stats(): LeadStats {
    const { simulation, packer, packMs, clock } = this;
    return {
      ...simulation.world.stats(),
      sprites: packer.spriteCount,
      packMs,
      ticksPerSecond: clock.ticksPerSecond,
      replayTicksLeft: simulation.world.replayTicksLeft,
    };
  }

  private publishStats(): void {
    this.status.stats.set(Object.values(this.stats()));
  }

  pick(inView: Point2, inWorld: Point2): Entity {
    return this.packer.pick(inView, inWorld);
  }

  /** `component` is its index in the game's schema. */
  get(entity: Entity, component: number): object {
    return this.simulation.world.get(entity, this.simulation.stage.schema.components[component] as never);
  }

  hash(): string {
    return this.simulation.world.hash();
  }

  // Events. A type is its index in the game's schema.

  emit(type: number, values: readonly number[]): void {
    const event = { type: this.simulation.stage.schema.events[type], values };
    if (this.connection) this.connection.client.send(event);
    else this.simulation.world.emit(event);
  }

  forward(type: number, wanted: boolean): void {
    this.forwarded[wanted ? 'add' : 'delete'](this.simulation.stage.events.logs[type]);
  }

  private forwardEvents(): void {
    for (const log of this.forwarded) {
      const events = log.read() as { count: number } & Record<string, Float32Array>;
      if (events.count === 0) continue;
      const columns = log.type.list.names.map((name) => events[name].slice());
      const message: LeadMessage = { topic: 'events', type: log.index, count: events.count, columns };
      if (this.connection) this.connection.postEvents(message);
      else this.post(message);
    }
  }

  // The end

  /** Lets an error reach the caller, and the whole page too if it has stopped the world. */
  private guarded(work: () => void): void {
    try {
      work();
    } catch (thrown) {
      throw this.simulation.stage.thread.signals.running ? thrown : this.fail(thrown);
    } finally {
      this.status.enter(BETWEEN_SYSTEMS);
    }
  }

  /** Stops the world for good, and tells the page why. */
  fail(thrown: unknown): ShoalError {
    const own = thrown instanceof ShoalError ? thrown : wrapError('WORKER_FAILED', 'the engine failed', thrown);
    const error = this.simulation.fail(own);
    this.clock.stop();
    // The page ends this worker when it hears, so the recording of the failure goes with the news.
    this.post({ topic: 'failure', report: reportOf(error), recording: this.simulation.journal?.recording() });
    return error;
  }

  dispose(): void {
    this.clock.stop();
    for (const part of this.parts.splice(0)) part.dispose?.();
    void this.simulation.dispose();
  }
}
