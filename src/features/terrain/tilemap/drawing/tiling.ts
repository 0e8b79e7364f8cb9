// A picture that is repeated to fill a box, within borders that keep their size: LDtk's Repeat and NineSlice.
import type { Crop, Tiling } from '../level.ts';
import { createCanvas, type Picture } from './pictures.ts';

/** Where a slice starts in the source and its length there, and the same in the result. */
type Slice = [from: number, length: number, to: number, span: number];

export function tile(picture: Picture, crop: Crop, { width, height, borders }: Tiling): Picture {
  const context = createCanvas(width, height);
  const [top, right, bottom, left] = borders;
  for (const [fromY, lengthY, toY, spanY] of slices(crop.y, crop.height, height, top, bottom)) {
    for (const [fromX, lengthX, toX, spanX] of slices(crop.x, crop.width, width, left, right)) {
      const slice = createCanvas(lengthX, lengthY);
      slice.drawImage(picture, -fromX, -fromY);
      context.fillStyle = context.createPattern(slice.canvas, 'repeat')!;
      context.setTransform(1, 0, 0, 1, toX, toY);
      context.fillRect(0, 0, spanX, spanY);
    }
  }
  return context.canvas;
}

function slices(start: number, length: number, span: number, before: number, after: number): Slice[] {
  const all: Slice[] = [
    [start + before, length - before - after, before, span - before - after],
    [start, before, 0, before],
    [start + length - after, after, span - after, after],
  ];
  return all.filter((slice) => slice[1] >= 1 && slice[3] > 0);
}
