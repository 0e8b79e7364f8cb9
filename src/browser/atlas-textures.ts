import { Rectangle, Texture } from 'pixi.js';
import { refuse } from '../core/checks.ts';
import { ShoalError } from '../core/errors.ts';
import { readAtlas, sizeOf, type SheetCell } from '../features/drawing/view/atlas.ts';

/** Pixi's code for a picture that lies turned a quarter clockwise. */
const QUARTER_TURN = 2;

/**
 * The `textures` for `play` that go with `framesOf(atlas)`. `pictures` is the atlas's image as pixi has loaded it, or for
 * an atlas of several sheets a list of theirs, in the file's order.
 */
export function texturesOf(atlas: unknown, pictures: Texture | readonly Texture[]): Record<string, Texture[]> {
  const sheets = [pictures].flat();
  for (const picture of sheets) {
    if (!picture?.isTexture) refuse("the atlas's picture", 'a pixi texture, as from "await Assets.load(url)"', picture);
  }
  const { clips, sheetCount } = readAtlas(atlas);
  if (sheets.length !== sheetCount) refuse("the number of the atlas's pictures", `${sheetCount}`, sheets.length);
  const textureOf = (name: string, cell: SheetCell): Texture => {
    const { source } = sheets[cell.sheet];
    // Pixi halves the sizes of a picture whose name has "@2x".
    const rectangle = (...pixels: number[]): Rectangle =>
      new Rectangle(...pixels.map((each) => each / source.resolution));
    const { frame, rotated = false, spriteSourceSize: kept = { x: 0, y: 0 } } = cell;
    const [across, down] = rotated ? [frame.h, frame.w] : [frame.w, frame.h];
    if (frame.x + across > source.pixelWidth || frame.y + down > source.pixelHeight) {
      const size = `${source.pixelWidth} × ${source.pixelHeight}`;
      throw new ShoalError('MISSING_TEXTURE', `"${name}" lies outside the picture of ${size}. Is it this atlas's?`);
    }
    return new Texture({
      source,
      frame: rectangle(frame.x, frame.y, across, down),
      orig: rectangle(0, 0, sizeOf(cell).w, sizeOf(cell).h),
      trim: rectangle(kept.x, kept.y, frame.w, frame.h),
      rotate: rotated ? QUARTER_TURN : 0,
    });
  };
  return Object.fromEntries(
    Array.from(clips, ([name, { cells }]) => [name, cells.map((cell) => textureOf(name, cell))]),
  );
}
