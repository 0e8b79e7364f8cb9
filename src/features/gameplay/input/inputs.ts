// The first step of a tick. Inputs wait in queues, and a tick takes one input from each. A queue belongs to one entity,
// or to a slot, whose input goes to every entity that names it: so a slot's player outlives any one ship.
import type { Selector } from '../../../core/entities/filter.ts';
import type { Table } from '../../../core/entities/table.ts';
import type { Lifecycle } from '../../../core/lifecycle.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { Transform } from '../../physics/movement/components.ts';
import { MAX_SLOTS, Player, PlayerInput } from './components.ts';
import { checkInput, isNewer, type CheckedInput, type Input, type InputResult } from './input.ts';
import type { Movement } from '../../physics/movement/movement.ts';
import { Mover } from './mover.ts';

export const MAX_QUEUED_INPUTS = 128;

const RECEIVERS = { all: [PlayerInput] };

export class InputQueue {
  readonly waiting: CheckedInput[] = [];
  /** The newest sequence accepted, or −1 before the first. */
  newest = -1;
  /** The buttons of the latest input applied. */
  buttons = 0;
  /** This tick's input, and the buttons before it. */
  current: CheckedInput | undefined;
  wereDown = 0;

  advance(): void {
    this.current = this.waiting.shift();
    this.wereDown = this.buttons;
    if (this.current) this.buttons = this.current.buttons;
  }
}

export class Inputs {
  readonly mover: Mover;
  /** By target: a slot or an entity. No entity's handle is as small as a slot's number. */
  readonly queues = new Map<number, InputQueue>();
  /** While one of these returns false, as during a replay, every input from outside the world is refused as stale. */
  readonly gates: (() => boolean)[] = [];
  /** These hear of each input from outside the world that is accepted. */
  readonly listeners: ((target: number, input: CheckedInput) => void)[] = [];
  private readonly lifecycle: Lifecycle;
  private readonly table: Table;
  private readonly selector: Selector;

  constructor({ context: { table, schema }, selector, lifecycle }: Simulation, movement: Movement) {
    [this.table, this.selector, this.lifecycle] = [table, selector, lifecycle];
    this.mover = new Mover(table, movement, schema.dt, schema.game.bounds);
  }

  /** The caller has checked the target. */
  offer(target: number, input: Input): InputResult {
    const checked = checkInput(input);
    return checked ? this.offerChecked(target, checked) : 'invalid';
  }

  offerChecked(target: number, input: CheckedInput): InputResult {
    const isFromOutside = !this.lifecycle.busy;
    if (isFromOutside && this.gates.some((isOpen) => !isOpen())) return 'stale';
    let queue = this.queues.get(target);
    if (!queue) this.queues.set(target, (queue = new InputQueue()));
    if (queue.newest >= 0 && !isNewer(input.sequenceId, queue.newest)) return 'stale';
    if (queue.waiting.length === MAX_QUEUED_INPUTS) return 'flooded';
    queue.newest = input.sequenceId;
    queue.waiting.push(input);
    if (isFromOutside) for (const listener of this.listeners) listener(target, input);
    return 'accepted';
  }

  /** The sequence for a source that has none of its own, such as a keyboard. */
  nextSequence(target: number): number {
    return ((this.queues.get(target)?.newest ?? -1) + 1) & 0xffff;
  }

  /** The position of a slot's first Player, or else of its first entity with a Transform, if there is any. */
  positionOf(slot: number): { x: number; y: number } | undefined {
    const { table, mover } = this;
    const [player, transform] = [table.slotOf(Player), table.slotOf(Transform)];
    const rank = (row: number): number => Number(table.has(row, transform)) * (1 + Number(table.has(row, player)));
    let best = -1;
    for (const row of this.selector.borrow(RECEIVERS)) {
      if (mover.input.slot[row] === slot && (best < 0 || rank(row) > rank(best))) best = row;
    }
    if (best < 0) return undefined;
    return rank(best) > 0 ? { x: transform.columns.x[best], y: transform.columns.y[best] } : { x: 0, y: 0 };
  }

  /** Whether inputs for this slot or entity have anywhere to go. */
  isTarget(target: number): boolean {
    if (target < MAX_SLOTS) return target >= 0;
    const row = this.table.rowOf(target);
    return row >= 0 && this.table.has(row, this.table.slotOf(PlayerInput));
  }

  /** A pause holds the players still, but their input flows, for the systems that run meanwhile. */
  run(paused: boolean): void {
    const { queues, mover, table } = this;
    queues.forEach(this.advance);
    for (const row of this.selector.borrow(RECEIVERS)) {
      const own = queues.get(table.handles[row]);
      const queue = own?.current ? own : queues.get(mover.input.slot[row]);
      if (queue?.current) mover.write(row, queue.current, queue.wereDown);
      else mover.writeNone(row);
      if (!paused) mover.move(row);
    }
  }

  private readonly advance = (queue: InputQueue, target: number): void => {
    if (this.isTarget(target)) queue.advance();
    else this.queues.delete(target);
  };

  /** A slot's buttons stay down, or holding the key that restarts a game would restart it in every tick. */
  reset(): void {
    for (const [target, queue] of this.queues) {
      if (target >= MAX_SLOTS || queue.buttons === 0) this.queues.delete(target);
      queue.waiting.length = 0;
      queue.newest = -1;
    }
  }
}
