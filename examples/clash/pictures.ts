// The names and sizes of the pictures, in world units. The page paints them, and a server needs only this.
import { withDirections } from 'shoal-engine';

export const TEAM_TINTS = [0x2f7dff, 0xf0352b];
/** From north through east to south. The engine mirrors them for the west. */
export const POINTS = ['n', 'ne', 'e', 'se', 's'];
/** How many cells each clip has. */
export const CLIPS = { stand: 1, walk: 6, strike: 5 };
/** The side of each figure's square. */
export const FIGURES = { pike: 40, bow: 32, horse: 52 };
/** How far down its picture a standing thing meets the ground. */
export const FEET = 0.7;

export type Figure = keyof typeof FIGURES;
export type ClipName = keyof typeof CLIPS;

export const POSES = (Object.keys(FIGURES) as Figure[]).flatMap((figure) =>
  (Object.keys(CLIPS) as ClipName[]).flatMap((clip) =>
    POINTS.map((point, eighths) => ({ name: `${figure}-${clip}_${point}`, figure, clip, eighths })),
  ),
);

const square = (side: number, count = 1): { width: number; height: number; count: number } => ({
  width: side,
  height: side,
  count,
});

export const PICTURES = {
  ...Object.fromEntries(POSES.map(({ name, figure, clip }) => [name, square(FIGURES[figure], CLIPS[clip])])),
  flag: { width: 48, height: 72, count: 6 },
  tree: square(104, 4),
  stone: square(48, 3),
  arrow: { width: 14, height: 4, count: 1 },
  spent: square(10),
  fallen0: square(24, 3),
  fallen1: square(24, 3),
  stain: square(24, 3),
};

export const FRAMES = {
  ...withDirections(PICTURES),
  /** The same from every direction, so that it stays upright while its bearer turns. */
  banner: { ...PICTURES.flag, directions: ['flag', 'flag', 'flag', 'flag'] },
};
