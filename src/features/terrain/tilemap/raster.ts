// Which cells lie under a shape. A cell counts if its centre is in the shape or on its edge. A polyline has no inside,
// so it takes the cells that it passes through. Only arithmetic and the engine's own sine are used, so that every
// machine finds the same cells.
import { checkFinite, checkNotNegative, refuse } from '../../../core/checks.ts';
import { cos, sin } from '../../../core/math/trigonometry.ts';
import type { LevelObject } from './level.ts';

export interface Point {
  x: number;
  y: number;
}

/** A shape in the world. An object of a level is one. */
export interface Area {
  /** Its centre, or for `points` the place that they count from. */
  x: number;
  y: number;
  /** By default a polygon if there are `points`, a circle if there is a `radius`, and otherwise a rectangle. */
  shape?: LevelObject['shape'];
  width?: number;
  height?: number;
  radius?: number;
  points?: readonly Point[];
  /** In radians, around `x` and `y`. */
  rotation?: number;
}

/** Where a grid's top left corner is, the size of a cell, and how many cells it has. */
export interface CellGrid extends Point {
  tileWidth: number;
  tileHeight: number;
  width: number;
  height: number;
}

/** An ellipse has three points: its centre, and the ends of two of its axes. So any figure is moved by its points. */
export interface Figure {
  kind: 'polygon' | 'polyline' | 'ellipse';
  points: Point[];
}

/** Takes the cells of a line from `start` up to, but not including, `end`. Spans may overlap. */
export type SpanVisitor = (line: number, start: number, end: number) => void;

/** In cells. A centre this near to an edge is on it, whatever the rounding. */
const SLACK = 2 ** -20;
const SHAPES = ['rectangle', 'ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text', 'tile'];

export function checkArea(area: Area): Area {
  if (typeof area !== 'object' || area === null) refuse('the shape', 'an object with x and y', area);
  const { shape, points, radius } = area;
  for (const key of ['x', 'y'] as const) checkFinite(`the shape's ${key}`, area[key]);
  checkFinite("the shape's rotation", area.rotation ?? 0);
  if (shape !== undefined && !SHAPES.includes(shape)) refuse('"shape"', `one of ${SHAPES.join(', ')}`, shape);
  if (shape ? shape === 'polygon' || shape === 'polyline' : points !== undefined) {
    if (!Array.isArray(points)) refuse('"points"', 'an array', points);
    for (const point of points) for (const key of ['x', 'y']) checkFinite(`a point's ${key}`, point?.[key]);
  } else if (radius !== undefined) checkNotNegative("the shape's radius", radius);
  else for (const key of ['width', 'height'] as const) checkNotNegative(`the shape's ${key}`, area[key]);
  return area;
}

export function figuresOf(area: Area): Figure[] {
  const { x, y, radius, points, rotation = 0 } = area;
  const shape = area.shape ?? (points ? 'polygon' : radius === undefined ? 'rectangle' : 'ellipse');
  const [halfX, halfY] = [radius ?? (area.width ?? 0) / 2, radius ?? (area.height ?? 0) / 2];
  let figures: Figure[];
  if (shape === 'polygon' || shape === 'polyline') figures = [{ kind: shape, points: [...points!] }];
  else if (shape === 'point' || shape === 'text' || halfX + halfY === 0) figures = [];
  else if (shape === 'ellipse') figures = [ellipse(0, 0, halfX, halfY)];
  else if (shape === 'capsule') {
    const end = Math.min(halfX, halfY);
    const caps = [-1, 1].map((way) => ellipse(way * (halfX - end), way * (halfY - end), end, end));
    figures = [...caps, halfX > halfY ? box(halfX - end, halfY) : box(halfX, halfY - end)];
  } else figures = [box(halfX, halfY)];
  return placed(figures, x, y, rotation);
}

function box(x: number, y: number): Figure {
  return { kind: 'polygon', points: [-1, 1, 1, -1].map((way, i) => ({ x: way * x, y: i < 2 ? -y : y })) };
}

function ellipse(x: number, y: number, halfX: number, halfY: number): Figure {
  const centre = { x, y };
  return { kind: 'ellipse', points: [centre, { x: x + halfX, y }, { x, y: y + halfY }] };
}

/** `move` must keep straight lines straight. */
export function moved(figures: readonly Figure[], move: (point: Point) => Point): Figure[] {
  return figures.map(({ kind, points }) => ({ kind, points: points.map(move) }));
}

