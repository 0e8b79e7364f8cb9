// A cell is one picture. The shader finds where in which texture it lies from a table, four texels to a cell.
import { BufferImageSource, type Texture, type TextureSource } from 'pixi.js';
import { cellRanges, cellsEnd, type CellRange, type Frames } from '../features/drawing/view/frames.ts';
import { NO_SOURCE } from '../features/drawing/view/kernels/format.ts';
import type { FrameTextures } from './textures.ts';

export const CELLS_PER_ROW = 256;
const CELL_FLOATS = 16;
const SOURCE_FLOAT = 12;

export function describeCell({ orig, trim, uvs, source }: Texture): number[] {
  const { x, y, width, height } = trim ?? { x: 0, y: 0, width: orig.width, height: orig.height };
  const halfTexel = 0.5 / source.resolution;
  return [
    // The part of the picture that was not trimmed away.
    ...[x / orig.width, y / orig.height, width / orig.width, height / orig.height],
    // Where its corner is in the texture, and how near to its edges it may be sampled.
    ...[uvs.x0, uvs.y0, halfTexel / width, halfTexel / height],
    // Where its axes point, which an atlas may have turned.
    ...[uvs.x1 - uvs.x0, uvs.y1 - uvs.y0, uvs.x3 - uvs.x0, uvs.y3 - uvs.y0],
    ...[NO_SOURCE, Number(source.alphaMode === 'no-premultiply-alpha')],
  ];
}

export class Cells {
  /**
   * A source keeps its number while any cell is in it, since the frame that the page is drawing has these numbers.
   * One that is dropped leaves a gap for the next.
   */
  readonly sources: (TextureSource | undefined)[] = [];
  /** Each cell's index in `sources`, or `NO_SOURCE`. */
  readonly cellSources: Int32Array;
  readonly table: BufferImageSource;
  private readonly ranges: Map<string, CellRange>;
  private readonly textures: (Texture | undefined)[];

  /** `moreCells` gives the textures of plugins' further cells, which follow those of the frames. */
  constructor(frames: Frames | undefined, moreCells: (first: number) => Texture[]) {
    this.ranges = cellRanges(frames);
    const end = cellsEnd(frames);
    this.textures = [...new Array<undefined>(end), ...moreCells(end)];
    this.cellSources = new Int32Array(this.textures.length);
    const height = Math.ceil(this.textures.length / CELLS_PER_ROW);
    this.table = new BufferImageSource({
      resource: new Float32Array(height * CELLS_PER_ROW * CELL_FLOATS),
      width: (CELLS_PER_ROW * CELL_FLOATS) / 4,
      height,
      scaleMode: 'nearest',
      alphaMode: 'no-premultiply-alpha',
    });
  }

  /** The textures of a frame's cells, or none. */
  texturesOf(frame: string): Texture[] {
    const { first = 0, count = 0 } = this.ranges.get(frame) ?? {};
    return this.textures.slice(first, first + count).filter((texture) => texture !== undefined);
  }

  /** Gives these frames other textures, and leaves the rest. */
  assign(changes: FrameTextures): void {
    const { sources, textures, cellSources } = this;
    for (const [frame, list] of changes) {
      const { first, count } = this.ranges.get(frame)!;
      for (let i = 0; i < count; i++) textures[first + i] = list[i];
    }
    const used = new Set(textures.flatMap((texture) => texture?.source ?? []));
    for (let i = 0; i < sources.length; i++) if (!used.delete(sources[i]!)) sources[i] = undefined;
    for (const source of used)
      sources[sources.includes(undefined) ? sources.indexOf(undefined) : sources.length] = source;
    const numbers = new Map(sources.map((source, i) => [source, i]));
    textures.forEach((texture, cell) => (cellSources[cell] = texture ? numbers.get(texture.source)! : NO_SOURCE));
    this.describe({ first: 0, count: textures.length });
    this.table.update();
  }

  /** Reads again where in their sources these frames' textures lie. */
  refresh(frames: readonly string[]): void {
    for (const frame of frames) this.describe(this.ranges.get(frame)!);
    this.table.update();
  }

  private describe({ first, count }: CellRange): void {
    const floats = this.table.resource as Float32Array;
    for (let cell = first; cell < first + count; cell++) {
      const texture = this.textures[cell];
      if (texture) floats.set(describeCell(texture), cell * CELL_FLOATS);
      floats[cell * CELL_FLOATS + SOURCE_FLOAT] = this.cellSources[cell];
    }
  }
}
