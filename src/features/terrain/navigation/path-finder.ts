// One unit's way from A to B: A* over the centres of cells, then pulled straight wherever the ground allows it.
import FlatQueue from 'flatqueue';
import type { Grid } from '../tilemap/grid.ts';
import { distanceBetween, type Ground, type Waypoint } from './ground.ts';
import { Regions } from './regions.ts';

/** In cells, with the cost of the cell that it is in. */
type Stop = Waypoint & { cost: number };

/** A search that has closed this many cells asks whether there is a way at all. */
const LONG_SEARCH = 2048;
/** An end in a wall may be reached from a side that is this many cells further away than its nearest side. */
const OTHER_SIDE = 2;

/** Each thread has one. It takes its memory at the first query. */
export class PathFinder {
  private distances = new Float64Array(0);
  private parents = new Int32Array(0);
  /** The number of the search that last reached each cell, which is negative once the cell is closed. */
  private visits = new Int32Array(0);
  private search = 0;
  private readonly open = new FlatQueue<number>();

  /** The regions for each size of block, which hold while the map has this epoch and revision. */
  private readonly regions = new Map<string, Regions>();
  private mapVersion = '';

  constructor(private readonly grid: Grid) {}

  /** The way to the nearest side of the wall that `to` is in. Of sides that are as near, it takes that toward `from`. */
  findToSide(ground: Ground, from: Waypoint, to: Waypoint): Waypoint[] | null {
    const rankOf = (side: Waypoint): number => distanceBetween(side, to) + distanceBetween(side, from) / 64;
    const first = openCellAt(ground, ground.toCells(from));
    const side = ground
      .nearestFits(to, OTHER_SIDE)
      .sort((a, b) => rankOf(a) - rankOf(b))
      .find((point) => first >= 0 && this.areConnected(ground, first, openCellAt(ground, ground.toCells(point))));
    return side ? this.find(ground, from, side) : null;
  }

  find(ground: Ground, from: Waypoint, to: Waypoint): Waypoint[] | null {
    const { left, top, tileWidth, tileHeight, width } = ground;
    const [start, end] = [ground.toCells(from), ground.toCells(to)];
    const [first, last] = [openCellAt(ground, start), openCellAt(ground, end)];
    if (first < 0 || last < 0 || !this.connect(ground, first, last)) return null;

    const stops: Stop[] = [];
    for (let cell = last; cell >= 0; cell = this.parents[cell]) {
      const [column, line] = [cell % width, Math.floor(cell / width)];
      stops.push({ x: column + 0.5, y: line + 0.5, cost: ground.costOf(column, line) });
    }
    stops.reverse();
    const route = [{ ...stops[0], ...start }, ...stops, { ...stops[stops.length - 1], ...end }];
    const turns = pullStraight(ground, route).map(({ x, y }) => ({ x: left + x * tileWidth, y: top + y * tileHeight }));
    return [...turns, { x: to.x, y: to.y }];
  }

  private areConnected(ground: Ground, first: number, last: number): boolean {
    const { epoch, revision } = this.grid.memory;
    const [version, size] = [`${epoch[0]} ${revision[0]}`, `${ground.spanX} ${ground.spanY}`];
    if (version !== this.mapVersion) this.regions.clear();
    this.mapVersion = version;
    const regions = this.regions.get(size) ?? new Regions(ground);
    this.regions.set(size, regions);
    const labelOf = (cell: number): number => regions.of(cell % ground.width, Math.floor(cell / ground.width));
    return labelOf(first) === labelOf(last);
  }

  private connect(ground: Ground, first: number, last: number): boolean {
    const { width, height, tileWidth, tileHeight } = ground;
    if (this.visits.length < width * height) {
      this.distances = new Float64Array(width * height);
      [this.parents, this.visits] = [new Int32Array(width * height), new Int32Array(width * height)];
    }
    const { distances, parents, visits, open } = this;
    const search = ++this.search;
    const diagonal = Math.sqrt(tileWidth * tileWidth + tileHeight * tileHeight);
    const [endColumn, endLine] = [last % width, Math.floor(last / width)];
    const estimate = (column: number, line: number): number => {
      const [across, down] = [Math.abs(column - endColumn), Math.abs(line - endLine)];
      const slanted = Math.min(across, down);
      // A hair too high, so that of many equal ways one is followed to its end.
      return 1.001 * (slanted * diagonal + (across - slanted) * tileWidth + (down - slanted) * tileHeight);
    };

    [distances[first], parents[first], visits[first]] = [0, -1, search];
    open.clear();
    let closed = 0;
    for (let cell: number | undefined = first; cell !== undefined; cell = open.pop()) {
      if (cell === last) return true;
      if (visits[cell] !== search) continue;
      visits[cell] = -search;
      if (++closed === LONG_SEARCH && !this.areConnected(ground, first, last)) return false;
      const [column, line] = [cell % width, Math.floor(cell / width)];
      const own = ground.costOf(column, line);
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++) {
          const next = cell + dy * width + dx;
          if (visits[next] === -search) continue;
          let cost = (own + ground.costOf(column + dx, line + dy)) / 2;
          if (dx && dy) cost = Math.max(cost, ground.costOf(column + dx, line), ground.costOf(column, line + dy));
          const distance = distances[cell] + cost * (dx && dy ? diagonal : dx ? tileWidth : tileHeight);
          if (distance >= (visits[next] === search ? distances[next] : Infinity)) continue;
          [distances[next], parents[next], visits[next]] = [distance, cell, search];
          open.push(next, distance + estimate(column + dx, line + dy));
        }
      }
    }
    return false;
  }
}

/** The point's own cell, or for a wide walker beside a wall the nearest open one whose block holds it; else −1. */
function openCellAt(ground: Ground, { x, y }: Waypoint): number {
  const [reachX, reachY] = [(ground.spanX - 1) / 2, (ground.spanY - 1) / 2];
  let [best, found] = [Infinity, -1];
  for (let line = Math.max(Math.floor(y - reachY), 0); line <= y + reachY && line < ground.height; line++) {
    for (let column = Math.max(Math.floor(x - reachX), 0); column <= x + reachX && column < ground.width; column++) {
      const gap = Math.abs(column + 0.5 - x) + Math.abs(line + 0.5 - y);
      if (gap < best && ground.costOf(column, line) < Infinity) [best, found] = [gap, line * ground.width + column];
    }
  }
  return found;
}

/** The stops between the first and the last at which the way must turn. A short cut never crosses dearer ground. */
function pullStraight(ground: Ground, route: readonly Stop[]): Stop[] {
  const turns: Stop[] = [];
  let from = route[0];
  let cheapest = from.cost;
  for (let i = 1; i + 1 < route.length; i++) {
    const [stop, next] = [route[i], route[i + 1]];
    cheapest = Math.min(cheapest, stop.cost, next.cost);
    if (ground.isClear(from.x, from.y, next.x, next.y, cheapest)) continue;
    turns.push((from = stop));
    cheapest = stop.cost;
  }
  return turns;
}
