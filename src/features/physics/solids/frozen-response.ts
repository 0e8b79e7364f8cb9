// The solid response of release 0.1.0, for replaying its recordings. It must give the same bits for ever, so it shares
// no arithmetic with today's collision, and `f` rounds wherever that release's float32 kernels did. Do not improve it.
//
// Solids that touch are parted by four Jacobi passes, and then each slides along the statics to where it was pushed.
import type { Columns } from '../../../core/definitions/fields.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { movementKernels } from '../../../generated/movement.ts';
import type { Collision } from '../collision/collision.ts';
import { Collider, Solid } from '../collision/components.ts';
import { TAG_SOLID } from '../collision/kernels/format.ts';
import { Child, WorldTransform } from '../hierarchy/components.ts';
import { Confine, Static, Transform, Velocity } from '../movement/components.ts';
import { movementMemory } from '../movement/memory.ts';

/** x, y and z. A size is a core's half extents, and then the radius around it. */
type Vector = number[];

interface Shape {
  row: number;
  centre: Vector;
  size: Vector;
}

interface Touch {
  other: number;
  isB: boolean;
  normal: Vector;
  depth: number;
  time: number;
}

interface Body extends Shape {
  /** Only a fast collider that has moved has one. */
  path: Vector | undefined;
  /** The part of that which lies beyond the static that it hit. */
  restOfPath: Vector;
  position: Vector;
  velocity: Vector;
  inverseMass: number;
  softness: number;
  give: number;
  bounce: number;
  links: Touch[];
  isPushed: boolean;
}

const f = Math.fround;
const { abs, max, min, sqrt } = Math;
const AXES = [0, 1, 2];
const ZERO = [0, 0, 0];
const MISS = -1;

const add = (a: Vector, b: Vector): Vector => a.map((value, i) => f(value + b[i]));
const sub = (a: Vector, b: Vector): Vector => a.map((value, i) => f(value - b[i]));
const scaled = (a: Vector, factor: number): Vector => a.map((value) => f(value * factor));
const dot = (a: Vector, b: Vector): number => f(f(f(a[0] * b[0]) + f(a[1] * b[1])) + f(a[2] * b[2]));
const largest = (a: Vector): number => max(...a.map(abs));
const positive = (value: number): number => (value > 0 ? value : 0);
const halfExtents = (size: Vector): Vector => AXES.map((i) => f(size[i] + size[3]));
const withSign = (size: number, side: number): number => (side < 0 || Object.is(side, -0) ? -abs(size) : abs(size));
const towards = (side: number, amount: number): number => (side < 0 ? 0 - amount : amount);

function deflect(vector: Vector, normal: Vector, bounce: number): Vector {
  const into = dot(vector, normal);
  return into < 0 ? sub(vector, scaled(normal, f(into * f(1 + bounce)))) : vector;
}

/** How far a point is from a rounded box, and the normal. */
function separation(point: Vector, size: Vector, is3d: boolean): [number, Vector] {
  const gaps = AXES.map((i) => (i < 2 || is3d ? abs(point[i]) - size[i] : -Infinity));
  const out = gaps.map(positive);
  const distance = sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
  if (distance > 0) return [distance - size[3], out.map((gap, i) => f(withSign(gap / distance, point[i]) + 0))];
  const axis = gaps[0] >= gaps[1] && gaps[0] >= gaps[2] ? 0 : gaps[1] >= gaps[2] ? 1 : 2;
  return [gaps[axis] - size[3], AXES.map((i) => (i === axis ? towards(point[i], 1) : 0))];
}

