// A binary heap of whole numbers, by keys that are not negative. Each thread has one, whose first word is its length.
import { orders } from '../../../../generated/layout';

// @inline
function entryAt(index: i32): usize {
  return orders.queue + <usize>(index << 3);
}

// @inline
export function queueLength(): i32 {
  return load<i32>(orders.queue);
}

// @inline
export function clearQueue(): void {
  store<i32>(orders.queue, 0);
}

export function push(key: f32, item: i32): void {
  const entry = ((<i64>reinterpret<i32>(key)) << 32) | (<i64>item);
  let index = queueLength() + 1;
  store<i32>(orders.queue, index);
  for (; index > 1 && load<i64>(entryAt(index >> 1)) > entry; index >>= 1) {
    store<i64>(entryAt(index), load<i64>(entryAt(index >> 1)));
  }
  store<i64>(entryAt(index), entry);
}

export function pop(): i32 {
  const first = load<i32>(entryAt(1));
  const length = queueLength() - 1;
  const last = load<i64>(entryAt(length + 1));
  store<i32>(orders.queue, length);
  let index = 1;
  for (let child = 2; child <= length; child = 2 * index) {
    child += <i32>(load<i64>(entryAt(child + 1)) < load<i64>(entryAt(child)));
    if (load<i64>(entryAt(child)) >= last) break;
    store<i64>(entryAt(index), load<i64>(entryAt(child)));
    index = child;
  }
  store<i64>(entryAt(index), last);
  return first;
}
