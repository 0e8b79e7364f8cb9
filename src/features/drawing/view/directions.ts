// Finds the frames that show one thing from several directions, by the ends of their names.
import { ShoalError } from '../../../core/errors.ts';
import { checkFrames, DIRECTION_COUNTS, type AtlasFrame, type Frames } from './frames.ts';

/** Clockwise from the top of the screen. */
const COMPASS = 'n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw'.split(' ');
const ALIASES: Record<string, string> = { up: 'n', right: 'e', down: 's', left: 'w' };
const SUFFIXED = new RegExp(`^(.+)[-_/ .](${[...COMPASS, ...Object.keys(ALIASES)].join('|')})$`, 'i');

/** A whole circle, or for an odd count its right half. */
function pointsOf(count: number): string[] {
  const stride = COMPASS.length / (count % 2 ? 2 * (count - 1) : count);
  return Array.from({ length: count }, (_, i) => COMPASS[i * stride]);
}

/**
 * The same frames, and one with `directions` for each set of them such as `walk_n`, `walk_ne`, `walk_e`: here `walk`.
 * A set has 4, 8 or 16 points of the compass, or only those from north through east to south, which are then mirrored.
 */
export function withDirections(frames: Frames): Record<string, AtlasFrame> {
  checkFrames(frames);
  const sets = new Map<string, Map<string, string>>();
  for (const name of Object.keys(frames)) {
    const [, stem, suffix] = SUFFIXED.exec(name) ?? [];
    if (stem === undefined || Object.hasOwn(frames, stem)) continue;
    const point = ALIASES[suffix.toLowerCase()] ?? suffix.toLowerCase();
    sets.set(stem, (sets.get(stem) ?? new Map<string, string>()).set(point, name));
  }
  const all = { ...frames };
  for (const [stem, set] of sets) {
    // A pair such as `button_up` and `button_down` means something else.
    if (set.size < DIRECTION_COUNTS[0]) continue;
    const points = DIRECTION_COUNTS.includes(set.size) ? pointsOf(set.size) : [];
    if (points.length === 0 || !points.every((point) => set.has(point))) {
      const needed = 'It needs 4, 8 or 16 evenly around the compass, or those of them from n through e to s.';
      throw new ShoalError('INVALID_ARGUMENT', `"${stem}" has the directions ${[...set.keys()].join(', ')}. ${needed}`);
    }
    const directions = points.map((point) => set.get(point)!);
    const { width, height, count } = frames[directions[0]];
    all[stem] = { width, height, count, directions };
  }
  return all;
}
