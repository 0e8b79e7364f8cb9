// Follows a lockstep host. States and sealed ticks wait in one queue, in the order in which they came, and change the
// world only in `step`. So the world never goes back, and the page hears of no event twice.
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { warn } from '../../core/errors.ts';
import { PlayerInput } from '../../features/gameplay/input/components.ts';
import { inputPlugin } from '../../features/gameplay/input/index.ts';
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import { Owner } from '../../features/gameplay/replication/components.ts';
import { replicationPlugin } from '../../features/gameplay/replication/index.ts';
import { loadExactly } from '../../saving/snapshot.ts';
import type { World } from '../../world/world.ts';
import type { Connection } from '../client/connection.ts';
import type { Follower } from '../client/follower.ts';
import { malformed, Violation } from '../link.ts';
import { Writer, type Reader } from '../wire/bytes.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import type { Welcome } from '../wire/handshake.ts';
import type { Shape } from '../wire/shape.ts';
import type { Status } from '../wire/status.ts';
import { showAhead } from './avatar.ts';
import { describeDesync } from './desync.ts';
import { Digest, totalOf } from './digest.ts';
import { MAX_STATE_BYTES, PART, readStateHead, STATE, TICKS, writeDifference } from './messages.ts';
import type { StateHead } from './messages.ts';
import { Pace } from './pace.ts';
import { expandPart, PART_BYTES } from './parts.ts';
import { PendingInputs } from './pending-inputs.ts';
import { SealedTicks, shapesOf, type TickReceiver } from './sealed-ticks.ts';

/** A client that is not stepped, or a host that runs wild, must not fill the memory. */
const MAX_WAITING_BYTES = MAX_STATE_BYTES + 2 ** 27;
/** What a waiting message is taken to cost besides its own bytes. */
const MESSAGE_OVERHEAD_BYTES = 4096;
const PLAYERS = { all: [Owner, PlayerInput] };

interface IncomingState extends StateHead {
  readonly snapshot: Uint8Array;
  arrived: number;
}

export class TickFollower implements Follower {
  ready = false;
  player: Entity = NO_ENTITY;
  /** How often it has been mended. */
  corrections = 0;
  private readonly shapes: readonly Shape[];
  private readonly digest: Digest;
  private readonly pace: Pace;
  private readonly pending = new PendingInputs();
  private readonly queue: { item: IncomingState | SealedTicks; bytes: number }[] = [];
  private waitingBytes = 0;
  private waitingTicks = 0;
  private latestState: IncomingState | undefined;
  /** The server's tick that is run next, and the one whose inputs and events came with the state. */
  private nextTick = 0;
  private stateTick = 0;
  private awaitsMending = false;
  private readonly warnedOf = new Set<number>();
  private readonly out = new Writer();

  constructor(
    private readonly world: World,
    _catalogue: Catalogue,
    private readonly connection: Connection,
    private readonly welcome: Welcome,
  ) {
    this.shapes = shapesOf(world.simulation);
    this.digest = new Digest(world.simulation);
    this.pace = new Pace(world.simulation.context.schema.game.tickRate, welcome.interval);
  }

  get progress(): number {
    return this.latestState ? this.latestState.arrived / this.latestState.bytes : 0;
  }

  read(kind: number, from: Reader): void {
    const state = this.latestState;
    if (kind === TICKS && state) {
      const bytes = this.claim(from.remaining);
      const item = new SealedTicks(from, this.shapes);
      this.waitingTicks += item.left;
      this.queue.push({ item, bytes });
    } else if (kind === STATE && (!state || state.arrived === state.bytes)) {
      const head = readStateHead(from, this.digest.names.length);
      const bytes = this.claim(head.bytes);
      this.latestState = { ...head, snapshot: new Uint8Array(head.bytes), arrived: 0 };
      this.queue.push({ item: this.latestState, bytes });
    } else if (kind === PART && state && state.arrived < state.bytes) {
      const part = state.snapshot.subarray(state.arrived, state.arrived + PART_BYTES);
      expandPart(from.raw(from.remaining), part);
      state.arrived += part.length;
    } else malformed('it is of an unknown kind, or out of turn');
  }

