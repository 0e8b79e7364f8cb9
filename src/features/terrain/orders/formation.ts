// Laying out a block of places, and giving them out. A place is a file, counted from the left, and a rank, counted
// from the front. Where walls take some of the block, it grows at its edges instead.
// A large march is rare, so this code mostly runs before it is optimised. Its loops make no objects.
import FlatQueue from 'flatqueue';
import type { Ground, Waypoint } from '../navigation/ground.ts';

export interface Block extends Waypoint {
  /** The direction of its front, of length 1. */
  front: Waypoint;
  files: number;
  spacing: number;
}

export class Points {
  readonly x: Float64Array;
  readonly y: Float64Array;
  count = 0;

  constructor(capacity: number) {
    this.x = new Float64Array(capacity);
    this.y = new Float64Array(capacity);
  }

  add(x: number, y: number): void {
    this.x[this.count] = x;
    this.y[this.count++] = y;
  }
}

const NEIGHBOURS = [-1, 0, 1, 0, 0, -1, 0, 1, -1, -1, 1, -1, -1, 1, 1, 1];
/** In spacings. A block that faces the way it travels then has one lane for each file. */
const LANE_WIDTH = 0.75;

/** Where each file and rank is, for a block around `centre`. They go on beyond the block's edges. */
class Lattice {
  readonly middleFile: number;
  readonly middleRank: number;

  constructor(
    readonly block: Block,
    readonly ranks: number,
    private readonly centre: Waypoint,
  ) {
    this.middleFile = (block.files - 1) / 2;
    this.middleRank = (ranks - 1) / 2;
  }

  xOf(file: number, rank: number): number {
    const { front, spacing } = this.block;
    return this.centre.x - (rank - this.middleRank) * spacing * front.x - (file - this.middleFile) * spacing * front.y;
  }

  yOf(file: number, rank: number): number {
    const { front, spacing } = this.block;
    return this.centre.y - (rank - this.middleRank) * spacing * front.y + (file - this.middleFile) * spacing * front.x;
  }

  at(file: number, rank: number): Waypoint {
    return { x: this.xOf(file, rank), y: this.yOf(file, rank) };
  }

  /** How many places outside the block it is, and a fraction that grows from the middle outward. */
  remotenessOf(file: number, rank: number): number {
    const across = Math.abs(file - this.middleFile);
    const along = Math.abs(rank - this.middleRank);
    const outside = Math.max(across - this.middleFile, along - this.middleRank, 0);
    return outside + (across + along) / (4 * (across + along + this.block.files + this.ranks));
  }
}

/** Finds the places that can be walked to from the middle one, the least remote first. */
class Flood {
  private readonly open = new FlatQueue<number>();
  private readonly files: number[] = [];
  private readonly ranks: number[] = [];
  /** What has been reached: a table for the block and a margin, and a set for the few that walls push further. */
  private readonly near: Uint8Array;
  private readonly far = new Set<number>();
  private readonly margin: number;
  private readonly width: number;
  private readonly height: number;

  constructor(
    private readonly ground: Ground,
    private readonly lattice: Lattice,
  ) {
    const { block, ranks, middleFile, middleRank } = lattice;
    this.margin = 2 * Math.min(block.files, ranks);
    this.width = block.files + 2 * this.margin;
    this.height = ranks + 2 * this.margin;
    this.near = new Uint8Array(this.width * this.height);
    this.reach(Math.floor(middleFile), Math.floor(middleRank));
  }

  /** Adds the next place, or returns false if there is none. */
  addNextTo(places: Points): boolean {
    const { ground, lattice, near } = this;
    const next = this.open.pop();
    if (next === undefined) return false;
    const ownFile = this.files[next];
    const ownRank = this.ranks[next];
    const x = lattice.xOf(ownFile, ownRank);
    const y = lattice.yOf(ownFile, ownRank);
    places.add(x, y);
    for (let i = 0; i < NEIGHBOURS.length; i += 2) {
      const file = ownFile + NEIGHBOURS[i];
      const rank = ownRank + NEIGHBOURS[i + 1];
      const index = this.indexOf(file, rank);
      if (index < 0 ? this.far.has(file + rank * 2 ** 24) : near[index]) continue;
      if (ground.canWalkBetween(x, y, lattice.xOf(file, rank), lattice.yOf(file, rank))) this.reach(file, rank);
    }
    return true;
  }

  /** The place's index in `near`, or −1 if it lies outside that table. */
  private indexOf(file: number, rank: number): number {
    const column = file + this.margin;
    const line = rank + this.margin;
    return column >= 0 && column < this.width && line >= 0 && line < this.height ? line * this.width + column : -1;
  }

