// The scene `flock` with no engine, as someone who wants it fast would write it in JavaScript. Each tick counting-sorts
// the boids by cell and copies them into that order, so that a boid's neighbours are three contiguous ranges.
import { Transform, Velocity, type Bounds, type World } from 'shoal-engine';
import { ALIGNMENT, BOID_RADIUS, COHESION, SEPARATION, SIGHT } from '../../examples/scenes/flock.ts';
import { TOP_SPEED } from '../../examples/scenes/scene.ts';

/** `within` measures to a neighbour's surface. */
const RANGE = SIGHT + BOID_RADIUS;
const DT = 1 / 60;

type Boids = Record<'x' | 'y' | 'vx' | 'vy', Float32Array>;

export class BoidGrid {
  readonly boids: Boids;
  private readonly sorted: Boids;
  private readonly order: Int32Array;
  private readonly cellOf: Int32Array;
  private readonly cellStarts: Int32Array;
  /** Cells to a side, with an empty border. */
  private readonly columns: number;

  /** Copies a world whose rows are all boids, in a square at the origin. */
  constructor(
    world: World,
    private readonly bounds: Bounds,
  ) {
    const [position, velocity] = [world.columns(Transform), world.columns(Velocity)];
    const copy = (): Boids => {
      const [x, y, vx, vy] = [position.x, position.y, velocity.x, velocity.y].map((all) => all.slice(0, world.count));
      return { x, y, vx, vy };
    };
    [this.boids, this.sorted] = [copy(), copy()];
    [this.order, this.cellOf] = [new Int32Array(world.count), new Int32Array(world.count)];
    this.columns = Math.floor(bounds.maxX / RANGE) + 3;
    this.cellStarts = new Int32Array(this.columns ** 2 + 1);
  }

  tick(): void {
    this.sort();
    this.steer();
    move(this.boids.x, this.boids.vx, this.bounds.maxX);
    move(this.boids.y, this.boids.vy, this.bounds.maxY);
  }

  private sort(): void {
    const { boids, sorted, order, cellOf, cellStarts, columns } = this;
    const { x, y, vx, vy } = boids;
    cellStarts.fill(0);
    for (let i = 0; i < x.length; i++) {
      cellStarts[(cellOf[i] = (((y[i] / RANGE) | 0) + 1) * columns + ((x[i] / RANGE) | 0) + 1)]++;
    }
    for (let cell = 1; cell < cellStarts.length; cell++) cellStarts[cell] += cellStarts[cell - 1];
    for (let i = 0; i < x.length; i++) {
      const slot = --cellStarts[cellOf[i]];
      order[slot] = i;
      sorted.x[slot] = x[i];
      sorted.y[slot] = y[i];
      sorted.vx[slot] = vx[i];
      sorted.vy[slot] = vy[i];
    }
  }

  private steer(): void {
    const { boids, order, cellOf, cellStarts, columns } = this;
    const { x, y, vx, vy } = this.sorted;
    for (let slot = 0; slot < x.length; slot++) {
      const cell = cellOf[order[slot]];
      let count = 0;
      let sharedX = 0;
      let sharedY = 0;
      let pushX = 0;
      let pushY = 0;
      for (let middle = cell - columns; middle <= cell + columns; middle += columns) {
        for (let other = cellStarts[middle - 1], end = cellStarts[middle + 2]; other < end; other++) {
          const dx = x[other] - x[slot];
          const dy = y[other] - y[slot];
          const squared = dx * dx + dy * dy;
          if (squared > RANGE * RANGE || other === slot) continue;
          const push = SEPARATION / (squared + 1);
          count++;
          sharedX += dx * COHESION + (vx[other] - vx[slot]) * ALIGNMENT;
          sharedY += dy * COHESION + (vy[other] - vy[slot]) * ALIGNMENT;
          pushX += dx * push;
          pushY += dy * push;
        }
      }
      const newX = vx[slot] + (sharedX / (count || 1) - pushX) * DT;
      const newY = vy[slot] + (sharedY / (count || 1) - pushY) * DT;
      const scale = TOP_SPEED / Math.max(Math.sqrt(newX * newX + newY * newY), 1);
      boids.vx[order[slot]] = newX * scale;
      boids.vy[order[slot]] = newY * scale;
    }
  }
}

/** Moves along one axis, and bounces at 0 and at `side`. */
function move(position: Float32Array, velocity: Float32Array, side: number): void {
  for (let i = 0; i < position.length; i++) {
    const next = position[i] + velocity[i] * DT;
    const isOutside = next < 0 || next > side;
    position[i] = isOutside ? (next < 0 ? 0 : 2 * side) - next : next;
    if (isOutside) velocity[i] = -velocity[i];
  }
}
