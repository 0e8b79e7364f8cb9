// A client's world is some ticks behind its player's hands. So, only while a frame is packed, the player's own entity is
// moved on by the inputs that have yet to come back, and then every word is put back. The world is never rolled back.
//
// The guess covers one row: the `Player` mover, the `predicted` parallel systems, velocity, the bounds and solid statics.
import type { AnyComponent, Part } from '../../core/definitions/component.ts';
import type { Entity, Row } from '../../core/entities/handles.ts';
import { cos, sin } from '../../core/math/trigonometry.ts';
import { wordsOf } from '../../core/memory/words.ts';
import type { RowRunner } from '../../core/systems/row-runner.ts';
import { isParallel } from '../../core/systems/system.ts';
import { box, circle, Collider, Solid } from '../../features/physics/collision/components.ts';
import { collision, collisionPlugin } from '../../features/physics/collision/index.ts';
import { LATEST_PASS } from '../../features/physics/collision/kernels/format.ts';
import { Child } from '../../features/physics/hierarchy/components.ts';
import { PlayerInput } from '../../features/gameplay/input/components.ts';
import { inputPlugin } from '../../features/gameplay/input/index.ts';
import type { CheckedInput } from '../../features/gameplay/input/input.ts';
import { Confine, Static, Transform, Velocity } from '../../features/physics/movement/components.ts';
import { movement } from '../../features/physics/movement/index.ts';
import { Camera } from '../../features/drawing/view/components.ts';
import { movementKernels } from '../../generated/movement.ts';
import type { World } from '../../world/world.ts';

/** The share of its size with which the player feels for walls, so that it slides along one that it touches. */
const PROBE_SCALE = 0.95;
const FREE_CAMERAS = { all: [Camera, Transform], none: [Child] };

type Fields = Readonly<Record<string, Float32Array>>;

/** Calls `draw` while the player, and the cameras that follow it, are where `inputs` will take them. */
export function showAhead(world: World, player: Entity, inputs: readonly CheckedInput[], draw: () => void): void {
  if (inputs.length === 0 || world.paused || !world.has(player, Transform)) return draw();
  const { simulation } = world;
  const guess = new Guess(world, player);
  const kept = [guess.row, ...guess.cameras].flatMap((row) =>
    simulation.context.table.slots
      .filter((slot) => simulation.context.table.has(row, slot))
      .flatMap(({ arrays }) => arrays.map(wordsOf).map((column) => ({ column, row, word: column[row] }))),
  );
  const tellHierarchy = (): void => {
    for (const component of [PlayerInput, Camera]) simulation.freshness.wrote([Transform], [component]);
  };
  try {
    inputs.forEach((input, i) => guess.advance(input, world.tick + i));
    tellHierarchy();
    draw();
  } finally {
    for (const { column, row, word } of kept) column[row] = word;
    tellHierarchy();
  }
}

class Guess {
  readonly row: Row;
  readonly cameras: number[];
  private readonly at: Fields;
  private readonly velocity: Fields;
  /** None if walls do not stop the player. */
  private readonly probe: Part | undefined;

  constructor(
    private readonly world: World,
    private readonly player: Entity,
  ) {
    this.row = world.rowOf(player);
    this.at = this.columnsOf(Transform);
    this.velocity = this.columnsOf(Velocity);
    const { follow } = this.columnsOf(Camera);
    const cameras = this.has(Child) ? [] : [...world.simulation.selector.borrow(FREE_CAMERAS)];
    this.cameras = cameras.filter((row) => follow[row] === player);
    this.probe = this.has(Solid) && this.has(Collider) && !this.has(Child) ? this.createProbe() : undefined;
  }

