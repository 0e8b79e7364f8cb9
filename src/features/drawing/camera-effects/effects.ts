// Limits depend on the size of the page's view, which a tick must not know. So they, and the shake, change a frame's
// shot and never the camera's entity.
import type { Table } from '../../../core/entities/table.ts';
import { mix, unitFromHash } from '../../../core/math/random.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { Child } from '../../physics/hierarchy/components.ts';
import { hierarchyPlugin } from '../../physics/hierarchy/index.ts';
import { Transform } from '../../physics/movement/components.ts';
import { movementPlugin } from '../../physics/movement/index.ts';
import { Camera } from '../view/components.ts';
import type { Point2, Shot, Viewport } from '../view/projection.ts';
import { CameraLimits, CameraShake, CameraSnap } from './components.ts';

const SHAKING = { all: [CameraShake] };
const SNAPPING = { all: [CameraSnap, Camera, Transform], none: [Child] };

/** Smooth noise from −1 to 1. It changes sides at each whole number, so that no shake comes out weak by chance. */
function swing(axis: number, phase: number): number {
  const peak = (turn: number): number => (turn & 1 ? 1 : -1) * (0.4 + 0.6 * unitFromHash(mix(axis, turn)));
  const [turn, along] = [Math.floor(phase), phase % 1];
  return peak(turn) + (peak(turn + 1) - peak(turn)) * along * along * (3 - 2 * along);
}

/** A view that is larger than its limits is centred on them. */
function within(middle: number, half: number, min: number, max: number): number {
  return max - min < 2 * half ? (min + max) / 2 : Math.min(Math.max(middle, min + half), max - half);
}

export class CameraEffects {
  private readonly table: Table;

  constructor(private readonly simulation: Simulation) {
    this.table = simulation.context.table;
  }

  calmDown(): void {
    const { strength, seconds } = this.table.slotOf(CameraShake).columns;
    for (const row of this.simulation.selector.borrow(SHAKING)) {
      const left = Math.max(seconds[row] - this.simulation.context.schema.dt, 0);
      strength[row] = left > 0 ? (strength[row] * left) / seconds[row] : 0;
      seconds[row] = left;
    }
  }

  snap(): void {
    const { selector, edits } = this.simulation;
    if (selector.listChunks(SNAPPING) === 0) return;
    for (const row of selector.borrow(SNAPPING)) {
      const target = this.targetOf(row);
      if (!target) continue;
      this.simulation.get(movementPlugin).teleport(row, Transform.list.parse(target));
      edits.remove(row, this.table.slotOf(CameraSnap));
    }
  }

  aim(row: number, shot: Shot, { width, height }: Viewport): void {
    const { table } = this;
    const [snap, limits, shake, child] = [CameraSnap, CameraLimits, CameraShake, Child].map((each) =>
      table.slotOf(each),
    );
    // The frame that follows `setup` comes before any tick.
    if (table.has(row, snap) && !table.has(row, child)) Object.assign(shot, this.targetOf(row));
    if (table.has(row, limits)) {
      const { minX, minY, maxX, maxY } = limits.columns;
      shot.x = within(shot.x, width / 2 / shot.zoom, minX[row], maxX[row]);
      shot.y = within(shot.y, height / 2 / shot.zoom, minY[row], maxY[row]);
    }
    const { strength, seconds, frequency } = shake.columns;
    if (!table.has(row, shake) || !(seconds[row] > 0)) return;
    const phase = 2 * frequency[row] * this.simulation.tickNumber * this.simulation.context.schema.dt;
    shot.x += (swing(0, phase) * strength[row]) / shot.zoom;
    // Another pace, or the picture would go to and fro along one line.
    shot.y += (swing(1, 0.77 * phase) * strength[row]) / shot.zoom;
  }

  private targetOf(camera: number): Point2 | undefined {
    const { table } = this;
    const row = table.rowOf(table.slotOf(Camera).columns.follow[camera]);
    if (row < 0 || !table.has(row, table.slotOf(Transform))) return undefined;
    const positions = this.simulation.context.get(hierarchyPlugin);
    const [x, y] = [positions.of(row, 0), positions.of(row, 1)];
    return Number.isFinite(x + y) ? { x, y } : undefined;
  }
}
