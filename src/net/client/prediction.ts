// A client moves its own player at once, and keeps what it predicted for each input. The server confirms a state with
// the sequence that it has applied. If that is not what was predicted for that sequence, the player is put there and
// the later inputs are run again.
import { NO_ENTITY, type Entity } from '../../core/entities/handles.ts';
import { PlayerInput } from '../../features/gameplay/input/components.ts';
import { isNewer, type CheckedInput } from '../../features/gameplay/input/input.ts';
import { InputQueue } from '../../features/gameplay/input/inputs.ts';
import type { World } from '../../world/world.ts';
import type { Catalogue } from '../wire/catalogue.ts';
import { NO_SEQUENCE, playerStateOf, type PlayerState, type Status } from '../wire/status.ts';
import type { Replica } from './replica.ts';
import { inputPlugin } from '../../features/gameplay/input/index.ts';

/** The most inputs that are kept, and so the most that one correction runs again. */
const MAX_UNCONFIRMED = 256;

interface Step {
  readonly input: CheckedInput;
  state: PlayerState | undefined;
}

export class Prediction {
  player: Entity = NO_ENTITY;
  corrections = 0;
  private readonly unconfirmed: Step[] = [];
  /** The state after the newest input that the server has applied. */
  private base: PlayerState | undefined;
  private checked: Status | undefined;

  constructor(
    private readonly world: World,
    private readonly catalogue: Catalogue,
    private readonly replica: Replica,
  ) {}

  /** `isShown` says that the remote entities have reached the status's tick. */
  reconcile(status: Status, isShown: boolean): void {
    const player = this.replica.toLocal(status.player);
    // A player that the server has destroyed is predicted until it is destroyed here too, so that it does not leap back.
    const lingers = player === NO_ENTITY && !isShown && this.world.isAlive(this.player);
    if (player !== this.player && !lingers) this.take(player);
    if (status === this.checked) return;
    this.checked = status;
    this.forgetApplied(status.applied);
    if (player === NO_ENTITY || !this.world.isAlive(player)) return;

    const { predicted } = this.catalogue;
    const confirmed = status.state.map(
      (words, i) => words && predicted[i].shape.translate(words, this.replica.toLocal),
    );
    if (this.base && isSame(this.base, confirmed)) return;
    if (this.base) this.corrections++;
    this.base = confirmed;
    confirmed.forEach((words, i) => this.replica.writeLocal(player, predicted[i], words));
    for (const step of this.unconfirmed) step.state = this.run(step.input);
  }

  /** Applies an input that has just been sent. */
  advance(input: CheckedInput): void {
    if (this.unconfirmed.push({ input, state: this.run(input) }) > MAX_UNCONFIRMED) this.unconfirmed.shift();
  }

  private take(player: Entity): void {
    this.replica.hold((this.player = player));
    this.base = this.checked = undefined;
    for (const step of this.unconfirmed) step.state = undefined;
  }

  private forgetApplied(applied: number): void {
    const { unconfirmed } = this;
    while (applied !== NO_SEQUENCE && unconfirmed.length > 0 && !isNewer(unconfirmed[0].input.sequenceId, applied)) {
      this.base = unconfirmed.shift()!.state;
    }
  }

  private run(input: CheckedInput): PlayerState | undefined {
    const { world, player } = this;
    const { simulation } = world;
    if (world.has(player, PlayerInput)) {
      const queue = new InputQueue();
      queue.buttons = world.columns(PlayerInput).buttons[world.rowOf(player)];
      queue.waiting.push(input);
      simulation.get(inputPlugin).queues.set(player, queue);
    }
    const { count } = world;
    simulation.predict();
    if (world.count > count) this.replica.destroyPredictedSpawns();
    const row = world.rowOf(player);
    return row < 0 ? undefined : playerStateOf(simulation.context.table, this.catalogue, row);
  }
}

function isSame(ours: PlayerState, theirs: PlayerState): boolean {
  return ours.every((words, i) => {
    const other = theirs[i];
    return words && other ? words.every((word, field) => word === other[field]) : words === other;
  });
}