  readLoose(): void {
    malformed('it is of an unknown kind');
  }

  observe(status: Status): void {
    this.pending.observe(status);
  }

  toServer(entity: number): number {
    return entity;
  }

  step(input: CheckedInput): void {
    // The input goes first, so that it does not wait for the ticks.
    const sent = this.connection.report(this.ready ? input : undefined);
    if (sent) this.pending.add(sent);
    if (!this.loadStates()) return;
    const started = performance.now();
    for (let due = this.pace.due(this.waitingTicks); due > 0 && this.loadStates(); due--) {
      this.runTick(this.queue[0].item as SealedTicks);
      if (performance.now() - started >= this.pace.budgetMs) break;
    }
    this.pace.spent(performance.now() - started, this.waitingTicks);
  }

  showAhead(draw: () => void): void {
    const replication = this.world.simulation.get(replicationPlugin);
    replication.shownClient = this.welcome.client;
    showAhead(this.world, this.player, this.pending.inputs, draw);
    replication.shownClient = undefined;
  }

  private claim(size: number): number {
    const bytes = size + MESSAGE_OVERHEAD_BYTES;
    if ((this.waitingBytes += bytes) > MAX_WAITING_BYTES) throw new Violation('slow', 'too many ticks are waiting');
    return bytes;
  }

  private shift(): void {
    this.waitingBytes -= this.queue.shift()!.bytes;
  }

  /** Loads the states at the head of the queue. Returns false if one of them is still on its way. */
  private loadStates(): boolean {
    for (let item; (item = this.queue[0]?.item) && !(item instanceof SealedTicks); this.shift()) {
      if (item.arrived < item.bytes) return false;
      loadExactly(this.world.simulation, item.snapshot);
      // Its size is all that `progress` needs from here on.
      Object.assign(item, { snapshot: undefined });
      if (item.finding && !this.warnedOf.has(item.finding.column)) {
        const { tick, column } = item.finding;
        this.warnedOf.add(column);
        warn(describeDesync('this client', { tick, column: this.digest.names[column] }));
      }
      this.corrections += Number(this.awaitsMending);
      this.awaitsMending = false;
      this.nextTick = this.stateTick = item.nextTick;
      this.ready = true;
      this.findPlayer();
    }
    return true;
  }

  private runTick(ticks: SealedTicks): void {
    const { world, player } = this;
    const { simulation } = world;
    const tick = this.nextTick++;
    let hadInput = false;
    const receiver: TickReceiver = {
      pause: (paused) => (simulation.paused = paused),
      input(target, input) {
        simulation.get(inputPlugin).offerChecked(target, input);
        hadInput ||= target === player;
      },
      event: (type, values) => simulation.context.events.logs[type].append(values),
    };
    const expected = ticks.readNext(tick === this.stateTick ? undefined : receiver);
    this.waitingTicks--;
    if (ticks.left === 0) this.shift();
    world.step();
    this.pending.afterTick(tick, hadInput);
    this.findPlayer();

    if (expected === undefined || this.awaitsMending) return;
    const hashes = this.digest.take();
    this.awaitsMending = totalOf(hashes) !== expected;
    if (this.awaitsMending) this.connection.send(writeDifference(this.out, { tick, hashes }).take());
  }

  /** Finds this client's player by the server's rule: the first entity that it owns and that has PlayerInput. */
  private findPlayer(): void {
    const { world } = this;
    const owners = world.columns(Owner).client;
    const row = world.simulation.selector.borrow(PLAYERS).find((row) => owners[row] === this.welcome.client);
    this.player = row === undefined ? NO_ENTITY : world.entityAt(row);
  }
}
