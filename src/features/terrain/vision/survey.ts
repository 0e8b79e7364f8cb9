// Keeps each team's planes up to date. A tick works out one band of the map's lines afresh, from where the viewers are
// now, so the planes and the next band's first line are all the state that there is.
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { visionKernels, type VisionKernels } from '../../../generated/vision.ts';
import { WALLS } from '../tilemap/memory.ts';
import type { MapShape, MapState } from '../tilemap/state.ts';
import { Sight } from './components.ts';
import { HEIGHT, ITEM_LINES, WALL_DEPTH, WIDTH } from './kernels/format.ts';
import { planeWordsOf, visionMemory, type VisionLimits } from './memory.ts';

const VIEWERS = { all: [Sight] };
/** The map is covered in at most this many ticks. With the tick in which a change is made, that makes fifteen. */
const MAX_BANDS = 14;
/** It is covered sooner if a band would otherwise have fewer than about this many viewers, and this many cells. */
const BAND_VIEWERS = 512;
const BAND_CELLS = 2 ** 18;

/** The grid is the map's own. An isometric map is a diamond, so its grid is as many cells over the box around that. */
function gridOf({ width, height, x, y, tileWidth, tileHeight, isometric }: MapShape): number[] {
  if (!isometric) return [width, height, x, y, tileWidth, tileHeight];
  const across = (width + height) / 2;
  return [width, height, x - (height * tileWidth) / 2, y, (across * tileWidth) / width, (across * tileHeight) / height];
}

export class Survey {
  readonly memory: Views<typeof visionMemory>;
  readonly kernels: VisionKernels;
  /** The first line of the next band, or −1 on a new map, which is covered all at once. */
  nextLine = -1;
  /** Goes up whenever the planes start over. */
  epoch = 0;
  /** The team whose planes a server sends to this client. With −1, the planes are worked out here from the viewers. */
  fedTeam = -1;
  private wallsAreStale = true;

  constructor(
    readonly simulation: Simulation,
    readonly map: MapState,
    readonly limits: VisionLimits,
  ) {
    this.memory = simulation.context.heap.get(visionMemory);
    this.kernels = simulation.context.heap.kernelsOf(visionKernels);
    map.watchers.push({
      changed: (plane) => void (this.wallsAreStale ||= plane === WALLS),
      replaced: () => void (this.isFed || this.startOver(gridOf(map.shape))),
    });
  }

  get isFed(): boolean {
    return this.fedTeam >= 0;
  }

  /** The words of a plane of the present grid. */
  get planeWords(): number {
    return planeWordsOf(this.memory.shape[WIDTH], this.memory.shape[HEIGHT]);
  }

  /** The part of an array of planes that is in use: one team's plane, or those of all teams. */
  planes(array: 'seen' | 'explored', team?: number): Uint32Array {
    const [first, end] = team === undefined ? [0, this.limits.teams] : [team, team + 1];
    return this.memory[array].subarray(first * this.planeWords, end * this.planeWords);
  }

  /** Forgets all that was seen, and takes another grid. */
  startOver(shape: ArrayLike<number>): void {
    for (const array of ['seen', 'explored'] as const) this.planes(array).fill(0);
    this.memory.blocking.fill(0, 0, this.planeWords);
    this.memory.shape.set(shape);
    [this.nextLine, this.wallsAreStale] = [-1, true];
    this.epoch++;
  }

  reset(): void {
    this.fedTeam = -1;
    this.startOver(gridOf(this.map.shape));
  }

  advance(): void {
    const { selector } = this.simulation;
    const { [WIDTH]: width, [HEIGHT]: height } = this.memory.shape;
    if (width * height === 0 || this.isFed) return;
    const load = Math.max(selector.count(VIEWERS) / BAND_VIEWERS, (width * height) / BAND_CELLS);
    const bands = this.nextLine < 0 ? 1 : Math.min(Math.ceil(load), MAX_BANDS);
    const top = bands === 1 ? 0 : this.nextLine;
    const end = top + Math.ceil(height / bands);
    this.cover(top, Math.min(end, height) - 1);
    // Going on from the top in the same tick keeps each line's turn within MAX_BANDS ticks when the bands change.
    if (end > height) this.cover(0, end - height - 1);
    this.nextLine = end % height;
  }

  private cover(top: number, bottom: number): void {
    const { kernels, limits } = this;
    const { pool, selector, context } = this.simulation;
    const height = this.memory.shape[HEIGHT];
    const hasWalls = Number(limits.walls && !this.map.shape.isometric);
    if (hasWalls && this.wallsAreStale) kernels.readWalls();
    this.wallsAreStale = false;
    const [castTop, castBottom] = [
      Math.max(top - hasWalls * WALL_DEPTH, 0),
      Math.min(bottom + hasWalls * WALL_DEPTH, height - 1),
    ];
    pool.run(kernels.noteViewers, selector.listChunks(VIEWERS), context.table.rowCount, castTop, castBottom);
    pool.run(kernels.castFromLines, Math.ceil(height / ITEM_LINES), castTop, castBottom, hasWalls);
    for (let team = 0; team < limits.teams; team++) kernels.finishBand(team, top, bottom, hasWalls);
  }
}
