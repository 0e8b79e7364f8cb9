// The game's pictures and their sizes in world units. The rules know only these; the page paints them (see art/).
import type { Frame } from 'shoal-engine';

const size = (width: number, height: number, count = 1): Required<Frame> => ({ width, height, count });

/** How many pictures make one stroke of a swimming animal. */
export const POSES = 8;

export const PICTURES = {
  water: size(1920, 1080),
  farRidge: size(1920, 620),
  reef: size(1920, 440),
  nearRocks: size(1920, 200),

  ship: size(150, 100, 4),
  drone: size(52, 52),
  dart: size(150, 76, POSES),
  jelly: size(190, 120, POSES),
  manta: size(180, 170, POSES),
  angler: size(170, 140, POSES),
  urchin: size(150, 150),
  gift: size(84, 84, 3),

  head: size(620, 520),
  jaw: size(460, 240),
  segment: size(260, 420),
  fin: size(340, 240),
  arm: size(130, 70),
  turret: size(150, 110),
  eye: size(130, 130),
  eyelid: size(130, 130),

  fish: size(20, 10),
  spark: size(24, 12),
  glow: size(128, 128),
  ring: size(256, 256),
  beam: size(520, 220),
  missile: size(84, 26),
  venom: size(48, 48),

  bar: size(16, 16),
  digit: size(40, 56, 10),
};

export type Picture = keyof typeof PICTURES;

/** Each player's colour. */
export const SEAT_TINTS = [0xffc94d, 0x7dff8a, 0xff8ad8, 0xb9a2ff];
export const SEAT_COLOURS = ['gold', 'green', 'pink', 'violet'];
