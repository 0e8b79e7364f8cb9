// Paints every picture when the page opens, and hands them to pixi. Each layer of scenery has a texture of its own,
// and the rest share two atlases.
import type { Texture } from 'pixi.js';
import { PICTURES, POSES, SEAT_TINTS } from '../pictures.ts';
import { cssColour, TAU, type Brush } from '../../art/brush.ts';
import { GUTTER, paintSheet, type Paint } from '../../art/sheet.ts';
import { angler, dart, jelly, manta, urchin, venom } from './creatures.ts';
import * as leviathan from './leviathan.ts';
import * as lights from './lights.ts';
import { bar, digit, drone, gift, ship } from './machines.ts';
import * as scenery from './scenery.ts';

const swimming =
  (paint: (brush: Brush, phase: number) => void): Paint =>
  (brush, pose) =>
    paint(brush, (pose * TAU) / POSES);

const CAST: Record<string, Paint> = {
  ...lights,
  ...{ urchin, venom, drone, gift, digit, bar },
  manta: swimming(manta),
  angler: swimming(angler),
  jelly: swimming(jelly),
  dart: swimming(dart),
  ship: (brush, seat) => ship(brush, cssColour(SEAT_TINTS[seat])),
};

/** The textures for `PICTURES`, one for each cell. */
export function paintTextures(): Record<string, Texture[]> {
  const layers = Object.entries(scenery).map(([name, paint]) => paintSheet(PICTURES, { [name]: paint }, 1, 0));
  return Object.assign(
    paintSheet(PICTURES, CAST, 1.5, GUTTER),
    paintSheet(PICTURES, { ...leviathan }, 1.5, GUTTER),
    ...layers,
  );
}
