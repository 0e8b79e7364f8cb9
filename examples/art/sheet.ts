// Paints pictures side by side on one canvas, and hands them to pixi.
import { CanvasSource, Rectangle, Texture } from 'pixi.js';
import { Brush } from './brush.ts';

/** Paints one cell of a picture. Most have only one. */
export type Paint = (brush: Brush, cell: number) => void;
type Sizes = Record<string, { width: number; height: number; count: number }>;

const ATLAS_WIDTH = 2048;
/** Pixels between pictures, so that they do not bleed into each other when drawn small. */
export const GUTTER = 8;

interface Cell {
  name: string;
  index: number;
  /** In pixels. */
  frame: Rectangle;
}

/** Lays out the pictures' cells in shelves, the tallest first. */
function pack(sizes: Sizes, names: string[], density: number, gutter: number): Cell[] {
  const cells: Cell[] = [];
  let [x, y, nextShelf] = [gutter, gutter, 0];
  for (const name of names.sort((a, b) => sizes[b].height - sizes[a].height)) {
    const [width, height] = [sizes[name].width * density, sizes[name].height * density];
    for (let index = 0; index < sizes[name].count; index++) {
      if (x + width + gutter > ATLAS_WIDTH) [x, y] = [gutter, nextShelf];
      cells.push({ name, index, frame: new Rectangle(x, y, width, height) });
      x += width + gutter;
      nextShelf = Math.max(nextShelf, y + height + gutter);
    }
  }
  return cells;
}

/** `density` is in pixels per world unit. */
export function paintSheet(
  sizes: Sizes,
  paints: Record<string, Paint>,
  density: number,
  gutter: number,
): Record<string, Texture[]> {
  const cells = pack(sizes, Object.keys(paints), density, gutter);
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(...cells.map(({ frame }) => frame.right)) + gutter;
  canvas.height = Math.max(...cells.map(({ frame }) => frame.bottom)) + gutter;
  // This keeps the canvas off the graphics card, where thousands of small blurs are slow and can lose the picture.
  const brush = new Brush(canvas.getContext('2d', { willReadFrequently: true })!, density);
  const source = new CanvasSource({ resource: canvas, autoGenerateMipmaps: gutter > 0 });
  const textures: Record<string, Texture[]> = {};
  for (const { name, index, frame } of cells) {
    const { left, top, right, bottom } = frame.clone().pad(gutter / 2);
    brush.inside(`M${left} ${top}H${right}V${bottom}H${left}Z`, () => {
      brush.context.setTransform(density, 0, 0, density, (left + right) / 2, (top + bottom) / 2);
      paints[name](brush, index);
    });
    (textures[name] ??= []).push(new Texture({ source, frame }));
  }
  return textures;
}
