// The built-in `navigation`: do one tick's work on the fields, then steer. After `collision`, walkers settle.
import type { AnyComponent } from '../../../core/definitions/component.ts';
import { ShoalError } from '../../../core/errors.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { navigationKernels, type NavigationKernels } from '../../../generated/navigation.ts';
import { Collider } from '../../physics/collision/components.ts';
import { collisionPlugin } from '../../physics/collision/index.ts';
import { Child, WorldTransform } from '../../physics/hierarchy/components.ts';
import { hierarchyPlugin } from '../../physics/hierarchy/index.ts';
import { Transform } from '../../physics/movement/components.ts';
import { givesPosition } from '../../physics/movement/movement.ts';
import { notOrthogonal } from '../tilemap/grid.ts';
import { COSTS } from '../tilemap/memory.ts';
import type { MapState } from '../tilemap/state.ts';
import { Goal, Navigate } from './components.ts';
import { FlowField, WHOLE_BUDGET, type Goals } from './flow-field.ts';
import { HEADER_BAD_FIELD, HEADER_MAY_SETTLE, SETTLE_PERIOD, WALKING } from './kernels/format.ts';
import { navigationMemory, type NavigationLimits } from './memory.ts';
import type { Settling } from './settling.ts';

const GOALS = { all: [Goal, Transform] };
const WALKERS = { all: [Navigate] };
/** A new goal within this many cells of one that has just gone counts as the same goal. */
const SAME_GOAL_CELLS = 2;

export class Navigator {
  readonly fields: readonly FlowField[];
  readonly kernels: NavigationKernels;
  /** A new map's fields are finished in its first tick, so that a level does not start with its walkers lost. */
  isNewMap = true;
  readonly memory: Views<typeof navigationMemory>;
  /** Whether the corrections of rules 3 apply: see the changelog. */
  private readonly hasRules3: boolean;

  constructor(
    private readonly simulation: Simulation,
    readonly map: MapState,
    private readonly settling: Settling,
    { clearance }: NavigationLimits,
  ) {
    const { heap, table } = simulation.context;
    this.memory = heap.get(navigationMemory);
    this.kernels = heap.kernelsOf(navigationKernels);
    this.fields = clearance.map((radius, number) => new FlowField(number, radius, this.memory, this.kernels));
    this.hasRules3 = simulation.context.settings.rules >= 3;
    map.watchers.push({ changed() {}, replaced: () => this.reset() });
    // A walker that has settled walks again if the game moves it.
    const walkers = table.slotOf(Navigate);
    const changed = (row: number, set?: readonly number[]): void => {
      if (set && givesPosition(set) && table.has(row, walkers)) walkers.columns.state[row] = WALKING;
    };
    simulation.store.watch({ changes: [Transform], changed });
  }

  reset(): void {
    for (const field of this.fields) {
      field.clear();
      field.lastGoals = { entities: [], points: [] };
    }
    this.isNewMap = true;
  }

  updateFields(): void {
    const { work } = this.memory;
    const { shape, grid } = this.map;
    const revision = grid.memory.revision[0];
    const found = this.findGoals();
    const busy = this.fields.filter((field, number) => {
      const goals = found[number].points;
      if (this.hasRules3 && this.areUnrelated(field.lastGoals, found[number])) field.clear();
      field.lastGoals = found[number];
      if (goals.length === 0 || shape.width === 0) field.clear();
      else if (shape.isometric) throw notOrthogonal();
      else if (!field.next && !field.isUpToDate(revision, goals))
        field.begin(shape, { revision, goals: Float32Array.from(goals) });
      return field.next;
    });
    busy.forEach(({ next }, item) => work.set([next!.index, this.isNewMap ? WHOLE_BUDGET : next!.budget], 2 * item));
    this.simulation.pool.run(this.kernels.advanceFields, busy.length);
    busy.forEach((field, item) => (work[2 * item + 1] === 0 ? field.show() : field.next!.ticks++));
    if (this.hasRules3) for (const field of busy) field.markPending();
    this.isNewMap = false;
  }

