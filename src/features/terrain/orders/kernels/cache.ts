// A cache that all threads fill during a phase, without locks: entries are only added, and are complete before another
// thread can find them. Two threads may work out the same entry at once. When a cache is full, the plans that needed
// more room are dropped, and the world's own thread empties it and has them made again. So no result depends on it.
import { at, getInt, setInt } from '../../../../core/kernels/rows';
import { orders } from '../../../../generated/layout';
import { CACHE_CHAINS, CACHE_HEADER_BYTES } from './format';

@unmanaged
class Entry {
  next: usize;
  first: i32;
  second: i32;
  third: i32;
}

/** Keeps each entry's values on whole cache lines. */
const ENTRY_BYTES = 64;

// @inline
function chainOf(cache: usize, first: i32, second: i32, third: i32): usize {
  const hash = ((first * 0x2c1b3c6d + second) * 0x297a2d39 + (third >> 20)) * 0x2c1b3c6d;
  return at(cache + 64, (hash >>> 16) & (CACHE_CHAINS - 1));
}

/** The values that are kept under a key of three words, or 0. */
export function findEntry(cache: usize, first: i32, second: i32, third: i32): usize {
  for (let next = atomic.load<u32>(chainOf(cache, first, second, third)); next != 0;) {
    const entry = changetype<Entry>(next);
    if (entry.first == first && entry.second == second && entry.third == third) return next + ENTRY_BYTES;
    next = <u32>entry.next;
  }
  return 0;
}

/** Room for an entry's values. If there is none, it sets a word of the header and returns 0. */
export function reserveEntry(cache: usize, capacity: i32, valueBytes: i32, fullWord: i32): usize {
  const bytes = (ENTRY_BYTES + valueBytes + 63) & -64;
  const last = capacity - CACHE_HEADER_BYTES - bytes;
  const start = getInt(cache, 0) > last ? last + 1 : atomic.add<i32>(cache, bytes);
  if (start <= last) return cache + <usize>(CACHE_HEADER_BYTES + start + ENTRY_BYTES);
  setInt(orders.header, fullWord, 1);
  return 0;
}

export function publishEntry(cache: usize, values: usize, first: i32, second: i32, third: i32): void {
  const entry = changetype<Entry>(values - ENTRY_BYTES);
  const chain = chainOf(cache, first, second, third);
  entry.first = first;
  entry.second = second;
  entry.third = third;
  do entry.next = atomic.load<u32>(chain);
  while (atomic.cmpxchg<u32>(chain, <u32>entry.next, changetype<u32>(entry)) != <u32>entry.next);
}
