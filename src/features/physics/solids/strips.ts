// Cuts the solids into strips of about equal numbers, which kernels/strips.ts shares out to the threads.
// The order of the response follows from the cuts, so they depend only on the rows as they are now.
import type { Columns } from '../../../core/definitions/fields.ts';
import type { Table } from '../../../core/entities/table.ts';
import type { Views } from '../../../core/memory/regions.ts';
import { Collider, Solid } from '../collision/components.ts';
import { Static, Transform } from '../movement/components.ts';
import { MAX_STRIPS } from './kernels/format.ts';
import type { solidsMemory } from './memory.ts';

const SAMPLES = 512;
/** A strip has at least about this many solids. */
const STRIP_SOLIDS = 512;
/** Contacts are found in order of z and then y. Cuts along those axes keep a strip's contacts together in memory. */
const AXIS_WEIGHTS = [1, 2, 3];

export class Strips {
  count = 1;
  axis = 0;
  private sampled = 0;
  private readonly rows = new Uint32Array(SAMPLES);
  private readonly samples: Float32Array[];
  private readonly positions: Float32Array[];
  private readonly collider: Columns<typeof Collider.fields>;
  private readonly required: number;
  private readonly tested: number;

  constructor(
    private readonly table: Table,
    private readonly memory: Views<typeof solidsMemory>,
    dimensions: number,
  ) {
    const { x, y, z } = table.slotOf(Transform).columns as Columns<typeof Transform.fields>;
    this.positions = [x, y, z].slice(0, dimensions);
    this.samples = this.positions.map(() => new Float32Array(SAMPLES));
    this.collider = table.slotOf(Collider).columns as typeof this.collider;
    this.required = table.bitsOf(Transform, Collider, Solid);
    this.tested = this.required | table.bitsOf(Static);
  }

  cut(): void {
    const { table, rows, memory } = this;
    // An odd step samples every kind, in a game that spawns two or four kinds in turn.
    const step = Math.ceil(table.rowCount / SAMPLES) | 1;
    let found = 0;
    for (let row = 0; row < table.rowCount; row += step) {
      if ((table.masks[row] & this.tested) === this.required) rows[found++] = row;
    }
    this.count = Math.min(Math.max(Math.floor((found * step) / STRIP_SOLIDS), 1), MAX_STRIPS, found || 1);
    memory.cuts.fill(Infinity);
    if (this.count > 1) {
      const sorted = this.sortAlongWidestAxis(found);
      for (let i = 1; i < this.count; i++) memory.cuts[i - 1] = sorted[Math.floor((i * found) / this.count)];
    }
    for (let i = 0; i < memory.coarseCuts.length; i++) memory.coarseCuts[i] = memory.cuts[8 * i + 7];
    this.sampled = found;
  }

  /** The width of a typical solid at the latest cut, or 0. */
  typicalWidth(): number {
    const { radius, width, height } = this.collider;
    const { scaleX } = this.table.slotOf(Transform).columns;
    const widthOf = (row: number): number =>
      Math.abs((2 * radius[row] + Math.max(width[row], height[row])) * scaleX[row]);
    return Float32Array.from(this.rows.subarray(0, this.sampled), widthOf).sort()[this.sampled >> 1] || 0;
  }

  private sortAlongWidestAxis(found: number): Float32Array {
    let widest = -1;
    this.axis = 0;
    this.samples.forEach((samples, axis) => {
      for (let i = 0; i < found; i++) samples[i] = this.positions[axis][this.rows[i]] || 0;
      samples.subarray(0, found).sort();
      const spread = (samples[Math.floor(0.75 * found)] - samples[Math.floor(0.25 * found)]) * AXIS_WEIGHTS[axis];
      if (spread > widest) [widest, this.axis] = [spread, axis];
    });
    return this.samples[this.axis];
  }
}
