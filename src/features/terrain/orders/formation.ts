// Laying out a block of places, and giving them out. A place is a file, counted from the left, and a rank, counted
// from the front. Where walls take some of the block, it grows at its edges instead.
import FlatQueue from 'flatqueue';
import type { Ground, Waypoint } from '../navigation/ground.ts';

export interface Block extends Waypoint {
  /** The direction of its front, of length 1. */
  front: Waypoint;
  files: number;
  spacing: number;
}

interface Place extends Waypoint {
  file: number;
  rank: number;
}

const NEIGHBOURS = [-1, 0, 1, 0, 0, -1, 0, 1, -1, -1, 1, -1, -1, 1, 1, 1];
/** In spacings. A block that faces the way it travels then has one lane for each file. */
const LANE_WIDTH = 0.75;

/** Up to `count` places that can be walked between. */
function layOut(ground: Ground, block: Block, count: number): Place[] {
  const { front, files, spacing } = block;
  const ranks = Math.ceil(count / files);
  const [middleFile, middleRank] = [(files - 1) / 2, (ranks - 1) / 2];
  /** The last rank may be short, and is centred. */
  const firstOfLast = (ranks * files - count) >> 1;
  const placeAt = (file: number, rank: number, { x, y }: Waypoint = block): Place => {
    const right = (file - middleFile) * spacing;
    const back = (rank - middleRank) * spacing;
    return { x: x - back * front.x - right * front.y, y: y - back * front.y + right * front.x, file, rank };
  };
  const corners = [placeAt(0, 0), placeAt(files - 1, 0), placeAt(0, ranks - 1), placeAt(files - 1, ranks - 1)];
  if (ground.isOpenAround(corners) || ground.width === 0) {
    const fileOf = (i: number): number => (i % files) + (i >= (ranks - 1) * files ? firstOfLast : 0);
    return Array(count)
      .fill(0)
      .map((_, i) => placeAt(fileOf(i), Math.floor(i / files)));
  }

  const [start] = ground.canWalk(block, block) ? [block] : ground.nearestFits(block);
  if (!start) return [];
  // The block is moved so that its middle place is one where a unit fits.
  const middle = placeAt(Math.floor(middleFile), Math.floor(middleRank));
  const fits = ground.canWalk(start, middle);
  const centre = fits ? block : { x: block.x + start.x - middle.x, y: block.y + start.y - middle.y };
  const [places, seen, open] = [[] as Place[], new Set<number>(), new FlatQueue<Place>()];
  const reach = (place: Place): void => {
    const [across, along] = [Math.abs(place.file - middleFile), Math.abs(place.rank - middleRank)];
    const outside = Math.max(across - middleFile, along - middleRank, 0);
    seen.add(place.file + place.rank * 2 ** 24);
    open.push(place, outside + (across + along) / (4 * (across + along + files + ranks)));
  };
  reach(placeAt(middle.file, middle.rank, centre));
  for (let place = open.pop(); place && places.push(place) < count; place = open.pop()) {
    for (let i = 0; i < NEIGHBOURS.length; i += 2) {
      const next = placeAt(place.file + NEIGHBOURS[i], place.rank + NEIGHBOURS[i + 1], centre);
      if (!seen.has(next.file + next.rank * 2 ** 24) && ground.canWalk(place, next)) reach(next);
    }
  }
  return places;
}

/** The direction from the middle of some positions to a point, of length 1, or undefined if they are the same. */
export function directionTo({ x, y }: Waypoint, positions: readonly Waypoint[]): Waypoint | undefined {
  const dx = positions.reduce((sum, at) => sum + x - at.x, 0);
  const dy = positions.reduce((sum, at) => sum + y - at.y, 0);
  const length = Math.sqrt(dx * dx + dy * dy);
  return length > 0 && length < Infinity ? { x: dx / length, y: dy / length } : undefined;
}

const dot = (a: Waypoint, b: Waypoint): number => a.x * b.x + a.y * b.y || 0;

/** Some points in an order. Sorting plain numbers is fastest, so a point's index replaces the low bits of its key. */
class Ordering {
  private readonly keys: Float64Array;
  private readonly words: Int32Array;

  constructor(private readonly points: readonly Waypoint[]) {
    this.keys = new Float64Array(points.length);
    this.words = new Int32Array(this.keys.buffer);
    for (let i = 0; i < points.length; i++) this.words[2 * i] = i;
  }

  indexAt(i: number): number {
    return this.words[2 * i];
  }

  /** Sorts a range by how far its points lie in a direction. */
  sortAlong(direction: Waypoint, first = 0, end = this.keys.length): this {
    for (let i = first; i < end; i++) {
      const index = this.indexAt(i);
      this.keys[i] = dot(this.points[index], direction);
      this.words[2 * i] = index;
    }
    this.keys.subarray(first, end).sort();
    return this;
  }
}

/**
 * A place for each of the units at these positions. The places are cut into lanes along the direction of travel. Units
 * keep their order from lane to lane, and within a lane the foremost goes furthest, so few of their paths cross. Those
 * for whom there is no room get the block's middle.
 */
export function placesFor(ground: Ground, block: Block, positions: readonly Waypoint[]): Waypoint[] {
  const travel = directionTo(block, positions) ?? block.front;
  const right = { x: -travel.y, y: travel.x };
  const places = layOut(ground, block, positions.length);
  const [placeOrder, unitOrder] = [places, positions].map((points) => new Ordering(points).sortAlong(right));
  const across = (i: number): number => dot(places[placeOrder.indexAt(i)], right);
  const given: Waypoint[] = positions.map(() => block);
  for (let first = 0, end = 1; first < places.length; first = end++) {
    while (end < places.length && across(end) < across(first) + LANE_WIDTH * block.spacing) end++;
    placeOrder.sortAlong(travel, first, end);
    unitOrder.sortAlong(travel, first, end);
    for (let i = first; i < end; i++) given[unitOrder.indexAt(i)] = places[placeOrder.indexAt(i)];
  }
  return given;
}
