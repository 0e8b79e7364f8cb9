// What the level's cells hold. Only this file knows how tiles.png is laid out.
import type { Level, TileLayer } from 'shoal-engine/levels';

/** The kinds of ground, from the lowest up. */
export const Ground = { sea: 0, shallows: 1, sand: 2, grass: 3, paving: 4 };

export interface Cells {
  width: number;
  height: number;
  /** The ground at each cell's top left corner. */
  ground: number[];
  isRock: boolean[];
}

const TILES_IN_LINE = 16;
const WITHOUT_FLIPS = 0x0fffffff;

export function cellsOf({ width, height, layers, tilesets: [tileset] }: Level): Cells {
  const planes = layers
    .filter((layer): layer is TileLayer => layer.kind === 'tiles')
    .map(({ cells }) => Array.from(cells, (cell) => (cell & WITHOUT_FLIPS) - tileset.firstTile));
  // Each of the first four lines joins one ground to the next. A tile's place in its line has a bit for each corner.
  const ground = planes[0].map((tile) => {
    const line = Math.floor(tile / TILES_IN_LINE);
    return line >= Ground.sea && line < Ground.paving ? line + (tile & 1) : Ground.sea;
  });
  const isRock = ground.map((_, cell) => planes.some((tiles) => tileset.tiles[tiles[cell]]?.type === 'rock'));
  return { width, height, ground, isRock };
}
