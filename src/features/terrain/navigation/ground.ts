// The map as it is now, as a walker of one radius sees it. For a wide walker a cell stands for a block of the map's
// cells, as in a flow field. Columns, lines and the arguments of `isClear` are in cells; a Waypoint is in the world.
import { clamp } from '../../../core/math/clamp.ts';
import type { Grid } from '../tilemap/grid.ts';

/** A point on a path, in the world. */
export interface Waypoint {
  x: number;
  y: number;
}

/** How many cells wide a gap must be for this radius. */
export function spanOf(radius: number, tile: number): number {
  return Math.max(1, Math.ceil((2 * radius) / tile - 1e-6));
}

export function distanceBetween(a: Waypoint, b: Waypoint): number {
  return Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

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
    const first = Math.max(column, 0);
    const end = Math.min(column + this.spanX, width);
    let worst = 0;
    for (let y = Math.max(line, 0); y < Math.min(line + this.spanY, this.height); y++) {
      for (let cell = y * width + first; cell < y * width + end; cell++) {
        if (this.walls[cell]) return Infinity;
        worst = Math.max(worst, this.costs[cell]);
      }
    }
    return worst;
  }

  /** For each line of cells that fit the map, which of the map's columns have a wall within the height of a block. */
  *blockedLines(): Generator<Uint8Array> {
    const { width, walls, spanY } = this;
    for (let line = 0; line + spanY <= this.height; line++) {
      const blocked = walls.slice(line * width, (line + 1) * width);
      for (let below = line + 1; below < line + spanY; below++) {
        for (let column = 0; column < width; column++) blocked[column] |= walls[below * width + column];
      }
      yield blocked;
    }
  }

  toCells({ x, y }: Waypoint): Waypoint {
    return { x: (x - this.left) / this.tileWidth, y: (y - this.top) / this.tileHeight };
  }

  /** Whether the walker could go straight between two points. Outside the map is open. */
  hasSight(start: Waypoint, end: Waypoint): boolean {
    const [from, to] = [this.toCells(start), this.toCells(end)];
    return this.isClear(from.x, from.y, to.x, to.y, Number.MAX_VALUE);
  }

  /** The same, for an end that must be on the map. */
  canWalk(start: Waypoint, end: Waypoint): boolean {
    return this.canWalkBetween(start.x, start.y, end.x, end.y);
  }

  /** The same, for a loop that would otherwise make many points. */
  canWalkBetween(startX: number, startY: number, endX: number, endY: number): boolean {
    const { left, top, tileWidth, tileHeight } = this;
    const x = (endX - left) / tileWidth;
    const y = (endY - top) / tileHeight;
    if (!this.isOnMap(x, y)) return false;
    return this.isClear((startX - left) / tileWidth, (startY - top) / tileHeight, x, y, Number.MAX_VALUE);
  }

  /** Whether the walker fits everywhere in the box around some points. */
  isOpenAround(points: readonly Waypoint[]): boolean {
    const cells = points.map((point) => this.toCells(point));
    if (!cells.every(({ x, y }) => this.isOnMap(x, y))) return false;
    const [xs, ys] = [cells.map(({ x }) => x), cells.map(({ y }) => y)];
    for (let y = Math.min(...ys), last = Math.max(...ys); y < last + 1; y++) {
      const line = Math.min(y, last);
      if (!this.isClear(Math.min(...xs), line, Math.max(...xs), line, Number.MAX_VALUE)) return false;
    }
    return true;
  }

  private isOnMap(x: number, y: number): boolean {
    const { marginX, marginY } = this;
    const isAcross = x >= marginX && x <= this.width - this.spanX + 1 - marginX;
    return isAcross && y >= marginY && y <= this.height - this.spanY + 1 - marginY;
  }

  /**
   * The points at which the walker fits in each of the open cells that are nearest to a point, nearest first. It looks
   * up to `slack` cells further than the nearest.
   */
  nearestFits(point: Waypoint, slack = 0): Waypoint[] {
    const { width, height, left, top, tileWidth, tileHeight } = this;
    const at = this.toCells(point);
    const [homeX, homeY] = [clamp(Math.floor(at.x), 0, width - 1), clamp(Math.floor(at.y), 0, height - 1)];
    const [insetX, insetY] = [this.marginX, this.marginY].map((margin) => Math.min(margin + 0.01, 0.5));
    const found: (Waypoint & { gap: number })[] = [];
    for (let ring = 0, last = Math.max(width, height); ring <= last; ring++) {
      for (let line = Math.max(homeY - ring, 0); line <= Math.min(homeY + ring, height - 1); line++) {
        const step = Math.abs(line - homeY) === ring ? 1 : 2 * ring;
        for (let column = homeX - ring; column <= homeX + ring; column += step) {
          if (this.costOf(column, line) === Infinity) continue;
          const x = left + clamp(at.x, column + insetX, column + 1 - insetX) * tileWidth;
          const y = top + clamp(at.y, line + insetY, line + 1 - insetY) * tileHeight;
          found.push({ x, y, gap: distanceBetween({ x, y }, point) });
          last = Math.min(last, Math.ceil(ring * Math.SQRT2) + slack);
        }
      }
    }
    found.sort((a, b) => a.gap - b.gap);
    const limit = found[0]?.gap + (slack + 0.001) * Math.min(tileWidth, tileHeight);
    return found.filter(({ gap }) => gap <= limit).map(({ x, y }) => ({ x, y }));
  }

  /**
   * Whether a line, made as wide as the walker, touches no cell that costs more than `limit`. Outside the map is open.
   * Recordings depend on its float64 rounding, so the float32 kernel `isClear` of `orders` cannot take its place.
   */
  isClear(x0: number, y0: number, x1: number, y1: number, limit: number): boolean {
    const { marginX, marginY } = this;
    if (y1 < y0) return this.isClear(x1, y1, x0, y0, limit);
    const lastLine = Math.min(Math.floor(y1 + marginY), this.height - 1);
    for (let line = Math.max(Math.floor(y0 - marginY), 1 - this.spanY); line <= lastLine; line++) {
      const from = y0 === y1 ? x0 : x0 + ((x1 - x0) * (clamp(line - marginY, y0, y1) - y0)) / (y1 - y0);
      const to = y0 === y1 ? x1 : x0 + ((x1 - x0) * (clamp(line + 1 + marginY, y0, y1) - y0)) / (y1 - y0);
      const last = Math.min(Math.floor(Math.max(from, to) + marginX), this.width - 1);
      for (let column = Math.max(Math.floor(Math.min(from, to) - marginX), 1 - this.spanX); column <= last; column++) {
        if (this.worstOnMap(column, line) > limit) return false;
      }
    }
    return true;
  }
}
