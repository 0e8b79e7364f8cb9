// The names and sizes of the pictures, in world units. The page paints them, and a server needs only this.
const square = (side: number, count = 1): { width: number; height: number; count: number } => ({
  width: side,
  height: side,
  count,
});

export const STEPS = 6;
export const SEAT_NAMES = ['Gold', 'Blue', 'Pink', 'Green'];
export const SEAT_TINTS = [0xffc933, 0x4fd8ff, 0xff7ad1, 0x9dff6b];

/** How many cells across the minimap shows, around the middle of the map. */
export const CHART_CELLS = 100;

export const PICTURES = {
  scuttler: square(48, STEPS),
  runner: square(48, STEPS),
  ironback: square(48, STEPS),
  king: square(200, STEPS),
  marker: square(200),
  keeper: square(104, SEAT_TINTS.length),
  lighthouse: square(240),
  wall: square(80),
  harpoonBase: square(80),
  lensBase: square(80),
  mortarBase: square(80),
  harpoon: square(80),
  lens: square(80),
  mortar: square(80),
  bolt: { width: 48, height: 12, count: 1 },
  bomb: square(28),
  pearl: square(64),
  coffee: square(80),
  hammer: square(80),
  horn: square(80),
  boulder: square(128, 6),
  beam: { width: 256, height: 32, count: 1 },
  glow: square(96),
  ring: square(128),
  shell: square(24),
  scorch: square(64),
  ruin: square(80),
  terrain: square(256),
  chart: square(150),
};

export type Picture = keyof typeof PICTURES;

/** What is drawn over what. The level's two layers of tiles have −2 and −1. */
export const Z = {
  ground: -2,
  marks: 0,
  pearl: 2,
  crab: 3,
  king: 4,
  rock: 5,
  building: 6,
  turret: 7,
  keeper: 8,
  air: 9,
  text: 10,
};
