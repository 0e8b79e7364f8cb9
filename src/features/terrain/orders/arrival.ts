// Places that are taken. A unit whose spot has something standing on it stops at the edge of the crowd there, once that
// has no room left nearer to the spot. It sets off again if the spot comes free. Each unit looks now and then, more
// often as it comes closer. It writes only fields of its own that no other unit reads here.
import { isFloat32 } from '../../../core/checks.ts';
import type { ThreadContext } from '../../../core/context.ts';
import type { Columns } from '../../../core/definitions/fields.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Task } from '../../../core/threads/worker-thread.ts';
import { Transform } from '../../physics/movement/components.ts';
import { Crowding } from '../navigation/crowding.ts';
import { distanceBetween } from '../navigation/ground.ts';
import { ARRIVED } from '../navigation/kernels/format.ts';
import type { Grid } from '../tilemap/grid.ts';
import { MoveTo, OrderPlan } from './components.ts';
import { GOING, RESTING, UNPLANNED } from './kernels/format.ts';

/** The least and the most ticks between two looks. */
const [SOONEST, LATEST] = [4, 32];
/** More than this many radii from its spot, a unit looks only if it is held up. */
const FAR = 100;
/** After these many ticks without headway, a unit accepts a lopsided crowd, and then one that is half as wide. */
const [SHORT_STALL, LONG_STALL] = [8, 90];
/** A unit squeezes onto its spot unless something stands within this share of its radius. */
const OVERLAP = 0.75;
/** The share of the spots around its middle that may be free in a lopsided crowd. */
const LOPSIDED = 0.5;

export class Arrival {
  /** Checks one chunk of rows, given the low bits of the tick's number. */
  readonly task: Task;
  private readonly table: Table;
  private readonly dt: number;
  private readonly crowding: Crowding;
  private readonly units: Slot;
  private readonly at: Columns<typeof Transform.fields>;
  private readonly order: Columns<typeof MoveTo.fields>;
  private readonly plan: Columns<typeof OrderPlan.fields>;

  constructor(context: ThreadContext, grid: Grid) {
    const { table, thread, schema } = context;
    [this.table, this.dt, this.crowding] = [table, schema.dt, new Crowding(context, grid)];
    this.units = table.slotOf(MoveTo);
    this.at = table.slotOf(Transform).columns as typeof this.at;
    this.order = this.units.columns as typeof this.order;
    this.plan = table.slotOf(OrderPlan).columns as typeof this.plan;
    this.task = thread.register('check arrivals', (item, tick) => this.checkChunk(item, tick));
  }

  private checkChunk(item: number, tick: number): void {
    const { table, units, plan } = this;
    const start = item * SYSTEM_CHUNK_ROWS;
    const end = Math.min(start + SYSTEM_CHUNK_ROWS, table.rowCount);
    // Sixteen rows have their turn together, so that few cache lines are read.
    for (let first = start + 16 * (-tick & (SOONEST - 1)); first < end; first += 16 * SOONEST) {
      const turn = (first >> 4) + tick;
      for (let row = first; row < Math.min(first + 16, end); row++) {
        if (!table.has(row, units)) continue;
        if (plan.phase[row] === RESTING && turn % LATEST === 0) this.goIfFree(row);
        else if (plan.phase[row] === GOING && this.looksNow(row, turn)) this.stopIfCrowded(row);
      }
    }
  }

  private looksNow(row: number, turn: number): boolean {
    const { plan, at, order } = this;
    const gap = Math.abs(plan.spotX[row] - at.x[row]) + Math.abs(plan.spotY[row] - at.y[row]);
    const step = order.speed[row] * this.dt;
    if (!(step > 0) || (gap > FAR * plan.radius[row] && plan.stalled[row] < SHORT_STALL)) return false;
    const period = 1 << (31 - Math.clz32(Math.min(Math.max(gap / (16 * step), SOONEST), LATEST)));
    return (turn & (period - 1)) === 0;
  }

  private stopIfCrowded(row: number): void {
    const { plan, at, crowding } = this;
    const [x, y, radius] = [at.x[row], at.y[row], plan.radius[row]];
    if (!crowding.isBody(row) || !this.isSpotTaken(row, OVERLAP) || !isFloat32(x + y + 2 * radius)) return;
    if (crowding.occupant(row, x, y, 1.25 * radius, this.stands) < 0) return;
    const spot = { x: plan.spotX[row], y: plan.spotY[row] };
    const cost = distanceBetween({ x, y }, { x: plan.aimX[row], y: plan.aimY[row] }) + plan.beyond[row];
    const distance = crowding.distanceTo(row, spot, cost) / (plan.stalled[row] < LONG_STALL ? 1 : 2);
    const freeShare = plan.stalled[row] < SHORT_STALL ? 0 : LOPSIDED;
    if (crowding.findRoom(row, spot, distance, radius, this.stands, freeShare)) return;
    plan.phase[row] = RESTING;
    [plan.aimX[row], plan.aimY[row]] = [x, y];
  }

  private goIfFree(row: number): void {
    const { plan } = this;
    const isAtSpot = plan.aimX[row] === plan.spotX[row] && plan.aimY[row] === plan.spotY[row];
    if (!isAtSpot && !this.isSpotTaken(row, 1)) plan.phase[row] = UNPLANNED;
  }

  /** Whether something stands within this share of the unit's radius from its spot. */
  private isSpotTaken(row: number, share: number): boolean {
    const { plan } = this;
    const [x, y, radius] = [plan.spotX[row], plan.spotY[row], share * plan.radius[row]];
    return radius > 0 && isFloat32(x + y + radius) && this.crowding.occupant(row, x, y, radius, this.takesSpot) >= 0;
  }

  /** A solid that has arrived gets a velocity whenever another bumps into it. */
  private readonly stands = (other: number): boolean => {
    const { table, units, order, crowding } = this;
    if (!table.has(other, units)) return crowding.stands(other);
    return crowding.isBody(other) && (order.state[other] === ARRIVED || order.speed[other] === 0);
  };

  /** A unit that rests a little off a spot of its own does not take its neighbour's. */
  private readonly takesSpot = (other: number, own: number): boolean => {
    const { plan, at } = this;
    if (!this.stands(other)) return false;
    if (!this.table.has(other, this.units) || this.order.state[other] !== ARRIVED) return true;
    const [x, y, radius] = [plan.spotX[other], plan.spotY[other], plan.radius[other]];
    const isHome = isWithin(at.x[other] - x, at.y[other] - y, 4 * radius);
    return !isHome || isWithin(plan.spotX[own] - x, plan.spotY[own] - y, radius + OVERLAP * plan.radius[own]);
  };
}

function isWithin(dx: number, dy: number, distance: number): boolean {
  return dx * dx + dy * dy <= distance * distance;
}
