// Where entities are, as coarsely as views need. A client watches a window of cells, and gets whatever is in them.
//
// Nothing flickers at an edge, because both sides are slow to change their minds: an entity stays in its cell until it
// is half a cell outside, and a window lets go of a line of cells a whole cell after it has stopped needing it.
// Larger entities go in levels with larger cells, whose windows reach further out.
import { clamp } from '../../../core/math/clamp.ts';
import type { ClientView } from '../../../features/gameplay/replication/options.ts';
import { EVERYONE, type Address, type Groups } from './groups.ts';

/** How many of the smallest cells span a view's longer side. */
const CELLS_ACROSS = 12;
/** The default margin, as a share of that side. */
const MARGIN = 1 / 16;
/** Cells double from one level to the next. What is too large for the last is sent to everyone. */
const LEVELS = 20;
/** Cells further out than this are one with the last, so that two indexes make an exact key. */
const MAX_INDEX = 2 ** 20;

/** The cells of one level that a viewer watches: from the first to the last on each axis. */
export interface Window {
  readonly firstX: number;
  readonly lastX: number;
  readonly firstY: number;
  readonly lastY: number;
}

interface Cell extends Address {
  readonly level: number;
  readonly x: number;
  readonly y: number;
}

interface Level {
  readonly size: number;
  readonly directory: Map<number, number>;
  /** The greatest reach of any entity that has been here. */
  reach: number;
}

const covers = (window: Window | undefined, x: number, y: number): boolean =>
  window !== undefined && x >= window.firstX && x <= window.lastX && y >= window.firstY && y <= window.lastY;

export class Grid {
  /** From a view's centre to the edge of what it must have. */
  readonly halfWidth: number;
  readonly halfHeight: number;
  private readonly cellSize: number;
  /** A level that no entity has needed is a hole in this list. */
  private readonly levels: (Level | undefined)[] = [];

  constructor(
    private readonly groups: Groups,
    { width, height, margin = Math.max(width, height) * MARGIN }: ClientView,
  ) {
    this.halfWidth = width / 2 + margin;
    this.halfHeight = height / 2 + margin;
    // A margin that dwarfs the view must not make a window of countless cells.
    this.cellSize = Math.max(width, height, margin * 4) / CELLS_ACROSS;
  }

  /** None for a group that is no cell. */
  cellOf(group: number): Cell | undefined {
    const address = this.groups.addressOf(group);
    return address && 'level' in address ? (address as Cell) : undefined;
  }

  /** The group for an entity that is in `present` now, and is drawn up to `reach` from its position. */
  groupFor(present: number, x: number, y: number, reach: number): number {
    const presentLevel = this.cellOf(present)?.level;
    // It never moves to a smaller cell, or one that pulses in size would flicker.
    let index = presentLevel ?? 0;
    while (index < LEVELS && reach > this.cellSize * 2 ** index) index++;
    if (index === LEVELS) return EVERYONE;
    const level = (this.levels[index] ??= { size: this.cellSize * 2 ** index, directory: new Map(), reach });
    level.reach = Math.max(level.reach, reach);
    if (index === presentLevel && this.groups.contains(present, x, y)) return present;
    return this.groupAt(index, indexOf(x, level), indexOf(y, level));
  }

  /** Centres a viewer's windows, one for each level in use. */
  moveWindows(viewer: number, windows: (Window | undefined)[], x: number, y: number): void {
    const { halfWidth, halfHeight } = this;
    this.levels.forEach((level, index) => {
      const before = windows[index];
      const firstX = this.edgeOf(level!, x - halfWidth, -1, before?.firstX);
      const lastX = this.edgeOf(level!, x + halfWidth, 1, before?.lastX);
      const firstY = this.edgeOf(level!, y - halfHeight, -1, before?.firstY);
      const lastY = this.edgeOf(level!, y + halfHeight, 1, before?.lastY);
      if (firstX === before?.firstX && lastX === before.lastX && firstY === before.firstY && lastY === before.lastY)
        return;
      const window = (windows[index] = { firstX, lastX, firstY, lastY });
      if (before) this.setWatched(viewer, index, before, window, false);
      this.setWatched(viewer, index, window, before, true);
    });
  }

  closeWindows(viewer: number, windows: readonly (Window | undefined)[]): void {
    windows.forEach((window, index) => this.setWatched(viewer, index, window!, undefined, false));
  }

  isInWindows(group: number, windows: readonly (Window | undefined)[]): boolean {
    const cell = this.cellOf(group);
    return cell !== undefined && covers(windows[cell.level], cell.x, cell.y);
  }

  private edgeOf(level: Level, edge: number, outwards: number, before: number | undefined): number {
    const padding = level.reach + this.cellSize / 2;
    const needed = indexOf(edge + outwards * padding, level);
    const allowed = indexOf(edge + outwards * (padding + this.cellSize), level);
    return clamp(before ?? needed, Math.min(needed, allowed), Math.max(needed, allowed));
  }

  private setWatched(
    viewer: number,
    level: number,
    window: Window,
    except: Window | undefined,
    isWatched: boolean,
  ): void {
    for (let y = window.firstY; y <= window.lastY; y++) {
      for (let x = window.firstX; x <= window.lastX; x++) {
        if (!covers(except, x, y)) this.groups.setWatched(this.groupAt(level, x, y), viewer, isWatched);
      }
    }
  }

  private groupAt(level: number, x: number, y: number): number {
    const { size, directory } = this.levels[level]!;
    const key = y * (2 * MAX_INDEX + 1) + x;
    const group = directory.get(key);
    if (group !== undefined) return group;
    const slack = this.cellSize / 2;
    const cell: Cell = { directory, key, level, x, y };
    return this.groups.create(cell, [
      x * size - slack,
      y * size - slack,
      (x + 1) * size + slack,
      (y + 1) * size + slack,
    ]);
  }
}

function indexOf(position: number, { size }: Level): number {
  return clamp(Math.floor(position / size), -MAX_INDEX, MAX_INDEX) | 0;
}
