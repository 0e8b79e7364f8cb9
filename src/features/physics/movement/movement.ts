// Patterns into velocity, velocity into position, then confinement. It also keeps the paths that collision sweeps and
// walls stop (kernels/paths.ts), and which rows have jumped, so that drawing does not interpolate those.
import type { AnyComponent } from '../../../core/definitions/component.ts';
import { Filter } from '../../../core/entities/filter.ts';
import type { Entity } from '../../../core/entities/handles.ts';
import type { Store } from '../../../core/entities/store.ts';
import type { Slot, Table } from '../../../core/entities/table.ts';
import { warn } from '../../../core/errors.ts';
import { CHUNK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import type { Views } from '../../../core/memory/regions.ts';
import type { Simulation } from '../../../core/simulation.ts';
import { movementKernels, type MovementKernels } from '../../../generated/movement.ts';
import { Confine, Pattern, Transform, Velocity } from './components.ts';
import { CONFINE_WRAP } from './kernels/modes.ts';
import { movementMemory } from './memory.ts';
import { NonFiniteRows } from './non-finite.ts';

type Triple = [x: number, y: number, z: number];

/** A row with a path, as it was just before it wrapped. */
interface Wrap {
  row: number;
  end: Triple;
  path: Triple;
  jumped: number;
}

const STEERED = { all: [Pattern] };
const MOVERS = { all: [Transform], any: [Velocity, Confine] };

export class Movement {
  readonly nonFinite: NonFiniteRows;
  /** The rows with paths that have wrapped in this tick. A wall may yet stop them. */
  readonly wraps: Wrap[] = [];
  private readonly table: Table;
  private readonly memory: Views<typeof movementMemory>;
  private readonly kernels: MovementKernels;
  private readonly transform: Slot;
  private readonly movers: Filter;
  private readonly paths: Float32Array[];
  /** True from the first path of a tick until collision has followed them. */
  private readonly hasPaths = { value: false };
  /** The rows that `addPath` has named in this tick. */
  private readonly driven: number[] = [];
  /** Rows with a path that `Confine.destroy` has caught in this tick. */
  private readonly leavers: Entity[] = [];

  constructor(private readonly simulation: Simulation) {
    const { heap, table, schema } = simulation.context;
    this.table = table;
    this.memory = heap.get(movementMemory);
    this.kernels = heap.kernelsOf(movementKernels);
    this.transform = table.slotOf(Transform);
    this.movers = new Filter(heap, table, this.memory.movers).write(MOVERS);
    this.paths = [this.memory.movedX, this.memory.movedY, this.memory.movedZ];
    this.nonFinite = new NonFiniteRows(this.memory.nonFinite, table);
    // A watcher hears of each spawn, add, set, remove and destroy that touches its components.
    simulation.store.watch({ changes: [Transform], onlyWhile: this.hasPaths, changed: this.onTransformChanged });
    if (!schema.game.bounds) warnOfConfine(simulation.store);
  }

  /** Makes the colliders that have this component keep their paths, so that walls can stop them. */
  recordPathsOf(component: AnyComponent): void {
    const { word, bit } = this.table.slotOf(component);
    this.memory.stoppedByWalls[word] |= bit;
  }

  move(): void {
    const { table, kernels } = this;
    const { pool, selector, edits } = this.simulation;
    // A phase: list the chunks of rows that may match, and have every thread call a kernel on its share of them.
    pool.run(kernels.steerChunk, selector.listChunks(STEERED), table.rowCount);
    pool.run(kernels.moveChunk, this.movers.listChunks(SYSTEM_CHUNK_ROWS), table.rowCount);
    this.finishPaths();
    edits.destroyMarked(this.sparesRow);
  }

  /** For a guess, which destroys nothing. */
  moveRow(row: number): void {
    this.kernels.moveAlone(row);
    this.finishPaths();
    this.simulation.edits.destroyMarked(() => this.wrapIfItShould(row) || true);
  }

  private finishPaths(): void {
    this.hasPaths.value = this.memory.movedChunks.includes(1);
    while (this.driven.length > 0) this.kernels.markArrival(this.driven.pop()!);
  }

  /** Whether a marked row is not to be destroyed now: it wraps, or collision has yet to follow its path. */
  private readonly sparesRow = (row: number): boolean => {
    if (this.wrapIfItShould(row)) return true;
    const isFollowed = this.hasPaths.value && this.kernels.keepsPath(row);
    if (isFollowed) this.leavers.push(this.table.handles[row]);
    return isFollowed;
  };

  /** A row with a path is destroyed only if it is still out of bounds, since a wall may have stopped it. */
  destroyLeavers(): void {
    if (this.leavers.length === 0) return;
    for (const entity of this.leavers.splice(0)) {
      const row = this.table.rowOf(entity);
      if (row >= 0 && this.kernels.isOutOfBounds(row)) this.simulation.edits.destroy(row);
    }
  }

  teleport(row: number, values: readonly number[]): void {
    this.simulation.edits.set(row, this.transform, values);
    this.forgetPath(row);
    this.markJump(row);
  }

  /** Keeps drawing from interpolating the row's next move. */
  markJump(row: number): void {
    this.memory.jumped[row] = 1;
  }

  /** For a wrap that a wall has undone. */
  forgetJump({ row, jumped }: Wrap): void {
    this.memory.jumped[row] = jumped;
  }

  /** Turns a row by other means than its spin. `addPath` must follow, for a row with a collider. */
  turnTo(row: number, angle: number): void {
    this.kernels.addOffsetToPath(row, -1);
    this.transform.columns.rotation[row] = angle;
    this.kernels.addOffsetToPath(row, 1);
  }

  /** Tells collision how far a row has moved by other means than its velocity. */
  addPath(row: number, dx: number, dy: number): void {
    this.memory.movedX[row] += dx;
    this.memory.movedY[row] += dy;
    this.driven.push(row);
    this.memory.movedChunks[Math.floor(row / CHUNK_ROWS)] = 1;
    this.hasPaths.value = true;
  }

  /** Paths are not saved, so a later tick must find none. In a guess, only one row has any. */
  forgetPaths(onlyRow?: number): void {
    const { rowCount } = this.table;
    if (onlyRow !== undefined) this.forgetPath(onlyRow);
    else if (this.hasPaths.value)
      this.simulation.pool.run(this.kernels.clearPaths, Math.ceil(rowCount / CHUNK_ROWS), rowCount);
    if (this.wraps.length > 0) this.wraps.length = 0;
    if (this.hasPaths.value) this.memory.movedChunks.fill(0);
    this.hasPaths.value = false;
  }

  /** A row that is put somewhere did not travel there, so nothing is swept on the way. */
  forgetPath(row: number): void {
    for (const axis of this.paths) if (axis[row] !== 0) axis[row] = 0;
  }

  private readonly onTransformChanged = (row: number, set?: readonly number[]): void => {
    if (set === undefined || (this.memory.hasOldPaths && givesPosition(set))) return this.forgetPath(row);
    for (let axis = 0; axis < 3; axis++) if (!Number.isNaN(set[axis])) this.paths[axis][row] = 0;
  };

  private wrapIfItShould(row: number): boolean {
    if (this.table.slotOf(Confine).columns.mode[row] !== CONFINE_WRAP) return false;
    const { x, y, z } = this.transform.columns;
    const path = this.paths.map((axis) => axis[row]) as Triple;
    this.wraps.push({ row, end: [x[row], y[row], z[row]], path, jumped: this.memory.jumped[row] });
    this.kernels.confineRow(row);
    this.kernels.markArrival(row);
    return true;
  }
}

/** The first three fields of `Transform` are its position, and NaN stands for a field that is left as it is. */
export function givesPosition(values: readonly number[]): boolean {
  return !Number.isNaN(values[0]) || !Number.isNaN(values[1]) || !Number.isNaN(values[2]);
}

function warnOfConfine(store: Store): void {
  let warned = false;
  const changed = (): void => {
    if (!warned) warn('Confine does nothing, because the game has no "bounds".');
    warned = true;
  };
  store.watch({ changes: [Confine], changed });
}
