// Paints every picture when the page opens, and hands them to pixi. Each layer of scenery has a texture of its own,
// and the rest share two atlases.
import { CanvasSource, Rectangle, Texture } from 'pixi.js';
import { PICTURES, POSES, SEAT_TINTS, type Picture } from '../pictures.ts';
import { Brush, cssColour, TAU } from './brush.ts';
import { angler, dart, jelly, manta, urchin, venom } from './creatures.ts';
import * as leviathan from './leviathan.ts';
import * as lights from './lights.ts';
import { bar, digit, drone, gift, ship } from './machines.ts';
import * as scenery from './scenery.ts';

/** Paints one cell of a picture. Most have only one. */
type Paint = (brush: Brush, cell: number) => void;

const ATLAS_WIDTH = 2048;
/** Pixels between pictures, so that they do not bleed into each other when drawn small. */
const GUTTER = 8;

const swimming =
  (paint: (brush: Brush, phase: number) => void): Paint =>
  (brush, pose) =>
    paint(brush, (pose * TAU) / POSES);

const CAST: Record<string, Paint> = {
  ...lights,
  ...{ urchin, venom, drone, gift, digit, bar },
  manta: swimming(manta),
  angler: swimming(angler),
  jelly: swimming(jelly),
  dart: swimming(dart),
  ship: (brush, seat) => ship(brush, cssColour(SEAT_TINTS[seat])),
};

interface Cell {
  name: Picture;
  index: number;
  /** In pixels. */
  frame: Rectangle;
}

/** Lays out the pictures' cells in shelves, the tallest first. */
function pack(names: Picture[], density: number, gutter: number): Cell[] {
  const cells: Cell[] = [];
  let [x, y, nextShelf] = [gutter, gutter, 0];
  for (const name of names.sort((a, b) => PICTURES[b].height - PICTURES[a].height)) {
    const [width, height] = [PICTURES[name].width * density, PICTURES[name].height * density];
    for (let index = 0; index < PICTURES[name].count; index++) {
      if (x + width + gutter > ATLAS_WIDTH) [x, y] = [gutter, nextShelf];
      cells.push({ name, index, frame: new Rectangle(x, y, width, height) });
      x += width + gutter;
      nextShelf = Math.max(nextShelf, y + height + gutter);
    }
  }
  return cells;
}

/** `density` is in pixels per world unit. */
function paintSheet(paints: Record<string, Paint>, density: number, gutter: number): Record<string, Texture[]> {
  const cells = pack(Object.keys(paints) as Picture[], density, gutter);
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

/** The textures for `PICTURES`, one for each cell. */
export function paintTextures(): Record<string, Texture[]> {
  const layers = Object.entries(scenery).map(([name, paint]) => paintSheet({ [name]: paint }, 1, 0));
  return Object.assign(paintSheet(CAST, 1.5, GUTTER), paintSheet({ ...leviathan }, 1.5, GUTTER), ...layers);
}
