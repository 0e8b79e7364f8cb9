// The pairs with events that are touching, and those that began and ended. Only the world's own thread reads them, so
// they live outside the shared buffer, and take only the room that they need.
import { ROW_MASK } from '../../../core/kernels/constants.ts';

/** Pairs of entities, ordered by their rows. */
export class PairList {
  count = 0;
  entityA = new Uint32Array(0);
  entityB = new Uint32Array(0);

  /** Empties it, and makes room for `most` pairs. */
  clear(most = 0): void {
    this.count = 0;
    if (most > this.entityA.length)
      [this.entityA, this.entityB] = [new Uint32Array(2 * most), new Uint32Array(2 * most)];
  }

  add(a: number, b: number): void {
    this.entityA[this.count] = a;
    this.entityB[this.count++] = b;
  }
}

export class PairEvents {
  touching = new PairList();
  readonly began = new PairList();
  readonly ended = new PairList();
  private spare = new PairList();

  /** Takes a pass's pairs, each as two neighbouring words of `pairs`, and merges them with the last pass's. */
  update(pairs: Uint32Array, count: number): void {
    const { touching: before, spare: now, began, ended } = this;
    now.clear(count);
    began.clear(count);
    ended.clear(before.count);
    let old = 0;
    for (let i = 0; i < count; i++) {
      const a = pairs[2 * i];
      const b = pairs[2 * i + 1];
      let continues = false;
      for (; old < before.count; old++) {
        const oldA = before.entityA[old];
        const oldB = before.entityB[old];
        if (((oldA & ROW_MASK) - (a & ROW_MASK) || (oldB & ROW_MASK) - (b & ROW_MASK)) > 0) break;
        if (oldA === a && oldB === b) continues = true;
        else ended.add(oldA, oldB);
      }
      if (!continues) began.add(a, b);
      now.add(a, b);
    }
    for (; old < before.count; old++) ended.add(before.entityA[old], before.entityB[old]);
    this.touching = now;
    this.spare = before;
  }

  /** Forgets the pairs that were touching, so that they never end. */
  forget(): void {
    for (const list of [this.touching, this.began, this.ended]) list.clear();
  }
}
