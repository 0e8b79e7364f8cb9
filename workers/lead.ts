// The lead owns a page's world. It runs ticks by the clock, and after each it publishes a frame, its figures and the
// events that the page listens for. It is in a worker, or on the page itself when that is not isolated.
//
// The page calls its methods between ticks, through comlink, so they take and return plain data.
import { transfer } from 'comlink';
import type { Entity } from '../src/core/entities/handles.ts';
import { reportOf, ShoalError, wrapError } from '../src/core/errors.ts';
import { WorldTransform } from '../src/features/physics/hierarchy/components.ts';
import { ControlBoard } from '../src/features/gameplay/input/control-board.ts';
import { serverOwnsClock } from '../src/net/client/refusals.ts';
import type { RelayedLink } from '../src/net/client/relay.ts';
import { BETWEEN_SYSTEMS, LeadStatus, LONG_WORK } from './lead-status.ts';
import type { JournalOptions } from '../src/saving/journal.ts';
import type { LoadOptions } from '../src/core/files/matching.ts';
import { Packer, type Viewing } from '../src/features/drawing/view/packer.ts';
import { Selection } from '../src/features/drawing/view/selection.ts';
import { inputPlugin } from '../src/features/gameplay/input/index.ts';
import { movementPlugin } from '../src/features/physics/movement/index.ts';
import { createSimulation, startSimulation } from '../src/world/assemble.ts';
import type { World } from '../src/world/world.ts';
import type { Simulation } from '../src/core/simulation.ts';
import type { ThreadContext } from '../src/core/context.ts';
import { LeadClock } from './lead-clock.ts';
import type { LeadConnection } from './lead-connection.ts';
import { LeadEvents } from './lead-events.ts';
import type { LeadStats, Post } from './lead-messages.ts';
import { LeadQueries } from './lead-queries.ts';

