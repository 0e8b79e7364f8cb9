// A feature that keeps something derived from components is told when they are added, set or removed.
import type { AnyComponent } from '../definitions/component.ts';
import type { Table } from './table.ts';

/** A watcher should only take note: a new row's fields may be written after the watcher has been told. */
export interface Watcher {
  /** The watcher is told of changes to these components, once for each word of the mask that has some of them. */
  readonly changes: readonly AnyComponent[];
  /** Narrows that to the rows that have, or have just lost, any of these components. */
  readonly onRowsWith?: readonly AnyComponent[];
  /** The watcher is not told while this flag is false, which saves a call for each spawn and destroy. */
  readonly onlyWhile?: { readonly value: boolean };
  /** For a `set`, `values` is in field order, with NaN for the fields that were left. */
  changed(row: number, values?: readonly number[]): void;
}

/** A watcher's interest in one word of a mask. */
interface Watch {
  readonly bits: number;
  /** This word of `onRowsWith`, and all its words if any other has a bit. */
  readonly rowBits: number;
  readonly rowMask: Int32Array | undefined;
  readonly onlyWhile: { readonly value: boolean };
  readonly changed: Watcher['changed'];
}

export class Watchers {
  /** The mask of what the row has just lost. It is empty at other times. */
  private readonly lost: Int32Array;
  /** The components that any watcher names. */
  private readonly watchedBits: Int32Array;
  private readonly watches: Watch[][];

  constructor(private readonly table: Table) {
    this.lost = new Int32Array(table.maskWords);
    this.watchedBits = new Int32Array(table.maskWords);
    this.watches = Array.from(this.lost, () => []);
  }

  add({ changes, onRowsWith = changes, onlyWhile = { value: true }, changed }: Watcher): void {
    const rowMask = this.maskOf(onRowsWith);
    this.maskOf(changes).forEach((bits, word) => {
      const isWider = rowMask.some((others, i) => i !== word && others !== 0);
      const watch = { bits, rowBits: rowMask[word], rowMask: isWider ? rowMask : undefined, onlyWhile, changed };
      if (bits !== 0) this.watches[word].push(watch);
      this.watchedBits[word] |= bits | rowMask[word];
    });
  }

  /** `bits` are the components in that word of the row's mask that have changed. */
  notify(row: number, word: number, bits: number, values?: readonly number[]): void {
    if (bits & this.watchedBits[word]) this.tell(row, word, bits, values);
  }

  /** All that the row has is new. */
  notifySpawned(row: number): void {
    const { masks, maskWords, rowStride } = this.table;
    for (let word = 0; word < maskWords; word++) this.notify(row, word, masks[word * rowStride + row]);
  }

  notifyRemoved(row: number, word: number, bit: number): void {
    if ((bit & this.watchedBits[word]) === 0) return;
    this.lost[word] = bit;
    this.tell(row, word, bit);
    this.lost[word] = 0;
  }

  /** Call it as each word of a row's mask is cleared. Unless all these calls return 0, `notifyDestroyed` must follow. */
  noteLoss(word: number, bits: number): number {
    return (this.lost[word] = bits & this.watchedBits[word]);
  }

  notifyDestroyed(row: number): void {
    const { lost } = this;
    for (let word = 0; word < lost.length; word++) this.notify(row, word, lost[word]);
    for (let word = 0; word < lost.length; word++) lost[word] = 0;
  }

  /** Apart from its callers, so that their test is inlined where nothing is watched. */
  private tell(row: number, word: number, bits: number, values?: readonly number[]): void {
    const watches = this.watches[word];
    const hasOrHad = this.table.masks[word * this.table.rowStride + row] | this.lost[word];
    for (let i = 0; i < watches.length; i++) {
      const watch = watches[i];
      if ((bits & watch.bits) === 0 || !watch.onlyWhile.value) continue;
      if (hasOrHad & watch.rowBits || (watch.rowMask && this.hasOrHadAny(row, watch.rowMask)))
        watch.changed(row, values);
    }
  }

  private hasOrHadAny(row: number, mask: Int32Array): boolean {
    const { masks, rowStride } = this.table;
    for (let word = 0; word < mask.length; word++) {
      if ((masks[word * rowStride + row] | this.lost[word]) & mask[word]) return true;
    }
    return false;
  }

  private maskOf(components: readonly AnyComponent[]): Int32Array {
    const mask = new Int32Array(this.table.maskWords);
    for (const { word, bit } of components.map((component) => this.table.slotOf(component))) mask[word] |= bit;
    return mask;
  }
}
