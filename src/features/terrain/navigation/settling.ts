// A walker that settles stops when it touches its goal. It also stops when it touches another that has arrived, but only
// if the crowd has no room left nearer to the goal. Otherwise it steps aside, toward that room. Each thread has one.
import type { ThreadContext } from '../../../core/context.ts';
import type { Columns } from '../../../core/definitions/fields.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Task } from '../../../core/threads/worker-thread.ts';
import { navigationKernels, type NavigationKernels } from '../../../generated/navigation.ts';
import { Collider } from '../../physics/collision/components.ts';
import { Transform } from '../../physics/movement/components.ts';
import type { Grid } from '../tilemap/grid.ts';
import { Goal, Navigate } from './components.ts';
import { Crowding } from './crowding.ts';
import { distanceBetween, type Waypoint } from './ground.ts';
import { ARRIVED, PASS_LEFT, PASS_RIGHT, STOP, VERDICT_BITS, WALKING } from './kernels/format.ts';
import { navigationMemory } from './memory.ts';

/** A walker touches what is within this many of its radii. A box reaches further at its corners. */
const [ROUND_REACH, BOX_REACH] = [1.05, 1.42];

/** A walker steps aside when a crowd is this many radii away, so that those behind the first row flow around it too. */
const LOOK_AHEAD = 7;
/** Around a crowd that reaches further than this many radii, only those that touch it do so, which costs much less. */
const SMALL_CROWD = 80;
/** The most that a way can cost for its length, and count as straight. */
const STRAIGHT_ENOUGH = 1.15;

/** A crowd is compact up to this many times the radius of the tightest disc that would hold it. */
const SPREAD = 1.3;
/** The last walkers may stop further out, since nothing pushes them on around the crowd. */
const LAST_SPREAD = 1.85;

const verdictOf = (action: number, other: number): number => action | (other << VERDICT_BITS);

export class Settling {
  /** Gives each walker of a chunk its verdict, given the number of rows and the tick's low bits. */
  readonly task: Task;
  private readonly table: Table;
  private readonly memory: Views<typeof navigationMemory>;
  private readonly kernels: NavigationKernels;
  private readonly crowding: Crowding;
  private readonly goals: Slot;
  private readonly walkers: Slot;
  private readonly at: Columns<typeof Transform.fields>;
  private readonly collider: Columns<typeof Collider.fields>;
  private readonly walker: Columns<typeof Navigate.fields>;

  constructor(context: ThreadContext, grid: Grid) {
    const { table, heap, thread } = context;
    [this.table, this.memory, this.kernels] = [table, heap.get(navigationMemory), heap.kernelsOf(navigationKernels)];
    [this.goals, this.walkers] = [table.slotOf(Goal), table.slotOf(Navigate)];
    this.crowding = new Crowding(context, grid);
    this.at = table.slotOf(Transform).columns as typeof this.at;
    this.collider = table.slotOf(Collider).columns as typeof this.collider;
    this.walker = this.walkers.columns as typeof this.walker;
    this.task = thread.register('find settlers', (item, rowCount, tick) => {
      const { candidates, candidateRadii, verdicts } = this.memory;
      const count = this.kernels.listCandidates(item, rowCount, tick);
      for (let i = 0; i < count; i++) verdicts[candidates[i]] = this.verdictFor(candidates[i], candidateRadii[i]);
    });
  }

  private verdictFor(row: number, radius: number): number {
    const { crowding, walker } = this;
    const [x, y] = [this.at.x[row], this.at.y[row]];
    const reach = radius * (this.collider.radius[row] > 0 ? ROUND_REACH : BOX_REACH);
    const touched = crowding.occupant(row, x, y, reach, this.stops);
    const touchedGoal = touched < 0 ? -1 : crowding.occupant(row, x, y, reach, this.isGoalOf);
    if (touchedGoal >= 0) return verdictOf(STOP, touchedGoal);
    const looksAhead = touched < 0 && this.memory.crowdReach[walker.field[row]] < SMALL_CROWD * radius;
    const other = looksAhead ? crowding.occupant(row, x, y, LOOK_AHEAD * radius, this.hasArrived) : touched;
    if (other < 0) return 0;

    const goal = { x: walker.goalX[other], y: walker.goalY[other] };
    const cost = this.kernels.distanceAt(walker.field[row], x, y);
    const room = this.findRoom(row, radius, goal, cost, other);
    if (room) {
      // If its way to the goal bends, a step around the goal could lead it back along that way.
      if (!(cost <= STRAIGHT_ENOUGH * distanceBetween({ x, y }, goal))) return 0;
      return verdictOf((goal.x - x) * room.y >= (goal.y - y) * room.x ? PASS_RIGHT : PASS_LEFT, other);
    }
    return touched < 0 ? 0 : verdictOf(STOP, touched);
  }

  /** Where the crowd at a goal, to which `other` belongs, has room that is nearer than the walker. */
  private findRoom(row: number, radius: number, goal: Waypoint, cost: number, other: number): Waypoint | undefined {
    const { crowding, kernels } = this;
    const [x, y, reach] = [this.at.x[row], this.at.y[row], LOOK_AHEAD * radius];
    const distance = crowding.distanceTo(row, goal, cost);
    const packedRadius = kernels.packedRadius(other);
    if (!(distance > SPREAD * packedRadius)) return undefined;
    if (distance <= LAST_SPREAD * packedRadius) {
      const back = (2 * reach) / distance;
      if (crowding.occupant(row, x + (x - goal.x) * back, y + (y - goal.y) * back, reach, this.walks) < 0)
        return undefined;
    }
    // Walls can leave a crowd no way to be compact.
    return crowding.findRoom(row, goal, distance, radius, this.fills, 0);
  }

  private readonly isGoalOf = (other: number, own: number): boolean =>
    this.table.has(other, this.goals) &&
    this.goals.columns.field[other] === this.walker.field[own] &&
    (this.masksMeet(other, own) || this.crowding.isAgent(own));

  private readonly hasArrived = (other: number, own: number): boolean => {
    const { table, walker, crowding } = this;
    if (!table.has(other, this.walkers) || walker.state[other] !== ARRIVED) return false;
    if (walker.field[other] !== walker.field[own]) return false;
    return this.masksMeet(other, own) || (crowding.isAgent(own) && crowding.isAgent(other));
  };

  private readonly stops = (other: number, own: number): boolean =>
    this.hasArrived(other, own) || this.isGoalOf(other, own);

  private readonly walks = (other: number): boolean =>
    this.table.has(other, this.walkers) && this.walker.state[other] === WALKING;

  private readonly fills = (other: number, own: number): boolean =>
    this.stops(other, own) || this.crowding.stands(other);

  private masksMeet(a: number, b: number): boolean {
    const { layer, mask } = this.collider;
    return (layer[a] & mask[b] & 0xffff) !== 0 && (layer[b] & mask[a] & 0xffff) !== 0;
  }
}