/** The share of `step` at which a point outside a rounded box touches it, and the normal. */
function timeOfImpact(from: Vector, step: Vector, size: Vector, is3d: boolean): [number, Vector] {
  const enters = AXES.map((i) => {
    if (step[i] === 0) return abs(from[i]) <= size[i] ? -Infinity : Infinity;
    return (0 - withSign(size[i], step[i]) - from[i]) / step[i];
  });
  const exits = AXES.map((i) => (step[i] === 0 ? Infinity : (withSign(size[i], step[i]) - from[i]) / step[i]));
  if (size[3] === 0) {
    const time = max(...enters);
    if (!(time >= 0 && time <= min(1, ...exits))) return [MISS, ZERO];
    return [time, AXES.map((i) => (i === enters.indexOf(time) ? towards(-step[i], 1) : 0))];
  }
  const sum = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  for (let time = 0; ;) {
    const now = time;
    const end = min(1, ...AXES.map((i) => (enters[i] > now ? enters[i] : exits[i] > now ? exits[i] : 1)));
    const rate = AXES.map((i) => (now >= enters[i] && now < exits[i] ? 0 : step[i]));
    const away = AXES.map((i) => from[i] + step[i] * now).map((at, i) =>
      abs(at) > size[i] ? at - withSign(size[i], at) : 0,
    );
    const closing = 0 - sum(away, rate);
    if (!(closing > 0)) return [MISS, ZERO];
    const closest = closing / sum(rate, rate);
    const miss = AXES.map((i) => away[i] + rate[i] * closest);
    const spare = size[3] * size[3] - sum(miss, miss);
    const hit = now + max(closest - sqrt(spare / sum(rate, rate)), 0);
    if (hit <= end)
      return [
        hit,
        separation(
          AXES.map((i) => from[i] + step[i] * hit),
          size,
          is3d,
        )[1],
      ];
    if (end >= 1) return [MISS, ZERO];
    time = end;
  }
}

export class FrozenResponse {
  private readonly is3d: boolean;
  private readonly dt: number;
  /** The solid statics by their left edges, each with the furthest right edge so far. */
  private walls: (Shape & { left: number; furthest: number })[] = [];
  private wallsVersion = -1;

  constructor(
    simulation: Simulation,
    private readonly collision: Collision,
  ) {
    this.is3d = collision.options.dimensions === 3;
    this.dt = f(1 / simulation.context.schema.game.tickRate);
  }

  beforeContacts(): void {
    if (this.wallsVersion === this.collision.staticsVersion) return;
    this.wallsVersion = this.collision.staticsVersion;
    this.walls = [];
    for (let row = 0; row < this.collision.table.rowCount; row++) {
      if (![Static, Solid, Collider, Transform].every((component) => this.has(row, component))) continue;
      const shape = this.shapeOf(row);
      const [x, half] = [shape.centre[0], halfExtents(shape.size)[0]];
      if (Number.isFinite(largest(shape.centre) + largest(shape.size)))
        this.walls.push({ ...shape, left: x - half, furthest: x + half });
    }
    this.walls.sort((a, b) => a.left - b.left);
    this.walls.forEach((wall, i, walls) => (wall.furthest = max(wall.furthest, walls[max(i - 1, 0)].furthest)));
  }

  afterContacts(): void {
    if (!this.collision.lists.anyHas(TAG_SOLID)) return;
    const bodies = new Map<number, Body>();
    for (const [row, touches] of this.touchesByRow())
      if (!this.has(row, Static)) bodies.set(row, this.makeBody(row, touches));
    for (let pass = 0; pass < 4; pass++) {
      const results = [...bodies.values()].map((body) => [body, this.relax(body, bodies, pass === 0)] as const);
      for (const [body, result] of results) Object.assign(body, result);
    }
    for (const body of bodies.values()) if (body.isPushed) this.settle(body);
  }

  private has(row: number, component: Parameters<Collision['table']['slotOf']>[0]): boolean {
    return this.collision.table.has(row, this.collision.table.slotOf(component));
  }

  private columns<
    C extends
      typeof Transform | typeof Velocity | typeof Collider | typeof Solid | typeof Child | typeof WorldTransform,
  >(component: C): Columns<C['fields']> {
    return this.collision.table.slotOf(component).columns as Columns<C['fields']>;
  }

  private vectorOf(row: number, x: Float32Array, y: Float32Array, z: Float32Array): Vector {
    return [x[row], y[row], this.is3d ? z[row] : 0];
  }

  private isLinked(row: number): boolean {
    return this.has(row, Child) && this.has(row, WorldTransform);
  }

  /** The world's view of each of a linked row's axes. */
  private axesOf(row: number): Vector[] {
    const { xx, xy, xz, yx, yy, yz, zx, zy, zz } = this.columns(WorldTransform);
    return [
      this.vectorOf(row, xx, xy, xz),
      this.vectorOf(row, yx, yy, yz),
      this.is3d ? this.vectorOf(row, zx, zy, zz) : ZERO,
    ];
  }

