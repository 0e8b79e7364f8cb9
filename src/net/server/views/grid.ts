// Where entities are, as coarsely as views need. A client watches a window of cells, and gets whatever is in them.
//
// Nothing flickers at an edge, because both sides are slow to change their minds: an entity stays in its cell until it
// is half a cell outside, and a window lets go of a line of cells a whole cell after it has stopped needing it.
// Larger entities go in grids with larger cells, whose windows reach further out.
import type { ClientView } from '../../../features/replication/options.ts';

/** How many of the smallest cells span a view's longer side. */
const CELLS_ACROSS = 12;
/** The default margin, as a share of that side. */
const MARGIN = 1 / 16;
/** Cells double from one level to the next. What is too large for the last is sent to everyone. */
const LEVELS = 20;
/** Cells further out than this are one with the last, so that two indexes make an exact key. */
const MAX_INDEX = 2 ** 20;

const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

/** Entities that the same clients get: those of a cell, those for everyone, or those for one owner. */
export class Group {
  /** Rows, in no order. */
  readonly members: number[] = [];
  /** In this frame: the members that stay and have news, those that stay and have a loose pose, and the rows that came or went. */
  readonly news: number[] = [];
  readonly loose: number[] = [];
  readonly crossings: number[] = [];
  /** Whether any of those three has a row. */
  isActive = false;
  watchers = 0;

  /** A group that is no cell has no level. */
  constructor(
    readonly level = -1,
    readonly key = 0,
    /** The bounds within which a member stays. */
    readonly minX = -Infinity,
    readonly minY = -Infinity,
    readonly maxX = Infinity,
    readonly maxY = Infinity,
  ) {}
}

/** The first and last cell of a window on each axis. */
export type Window = readonly [firstX: number, lastX: number, firstY: number, lastY: number];

interface Level {
  readonly size: number;
  readonly cells: Map<number, Group>;
  /** The greatest reach of any entity that has been here, or −1 before the first. */
  reach: number;
}

export class Grid {
  /** From a view's centre to the edge of what it must have. */
  readonly halfWidth: number;
  readonly halfHeight: number;
  private readonly cellSize: number;
  private readonly levels: readonly Level[];

  constructor({ width, height, margin = Math.max(width, height) * MARGIN }: ClientView) {
    this.halfWidth = width / 2 + margin;
    this.halfHeight = height / 2 + margin;
    // A margin that dwarfs the view must not make a window of countless cells.
    this.cellSize = Math.max(width, height, margin * 4) / CELLS_ACROSS;
    this.levels = Array.from({ length: LEVELS }, (_, i) => ({
      size: this.cellSize * 2 ** i,
      cells: new Map(),
      reach: -1,
    }));
  }

  /** The cell for an entity that is in `group` now, and is drawn up to `reach` from its position. None if it is vast. */
  cellFor(group: Group, x: number, y: number, reach: number): Group | undefined {
    // It never moves to a smaller cell, or one that pulses in size would flicker.
    let index = Math.max(group.level, 0);
    while (index < LEVELS && reach > this.levels[index].size) index++;
    if (index === LEVELS) return undefined;
    const level = this.levels[index];
    level.reach = Math.max(level.reach, reach);
    if (index === group.level && contains(group, x, y)) return group;
    return this.cellAt(index, this.indexOf(x, level), this.indexOf(y, level));
  }

  /** Moves the windows of a view, one for each level in use, to a new centre. Returns whether any has changed. */
  moveWindows(windows: (Window | undefined)[], x: number, y: number): boolean {
    let changed = false;
    for (let i = 0; i < LEVELS; i++) {
      const level = this.levels[i];
      if (level.reach < 0) continue;
      const before = windows[i];
      const padding = level.reach + this.cellSize / 2;
      const edgeAt = (edge: number, outwards: number, last: number | undefined): number => {
        const needed = this.indexOf(edge + outwards * padding, level);
        const allowed = this.indexOf(edge + outwards * (padding + this.cellSize), level);
        return clamp(last ?? needed, Math.min(needed, allowed), Math.max(needed, allowed));
      };
      const window: Window = [
        edgeAt(x - this.halfWidth, -1, before?.[0]),
        edgeAt(x + this.halfWidth, 1, before?.[1]),
        edgeAt(y - this.halfHeight, -1, before?.[2]),
        edgeAt(y + this.halfHeight, 1, before?.[3]),
      ];
      changed ||= window.some((edge, side) => edge !== before?.[side]);
      windows[i] = window;
    }
    return changed;
  }

  cellsIn(windows: readonly (Window | undefined)[]): Group[] {
    const cells: Group[] = [];
    windows.forEach((window, level) => {
      const [firstX, lastX, firstY, lastY] = window!;
      for (let y = firstY; y <= lastY; y++) for (let x = firstX; x <= lastX; x++) cells.push(this.cellAt(level, x, y));
    });
    return cells;
  }

  /** Forgets a cell that has neither members nor watchers. */
  prune({ level, key, members, watchers }: Group): void {
    if (level >= 0 && members.length === 0 && watchers === 0) this.levels[level].cells.delete(key);
  }

  private indexOf(position: number, { size }: Level): number {
    return clamp(Math.floor(position / size), -MAX_INDEX, MAX_INDEX);
  }

  private cellAt(level: number, x: number, y: number): Group {
    const { size, cells } = this.levels[level];
    const key = y * (2 * MAX_INDEX + 1) + x;
    let cell = cells.get(key);
    if (cell) return cell;
    const slack = this.cellSize / 2;
    cell = new Group(level, key, x * size - slack, y * size - slack, (x + 1) * size + slack, (y + 1) * size + slack);
    cells.set(key, cell);
    return cell;
  }
}

export function contains({ minX, minY, maxX, maxY }: Group, x: number, y: number): boolean {
  return x >= minX && x <= maxX && y >= minY && y <= maxY;
}
