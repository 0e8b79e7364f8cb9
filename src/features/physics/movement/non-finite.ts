// A position written straight into a column can be NaN or infinite. Kernels leave such a row out, and note it here.
import type { Table } from '../../../core/entities/table.ts';
import { warn } from '../../../core/errors.ts';
import { ROW_MASK } from '../../../core/kernels/constants.ts';

/** The most warnings that a world gives. One bad value tends to spread to many entities. */
const MAX_WARNINGS = 8;

export class NonFiniteRows {
  private readonly warned = new Set<number>();

  constructor(
    private readonly noted: Int32Array,
    private readonly table: Table,
  ) {}

  /** Warns of what the last phases noted, once for each entity. */
  report(): void {
    if (this.noted[0] === 0) return;
    const row = ROW_MASK + 1 - this.noted[0];
    const entity = this.table.handles[row];
    this.noted[0] = 0;
    if (this.warned.has(entity) || this.warned.size === MAX_WARNINGS) return;
    this.warned.add(entity);
    warn(
      `entity ${entity} (row ${row}) has a position or size that is not finite, so it neither collides nor is drawn.`,
    );
  }
}
