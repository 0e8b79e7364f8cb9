// Paints every picture when the page opens.
import type { Texture } from 'pixi.js';
import type { Level } from 'shoal-engine/levels';
import { GUTTER, paintSheet, type Paint } from '../../art/sheet.ts';
import { CHART_CELLS, PICTURES } from '../pictures.ts';
import { cellsOf, Ground, type Cells } from './cells.ts';
import * as creatures from './creatures.ts';
import * as lights from './lights.ts';
import * as structures from './structures.ts';
import { terrainOf } from './terrain.ts';

export type Textures = Record<string, Texture[]>;

/** The minimap's colour for each kind of ground, and for rocks. */
const CHART_GROUND = ['#08203c', '#1d6f85', '#9c8d66', '#47703c', '#8a8574'];
const CHART_ROCK = '#2a2d38';

const chartOf =
  ({ width, height, ground, isRock }: Cells): Paint =>
  ({ context }) => {
    const side = PICTURES.chart.width;
    const cell = side / CHART_CELLS;
    context.roundRect(1 - side / 2, 1 - side / 2, side - 2, side - 2, 8);
    Object.assign(context, { fillStyle: CHART_GROUND[Ground.sea], strokeStyle: '#ffe9a880', lineWidth: 1.5 });
    context.fill();
    context.stroke();
    context.clip();
    ground.forEach((kind, i) => {
      if (kind === Ground.sea && !isRock[i]) return;
      const [x, y] = [(i % width) - width / 2, Math.floor(i / width) - height / 2];
      context.fillStyle = isRock[i] ? CHART_ROCK : CHART_GROUND[kind];
      context.fillRect(x * cell, y * cell, 1.4 * cell, 1.4 * cell);
    });
  };

export function paintTextures(level: Level): Textures {
  const cells = cellsOf(level);
  const paints = { ...creatures, ...structures, ...lights, chart: chartOf(cells), terrain: terrainOf(cells) };
  return paintSheet(PICTURES, paints, 2, 2 * GUTTER);
}

/** The pictures that stand for each tool and upgrade, from the bottom up. */
const ICONS: Record<string, string[]> = {
  harpoon: ['harpoonBase', 'harpoon'],
  lens: ['lensBase', 'lens'],
  mortar: ['mortarBase', 'mortar'],
  keeper: ['coffee'],
};

/** A canvas for the menus. */
export function iconOf(textures: Textures, name: string): HTMLCanvasElement {
  const icon = Object.assign(document.createElement('canvas'), { width: 160, height: 160 });
  for (const [{ source, frame }] of (ICONS[name] ?? [name]).map((picture) => textures[picture])) {
    icon.getContext('2d')!.drawImage(source.resource, frame.x, frame.y, frame.width, frame.height, 0, 0, 160, 160);
  }
  return icon;
}
