// An effect says how all of its particles move and look. It never changes, so the shader has it as constants.
import { checkFinite, checkFlag, checkInteger, checkKeys, checkNotNegative, refuse } from '../../../core/checks.ts';
import type { AnyEventType } from '../../../core/definitions/event.ts';
import { checkTint } from '../view/components.ts';
import { checkPlacedEvent } from '../view/emitter.ts';

/** One value, or the least and the most, between which each particle draws its own. */
export type EffectRange = number | readonly [min: number, max: number];
/** One value, or up to eight that a particle passes through evenly in its life. */
export type OverLife = number | readonly number[];

/** One effect of `particles`. Lengths are in world units. */
export interface EffectOptions {
  /** Particles in a burst. The default is 16. */
  count?: number;
  /** How long a particle lives. The default is 0.5. */
  seconds?: EffectRange;
  /** The default is 100. */
  speed?: EffectRange;
  /** The width of the fan around a burst's `angle`, in radians. The default is a full turn. */
  spread?: number;
  /** Particles start anywhere within this distance of the burst. */
  radius?: number;
  /** How quickly a particle slows: without gravity, it comes to rest after `speed / drag`. */
  drag?: number;
  gravity?: { x?: number; y?: number };
  /** Its width. The default is 4. */
  size?: OverLife;
  /** The default is white. */
  tint?: OverLife;
  /** The default is from 1 to 0. */
  alpha?: OverLife;
  /** A name from the game's `frames`, of one cell. It points the way that the particle set off. The default is a disc. */
  frame?: string;
  /** Radians a second. */
  spin?: EffectRange;
  additive?: boolean;
  /** Whether the plugin `lights` leaves it as bright as it is. By default, additive particles glow and others do not. */
  glow?: boolean;
  /** It is drawn behind the sprites of this `zIndex`, and over all lower ones. The default is over all. */
  zIndex?: number;
  /** An event with `x` and `y`, and perhaps `angle`. Each one fires a burst, on a server's clients too if it is sent. */
  on?: AnyEventType;
  /** How many bursts can be alive at once. One more ends the oldest. The default is 4,096. */
  maxBursts?: number;
}

export type Effect = Readonly<ReturnType<typeof effectOf>>;

const KEYS =
  'count seconds speed spread radius drag gravity size tint alpha frame spin additive glow zIndex on maxBursts'.split(
    ' ',
  );
const MAX_STOPS = 8;
/** Their vertices must be counted in 31 bits. */
const MAX_PARTICLES = 2 ** 26;

type Check = (name: string, value: unknown) => number;

function listOf(name: string, given: OverLife, most: number, check: Check): number[] {
  const list = [given].flat();
  if (list.length === 0 || list.length > most) refuse(name, `a number, or a list of up to ${most}`, given);
  return list.map((value) => check(name, value));
}

function rangeOf(name: string, given: EffectRange, check: Check): [number, number] {
  const list = listOf(name, given, 2, check);
  return [Math.min(...list), Math.max(...list)];
}

/** The effect with its defaults. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- `Effect` is taken from it.
export function effectOf(name: string, options: EffectOptions) {
  const of = (key: string): string => `${key} of the effect "${name}"`;
  const {
    gravity = {},
    frame,
    additive = false,
    glow = additive,
    on,
  } = checkKeys(`the effect "${name}"`, options, KEYS);
  checkKeys(of('gravity'), gravity, ['x', 'y']);
  if (frame !== undefined && typeof frame !== 'string') refuse(of('frame'), "a frame's name", frame);
  const count = checkInteger(of('count'), options.count ?? 16, 1, MAX_PARTICLES / 4096);
  const seconds = rangeOf(of('seconds'), options.seconds ?? 0.5, checkNotNegative);
  if (seconds[1] === 0 || seconds[1] > 3600) refuse(of('seconds'), 'above 0, and at most 3,600', seconds[1]);
  return {
    name,
    count,
    seconds,
    speed: rangeOf(of('speed'), options.speed ?? 100, checkFinite),
    spread: checkNotNegative(of('spread'), options.spread ?? 2 * Math.PI),
    radius: checkNotNegative(of('radius'), options.radius ?? 0),
    drag: checkNotNegative(of('drag'), options.drag ?? 0),
    gravity: [checkFinite(of('gravity.x'), gravity.x ?? 0), checkFinite(of('gravity.y'), gravity.y ?? 0)],
    size: listOf(of('size'), options.size ?? 4, MAX_STOPS, checkNotNegative),
    tint: listOf(of('tint'), options.tint ?? 0xffffff, MAX_STOPS, checkTint),
    alpha: listOf(of('alpha'), options.alpha ?? [1, 0], MAX_STOPS, checkNotNegative),
    frame,
    spin: rangeOf(of('spin'), options.spin ?? 0, checkFinite),
    additive: checkFlag(of('additive'), additive),
    glow: checkFlag(of('glow'), glow),
    zIndex: options.zIndex === undefined ? Infinity : checkFinite(of('zIndex'), options.zIndex),
    on: checkPlacedEvent(of('"on"'), on),
    maxBursts: checkInteger(
      of('maxBursts'),
      options.maxBursts ?? 4096,
      1,
      Math.min(Math.floor(MAX_PARTICLES / count), 2 ** 20),
    ),
  };
}
