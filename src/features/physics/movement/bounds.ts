import { checkFinite, checkKeys } from '../../../core/checks.ts';
import { ShoalError } from '../../../core/errors.ts';

/** The box that `Confine` keeps entities in, and that the view shows when there is no camera. In world units. */
export interface Bounds {
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
  /** Without both of these, z is unbounded. */
  minZ?: number;
  maxZ?: number;
}

declare module '../../../core/settings.ts' {
  interface GameConfig {
    readonly bounds?: Bounds;
  }
}

export const UNBOUNDED: Required<Bounds> = {
  minX: -Infinity,
  minY: -Infinity,
  minZ: -Infinity,
  maxX: Infinity,
  maxY: Infinity,
  maxZ: Infinity,
};

export function checkBounds(bounds: Bounds): void {
  checkKeys('bounds', bounds, Object.keys(UNBOUNDED));
  for (const axis of ['X', 'Y', 'Z'] as const) {
    const [low, high] = [bounds[`min${axis}`], bounds[`max${axis}`]];
    if (axis === 'Z' && low === undefined && high === undefined) continue;
    if (Math.fround(checkFinite(`bounds.min${axis}`, low)) < Math.fround(checkFinite(`bounds.max${axis}`, high)))
      continue;
    throw new ShoalError(
      'INVALID_ARGUMENT',
      `bounds.min${axis} (${low}) must be less than bounds.max${axis} (${high}).`,
    );
  }
}
