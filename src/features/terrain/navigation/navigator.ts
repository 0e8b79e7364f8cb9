// The built-in `navigation`: bring the fields on by a tick's work, then steer. After `collision`, walkers settle.
import type { AnyComponent } from '../../../core/definitions/component.ts';
import { ShoalError } from '../../../core/errors.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { navigationKernels, type NavigationKernels } from '../../../generated/navigation.ts';
import { collisionPlugin } from '../../physics/collision/index.ts';
import { hierarchyPlugin } from '../../physics/hierarchy/index.ts';
import { Transform } from '../../physics/movement/components.ts';
import { givesPosition } from '../../physics/movement/movement.ts';
import { notOrthogonal } from '../tilemap/grid.ts';
import type { MapState } from '../tilemap/state.ts';
import { Goal, Navigate } from './components.ts';
import { FlowField, WHOLE_BUDGET } from './flow-field.ts';
import { HEADER_BAD_FIELD, HEADER_MAY_SETTLE, WALKING } from './kernels/format.ts';
import { navigationMemory, type NavigationLimits } from './memory.ts';

const GOALS = { all: [Goal, Transform] };
const WALKERS = { all: [Navigate] };

export class Navigator {
  readonly fields: readonly FlowField[];
  readonly kernels: NavigationKernels;
  /** A new map's fields are finished in its first tick, so that a level does not start with its walkers lost. */
  isNewMap = true;
  readonly memory: Views<typeof navigationMemory>;
  private readonly goals: number[][];

  constructor(
    private readonly simulation: Simulation,
    readonly map: MapState,
    { clearance }: NavigationLimits,
  ) {
    const { heap, table } = simulation.context;
    this.memory = heap.get(navigationMemory);
    this.kernels = heap.kernelsOf(navigationKernels);
    this.fields = clearance.map((radius, number) => new FlowField(number, radius, this.memory, this.kernels));
    this.goals = clearance.map(() => []);
    map.watchers.push({ changed() {}, replaced: () => this.reset() });
    // One that has settled and is then put elsewhere has its way to go again.
    const walkers = table.slotOf(Navigate);
    const changed = (row: number, set?: readonly number[]): void => {
      if (set && givesPosition(set) && table.has(row, walkers)) walkers.columns.state[row] = WALKING;
    };
    simulation.store.watch({ changes: [Transform], changed });
  }

  reset(): void {
    for (const field of this.fields) field.clear();
    this.isNewMap = true;
  }

  updateFields(): void {
    const { work } = this.memory;
    const { shape, grid } = this.map;
    const revision = grid.memory.revision[0];
    this.findGoals();
    const busy = this.fields.filter((field, number) => {
      const goals = this.goals[number];
      if (goals.length === 0 || shape.width === 0) field.clear();
      else if (shape.isometric) throw notOrthogonal();
      else if (!field.next && !field.isUpToDate(revision, goals))
        field.begin(shape, { revision, goals: Float32Array.from(goals) });
      return field.next;
    });
    busy.forEach(({ next }, item) => work.set([next!.index, this.isNewMap ? WHOLE_BUDGET : next!.budget], 2 * item));
    this.simulation.pool.run(this.kernels.advanceFields, busy.length);
    busy.forEach((field, item) => (work[2 * item + 1] === 0 ? field.show() : field.next!.ticks++));
    this.isNewMap = false;
  }

  steer(): void {
    const { pool, selector, context } = this.simulation;
    const { header } = this.memory;
    header.fill(0);
    pool.run(this.kernels.steerWalkers, selector.listChunks(WALKERS), context.table.rowCount);
    if (header[HEADER_BAD_FIELD]) for (const row of selector.borrow(WALKERS)) this.fieldOf(Navigate, row);
  }

  settle(): void {
    if (!this.memory.header[HEADER_MAY_SETTLE]) return;
    this.kernels.settleWalkers(
      this.simulation.get(collisionPlugin).lists.count,
      this.simulation.context.table.rowCount,
    );
  }

  private findGoals(): void {
    const { selector, context } = this.simulation;
    const positions = context.get(hierarchyPlugin);
    for (const goals of this.goals) goals.length = 0;
    for (const row of selector.borrow(GOALS)) {
      const [x, y] = [positions.of(row, 0), positions.of(row, 1)];
      if (Number.isFinite(x + y)) this.goals[this.fieldOf(Goal, row)].push(x, y);
    }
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
