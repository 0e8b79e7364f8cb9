// Where a page's devices meet the tick. The page writes whenever a device changes, and the world's thread takes one
// input a tick for each local player. The board is one small buffer, shared if the two are different threads.
//
// A switch (a button or a direction) is a count of its changes, odd while it is down. A tick takes at most one change
// of each, so a press shorter than a tick is seen by exactly one, however ticks and frames fall.
import { atan2 } from '../../../core/math/trigonometry.ts';
import { checkInput, type Input } from './input.ts';
import type { Inputs } from './inputs.ts';

/** Switches 0 to 31 are the game's buttons. These follow. */
export const DIRECTIONS = { left: 32, right: 33, up: 34, down: 35 };
export const FACINGS = ['none', 'move', 'aim'] as const;
export type Facing = (typeof FACINGS)[number];

const SWITCHES = 36;
/** Presses pile up while no tick runs. At most this many changes of a switch are kept. */
const MAX_BACKLOG = 16;

// The words of one player. The world's thread writes TAKEN and HEARD, and the page all the others.
const CHANGES = 0;
const TAKEN = SWITCHES;
const HEARD = 2 * SWITCHES;
const [FACING, AIM_KIND, AIM_X, AIM_Y, STICK_X, STICK_Y, DOWN_Y] = [1, 2, 3, 4, 5, 6, 7].map((i) => HEARD + i);
const PLAYER_WORDS = HEARD + 8;

const [AIM_AT_POINT, AIM_FROM_PLAYER] = [1, 2];

/** Where the inputs go: the world's queues, or a connection. */
export type InputSink = Pick<Inputs, 'positionOf' | 'nextSequence' | 'offerChecked'>;

export class ControlBoard {
  readonly players: number;
  private readonly words: Int32Array;
  private readonly floats: Float32Array;

  static create(players: number): ControlBoard {
    const Buffer = typeof SharedArrayBuffer === 'undefined' ? ArrayBuffer : SharedArrayBuffer;
    const board = new ControlBoard(new Buffer(players * PLAYER_WORDS * 4));
    for (let slot = 0; slot < players; slot++) board.setStick(slot, 0, 0, 1);
    return board;
  }

  /** Post `buffer` to another thread, and make a board on it there. */
  constructor(readonly buffer: ArrayBufferLike) {
    this.words = new Int32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.players = this.words.length / PLAYER_WORDS;
  }

  // The page's side

  setSwitch(slot: number, index: number, down: boolean): void {
    const at = slot * PLAYER_WORDS + CHANGES + index;
    if ((this.words[at] & 1) !== Number(down)) Atomics.add(this.words, at, 1);
  }

  /** An analogue direction on the screen. `downY` is 1 if the world's y grows down the screen, or else −1. */
  setStick(slot: number, x: number, y: number, downY: number): void {
    const base = slot * PLAYER_WORDS;
    this.floats[base + STICK_X] = x;
    this.floats[base + STICK_Y] = y;
    this.floats[base + DOWN_Y] = downY;
  }

  /** A point in the world, or with `fromPlayer` an offset from wherever the player is. */
  setAim(slot: number, x: number, y: number, fromPlayer: boolean): void {
    const base = slot * PLAYER_WORDS;
    this.floats[base + AIM_X] = x;
    this.floats[base + AIM_Y] = y;
    Atomics.store(this.words, base + AIM_KIND, fromPlayer ? AIM_FROM_PLAYER : AIM_AT_POINT);
  }

  setFacing(slot: number, facing: Facing): void {
    this.words[slot * PLAYER_WORDS + FACING] = FACINGS.indexOf(facing);
  }

  /** Whether any entity has ever had this player's input. Until then, the page keeps its own keys and gestures. */
  isHeard(slot: number): boolean {
    return Atomics.load(this.words, slot * PLAYER_WORDS + HEARD) !== 0;
  }

  // The tick's side

  /** Queues each local player's input for the next tick. Call it once before every tick of a local game. */
  feed(inputs: InputSink): void {
    for (let slot = 0; slot < this.players; slot++) {
      const position = inputs.positionOf(slot);
      if (!position && !this.isHeard(slot)) {
        this.takeButtons(slot);
        continue;
      }
      const input = checkInput(this.take(slot, inputs.nextSequence(slot), position));
      if (input) inputs.offerChecked(slot, input);
    }
  }

  /** A player's input for one tick. `position` is where that player is, for aiming by stick and facing the aim. */
  take(slot: number, sequenceId: number, position = { x: 0, y: 0 }): Input {
    const { words, floats } = this;
    const base = slot * PLAYER_WORDS;
    Atomics.store(words, base + HEARD, 1);
    const buttons = this.takeButtons(slot);
    const held = (direction: number): number => words[base + TAKEN + direction] & 1;
    const moveX = floats[base + STICK_X] + held(DIRECTIONS.right) - held(DIRECTIONS.left);
    const moveY = (floats[base + STICK_Y] + held(DIRECTIONS.down) - held(DIRECTIONS.up)) * floats[base + DOWN_Y] + 0;
    const input: Input = { sequenceId, buttons, moveX, moveY };

    const facing = FACINGS[words[base + FACING]];
    if (facing === 'move' && (moveX !== 0 || moveY !== 0)) input.angle = atan2(moveY, moveX);
    const aimKind = Atomics.load(words, base + AIM_KIND);
    if (aimKind === 0) return input;
    input.aimX = floats[base + AIM_X] + (aimKind === AIM_FROM_PLAYER ? position.x : 0);
    input.aimY = floats[base + AIM_Y] + (aimKind === AIM_FROM_PLAYER ? position.y : 0);
    if (facing === 'aim') input.angle = atan2(input.aimY - position.y, input.aimX - position.x);
    return input;
  }

  /** Takes one change of every switch that has any, and returns the buttons that are then down. */
  private takeButtons(slot: number): number {
    const { words } = this;
    const base = slot * PLAYER_WORDS;
    let buttons = 0;
    for (let i = 0; i < SWITCHES; i++) {
      const backlog = (Atomics.load(words, base + CHANGES + i) - words[base + TAKEN + i]) | 0;
      if (backlog > 0) words[base + TAKEN + i] += 1 + (Math.max(backlog - MAX_BACKLOG, 0) & ~1);
      if (i < 32) buttons |= (words[base + TAKEN + i] & 1) << i;
    }
    return buttons >>> 0;
  }
}
