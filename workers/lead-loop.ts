// Runs the lead's world. After each tick it publishes a frame, the world's figures and the events that the page listens
// for. When the world fails, it stops the clock and tells the page why.
import { asShoalError, reportOf, ShoalError } from '../src/core/errors.ts';
import type { Simulation } from '../src/core/simulation.ts';
import { Packer } from '../src/features/drawing/view/packer.ts';
import type { ControlBoard } from '../src/features/gameplay/input/control-board.ts';
import { inputPlugin } from '../src/features/gameplay/input/index.ts';
import { WorldTransform } from '../src/features/physics/hierarchy/components.ts';
import { movementPlugin } from '../src/features/physics/movement/index.ts';
import { serverOwnsClock } from '../src/net/client/refusals.ts';
import type { World } from '../src/world/world.ts';
import { LeadClock } from './lead-clock.ts';
import type { LeadConnection } from './lead-connection.ts';
import type { LeadStats, Post } from './lead-messages.ts';
import { LeadSelection } from './lead-selection.ts';
import { BETWEEN_SYSTEMS, LeadStatus, LONG_WORK } from './lead-status.ts';

export class LeadLoop {
  readonly clock: LeadClock;
  readonly packer: Packer;
  readonly selection: LeadSelection;
  /** The page's devices. */
  controls: ControlBoard | undefined;
  connection: LeadConnection | undefined;
  /** Whether to profile the next tick that is shown, with the packing of its frame. */
  profileIsDue = false;
  savesOnFailure = false;
  private readonly status: LeadStatus;
  private packMs = 0;
  private hasWorld = false;

  constructor(
    private readonly simulation: Simulation<World>,
    private readonly post: Post,
  ) {
    const { heap, schema } = simulation.context;
    this.clock = new LeadClock(schema.dt * 1000, () => this.tickByClock());
    this.packer = new Packer(simulation);
    this.selection = new LeadSelection(simulation);
    this.status = new LeadStatus(heap);
    simulation.turnListeners.push((system) => this.status.enter(system));
    simulation.restarter.listeners.push(() => this.packer.forget());
  }

  // Changes that the page asks for. A world that follows a server refuses them.

  /** Runs work that puts another state in the world's place, and shows the result. */
  replaceWorld(work: () => void): void {
    if (this.connection) throw serverOwnsClock();
    this.status.enter(LONG_WORK);
    this.guarded(() => {
      work();
      this.hasWorld = true;
      this.publish(0);
    });
  }

  edit(change: () => void): void {
    if (this.connection) throw serverOwnsClock();
    change();
    this.redraw();
  }

  step(ticks: number): void {
    if (this.connection) throw serverOwnsClock();
    this.guarded(() => {
      for (let i = 1; i < ticks; i++) this.tick();
      if (ticks > 0) this.tickAndPublish(0);
      else this.publish(0);
    });
  }

  // Ticks

  private tickByClock(): void {
    try {
      this.tickAndPublish(this.clock.expectedMs);
    } catch (thrown) {
      this.fail(thrown);
    }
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

  // Publishing

  /** Publishes a new frame if the clock is stopped. A running clock does that with its next tick. */
  redraw(): void {
    if (this.hasWorld && !this.clock.running) this.guarded(() => this.publish(0));
  }

  /** The page glides to the new frame over `glideMs`, or with 0 shows it at once. */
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
    const { freshness, world } = this.simulation;
    if (glideMs === 0) freshness.refreshAll();
    else freshness.willRead([WorldTransform]);
    this.selection.show(() => this.packer.pack(glideMs, world.contacts.count));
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

  publishStats(): void {
    this.status.stats.set(Object.values(this.stats()));
  }

  // Failure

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
    const error = this.simulation.lifecycle.fail(asShoalError('WORKER_FAILED', 'the engine failed', thrown));
    this.clock.stop();
    // The page ends this worker when it hears, so the files go with the news.
    const [recording, snapshot] = [this.simulation.journal?.recording(), this.lastSnapshot()];
    this.post({ topic: 'failure', report: reportOf(error), recording, snapshot });
    return error;
  }

  private lastSnapshot(): Uint8Array<ArrayBuffer> | undefined {
    try {
      return this.savesOnFailure ? this.simulation.world.save() : undefined;
    } catch {
      // Only the failure of a game's system leaves a world that can be saved.
      return undefined;
    }
  }
}
