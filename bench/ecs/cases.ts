// The five cases of noctjs/ecs-benchmark, and a movement system, as each library must implement them.
//
// packed      1,000 entities with A to E. Five systems, each adding 1 to one component's value.
// simple      1,000 each of (A, B), (A, B, C), (A, B, C, D) and (A, B, C, E). Systems swap A with B, C with D, C with E.
// fragmented  100 entities for each of 26 components, all with Data too. One system adds 1 to Data, and one to Z.
// cycle       1,000 entities with A. Each spawns an entity with B, then all of those are destroyed.
// addRemove   1,000 entities with A. Each gains B, then each loses it.
//
// The original doubles where these add 1. A doubled float is infinite after 128 calls, and then proves nothing.

export interface Workload {
  run(): void;
  /** A number that is the same in every library after the same calls. */
  checksum(): number;
}

export type CaseName = 'packed' | 'simple' | 'fragmented' | 'cycle' | 'addRemove' | 'movement';
export type Library = Record<CaseName, (entities: number) => Workload | Promise<Workload>>;

export const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
/** Components, by index, of each quarter of `simple`. Component i starts with the value i. */
export const ARCHETYPES = [
  [0, 1],
  [0, 1, 2],
  [0, 1, 2, 3],
  [0, 1, 2, 4],
];
export const SWAPS = [
  [0, 1],
  [2, 3],
  [2, 4],
];
export const DT = 1 / 60;

/** Weighs each list differently, so that a swap between two of them shows. */
export function checksumOf(lists: number[][]): number {
  return lists.reduce((total, list, i) => total + (i + 1) * list.reduce((sum, value) => sum + value, list.length), 0);
}
