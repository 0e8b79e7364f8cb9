// A standard scene as plain arrays, copied from a Shoal world so that a peer gets exactly the same one.
// Every shape is a rounded box: half-extents and a radius, of which one or the other is 0.
import { Collider, Transform, Velocity, type World } from 'shoal-engine';
import type { SceneSetup } from '../../examples/scenes/index.ts';

type Axis = Float32Array | number[];

/** Reflects a body that has left 0 to `side` on one axis. */
export function bounce(position: Axis, velocity: Axis, i: number, side: number): void {
  position[i] = position[i] < 0 ? -position[i] : 2 * side - position[i];
  velocity[i] = -velocity[i];
}

export class Bodies {
  readonly count: number;
  readonly dt: number;
  /** One array for each axis. */
  readonly position: Float32Array[];
  readonly velocity: Float32Array[];
  readonly half: Float32Array[];
  readonly radius: Float32Array;
  /** The scenes that peers get are squares and cubes with a corner at the origin. */
  readonly side: number;

  constructor(world: World, { bounds, dimensions = 2 }: SceneSetup['game']) {
    this.count = world.count;
    this.dt = world.dt;
    this.side = bounds!.maxX;
    const copy = (column: Float32Array): Float32Array => column.slice(0, this.count);
    const axes = (...columns: Float32Array[]): Float32Array[] => columns.slice(0, dimensions).map(copy);
    const [at, speed, shape] = [world.columns(Transform), world.columns(Velocity), world.columns(Collider)];
    this.position = axes(at.x, at.y, at.z);
    this.velocity = axes(speed.x, speed.y, speed.z);
    this.half = axes(shape.width, shape.height, shape.depth).map((sizes) => sizes.map((size) => size / 2));
    this.radius = copy(shape.radius);
  }

  /** One tick of movement, with a bounce at the edges. */
  move(): void {
    const { count, dt, side } = this;
    for (let axis = 0; axis < this.position.length; axis++) {
      const position = this.position[axis];
      const velocity = this.velocity[axis];
      for (let i = 0; i < count; i++) {
        const next = (position[i] += velocity[i] * dt);
        if (next < 0 || next > side) bounce(position, velocity, i, side);
      }
    }
  }

  /** For two bodies whose bounding boxes overlap. */
  touch(a: number, b: number): boolean {
    const reach = this.radius[a] + this.radius[b];
    return reach === 0 || this.coreGapSquared(a, b) <= reach * reach;
  }

  /** How far a pair is from just touching, whether it is apart or overlaps. */
  margin(a: number, b: number): number {
    const gap = Math.sqrt(this.coreGapSquared(a, b));
    const inside = Math.max(...this.position.map((_, axis) => this.axisGap(axis, a, b)));
    return Math.abs((gap > 0 ? gap : inside) - this.radius[a] - this.radius[b]);
  }

  private coreGapSquared(a: number, b: number): number {
    let sum = 0;
    for (let axis = 0; axis < this.position.length; axis++) {
      const gap = this.axisGap(axis, a, b);
      if (gap > 0) sum += gap * gap;
    }
    return sum;
  }

  private axisGap(axis: number, a: number, b: number): number {
    const position = this.position[axis];
    const half = this.half[axis];
    return Math.abs(position[a] - position[b]) - half[a] - half[b];
  }
}

/** Another library's way through a scene of things that drift and touch. */
export interface Detector {
  name: string;
  /** What it does more or less of than Shoal. */
  note: string;
  /** Moves the bodies and finds what touches. */
  tick(): void;
  /** The last tick's pairs, each as two body numbers in a row. */
  pairs(): number[];
}
