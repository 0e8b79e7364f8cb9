// The names and sizes of the pictures, in world units. The page paints them, and a server needs only this.
const square = (side: number, count = 1): { width: number; height: number; count: number } => ({
  width: side,
  height: side,
  count,
});

export const STEPS = 6;
export const SEAT_TINTS = [0xffc933, 0x4fd8ff, 0xff7ad1, 0x9dff6b];

/** How many cells across the minimap shows, around the middle of the map. */
export const CHART_CELLS = 100;

export const PICTURES = {
  scuttler: square(48, STEPS),
  runner: square(48, STEPS),
  ironback: square(48, STEPS),
  king: square(200, STEPS),
  keeper: square(72, SEAT_TINTS.length),
  lighthouse: square(240),
  wall: square(80),
  plinth: square(80),
  harpoon: square(80),
  lens: square(80),
  mortar: square(80),
  bolt: { width: 48, height: 12, count: 1 },
  bomb: square(28),
  pearl: square(40),
  beam: { width: 256, height: 32, count: 1 },
  cone: { width: 256, height: 96, count: 1 },
  glow: square(96),
  ring: square(128),
  cursor: square(64),
  gloom: square(256),
  chart: square(150),
};

export type Picture = keyof typeof PICTURES;

/** What is drawn over what. The island's layers lie under all of these. */
export const Z = { dusk: 0, light: 1, pearl: 2, crab: 3, king: 4, building: 5, turret: 6, keeper: 7, air: 8, text: 9 };
