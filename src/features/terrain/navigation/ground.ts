// Straight lines over the map as it is now. Points are in cells, and for a wide walker a cell is a block, as in a field.
import type { Grid } from '../tilemap/grid.ts';
import { spanOf } from './flow-field.ts';

export class Ground {
  readonly width: number;
  readonly height: number;
  readonly tileWidth: number;
  readonly tileHeight: number;
  /** Where the first cell's top left corner is in the world. */
  readonly left: number;
  readonly top: number;
  /** How far a walker's edge reaches beyond what its cell's block covers, in cells. */
  readonly marginX: number;
  readonly marginY: number;
  readonly spanX: number;
  readonly spanY: number;
  private readonly walls: Uint8Array;
  private readonly costs: Uint8Array;

  constructor({ memory, width, height }: Grid, radius: number) {
    [this.width, this.height, this.walls, this.costs] = [width, height, memory.walls, memory.costs];
    [this.tileWidth, this.tileHeight] = [memory.tileWidth[0], memory.tileHeight[0]];
    [this.spanX, this.spanY] = [spanOf(radius, this.tileWidth), spanOf(radius, this.tileHeight)];
    this.left = memory.x[0] + ((this.spanX - 1) * this.tileWidth) / 2;
    this.top = memory.y[0] + ((this.spanY - 1) * this.tileHeight) / 2;
    this.marginX = Math.min(radius / this.tileWidth - (this.spanX - 1) / 2, 0.499);
    this.marginY = Math.min(radius / this.tileHeight - (this.spanY - 1) / 2, 0.499);
  }

  /** Infinity for a cell that cannot be entered, as those outside the map cannot. */
  costOf(column: number, line: number): number {
    const isInside = column >= 0 && line >= 0 && column + this.spanX <= this.width && line + this.spanY <= this.height;
    return isInside ? this.worstOnMap(column, line) : Infinity;
  }

  /** The highest cost in the part of a block that lies on the map. */
  private worstOnMap(column: number, line: number): number {
    const { width } = this;
    const [first, end] = [Math.max(column, 0), Math.min(column + this.spanX, width)];
    let worst = 0;
    for (let y = Math.max(line, 0); y < Math.min(line + this.spanY, this.height); y++) {
      for (let cell = y * width + first; cell < y * width + end; cell++) {
        if (this.walls[cell]) return Infinity;
        worst = Math.max(worst, this.costs[cell]);
      }
    }
    return worst;
  }

  /** Whether a line, made as wide as the walker, touches no cell that costs more than `limit`. Outside the map is open. */
  isClear(x0: number, y0: number, x1: number, y1: number, limit: number): boolean {
    const { marginX, marginY } = this;
    if (y1 < y0) [x0, y0, x1, y1] = [x1, y1, x0, y0];
    const xAt = (y: number): number => x0 + ((x1 - x0) * (Math.min(Math.max(y, y0), y1) - y0)) / (y1 - y0);
    const lastLine = Math.min(Math.floor(y1 + marginY), this.height - 1);
    for (let line = Math.max(Math.floor(y0 - marginY), 1 - this.spanY); line <= lastLine; line++) {
      const [from, to] = y0 === y1 ? [x0, x1] : [xAt(line - marginY), xAt(line + 1 + marginY)];
      const last = Math.min(Math.floor(Math.max(from, to) + marginX), this.width - 1);
      for (let column = Math.max(Math.floor(Math.min(from, to) - marginX), 1 - this.spanX); column <= last; column++) {
        if (this.worstOnMap(column, line) > limit) return false;
      }
    }
    return true;
  }
}
