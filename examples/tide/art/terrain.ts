// The level's ground tiles as one smooth picture of heights, from which ground.ts draws the shores.
import type { Level } from 'shoal-engine/levels';
import type { Paint } from '../../art/sheet.ts';
import { PICTURES } from '../pictures.ts';

/** In cells. */
const BLUR = 0.8;
const REACH = 2;

/**
 * The height at each cell's top left corner: 0 for the sea, then shallows, sand, grass and paving. Each of the first
 * four lines of tiles.png joins one of these to the next, and a tile's place in its line has a bit for each corner.
 */
function cornerHeights({ layers }: Level): Uint8Array {
  const { cells } = layers.find((layer) => layer.kind === 'tiles')!;
  return Uint8Array.from(cells, (cell) => {
    const tile = (cell & 0xffff) - 1;
    return tile >= 0 && tile < 64 ? (tile >> 4) + (tile & 1) : 0;
  });
}

/** Red is the land's height, green is grass and blue is paving. */
export const terrainOf =
  (level: Level): Paint =>
  ({ context }) => {
    const { width, height } = level;
    const heights = cornerHeights(level);
    const { a: density, e: middleX, f: middleY } = context.getTransform();
    const side = PICTURES.terrain.width * density;
    const image = new ImageData(side, side);
    for (let pixel = 0; pixel < side * side; pixel++) {
      const [x, y] = [(((pixel % side) + 0.5) * width) / side, ((Math.floor(pixel / side) + 0.5) * height) / side];
      let [total, land, grass, paving] = [0, 0, 0, 0];
      for (let j = Math.ceil(y - REACH); j <= y + REACH; j++) {
        for (let i = Math.ceil(x - REACH); i <= x + REACH; i++) {
          const weight = Math.exp(-((i - x) ** 2 + (j - y) ** 2) / (2 * BLUR ** 2));
          const at = (i >= 0 && i < width && heights[j * width + i]) || 0;
          total += weight;
          land += (weight * Math.min(at, 2)) / 2;
          grass += weight * Number(at >= 3);
          paving += weight * Number(at >= 4);
        }
      }
      image.data.set([(255 * land) / total, (255 * grass) / total, (255 * paving) / total, 255], 4 * pixel);
    }
    context.putImageData(image, middleX - side / 2, middleY - side / 2);
  };