  private through(row: number, local: Vector): Vector {
    const [x, y, z] = this.axesOf(row).map((axis, i) => scaled(axis, local[i]));
    return this.is3d ? add(add(x, y), z) : [...add(x, y).slice(0, 2), 0];
  }

  private shapeOf(row: number): Shape {
    const [at, collider] = [this.columns(Transform), this.columns(Collider)];
    const offset = this.vectorOf(row, collider.offsetX, collider.offsetY, collider.offsetZ);
    let centre = this.vectorOf(row, at.x, at.y, at.z);
    let scale = this.vectorOf(row, at.scaleX, at.scaleY, at.scaleZ);
    if (this.isLinked(row)) {
      const world = this.columns(WorldTransform);
      centre = add(this.vectorOf(row, world.x, world.y, world.z), this.through(row, offset));
      scale = this.axesOf(row).map(([x, y, z]) => f(sqrt(x * x + y * y + z * z)));
    } else if (offset.some((value) => value !== 0)) {
      const { cos, sin } = this.collision.heap.kernelsOf(movementKernels);
      const turned = offset.map((value, i) => f(value * scale[i]));
      const turn = (a: number, b: number, angle: number): void => {
        const [c, s] = [cos(angle), sin(angle)];
        [turned[a], turned[b]] = [f(f(turned[a] * c) - f(turned[b] * s)), f(f(turned[a] * s) + f(turned[b] * c))];
      };
      turn(0, 1, at.rotation[row]);
      if (this.is3d) turn(2, 0, at.rotationY[row]);
      if (this.is3d) turn(1, 2, at.rotationX[row]);
      centre = add(centre, turned);
    }
    if (collider.radius[row] > 0) return { row, centre, size: [0, 0, 0, f(collider.radius[row] * largest(scale))] };
    const sides = this.vectorOf(row, collider.width, collider.height, collider.depth);
    return { row, centre, size: [...sides.map((side, i) => f(f(abs(side) * 0.5) * abs(scale[i]))), 0] };
  }

  private movedOf(row: number): Vector {
    const { movedX, movedY, movedZ } = this.collision.heap.get(movementMemory);
    return [movedX[row], movedY[row], movedZ[row]];
  }

  private pathOf(row: number): Vector | undefined {
    if (this.columns(Collider).fast[row] === 0) return undefined;
    const parent = this.columns(Child).parent[row] & ROW_MASK;
    const path =
      this.isLinked(row) && this.has(parent, WorldTransform)
        ? this.through(parent, this.movedOf(row))
        : this.movedOf(row);
    return largest(path) > 0 && largest(path) < Infinity ? path : undefined;
  }

  private velocityOf(row: number): Vector {
    const { x, y, z } = this.columns(Velocity);
    return this.has(row, Velocity) && !this.has(row, Child) ? this.vectorOf(row, x, y, z) : ZERO;
  }

  /** Each solid's contacts with others, by time and then by row, with the normal pointing away from it. */
  private touchesByRow(): Map<number, Touch[]> {
    const { count, rowA, rowB, normalX, normalY, normalZ, depth, time } = this.collision.lists.contacts;
    const touches = new Map<number, Touch[]>();
    for (let i = 0; i < count; i++) {
      if (!this.has(rowA[i], Solid) || !this.has(rowB[i], Solid)) continue;
      for (const isB of [false, true]) {
        const [row, other] = isB ? [rowB[i], rowA[i]] : [rowA[i], rowB[i]];
        const normal = scaled([normalX[i], normalY[i], this.is3d ? normalZ[i] : 0], isB ? -1 : 1);
        if (!touches.has(row)) touches.set(row, []);
        touches.get(row)!.push({ other, isB, normal, depth: depth[i], time: time[i] });
      }
    }
    for (const list of touches.values()) list.sort((a, b) => a.time - b.time || a.other - b.other);
    return touches;
  }

  private rootOf(row: number): number {
    while (this.has(row, Child)) row = this.columns(Child).parent[row] & ROW_MASK;
    return row;
  }

