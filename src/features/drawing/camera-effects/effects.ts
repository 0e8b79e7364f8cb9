// Limits depend on the size of the page's view, which a tick must not know. So they, and the shake, change a frame's
// shot and never the camera's entity.
import type { Table } from '../../../core/entities/table.ts';
import { pow } from '../../../core/math/exponentials.ts';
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
const AXES = [
  { axis: 'x', side: 'width', min: 'minX', max: 'maxX' },
  { axis: 'y', side: 'height', min: 'minY', max: 'maxY' },
] as const;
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
  /**
   * From the camera's entity to the middle of the view. A smoothed entity trails its target wherever that is, while the
   * view must trail the nearest point that the limits allow. Otherwise it would stand still until the entity caught up.
   */
  private readonly offset = { x: 0, y: 0 };
  /** The tick of the previous frame. */
  private aimedAt = 0;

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

  aim(row: number, shot: Shot, viewport: Viewport, cut: boolean): void {
    const { table } = this;
    const [snap, limits, child] = [CameraSnap, CameraLimits, Child].map((each) => table.slotOf(each));
    const target = table.has(row, child) ? undefined : this.targetOf(row);
    // The frame that follows `setup` comes before any tick.
    if (table.has(row, snap)) Object.assign(shot, target);
    const kept = target && !cut ? this.smoothedShare(row) : undefined;
    this.aimedAt = this.simulation.tickNumber;

    for (const { axis, side, min, max } of AXES) {
      const half = viewport[side] / 2 / shot.zoom;
      const limited = (at: number): number =>
        table.has(row, limits) ? within(at, half, limits.columns[min][row], limits.columns[max][row]) : at;
      const lead =
        kept === undefined ? 0 : (limited(target![axis]) - target![axis]) * (1 - kept) + this.offset[axis] * kept;
      const steady = limited(shot[axis] + lead);
      this.offset[axis] = steady - shot[axis];
      shot[axis] = limited(steady + this.shakeOf(row, axis) / shot.zoom);
    }
  }

  /** How much of its way to its target a smoothed camera has still to go, of what it had at the previous frame. */
  private smoothedShare(row: number): number | undefined {
    const { tickNumber, context } = this.simulation;
    const smoothing = this.table.slotOf(Camera).columns.smoothing[row];
    if (!(smoothing > 0)) return undefined;
    return pow(smoothing / (smoothing + context.schema.dt), Math.max(tickNumber - this.aimedAt, 0));
  }

  /** In view units. */
  private shakeOf(row: number, axis: 'x' | 'y'): number {
    const shake = this.table.slotOf(CameraShake);
    const { strength, seconds, frequency } = shake.columns;
    if (!this.table.has(row, shake) || !(seconds[row] > 0)) return 0;
    const phase = 2 * frequency[row] * this.simulation.tickNumber * this.simulation.context.schema.dt;
    // Each axis has its own pace, or the picture would go to and fro along one line.
    return strength[row] * (axis === 'x' ? swing(0, phase) : swing(1, 0.77 * phase));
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
