// Random levels, and the slow twin of their drawing: every tile painted texel by texel, bottom layer first.
import { PNG } from 'pngjs';
import { loadTiled } from 'shoal-engine/levels';
import { save, tmx } from '../levels/support.ts';

let seed = 1;
const random = (count: number): number => (seed = (seed * 48271) % 2147483647) % count;

/** `colorAt` gives 0xRRGGBB, or null for transparent. */
export function png(width: number, height: number, colorAt): Buffer {
  const picture = new PNG({ width, height });
  for (let i = 0; i < width * height; i++) {
    const color = colorAt(i % width, Math.floor(i / width));
    picture.data.writeUInt32BE(color === null ? 0 : color * 256 + 255, 4 * i);
  }
  return PNG.sync.write(picture);
}

export const image = (width: number, height: number, colorAt): string =>
  `<image format="png" width="${width}" height="${height}"><data encoding="base64">${png(width, height, colorAt).toString('base64')}</data></image>`;

export const noise = () => (random(4) === 0 ? null : random(2 ** 24));
export const randomCells = (count, tiles) =>
  Array.from({ length: count }, () => random(tiles + 1)).map((tile) => tile && tile + random(8) * 2 ** 29);
export const layer = (cells, attributes = '') => `<layer ${attributes}><data encoding="csv">${cells}</data></layer>`;

/** With plain arrays, which reach a page whole. */
export const levelOf = async (body: string, attributes = {}) =>
  withPlainArrays(await loadTiled(save({ 'a.tmx': tmx(body, attributes) })));

export function withPlainArrays(level) {
  return { ...level, layers: level.layers.map((each) => (each.cells ? { ...each, cells: [...each.cells] } : each)) };
}

/** The world from 0, 0, a pixel to a unit. */
export function paint(level, width: number, height: number): number[] {
  const pixels = new Array(width * height).fill(0);
  const pictures = level.tilesets.map(({ image }) => PNG.sync.read(Buffer.from(image.split(',')[1], 'base64')));
  const { tileWidth, tileHeight } = level;
  for (const { cells, offsetX, offsetY } of level.layers) {
    const boxes = cells.map((cell, i) => {
      const [x, y] = [i % level.width, Math.floor(i / level.width)];
      const [across, down] = level.orientation === 'isometric' ? [(x - y + level.height - 1) / 2, (x + y) / 2] : [x, y];
      return { cell, left: across * tileWidth + offsetX, bottom: (down + 1) * tileHeight + offsetY };
    });
    const [xWay, yWay] = ['left', 'up'].map((way) => (level.renderOrder.includes(way) ? -1 : 1));
    boxes.sort((a, b) => (a.bottom - b.bottom) * yWay || (a.left - b.left) * xWay);
    for (const { cell, left, bottom } of boxes.filter(({ cell }) => cell)) {
      const index = level.tilesets.findLastIndex(({ firstTile }) => firstTile <= cell % 2 ** 28);
      const [set, png] = [level.tilesets[index], pictures[index]];
      const id = (cell % 2 ** 28) - set.firstTile;
      for (let i = 0; i < set.tileWidth * set.tileHeight; i++) {
        let [x, y, w, h] = [i % set.tileWidth, Math.floor(i / set.tileWidth), set.tileWidth, set.tileHeight];
        const sourceX = set.margin + (id % set.columns) * (w + set.spacing) + x;
        const sourceY = set.margin + Math.floor(id / set.columns) * (h + set.spacing) + y;
        const texel = png.data.readUInt32BE(4 * (sourceY * png.width + sourceX));
        if (cell & 0x20000000) [x, y, w, h] = [y, x, h, w];
        x = left + set.offsetX + (cell & 0x80000000 ? w - 1 - x : x);
        y = bottom + set.offsetY - h + (cell & 0x40000000 ? h - 1 - y : y);
        if (texel & 255 && x >= 0 && x < width && y >= 0 && y < height) pixels[y * width + x] = texel >>> 8;
      }
    }
  }
  return pixels;
}