  private makeBody(row: number, touches: Touch[]): Body {
    const { mass, bounce } = this.columns(Solid);
    const shape = this.shapeOf(row);
    const inverseMass = this.has(row, Child) || !(mass[row] > 0) ? 0 : f(1 / mass[row]);
    const pushers = inverseMass > 0 ? touches.filter(({ other }) => this.rootOf(other) !== row) : [];
    const links = pushers.filter(({ other }) => !this.has(other, Static));
    const path = this.pathOf(row);
    const velocity = this.velocityOf(row);

    // The first thing in a fast body's way stops it.
    const first = path && pushers.find(({ normal }) => dot(path, normal) > 0);
    const beyond = first ? scaled(path, f(1 - first.time)) : ZERO;
    let position = sub(shape.centre, beyond);

    // A jammed body gives up its step, as far as what lies ahead already overlaps it.
    const step = path ? ZERO : scaled(velocity, this.dt);
    let blocking = 0;
    for (const { other, normal, depth } of links) {
      const share = this.has(other, Child) ? 1 : f(mass[other] / f(mass[other] + mass[row]));
      const ahead = dot(step, normal);
      blocking = f(blocking + f(f(share * depth) * f(ahead + abs(ahead))));
    }
    if (links.length >= 3 && blocking > 0) {
      const [halfX, halfY] = halfExtents(shape.size);
      const blocked = f(blocking / f(f(f(sqrt(dot(step, step))) * 0.5) * min(halfX, halfY)));
      position = sub(position, scaled(step, blocked < 1 ? blocked : 1));
    }

    const softness = f(inverseMass * links.length);
    const give = f(f(softness + inverseMass) * 0.5);
    const restOfPath = first && this.has(first.other, Static) ? beyond : ZERO;
    const isPushed = pushers.length > 0;
    return {
      ...shape,
      path,
      restOfPath,
      position,
      velocity,
      inverseMass,
      softness,
      give,
      bounce: bounce[row],
      links,
      isPushed,
    };
  }

  private relax(body: Body, bodies: Map<number, Body>, mayBounce: boolean): Partial<Body> {
    const { position, velocity } = body;
    let [push, impulse] = [ZERO, ZERO];
    for (const { other: row, isB } of body.links) {
      const other = bodies.get(row)!;
      const offset = sub(other.position, position);
      const size = add(body.size, other.size);
      const gaps = AXES.map((i) => (i < 2 || this.is3d ? f(abs(offset[i]) - size[i]) : -Infinity));
      const outside = gaps.map(positive);
      const squared = dot(outside, outside);
      let distance = f(sqrt(squared));
      let normal = outside.map((gap, i) => withSign(f(gap / distance), offset[i]));
      if (!(squared > f(1e-30) && squared < f(1e36))) {
        distance = max(...gaps);
        const side = isB ? -1 : 1;
        normal = AXES.map((i) => (i !== gaps.indexOf(distance) ? 0 : offset[i] * side < 0 ? -side : side));
      }
      const apart = f(distance - size[3]);
      const bySize = f(f(dot(size, [1, 1, 1]) + size[3]) * f(0.001));
      const slack = f(bySize + f(dot(position.map(abs), [1, 1, 1]) * f(0.000004)));
      if ((body.path || other.path) && !(apart <= slack)) normal = ZERO;

      const closing = positive(dot(sub(velocity, other.velocity), normal));
      const lost = f(closing + f(closing * (mayBounce ? max(body.bounce, other.bounce) : 0)));
      impulse = add(impulse, scaled(normal, f(lost / f(body.softness + other.softness))));
      push = add(push, scaled(normal, f(positive(-apart) / f(body.give + other.give))));
    }
    if (body.links.length === 0) return {};
    return {
      position: sub(position, scaled(push, body.inverseMass)),
      velocity: sub(velocity, scaled(impulse, body.inverseMass)),
    };
  }

  /** The walls that a body may meet along a path, by row. */
  private wallsNear({ row, position, size }: Body, path: Vector): Shape[] {
    const { walls } = this;
    const { layer, mask } = this.columns(Collider);
    const reach = 1.5 * largest(halfExtents(size)) + 1.001 * largest(path) + 0.00001 * largest(position);
    let first = 0;
    for (let end = walls.length; first < end;) {
      const middle = (first + end) >> 1;
      if (walls[middle].furthest < position[0] - reach) first = middle + 1;
      else end = middle;
    }
    const near: Shape[] = [];
    for (let i = first; i < walls.length && walls[i].left <= position[0] + reach; i++) {
      const wall = walls[i];
      const meets = (layer[row] & mask[wall.row] & 0xffff) !== 0 && (layer[wall.row] & mask[row] & 0xffff) !== 0;
      if (meets && abs(wall.centre[1] - position[1]) <= reach + wall.size[1] + wall.size[3]) near.push(wall);
    }
    return near.sort((a, b) => a.row - b.row);
  }

