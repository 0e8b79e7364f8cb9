// An easing takes the share of a tween's time that has passed, and gives the share of its way. These use only the
// engine's own mathematics, so they give the same bits everywhere.
import { cos } from '../../../core/math/trigonometry.ts';

type Curve = (time: number) => number;

/** With this, `back` goes a tenth of the way too far. */
const OVERSHOOT = 1.70158;

/** Each starts slowly. */
const CURVES = {
  Quad: (time) => time * time,
  Cubic: (time) => time * time * time,
  Sine: (time) => 1 - cos((time * Math.PI) / 2),
  Back: (time) => time * time * ((OVERSHOOT + 1) * time - OVERSHOOT),
} satisfies Record<string, Curve>;

/** A name, or a function from 0 to 1 that is asked once for each tick of the tween when the world starts. */
export type Easing = 'linear' | `${'in' | 'out' | 'inOut'}${keyof typeof CURVES}` | ((time: number) => number);

/** Undefined for a name that is not known. */
export function curveOf(easing: Easing): Curve | undefined {
  if (typeof easing === 'function') return easing;
  if (easing === 'linear') return (time) => time;
  const [, way, name] = /^(inOut|in|out)(\w+)$/.exec(easing) ?? [];
  if (!Object.hasOwn(CURVES, name)) return undefined;
  const easeIn: Curve = (time) => (time === 0 || time === 1 ? time : CURVES[name as keyof typeof CURVES](time));
  if (way === 'inOut') return (time) => (time < 0.5 ? easeIn(2 * time) / 2 : 1 - easeIn(2 - 2 * time) / 2);
  return way === 'in' ? easeIn : (time) => 1 - easeIn(1 - time);
}