  steer(): void {
    const { pool, selector, context } = this.simulation;
    const { header, crowdAreas, maxGoals } = this.memory;
    header.fill(0);
    this.fields.forEach(({ shown }, i) =>
      crowdAreas.fill(0n, i * maxGoals, i * maxGoals + (shown?.goals.length ?? 0) / 2),
    );
    pool.run(this.kernels.steerWalkers, selector.listChunks(WALKERS), context.table.rowCount);
    if (header[HEADER_BAD_FIELD]) for (const row of selector.borrow(WALKERS)) this.fieldOf(Navigate, row);
  }

  settle(): void {
    if (!this.memory.header[HEADER_MAY_SETTLE]) return;
    const { pool, selector, context, tickNumber } = this.simulation;
    const [chunks, { rowCount }] = [selector.listChunks(WALKERS), context.table];
    if (this.hasRules3) pool.run(this.settling.task, chunks, rowCount, tickNumber % SETTLE_PERIOD);
    else this.kernels.stopAtContacts(this.simulation.get(collisionPlugin).lists.count);
    pool.run(this.kernels.settleWalkers, chunks, rowCount);
  }

  /** Each field's goals. It also starts each field's `crowdReach` at the size of their colliders. */
  private findGoals(): Goals[] {
    const { selector, context } = this.simulation;
    const { table } = context;
    const { crowdReach } = this.memory;
    const positions = context.get(hierarchyPlugin);
    const found = this.fields.map((): Goals => ({ entities: [], points: [] }));
    const shaped = table.slotOf(Collider);
    crowdReach.fill(0);
    for (const row of selector.borrow(GOALS)) {
      const [x, y] = [positions.of(row, 0), positions.of(row, 1)];
      if (!Number.isFinite(x + y)) continue;
      const number = this.fieldOf(Goal, row);
      found[number].entities.push(table.handles[row]);
      found[number].points.push(x, y);
      if (table.has(row, shaped)) crowdReach[number] = Math.max(crowdReach[number], this.reachOf(row, x, y));
    }
    return found;
  }

  /** A generous bound on the field's distance at the edge of a goal's collider. */
  private reachOf(row: number, x: number, y: number): number {
    const { table } = this.simulation.context;
    const { grid } = this.map;
    const { radius, width, height, offsetX, offsetY } = table.slotOf(Collider).columns;
    const { scaleX, scaleY } = table.slotOf(table.has(row, table.slotOf(Child)) ? WorldTransform : Transform).columns;
    const size = radius[row] + width[row] + height[row] + Math.abs(offsetX[row]) + Math.abs(offsetY[row]);
    const cost = grid.width > 0 ? grid.read(COSTS, grid.cellAt(0, x, y), grid.cellAt(1, x, y)) || 1 : 1;
    return 2 * cost * size * Math.max(Math.abs(scaleX[row]), Math.abs(scaleY[row])) || 0;
  }

  /** Whether all of a field's goals have gone, and the new ones are not simply the same goals made again nearby. */
  private areUnrelated(before: Goals, now: Goals): boolean {
    if (before.entities.length === 0 || before.entities[0] === now.entities[0]) return false;
    const known = new Set(before.entities);
    if (now.entities.some((entity) => known.has(entity))) return false;
    const { tileWidth, tileHeight } = this.map.shape;
    const isNear = (i: number, j: number): boolean =>
      Math.abs(before.points[2 * i] - now.points[2 * j]) <= SAME_GOAL_CELLS * tileWidth &&
      Math.abs(before.points[2 * i + 1] - now.points[2 * j + 1]) <= SAME_GOAL_CELLS * tileHeight;
    return !before.entities.some((_, i) => now.entities.some((_, j) => isNear(i, j)));
  }

  private fieldOf(component: AnyComponent, row: number): number {
    const { table } = this.simulation.context;
    const number = table.slotOf(component).columns.field[row];
    if (number >= 0 && number < this.fields.length) return number;
    throw new ShoalError(
      'INVALID_VALUE',
      `${component.name}.field of entity ${table.handles[row]} is ${number}, but the fields are numbered from 0 to ` +
        `${this.fields.length - 1}. Raise "fields" in navigation.`,
    );
  }
}
