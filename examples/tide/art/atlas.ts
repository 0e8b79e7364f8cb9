// Paints every picture when the page opens.
import type { Texture } from 'pixi.js';
import type { Level } from 'shoal-engine/levels';
import { GUTTER, paintSheet, type Paint } from '../../art/sheet.ts';
import { CHART_CELLS, PICTURES } from '../pictures.ts';
import * as creatures from './creatures.ts';
import * as lights from './lights.ts';
import * as structures from './structures.ts';
import { terrainOf } from './terrain.ts';

export type Textures = Record<string, Texture[]>;

/** The minimap's colour for each line of 16 tiles in tiles.png. The others are left as the sea. */
const CHART_COLOURS = ['', '#1d6f85', '#9c8d66', '#47703c', '', '#2a2d38'];

const chartOf =
  ({ layers, width, height }: Level): Paint =>
  ({ context }) => {
    const side = PICTURES.chart.width;
    const cell = side / CHART_CELLS;
    context.roundRect(1 - side / 2, 1 - side / 2, side - 2, side - 2, 8);
    Object.assign(context, { fillStyle: '#08203c', strokeStyle: '#ffe9a880', lineWidth: 1.5 });
    context.fill();
    context.stroke();
    context.clip();
    for (const layer of layers.filter((each) => each.kind === 'tiles')) {
      layer.cells.forEach((tile, i) => {
        const colour = CHART_COLOURS[((tile & 0xffff) - 1) >> 4];
        if (!colour) return;
        context.fillStyle = colour;
        context.fillRect(
          ((i % width) - width / 2) * cell,
          (Math.floor(i / width) - height / 2) * cell,
          1.4 * cell,
          1.4 * cell,
        );
      });
    }
  };

export function paintTextures(level: Level): Textures {
  return paintSheet(
    PICTURES,
    { ...creatures, ...structures, ...lights, chart: chartOf(level), terrain: terrainOf(level) },
    2,
    2 * GUTTER,
  );
}

/** The pictures that stand for each tool and upgrade, from the bottom up. */
const ICONS: Record<string, string[]> = {
  harpoon: ['harpoonBase', 'harpoon'],
  lens: ['lensBase', 'lens'],
  mortar: ['mortarBase', 'mortar'],
  keeper: ['coffee'],
  horn: ['ring', 'ring', 'ring', 'keeper'],
};

/** A canvas for the menus. */
export function iconOf(textures: Textures, name: string): HTMLCanvasElement {
  const icon = Object.assign(document.createElement('canvas'), { width: 160, height: 160 });
  for (const [{ source, frame }] of (ICONS[name] ?? [name]).map((picture) => textures[picture])) {
    icon.getContext('2d')!.drawImage(source.resource, frame.x, frame.y, frame.width, frame.height, 0, 0, 160, 160);
  }
  return icon;
}
