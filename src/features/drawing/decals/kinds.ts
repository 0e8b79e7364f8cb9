import { checkKeys, checkNotNegative, refuse } from '../../../core/checks.ts';
import type { AnyEventType } from '../../../core/definitions/event.ts';
import { checkTint } from '../view/components.ts';
import { checkPlacedEvent } from '../view/emitter.ts';

/** One kind of mark, for `decals`. */
export interface DecalOptions {
  /** A name from the game's `frames`. If it has several cells, each stamp draws one at random. The default is a disc. */
  frame?: string;
  /** Its width in world units, or the least and the most. The default is the frame's, or 8. */
  size?: number | readonly [min: number, max: number];
  tint?: number;
  alpha?: number;
  /** How long it lies there. By default it stays. */
  seconds?: number;
  /** For how many of its last seconds it grows fainter. The default is half of them. */
  fade?: number;
  /** An event with `x` and `y`, and perhaps `angle`. Each one stamps it, on a server's clients too if it is sent. */
  on?: AnyEventType;
}

export interface Decal extends Pick<DecalOptions, 'frame' | 'on'> {
  name: string;
  sizes: number[] | undefined;
  tint: number;
  alpha: number;
  /** Infinity for one that stays. */
  seconds: number;
  fade: number;
}

const MAX_SECONDS = 86_400;

export function decalOf(name: string, options: DecalOptions): Decal {
  const of = (key: string): string => `${key} of the decal "${name}"`;
  const keys = ['frame', 'size', 'tint', 'alpha', 'seconds', 'fade', 'on'];
  const { frame, size, seconds = Infinity, fade = seconds / 2 } = checkKeys(`the decal "${name}"`, options, keys);
  if (frame !== undefined && typeof frame !== 'string') refuse(of('frame'), "a frame's name", frame);
  const sizes = size === undefined ? undefined : [size].flat().map((each) => checkNotNegative(of('size'), each));
  if (sizes && sizes.length !== 1 && sizes.length !== 2) refuse(of('size'), 'a number, or a list of two', size);
  if (seconds !== Infinity && !(checkNotNegative(of('seconds'), seconds) > 0 && seconds <= MAX_SECONDS)) {
    refuse(of('seconds'), 'above 0, and at most 86,400', seconds);
  }
  if (options.fade !== undefined && (seconds === Infinity || checkNotNegative(of('fade'), fade) > seconds)) {
    refuse(of('fade'), 'given with "seconds", and no longer than that', fade);
  }
  return {
    name,
    frame,
    sizes,
    tint: checkTint(of('tint'), options.tint ?? 0xffffff),
    alpha: Math.min(checkNotNegative(of('alpha'), options.alpha ?? 1), 1),
    seconds,
    fade,
    on: checkPlacedEvent(of('"on"'), options.on),
  };
}