  /** One tick. */
  advance(input: CheckedInput, tickNumber: number): void {
    const { row, at, world } = this;
    const { simulation } = world;
    const { mover } = simulation.get(inputPlugin);
    const [x, y] = [at.x[row], at.y[row]];
    mover.write(row, input);
    mover.move(row, false);
    for (const system of simulation.context.schema.systems) {
      if (system === movement) this.move();
      else if (system === collision) this.stopAtWalls(x, y);
      else if (isParallel(system) && system.predicted && (system.when?.(world as never) ?? true))
        (simulation.context.runners.get(system) as RowRunner).tryOn(
          row,
          tickNumber,
          simulation.randomKeyOf(system, tickNumber),
        );
    }
    const { smoothing } = this.columnsOf(Camera);
    for (const camera of this.cameras) {
      const share = smoothing[camera] / (smoothing[camera] + world.dt);
      for (const axis of [at.x, at.y]) axis[camera] = axis[row] + (axis[camera] - axis[row]) * share;
    }
  }

  private move(): void {
    const { row, at, velocity } = this;
    const { heap, schema } = this.world.simulation.context;
    if (this.has(Static)) return;
    if (this.has(Velocity)) {
      for (const axis of ['x', 'y']) at[axis][row] += velocity[axis][row] * schema.dt;
      at.rotation[row] += velocity.spin[row] * schema.dt;
    }
    if (!this.has(Confine) || this.has(Child)) return;
    // Bouncing writes the velocity's columns, which are not put back for a row that lacks the component.
    const kept = Object.values(this.has(Velocity) ? {} : velocity).map((column) => ({ column, value: column[row] }));
    heap.kernelsOf(movementKernels).confineRow(row);
    for (const { column, value } of kept) column[row] = value;
  }

  /** Takes back the part of the move from (x, y) that runs into a wall, one axis at a time. */
  private stopAtWalls(x: number, y: number): void {
    const { row, at } = this;
    if (!this.isInWall(at.x[row], at.y[row]) || this.isInWall(x, y)) return;
    if (this.isInWall(at.x[row], y)) this.stop('x', x);
    if (this.isInWall(at.x[row], at.y[row])) this.stop('y', y);
  }

  private stop(axis: string, position: number): void {
    this.at[axis][this.row] = position;
    if (this.has(Velocity)) this.velocity[axis][this.row] = 0;
  }

  private isInWall(x: number, y: number): boolean {
    const { world, row, probe } = this;
    const { context } = world.simulation;
    const { offsetX, offsetY, layer, mask } = this.columnsOf(Collider);
    const query = { x: x + offsetX[row], y: y + offsetY[row], z: this.at.z[row], mask: mask[row] };
    if (!probe || !Number.isFinite(Math.fround(query.x + query.y + query.z))) return false;
    return context
      .get(collisionPlugin)
      .queries.overlap(LATEST_PASS, query, probe)
      .some((other) => {
        // A tile map's walls go by the name of its entity, which has no collider.
        if (!world.has(other as Entity, Collider)) return world.has(other as Entity, Static);
        const isWall = world.has(other as Entity, Static) && world.has(other as Entity, Solid);
        return isWall && (mask[world.rowOf(other as Entity)] & layer[row]) !== 0;
      });
  }

  private createProbe(): Part | undefined {
    const { radius, width, height } = this.world.get(this.player, Collider);
    const [scaleX, scaleY] = [this.at.scaleX, this.at.scaleY].map((scale) => Math.abs(scale[this.row]) * PROBE_SCALE);
    const [round, sides] = [radius * Math.max(scaleX, scaleY), [width * scaleX, height * scaleY]];
    let sizes = radius > 0 ? [round] : sides;
    if (radius > 0 && width + height > 0 && this.world.simulation.context.get(collisionPlugin).queries.roundsBoxes) {
      // A shape that turns goes by its bounds.
      const [along, across] = [cos, sin].map((share) => Math.abs(share(this.at.rotation[this.row])));
      sizes = sides.map((side, axis) => side * along + sides[1 - axis] * across + 2 * round);
    }
    if (!sizes.every((size) => Math.fround(size) > 0 && Math.fround(size) < Infinity)) return undefined;
    return sizes.length === 1 ? circle({ radius: round }) : box({ width: sizes[0], height: sizes[1] });
  }

  private has(component: AnyComponent): boolean {
    return this.world.has(this.player, component);
  }

  /** Not `world.columns`, which would make the engine expect writes to them at any time. */
  private columnsOf(component: AnyComponent): Fields {
    return this.world.simulation.context.table.slotOf(component).columns as Fields;
  }
}
