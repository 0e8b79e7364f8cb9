// The lead owns a page's world. It is in a worker, or on the page itself when that is not isolated.
//
// This class is all that the page can call. Calls arrive between ticks, through comlink, so they take and return plain
// data. The work is done in the files beside this one: lead-loop.ts runs the ticks.
import { transfer } from 'comlink';
import type { ThreadContext } from '../src/core/context.ts';
import type { LoadOptions } from '../src/core/files/matching.ts';
import type { Simulation } from '../src/core/simulation.ts';
import type { Packer } from '../src/features/drawing/view/packer.ts';
import type { Viewing } from '../src/features/drawing/view/viewing.ts';
import { ControlBoard } from '../src/features/gameplay/input/control-board.ts';
import type { JournalOptions } from '../src/saving/journal.ts';
import { createSimulation, startSimulation } from '../src/world/assemble.ts';
import type { World } from '../src/world/world.ts';
import type { JoinOptions, Reopen } from './lead-connection.ts';
import { LeadEvents } from './lead-events.ts';
import { LeadInspector } from './lead-inspector.ts';
import { LeadLoop } from './lead-loop.ts';
import type { LeadStats, Post } from './lead-messages.ts';
import { LeadQueries } from './lead-queries.ts';
import type { LeadSelection, Look } from './lead-selection.ts';

const handedOver = (bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> => transfer(bytes, [bytes.buffer]);

export class Lead {
  /** For the methods that only read it. */
  readonly world: World;
  readonly packer: Packer;
  readonly selection: LeadSelection;
  readonly events: LeadEvents;
  readonly queries: LeadQueries;
  readonly inspector: LeadInspector;
  private readonly simulation: Simulation<World>;
  private readonly loop: LeadLoop;

  constructor(
    context: ThreadContext,
    private readonly post: Post,
  ) {
    // The page started the workers, so it ends them.
    this.simulation = createSimulation(context, async () => {});
    this.world = this.simulation.world;
    this.loop = new LeadLoop(this.simulation, post);
    ({ packer: this.packer, selection: this.selection } = this.loop);
    this.events = new LeadEvents(context.events, post);
    this.queries = new LeadQueries(this.world);
    this.inspector = new LeadInspector(this.world, (change) => this.loop.edit(change));
    this.simulation.tickListeners.push(this.events.forward);
  }

  // Starting and ending

  /** Runs the first `setup`. */
  start(options: JournalOptions): void {
    this.loop.replaceWorld(() => startSimulation(this.simulation, options));
  }

  /** Runs `setup`, with the params that it last had if there are none. */
  reset(params: unknown = this.simulation.params): void {
    this.loop.replaceWorld(() => this.world.reset(params));
  }

  /** In place of `start`: follows a server's world. It resolves when that has arrived. */
  async join(options: JoinOptions, reopen?: Reopen): Promise<void> {
    const { simulation, events, loop } = this;
    // Fetched here, so that a game that is played alone does not carry a client.
    const { followerFor, LeadConnection } = await import('./lead-connection.ts');
    const Follower = await followerFor(simulation.context.schema.game);
    const connection = new LeadConnection(simulation, this.post, options, reopen, Follower);
    loop.replaceWorld(() => simulation.restarter.replace('join', () => {}));
    loop.connection = connection;
    events.keep();
    loop.clock.start();
    return connection.ready;
  }

  rejoin(): void {
    this.loop.connection?.rejoin();
  }

  /** Leaves the server, and runs `setup`. */
  playAlone(params: unknown): void {
    this.loop.connection?.client.leave();
    this.loop.connection = undefined;
    this.simulation.isClient = false;
    this.reset(params);
  }

  dispose(): void {
    this.loop.clock.stop();
    this.loop.connection?.client.leave();
    void this.simulation.lifecycle.dispose();
  }

  // Time

  setRunning(running: boolean): void {
    const { loop } = this;
    if (running) loop.clock.start();
    else if (!loop.connection) loop.clock.stop();
    if (running) this.events.release();
    loop.publishStats();
  }

  step(ticks: number): void {
    this.loop.step(ticks);
  }

  requestProfile(): void {
    this.loop.profileIsDue = true;
  }

  stats(): LeadStats {
    return this.loop.stats();
  }

  // Input

  useControls(buffer: ArrayBufferLike): void {
    this.loop.controls = new ControlBoard(buffer);
  }

  /** `type` is its index in the game's schema. */
  emit(type: number, values: readonly number[]): void {
    const event = { type: this.simulation.context.schema.events[type], values };
    if (this.loop.connection) this.loop.connection.send(event);
    else this.world.emit(event);
  }

  // The whole world

  save(): Uint8Array<ArrayBuffer> {
    return handedOver(this.world.save());
  }

  load(bytes: Uint8Array, options: LoadOptions): void | Promise<void> {
    return this.world.loader.load(bytes, options, (work) => this.loop.replaceWorld(work));
  }

  /** For hot reload: if a system's error stops the world, the news of that brings a snapshot. */
  saveOnFailure(): void {
    this.loop.savesOnFailure = true;
  }

  recording(): Uint8Array<ArrayBuffer> {
    return handedOver(this.world.recording());
  }

  // What the page sees

  view(viewing: Viewing): void {
    this.packer.viewing = viewing;
    this.loop.redraw();
  }

  highlight(entities: Uint32Array, look: Look): void {
    this.selection.highlight(entities, look);
    this.loop.redraw();
  }

  /** `index` is the plugin's place in the game's schema. */
  forPage(index: number): unknown {
    const plugin = this.simulation.context.schema.plugins[index];
    return plugin.forPage?.(this.simulation.get(plugin) as never);
  }
}
