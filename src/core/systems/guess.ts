// A guess runs the schedule on one row, between ticks, and is then undone. A step takes part by having `runOnRow`.
import type { Table } from '../entities/table.ts';
import type { Row } from '../entities/handles.ts';
import { wordsOf } from '../memory/words.ts';

export class Guess {
  /** For each row that may be changed, the word that it had in each column. */
  private readonly kept = new Map<number, number[]>();
  private readonly columns: Int32Array[];

  constructor(
    table: Table,
    readonly row: Row,
    /** The tick that is being guessed at. */
    public tickNumber: number,
  ) {
    this.columns = table.slots.flatMap(({ arrays }) => arrays.map(wordsOf));
    this.keep(row);
  }

  /** A step calls this before it writes the components of any other row. */
  keep(row: number): void {
    if (!this.kept.has(row))
      this.kept.set(
        row,
        this.columns.map((column) => column[row]),
      );
  }

  undo(): void {
    this.kept.forEach((words, row) => this.columns.forEach((column, i) => (column[row] = words[i])));
  }
}
