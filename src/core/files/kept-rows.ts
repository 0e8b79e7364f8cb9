// A free row holds nothing that a later tick can read, so a snapshot's arrays by row leave the free ones out.

export class KeptRows {
  /** How many rows are kept. */
  readonly count: number;
  /** Those rows, ascending. There is no list when all are kept. */
  readonly list: Uint32Array | undefined;

  /** `free` are different rows, all below `rowCount`. */
  constructor(
    readonly rowCount: number,
    free: Uint32Array,
  ) {
    this.count = rowCount - free.length;
    if (free.length === 0) return;
    const isFree = new Uint8Array(rowCount);
    for (let i = 0; i < free.length; i++) isFree[free[i]] = 1;
    this.list = new Uint32Array(this.count);
    for (let row = 0, next = 0; row < rowCount; row++) if (isFree[row] === 0) this.list[next++] = row;
  }

  /** The kept rows' elements. It is `byRow` itself if all are kept, and otherwise `out`. */
  pack(byRow: Int32Array, out?: Int32Array): Int32Array {
    const { list } = this;
    if (!list) return byRow;
    out ??= new Int32Array(list.length);
    for (let i = 0; i < list.length; i++) out[i] = byRow[list[i]];
    return out;
  }

  /** The reverse, with zeros for the free rows. */
  unpack(packed: Int32Array): Int32Array {
    const { list } = this;
    if (!list) return packed;
    const byRow = new Int32Array(this.rowCount);
    for (let i = 0; i < list.length; i++) byRow[list[i]] = packed[i];
    return byRow;
  }
}
