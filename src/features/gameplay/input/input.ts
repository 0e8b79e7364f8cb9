// One tick's worth of a player's input, as callers give it and as it is queued.
import { isFloat32 } from '../../../core/checks.ts';

/** What a player asks for in one tick. */
export interface Input {
  /** A uint16 that counts up, and wraps. */
  sequenceId: number;
  /** With `moveY`, a direction in the world. It is limited to unit length. The default is 0. */
  moveX?: number;
  moveY?: number;
  /** The rotation to take, in radians. */
  angle?: number;
  /** With `aimY`, the point aimed at, in world units. The default is the last one given. */
  aimX?: number;
  aimY?: number;
  /** The buttons that are down, as bits. The default is none. */
  buttons?: number;
  /** With `y`, where the player claims to be after this tick. */
  x?: number;
  y?: number;
}

/** `'stale'` is a repeat or an older input, and `'flooded'` means that the player's queue is full. */
export type InputResult = 'accepted' | 'stale' | 'invalid' | 'flooded';

/** An input that has passed its checks: a copy, rounded to float32, with NaN for what has no default. */
export type CheckedInput = Readonly<Required<Input>>;

export const FLOAT_KEYS = ['moveX', 'moveY', 'angle', 'aimX', 'aimY', 'x', 'y'] as const;
const KEYS: readonly string[] = ['sequenceId', 'buttons', ...FLOAT_KEYS];

/** Checks an input whole. Gives `undefined` if any of it is wrong. */
export function checkInput(input: Input): CheckedInput | undefined {
  if (typeof input !== 'object' || input === null) return undefined;
  for (const key in input) if (!KEYS.includes(key)) return undefined;
  const { sequenceId, buttons = 0 } = input;
  if (typeof sequenceId !== 'number' || (sequenceId & 0xffff) !== sequenceId) return undefined;
  if (typeof buttons !== 'number' || (buttons >>> 0 !== buttons && (buttons | 0) !== buttons)) return undefined;
  const checked = { sequenceId, buttons: buttons >>> 0, ...NOT_GIVEN };
  for (const key of FLOAT_KEYS) {
    const value = input[key];
    if (value === undefined) continue;
    if (!isFloat32(value)) return undefined;
    checked[key] = Math.fround(value);
  }
  return checked;
}

const NOT_GIVEN = { moveX: 0, moveY: 0, angle: NaN, aimX: NaN, aimY: NaN, x: NaN, y: NaN };

/** Whether one uint16 sequence number comes after another: by less than half the way round. */
export function isNewer(sequenceId: number, than: number): boolean {
  return ((sequenceId - than) << 16) >> 16 > 0;
}