/** Turns figures around the origin, and then moves the origin to x, y. */
export function placed(figures: readonly Figure[], x: number, y: number, rotation: number): Figure[] {
  const [c, s] = [cos(rotation), sin(rotation)];
  return moved(figures, (point) => ({ x: x + (point.x * c - point.y * s), y: y + (point.x * s + point.y * c) }));
}

/** Visits the cells of `grid` that lie under any of the figures. */
export function rasterize(figures: readonly Figure[], grid: CellGrid, visit: SpanVisitor): void {
  // From here on a cell's centre has whole coordinates.
  const inCells = moved(figures, ({ x, y }) => ({
    x: (x - grid.x) / grid.tileWidth - 0.5,
    y: (y - grid.y) / grid.tileHeight - 0.5,
  }));
  const scan: Scan = {
    lines(top, bottom, each) {
      const last = Math.min(Math.floor(bottom), grid.height - 1);
      for (let line = Math.max(Math.ceil(top), 0); line <= last; line++) each(line);
    },
    span(line, left, right) {
      const [start, end] = [Math.max(Math.ceil(left - SLACK), 0), Math.min(Math.floor(right + SLACK) + 1, grid.width)];
      if (start < end) visit(line, start, end);
    },
  };
  for (const { kind, points } of inCells) {
    if (kind === 'ellipse') scanEllipse(points, scan);
    else if (kind === 'polyline') scanPolyline(points, scan);
    // Just above and just below each line of centres, so that level edges count on both sides.
    else for (const nudge of [-SLACK / 16, SLACK / 16]) scanPolygon(points, nudge, scan);
  }
}

/** Both are cut to the grid, and include their ends. */
interface Scan {
  lines(top: number, bottom: number, each: (line: number) => void): void;
  span(line: number, left: number, right: number): void;
}

const xAt = (from: Point, to: Point, y: number): number => from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);

/** By the even-odd rule, as the editors fill it. */
function scanPolygon(points: readonly Point[], nudge: number, scan: Scan): void {
  const edges = points.map((from, i) => [from, points[(i + 1) % points.length]].sort((a, b) => a.y - b.y));
  const waiting = edges.sort((a, b) => b[0].y - a[0].y);
  const bottom = points.reduce((most, { y }) => Math.max(most, y), -Infinity);
  let crossed: Point[][] = [];
  scan.lines((waiting.at(-1)?.[0].y ?? 0) - nudge, bottom - nudge, (line) => {
    const y = line + nudge;
    while (waiting.length > 0 && waiting.at(-1)![0].y <= y) crossed.push(waiting.pop()!);
    crossed = crossed.filter(([, lower]) => lower.y > y);
    const xs = crossed.map(([upper, lower]) => xAt(upper, lower, y)).sort((a, b) => a - b);
    for (let i = 0; i < xs.length; i += 2) scan.span(line, xs[i], xs[i + 1]);
  });
}

function scanEllipse([centre, ...ends]: readonly Point[], scan: Scan): void {
  const [u, v] = ends.map(({ x, y }) => ({ x: x - centre.x, y: y - centre.y }));
  const reachSquared = u.y * u.y + v.y * v.y;
  const reach = Math.sqrt(reachSquared) + SLACK;
  scan.lines(centre.y - reach, centre.y + reach, (line) => {
    const y = line - centre.y;
    const middle = centre.x + (y * (u.x * u.y + v.x * v.y)) / reachSquared;
    const half = (Math.abs(u.x * v.y - u.y * v.x) * Math.sqrt(Math.max(reachSquared - y * y, 0))) / reachSquared;
    scan.span(line, middle - half, middle + half);
  });
}

/** A line that runs between two cells takes both, so there is no gap at a corner. */
function scanPolyline(points: readonly Point[], scan: Scan): void {
  for (let i = 1; i < points.length; i++) {
    const [upper, lower] = [points[i - 1], points[i]].sort((a, b) => a.y - b.y);
    scan.lines(upper.y - 0.5 - SLACK, lower.y + 0.5 + SLACK, (line) => {
      const within = (y: number): number => xAt(upper, lower, Math.min(Math.max(y, upper.y), lower.y));
      const xs = lower.y - upper.y < SLACK ? [upper.x, lower.x] : [within(line - 0.5), within(line + 0.5)];
      scan.span(line, Math.min(...xs) - 0.5, Math.max(...xs) + 0.5);
    });
  }
}
