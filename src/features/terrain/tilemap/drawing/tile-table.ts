// What the shaders know of each tile, as a texture. An animated tile's entry is rewritten when its frame changes, so
// animation costs nothing for each cell.
import type { BufferImageSource } from 'pixi.js';
import type { PixiKit } from '../../../drawing/view/drawer.ts';
import { TILE_MASK, type TileDetails } from '../level.ts';
import type { Atlas, AtlasTile } from './atlas.ts';
import { RECORD_FLOATS, recordTexture, SIZINGS } from './programs.ts';

/** A tile below this is its own entry. Higher numbers come from templates, which only objects use. */
const MAX_DIRECT = 2 ** 20;

interface Animated {
  tile: number;
  frames: TileDetails['animation'];
  seconds: number;
}

export class TileTable {
  readonly texture: BufferImageSource;
  /** Cells can show the tiles below this. */
  readonly directCount: number;
  private readonly indirect = new Map<number, number>();
  private readonly animated: Animated[] = [];
  private readonly shownFrames = new Map<number, AtlasTile | undefined>();

  constructor(
    pixi: PixiKit,
    private readonly atlas: Atlas,
  ) {
    const numbers = [...atlas.tiles.keys()];
    this.directCount = numbers.reduce((count, tile) => (tile < MAX_DIRECT ? Math.max(count, tile + 1) : count), 1);
    for (const tile of numbers) if (tile >= MAX_DIRECT) this.indirect.set(tile, this.directCount + this.indirect.size);
    this.texture = recordTexture(pixi, this.directCount + this.indirect.size);
    for (const [tile, shown] of atlas.tiles) {
      this.write(tile, shown);
      const { firstTile, tiles } = shown.tileset;
      const frames = (tiles[tile - firstTile]?.animation ?? []).map((frame) => ({
        ...frame,
        tile: firstTile + frame.tile,
      }));
      if (frames.length > 0)
        this.animated.push({ tile, frames, seconds: frames.reduce((sum, { seconds }) => sum + seconds, 0) });
    }
  }

  entryOf(tile: number): number {
    return (tile & TILE_MASK) < this.directCount ? tile & TILE_MASK : (this.indirect.get(tile & TILE_MASK) ?? 0);
  }

  /** The picture that a tile has now. */
  shown(tile: number): AtlasTile | undefined {
    return this.shownFrames.get(tile & TILE_MASK) ?? this.atlas.tiles.get(tile & TILE_MASK);
  }

  /** A tile's own picture, and those of its animation. */
  picturesOf(tile: number): AtlasTile[] {
    const own = this.atlas.tiles.get(tile & TILE_MASK);
    if (!own) return [];
    const { firstTile, tiles } = own.tileset;
    const frames = tiles[(tile & TILE_MASK) - firstTile]?.animation ?? [];
    return [own, ...frames.flatMap((frame) => this.atlas.tiles.get(firstTile + frame.tile) ?? [])];
  }

  /** Says whether any tile has changed. */
  animate(time: number): boolean {
    let [first, last] = [Infinity, -1];
    for (const { tile, frames, seconds } of this.animated) {
      let left = time % seconds;
      const frame = this.atlas.tiles.get((frames.find((each) => (left -= each.seconds) < 0) ?? frames[0]).tile);
      if (!frame || frame === this.shown(tile)) continue;
      this.shownFrames.set(tile, frame);
      this.write(tile, frame);
      [first, last] = [Math.min(first, this.entryOf(tile)), Math.max(last, this.entryOf(tile))];
    }
    if (last >= 0) this.texture.update((first * RECORD_FLOATS) / 4, ((last + 1) * RECORD_FLOATS) / 4);
    return last >= 0;
  }

  private write(tile: number, { x, y, width, height, tileset }: AtlasTile): void {
    const record = [x, y, width, height, tileset.offsetX, tileset.offsetY, SIZINGS.indexOf(tileset.sizing)];
    (this.texture.resource as Float32Array).set(record, this.entryOf(tile) * RECORD_FLOATS);
  }
}
