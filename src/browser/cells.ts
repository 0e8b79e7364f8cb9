// Matches the game's frames with pixi's textures. A cell is one picture; the shader finds where in which texture it
// lies from a table, four texels to a cell.
import { BufferImageSource, type Spritesheet, type Texture, type TextureSource } from 'pixi.js';
import { refuse } from '../core/checks.ts';
import { ShoalError } from '../core/errors.ts';
import { FIRST_PICTURE_CELL, TEXTURE_SLOTS } from '../features/drawing/view/kernels/format.ts';
import type { Frames } from '../features/drawing/view/frames.ts';

export const CELLS_PER_ROW = 256;
const CELL_FLOATS = 16;

/** A texture for each of the game's frames, or a list for one with several cells; or a sprite sheet that has them. */
export type Textures = Readonly<Record<string, Texture | readonly Texture[]>> | Spritesheet;

function isSheet(textures: Textures): textures is Spritesheet {
  return typeof textures.parse === 'function';
}

export function cellTextures(name: string, count: number, textures: Textures): readonly Texture[] {
  const given = isSheet(textures)
    ? (count === 1 && textures.textures[name]) || textures.animations[name]
    : Object.hasOwn(textures, name) && textures[name];
  const list = (given ? [given].flat() : []) as Texture[];
  if (list.length === count && list.every((texture) => texture?.isTexture && !texture.destroyed)) return list;
  const found = list.length === 0 ? 'none' : list.length === count ? 'something else' : list.length;
  throw new ShoalError(
    'MISSING_TEXTURE',
    `the frame "${name}" needs ${count === 1 ? 'a pixi texture' : `${count} pixi textures`}, and "textures" in play ` +
      `has ${found} under that name.`,
  );
}

/** Checks `textures` against the game, and lists them in the order of their cells. Plugins can bring their own. */
export function listTextures(
  frames: Frames = {},
  textures: Textures = {},
  ofPlugins: Record<string, Texture> = {},
): Texture[] {
  if (typeof textures !== 'object' || textures === null) refuse('"textures"', 'an object of pixi textures', textures);
  return Object.entries(frames).flatMap(([name, { count = 1 }]) =>
    cellTextures(name, count, Object.hasOwn(ofPlugins, name) ? ofPlugins : textures),
  );
}

export function describeCell({ orig, trim, uvs, source }: Texture, slot: number): number[] {
  const { x, y, width, height } = trim ?? { x: 0, y: 0, width: orig.width, height: orig.height };
  const halfTexel = 0.5 / source.resolution;
  return [
    // The part of the picture that was not trimmed away.
    ...[x / orig.width, y / orig.height, width / orig.width, height / orig.height],
    // Where its corner is in the texture, and how near to its edges it may be sampled.
    ...[uvs.x0, uvs.y0, halfTexel / width, halfTexel / height],
    // Where its axes point, which an atlas may have turned.
    ...[uvs.x1 - uvs.x0, uvs.y1 - uvs.y0, uvs.x3 - uvs.x0, uvs.y3 - uvs.y0],
    ...[slot, Number(source.alphaMode === 'no-premultiply-alpha')],
  ];
}

export class Cells {
  readonly sources: TextureSource[];
  /** Each cell's index in `sources`. */
  readonly cellSources: number[];
  readonly table: BufferImageSource;

  constructor(private readonly textures: readonly Texture[]) {
    this.sources = [...new Set(textures.map(({ source }) => source))];
    const indexes = textures.map(({ source }) => this.sources.indexOf(source));
    this.cellSources = [...new Array<number>(FIRST_PICTURE_CELL).fill(0), ...indexes];

    const height = Math.ceil(this.cellSources.length / CELLS_PER_ROW);
    const resource = new Float32Array(height * CELLS_PER_ROW * CELL_FLOATS);
    const width = (CELLS_PER_ROW * CELL_FLOATS) / 4;
    this.table = new BufferImageSource({
      resource,
      width,
      height,
      scaleMode: 'nearest',
      alphaMode: 'no-premultiply-alpha',
    });
    this.refresh();
  }

  /** Reads again where in its source each texture lies. */
  refresh(): void {
    // With more textures than slots, each record has its slot instead.
    const fit = this.sources.length <= TEXTURE_SLOTS;
    this.textures.forEach((texture, i) => {
      const cell = FIRST_PICTURE_CELL + i;
      (this.table.resource as Float32Array).set(
        describeCell(texture, fit ? this.cellSources[cell] : 0),
        cell * CELL_FLOATS,
      );
    });
    this.table.update();
  }
}