  private reach(file: number, rank: number): void {
    const index = this.indexOf(file, rank);
    if (index < 0) this.far.add(file + rank * 2 ** 24);
    else this.near[index] = 1;
    this.open.push(this.files.length, this.lattice.remotenessOf(file, rank));
    this.files.push(file);
    this.ranks.push(rank);
  }
}

/** Up to `count` places that can be walked between. */
function layOut(ground: Ground, block: Block, count: number): Points {
  const { files, x, y } = block;
  const ranks = Math.ceil(count / files);
  const [lattice, places] = [new Lattice(block, ranks, { x, y }), new Points(count)];
  const corners = [0, ranks - 1].flatMap((rank) => [lattice.at(0, rank), lattice.at(files - 1, rank)]);
  if (ground.isOpenAround(corners) || ground.width === 0) {
    // The last rank may be short, and is centred.
    const firstOfLast = (ranks * files - count) >> 1;
    for (let i = 0; i < count; i++) {
      const rank = Math.floor(i / files);
      const file = (i % files) + (rank === ranks - 1 ? firstOfLast : 0);
      places.add(lattice.xOf(file, rank), lattice.yOf(file, rank));
    }
    return places;
  }

  const [start] = ground.canWalk(block, block) ? [block] : ground.nearestFits(block);
  if (!start) return places;
  // The block is moved so that its middle place is one where a unit fits.
  const middle = lattice.at(Math.floor(lattice.middleFile), Math.floor(lattice.middleRank));
  const fits = ground.canWalk(start, middle);
  const centre = fits ? { x, y } : { x: x + start.x - middle.x, y: y + start.y - middle.y };
  const flood = new Flood(ground, new Lattice(block, ranks, centre));
  while (places.count < count && flood.addNextTo(places));
  return places;
}

/** The direction from the middle of some positions to a point, of length 1, or undefined if they are the same. */
export function directionTo({ x, y }: Waypoint, positions: Points): Waypoint | undefined {
  let [dx, dy] = [0, 0];
  for (let i = 0; i < positions.count; i++) {
    dx = dx + x - positions.x[i];
    dy = dy + y - positions.y[i];
  }
  const length = Math.sqrt(dx * dx + dy * dy);
  return length > 0 && length < Infinity ? { x: dx / length, y: dy / length } : undefined;
}

/** Some points in an order. Sorting plain numbers is fastest, so a point's index replaces the low bits of its key. */
class Ordering {
  private readonly keys: Float64Array;
  private readonly words: Int32Array;

  constructor(private readonly points: Points) {
    this.keys = new Float64Array(points.count);
    this.words = new Int32Array(this.keys.buffer);
    for (let i = 0; i < points.count; i++) this.words[2 * i] = i;
  }

  indexAt(i: number): number {
    return this.words[2 * i];
  }

  /** How far the point at this position of the order lies in a direction. */
  along(direction: Waypoint, i: number): number {
    const index = this.words[2 * i];
    return this.points.x[index] * direction.x + this.points.y[index] * direction.y || 0;
  }

  /** Sorts a range by how far its points lie in a direction. */
  sortAlong(direction: Waypoint, first = 0, end = this.keys.length): this {
    const { keys, words } = this;
    for (let i = first; i < end; i++) {
      const index = words[2 * i];
      keys[i] = this.along(direction, i);
      words[2 * i] = index;
    }
    keys.subarray(first, end).sort();
    return this;
  }
}

/**
 * A place for each of the units at these positions. The places are cut into lanes along the direction of travel. Units
 * keep their order from lane to lane, and within a lane the foremost goes furthest, so few of their paths cross. Those
 * for whom there is no room get the block's middle.
 */
export function placesFor(ground: Ground, block: Block, positions: Points): Pick<Points, 'x' | 'y'> {
  const travel = directionTo(block, positions) ?? block.front;
  const right = { x: -travel.y, y: travel.x };
  const places = layOut(ground, block, positions.count);
  const [placeOrder, unitOrder] = [places, positions].map((points) => new Ordering(points).sortAlong(right));
  const [x, y] = [block.x, block.y].map((middle) => new Float64Array(positions.count).fill(middle));
  for (let first = 0, end = 1; first < places.count; first = end++) {
    const laneEnd = placeOrder.along(right, first) + LANE_WIDTH * block.spacing;
    while (end < places.count && placeOrder.along(right, end) < laneEnd) end++;
    placeOrder.sortAlong(travel, first, end);
    unitOrder.sortAlong(travel, first, end);
    for (let i = first; i < end; i++) {
      x[unitOrder.indexAt(i)] = places.x[placeOrder.indexAt(i)];
      y[unitOrder.indexAt(i)] = places.y[placeOrder.indexAt(i)];
    }
  }
  return { x, y };
}
