// A group is a set of entities that the same clients get: those of one cell, those for everyone, or those for one
// owner. Each has a bit for every viewer that watches it, so one look at an entity's group tells all who need its news.
// A frame visits thousands of groups in no order, so they are numbers into flat arrays, which stay in the cache.

/** The group of rows that are not replicated. Nobody watches it, and it lists no members. */
export const NOWHERE = 0;
export const EVERYONE = 1;

const NO_ROW = -1;
const NO_BOUNDS = [-Infinity, -Infinity, Infinity, Infinity];

/** Where a group that can be forgotten is listed. */
export interface Address {
  readonly directory: Map<number, number>;
  readonly key: number;
}

export class Groups {
  /** By row, its group now and before this frame. */
  readonly of: Int32Array;
  readonly before: Int32Array;
  /** `words` words for each group, with a bit for each viewer: now, and before this frame. */
  watchers = new Int32Array(0);
  watchersBefore = new Int32Array(0);
  words = 1;
  /** Those whose watchers have changed in this frame. One may be listed more than once. */
  readonly rewatched: number[] = [];
  /** For each group, the least x and y and the greatest x and y at which a member stays. */
  private bounds = new Float64Array(0);
  private readonly addresses: (Address | undefined)[] = [];
  /** Members are linked lists of rows. */
  private readonly firsts: number[] = [];
  private readonly nexts: Int32Array;
  private readonly previous: Int32Array;
  private readonly emptied: number[] = [];
  private readonly free: number[] = [];

  constructor(capacity: number) {
    [this.of, this.before, this.nexts, this.previous] = [0, 1, 2, 3].map(() => new Int32Array(capacity));
    this.create(undefined, NO_BOUNDS);
    this.create(undefined, NO_BOUNDS);
  }

  create(address: Address | undefined, bounds: readonly number[] = NO_BOUNDS): number {
    const group = this.free.pop() ?? this.addresses.length;
    if (group * 4 === this.bounds.length) this.resize(group * 2 + 64, this.words);
    this.bounds.set(bounds, group * 4);
    this.addresses[group] = address;
    this.firsts[group] = NO_ROW;
    address?.directory.set(address.key, group);
    return group;
  }

  addressOf(group: number): Address | undefined {
    return this.addresses[group];
  }

  contains(group: number, x: number, y: number): boolean {
    const { bounds } = this;
    const at = group * 4;
    return x >= bounds[at] && y >= bounds[at + 1] && x <= bounds[at + 2] && y <= bounds[at + 3];
  }

  move(row: number, to: number): void {
    const { firsts, nexts, previous } = this;
    const from = this.of[row];
    this.of[row] = to;
    if (from !== NOWHERE) {
      if (nexts[row] !== NO_ROW) previous[nexts[row]] = previous[row];
      if (previous[row] !== NO_ROW) nexts[previous[row]] = nexts[row];
      else if ((firsts[from] = nexts[row]) === NO_ROW) this.emptied.push(from);
    }
    if (to === NOWHERE) return;
    previous[row] = NO_ROW;
    if ((nexts[row] = firsts[to]) !== NO_ROW) previous[firsts[to]] = row;
    firsts[to] = row;
  }

  forEachMember(group: number, visit: (row: number) => void): void {
    for (let row = this.firsts[group]; row !== NO_ROW; row = this.nexts[row]) visit(row);
  }

  setWatched(group: number, viewer: number, isWatched: boolean): void {
    if (viewer >> 5 >= this.words) this.resize(this.bounds.length / 4, (viewer >> 5) + 1);
    const at = group * this.words + (viewer >> 5);
    const word = isWatched ? this.watchers[at] | (1 << viewer) : this.watchers[at] & ~(1 << viewer);
    if (word !== this.watchers[at]) this.rewatched.push(group);
    this.watchers[at] = word;
  }

  /** Makes the present watchers those of the frame before, and forgets the groups that have neither those nor members. */
  settle(): void {
    const { watchers, watchersBefore, words } = this;
    for (const group of this.rewatched.concat(this.emptied)) {
      let anyWatcher = 0;
      for (let at = group * words; at < (group + 1) * words; at++) anyWatcher |= watchersBefore[at] = watchers[at];
      const address = anyWatcher === 0 && this.firsts[group] === NO_ROW && this.addresses[group];
      if (!address) continue;
      address.directory.delete(address.key);
      this.addresses[group] = undefined;
      this.free.push(group);
    }
    this.rewatched.length = this.emptied.length = 0;
  }

  private resize(groupCount: number, words: number): void {
    const bounds = new Float64Array(groupCount * 4);
    bounds.set(this.bounds);
    [this.watchers, this.watchersBefore] = [this.watchers, this.watchersBefore].map((old) => {
      const masks = new Int32Array(groupCount * words);
      old.forEach((word, at) => (masks[Math.floor(at / this.words) * words + (at % this.words)] = word));
      return masks;
    });
    [this.bounds, this.words] = [bounds, words];
  }
}
