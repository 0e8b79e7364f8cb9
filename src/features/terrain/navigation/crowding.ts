// Whether a walker has come as near to a point as a crowd allows. Agents make no contacts, so this asks the spatial
// queries, which know agents and solids alike. Each thread has one.
import type { ThreadContext } from '../../../core/context.ts';
import type { Part } from '../../../core/definitions/component.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { cos, sin } from '../../../core/math/trigonometry.ts';
import { Agent } from '../../physics/agents/components.ts';
import { circle, Solid } from '../../physics/collision/components.ts';
import { collisionPlugin } from '../../physics/collision/index.ts';
import { LATEST_PASS } from '../../physics/collision/kernels/format.ts';
import type { SpatialQueries } from '../../physics/collision/queries.ts';
import { Transform, Velocity } from '../../physics/movement/components.ts';
import type { Grid } from '../tilemap/grid.ts';
import { distanceBetween, Ground, type Waypoint } from './ground.ts';

const DIRECTIONS = 12;
const [COSINES, SINES] = [cos, sin].map((of) =>
  Array.from({ length: DIRECTIONS }, (_, i) => of((2 * Math.PI * i) / DIRECTIONS)),
);

/** Whether the row `other`, which a query has found, is in the way of the row `own`. */
export type Occupies = (other: number, own: number) => boolean;

export class Crowding {
  private readonly table: Table;
  private readonly queries: SpatialQueries;
  private readonly solids: Slot;
  private readonly agents: Slot | undefined;
  private readonly movers: Slot;
  private readonly found = new Uint32Array(256);
  private readonly at = { x: 0, y: 0 };
  private radius = -1;
  private shape: Part | undefined;
  private pointGround: Ground | undefined;
  private epoch = -1;

  constructor(
    context: ThreadContext,
    private readonly grid: Grid,
  ) {
    const { table } = context;
    [this.table, this.solids, this.movers] = [table, table.slotOf(Solid), table.slotOf(Velocity)];
    this.agents = table.slots.find(({ component }) => component === Agent);
    this.queries = context.get(collisionPlugin).queries;
  }

  isAgent(row: number): boolean {
    return this.agents !== undefined && this.table.has(row, this.agents);
  }

  /** Whether it takes up room. The map's own entity does not count. */
  isBody(row: number): boolean {
    const { table } = this;
    return this.isAgent(row) || (table.has(row, this.solids) && table.handles[row] !== this.grid.memory.entity[0]);
  }

  /** Whether it is a body with no velocity. */
  readonly stands = (row: number): boolean => {
    const { x, y } = this.movers.columns;
    return this.isBody(row) && (!this.table.has(row, this.movers) || (x[row] === 0 && y[row] === 0));
  };

  /** The highest row that touches a circle and passes the test, or −1. */
  occupant(own: number, x: number, y: number, radius: number, occupies: Occupies): number {
    const { at, found } = this;
    if (radius !== this.radius) [this.radius, this.shape] = [radius, circle({ radius })];
    at.x = x;
    at.y = y;
    for (let i = this.queries.overlapInto(LATEST_PASS, at, this.shape, found) - 1; i >= 0; i--) {
      if (found[i] !== own && occupies(found[i], own)) return found[i];
    }
    return -1;
  }

  /** About how far a row has to walk to a point, given what the way costs if that is known. */
  distanceTo(row: number, point: Waypoint, cost: number): number {
    const { ground } = this;
    const { x, y } = this.table.slotOf(Transform).columns;
    const from = { x: x[row], y: y[row] };
    const straight = distanceBetween(from, point);
    if (!(cost < Infinity) || ground.hasSight(from, point)) return straight;
    const cell = ground.toCells(from);
    return Math.max(straight, cost / ground.costOf(Math.floor(cell.x), Math.floor(cell.y)));
  }

  /**
   * The direction from a point in which the crowd there has room that is much nearer than `distance`, or undefined if
   * the crowd is full. It tries the spots on a ring around the point, of which `freeShare` may be free, and draws in
   * those that a wall cuts off.
   */
  findRoom(
    own: number,
    point: Waypoint,
    distance: number,
    radius: number,
    occupies: Occupies,
    freeShare: number,
  ): Waypoint | undefined {
    const { ground } = this;
    // A small group must pack more tightly than a large crowd.
    const ring = Math.min(0.8 * distance - radius, 0.55 * distance + radius / 2);
    if (!(ring > radius && ring < 1e30)) return undefined;
    const from = ground.canWalk(point, point) ? point : ground.nearestFits(point)[0];
    const room = { x: 0, y: 0 };
    let [tried, free] = [0, 0];
    for (let i = 0; from && i < DIRECTIONS; i++) {
      const along = (length: number): Waypoint => ({ x: from.x + length * COSINES[i], y: from.y + length * SINES[i] });
      let length = ring - distanceBetween(from, point);
      if (length > radius && !ground.canWalk(from, along(length))) {
        let clear = 0;
        for (let step = length / 2; step > radius / 2 && step > length / 256; step /= 2) {
          if (ground.canWalk(from, along(clear + step))) clear += step;
        }
        length = clear - radius;
      }
      const { x, y } = along(length);
      if (length <= radius) continue;
      tried++;
      if (this.occupant(own, x, y, radius, occupies) >= 0) continue;
      free++;
      room.x += COSINES[i];
      room.y += SINES[i];
    }
    return free > freeShare * tried ? room : undefined;
  }

  private get ground(): Ground {
    const [epoch] = this.grid.memory.epoch;
    if (epoch !== this.epoch) [this.epoch, this.pointGround] = [epoch, new Ground(this.grid, 0)];
    return this.pointGround!;
  }
}
