import type { Texture } from 'pixi.js';
import { GUTTER, paintSheet } from '../../art/sheet.ts';
import { PICTURES, POSES } from '../pictures.ts';
import { paintFigure } from './figures.ts';
import { SCENERY } from './scenery.ts';

/** Pixels to a world unit. */
const DENSITY = 3;

export function paintTextures(): Record<string, Texture[]> {
  const paints = { ...SCENERY };
  for (const { name, figure, clip, eighths } of POSES) {
    paints[name] = (brush, cell) => paintFigure(brush, figure, clip, eighths, cell);
  }
  return paintSheet(PICTURES, paints, DENSITY, GUTTER);
}