const handedOver = (bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> => transfer(bytes, [bytes.buffer]);

export class Lead {
  readonly packer: Packer;
  readonly selection: Selection;
  readonly events: LeadEvents;
  readonly queries: LeadQueries;
  private readonly simulation: Simulation<World>;
  private readonly clock: LeadClock;
  private readonly status: LeadStatus;
  /** The page's devices. */
  private controls: ControlBoard | undefined;
  private connection: LeadConnection | undefined;
  private packMs = 0;
  private begun = false;
  private profileIsDue = false;

  constructor(
    context: ThreadContext,
    private readonly post: Post,
  ) {
    const { heap, schema } = context;
    // The page started the workers, so it ends them.
    this.simulation = createSimulation(context, async () => {});
    this.packer = new Packer(this.simulation);
    this.selection = new Selection(this.simulation);
    this.events = new LeadEvents(context.events, post);
    this.queries = new LeadQueries(this.simulation.world);
    this.clock = new LeadClock(schema.dt * 1000, this.tickByClock);
    this.status = new LeadStatus(heap);
    this.simulation.onTurn = (system) => this.status.enter(system);
    this.simulation.onTickEnd = this.events.forward;
    this.simulation.onWipe = () => this.packer.forget();
  }

  // Time

  /** Runs the first `setup`. */
  start(options: JournalOptions): void {
    this.replaceWorld(() => startSimulation(this.simulation, options));
  }

  /** Runs `setup`, with the params that it last had if there are none. */
  reset(params: unknown = this.simulation.params): void {
    this.replaceWorld(() => this.simulation.reset(params));
  }

  /** In place of the first `reset`: follows a server's world. It resolves when that has arrived. */
  async join(server: string | RelayedLink, token?: string, reopen?: () => Promise<RelayedLink>): Promise<void> {
    const { simulation, events } = this;
    // Fetched here, so that a game that is played alone does not carry a client.
    const { followerFor, LeadConnection } = await import('./lead-connection.ts');
    const Follower = await followerFor(simulation.context.schema.game);
    const connection = new LeadConnection(simulation, this.post, server, token, reopen, Follower);
    this.replaceWorld(() => simulation.wipe());
    this.connection = connection;
    if (simulation.context.schema.game.replicate?.lockstep) this.packer.cameras.claimOn = connection.claimOn;
    events.keep();
    this.clock.start();
    return connection.ready;
  }

  /** Runs work that puts another state in the world's place, and shows that. The world's failure stops the lead. */
  private replaceWorld(work: () => void): void {
    if (this.connection) throw serverOwnsClock();
    this.status.enter(LONG_WORK);
    this.guarded(() => {
      work();
      this.begun = true;
      this.publish(0);
    });
  }

  setRunning(running: boolean): void {
    if (running) this.clock.start();
    else if (!this.connection) this.clock.stop();
    if (running) this.events.release();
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
    this.controls?.feed(this.connection ?? this.simulation.get(inputPlugin));
    (this.connection ?? this.simulation).step();
    this.status.enter(BETWEEN_SYSTEMS);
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

  /** `type` is its index in the game's schema. */
  emit(type: number, values: readonly number[]): void {
    const event = { type: this.simulation.context.schema.events[type], values };
    if (this.connection) this.connection.client.send(event);
    else this.simulation.world.emit(event);
  }

  save(): Uint8Array<ArrayBuffer> {
    return handedOver(this.simulation.world.save());
  }

  load(bytes: Uint8Array, options: LoadOptions): void {
    this.replaceWorld(() => this.simulation.world.load(bytes, options));
  }

  recording(): Uint8Array<ArrayBuffer> {
    return handedOver(this.simulation.world.recording());
  }

  // What the page sees

  view(viewing: Viewing): void {
    this.packer.viewing = viewing;
    if (this.begun && !this.clock.running) this.guarded(() => this.publish(0));
  }

  /** `index` is the plugin's place in the game's schema. */
  forPage(index: number): unknown {
    const plugin = this.simulation.context.schema.plugins[index];
    return plugin.forPage?.(this.simulation.get(plugin) as never);
  }

  highlight(entities: Uint32Array, tint: number): void {
    this.selection.highlight(entities, tint);
    this.view(this.packer.viewing);
  }

  private publish(glideMs: number): void {
    const started = performance.now();
    try {
      if (this.connection) this.connection.show(() => this.pack(glideMs));
      else this.pack(glideMs);
    } catch (thrown) {
      throw this.fail(thrown);
    }
    this.simulation.get(movementPlugin).nonFinite.report();
    this.packMs = performance.now() - started;
    this.publishStats();
  }

  private pack(glideMs: number): void {
    if (glideMs === 0) this.simulation.freshness.refreshAll();
    else this.simulation.freshness.willRead([WorldTransform]);
    this.selection.show(() => this.packer.pack(glideMs, this.simulation.world.contacts.count));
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

  /** For the inspector. `component` and `resource` are indexes in the game's schema. */
  setComponent(entity: Entity, component: number, values: object): void {
    const { world, context } = this.simulation;
    this.edit(() => world.set(entity, context.schema.components[component] as never, values));
  }

  setResource(resource: number, field: string, value: unknown): void {
    const { world, context } = this.simulation;
    this.edit(() => Object.assign(world.resource(context.schema.resources[resource]), { [field]: value }));
  }

  private edit(change: () => void): void {
    if (this.connection) throw serverOwnsClock();
    change();
    if (!this.clock.running) this.guarded(() => this.publish(0));
  }

  hash(): string {
    return this.simulation.world.hash();
  }

  // The end

  /** Lets an error reach the caller, and the whole page too if it has stopped the world. */
  private guarded(work: () => void): void {
    try {
      work();
    } catch (thrown) {
      throw this.simulation.context.thread.signals.running ? thrown : this.fail(thrown);
    } finally {
      this.status.enter(BETWEEN_SYSTEMS);
    }
  }

  /** Stops the world for good, and tells the page why. */
  private fail(thrown: unknown): ShoalError {
    const own = thrown instanceof ShoalError ? thrown : wrapError('WORKER_FAILED', 'the engine failed', thrown);
    const error = this.simulation.fail(own);
    this.clock.stop();
    // The page ends this worker when it hears, so the recording of the failure goes with the news.
    this.post({ topic: 'failure', report: reportOf(error), recording: this.simulation.journal?.recording() });
    return error;
  }

  dispose(): void {
    this.clock.stop();
    this.connection?.client.leave();
    void this.simulation.dispose();
  }
}