  private bounceOf(body: Body, wall: Shape): number {
    return max(body.bounce, this.columns(Solid).bounce[wall.row]);
  }

  private pushOut(body: Body): void {
    for (let push = 0; push < 8; push++) {
      let deepest = f(largest(body.position) * f(0.0000001));
      let found: [Shape, Vector] | undefined;
      for (const wall of this.wallsNear(body, ZERO)) {
        const [gap, normal] = separation(sub(body.position, wall.centre), add(body.size, wall.size), this.is3d);
        if (-f(gap) > deepest) [deepest, found] = [-f(gap), [wall, normal]];
      }
      if (!found) return;
      body.position = add(body.position, scaled(found[1], deepest));
      body.velocity = deflect(body.velocity, found[1], this.bounceOf(body, found[0]));
    }
  }

  private timeToMeet(body: Body, wall: Shape, path: Vector, skin: number): [number, Vector] {
    const offset = sub(body.position, wall.centre);
    const whole = add(body.size, wall.size);
    const size = sub(whole, whole[3] >= skin ? [0, 0, 0, skin] : [skin, skin, skin, skin]).map(positive);
    const [gap, normal] = separation(offset, size, this.is3d);
    return f(gap) <= 0 ? [dot(path, normal) < 0 ? 0 : MISS, normal] : timeOfImpact(offset, path, size, this.is3d);
  }

  private slideTo(body: Body, target: Vector): void {
    for (let slide = 0; slide < 4; slide++) {
      const path = sub(target, body.position);
      const bySize = f(largest(halfExtents(body.size)) * f(0.001));
      const skin = f(bySize + f(f(largest(body.position) + largest(path)) * f(0.0000005)));
      let earliest = 1;
      let found: [Shape, Vector] | undefined;
      for (const wall of this.wallsNear(body, path)) {
        const [time, normal] = this.timeToMeet(body, wall, path, skin);
        if (time !== MISS && time < earliest) [earliest, found] = [time, [wall, normal]];
      }
      if (!found) return void (body.position = target);

      const [wall, normal] = found;
      const reached = add(body.position, scaled(path, f(earliest)));
      const sunk = -f(separation(sub(reached, wall.centre), add(body.size, wall.size), this.is3d)[0]);
      body.position = add(reached, scaled(normal, earliest > 0 ? min(sunk, 2 * skin) : 0));
      body.velocity = deflect(body.velocity, normal, this.bounceOf(body, wall));
      target = add(
        body.position,
        deflect(sub(target, body.position), normal, body.path ? this.bounceOf(body, wall) : 0),
      );
    }
  }

  private settle(body: Body): void {
    const { row, centre } = body;
    const target = (body.position = add(body.position, body.restOfPath));
    if (this.collision.statics.count > 0) {
      // Only a fast collider's path is known. Another's is a guess, which must not reach past a wall.
      const guess = add(scaled(this.velocityOf(row), this.dt), [...this.movedOf(row).slice(0, 2), 0]);
      const isShort = halfExtents(body.size).every((half, i) => abs(guess[i]) <= 2 * half);
      body.position = sub(centre, body.path ?? (isShort ? guess : ZERO));
      this.pushOut(body);
      this.slideTo(body, target);
      this.pushOut(body);
    }
    if (![...body.position, ...body.velocity].every(Number.isFinite)) return;

    const [at, velocity] = [this.columns(Transform), this.columns(Velocity)];
    (['x', 'y', 'z'] as const).slice(0, this.is3d ? 3 : 2).forEach((axis, i) => {
      at[axis][row] = at[axis][row] - centre[i] + body.position[i];
      if (this.has(row, Velocity)) velocity[axis][row] = body.velocity[i];
    });
    if (this.has(row, Confine)) this.collision.heap.kernelsOf(movementKernels).confineRow(row);
  }
}
