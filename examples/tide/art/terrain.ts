// The level's ground tiles as one smooth picture of heights, from which ground.ts draws the shores.
import type { Paint } from '../../art/sheet.ts';
import { PICTURES } from '../pictures.ts';
import { Ground, type Cells } from './cells.ts';

/** In cells. */
const BLUR = 0.8;
const REACH = 2;

/** Red is the land's height, green is grass and blue is paving. */
export const terrainOf =
  ({ width, height, ground }: Cells): Paint =>
  ({ context }) => {
    const { a: density, e: middleX, f: middleY } = context.getTransform();
    const side = PICTURES.terrain.width * density;
    const image = new ImageData(side, side);
    for (let pixel = 0; pixel < side * side; pixel++) {
      const [x, y] = [(((pixel % side) + 0.5) * width) / side, ((Math.floor(pixel / side) + 0.5) * height) / side];
      let [total, land, grass, paving] = [0, 0, 0, 0];
      for (let j = Math.ceil(y - REACH); j <= y + REACH; j++) {
        for (let i = Math.ceil(x - REACH); i <= x + REACH; i++) {
          const weight = Math.exp(-((i - x) ** 2 + (j - y) ** 2) / (2 * BLUR ** 2));
          const at = (i >= 0 && i < width && ground[j * width + i]) || Ground.sea;
          total += weight;
          land += (weight * Math.min(at, Ground.sand)) / Ground.sand;
          grass += weight * Number(at >= Ground.grass);
          paving += weight * Number(at >= Ground.paving);
        }
      }
      image.data.set([(255 * land) / total, (255 * grass) / total, (255 * paving) / total, 255], 4 * pixel);
    }
    context.putImageData(image, middleX - side / 2, middleY - side / 2);
  };
