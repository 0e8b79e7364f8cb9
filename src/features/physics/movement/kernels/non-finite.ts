import { ROW_MASK } from '../../../../core/kernels/constants';
import { movement } from '../../../../generated/layout';

/** Notes a row that was left out for a NaN or an infinity. The lowest wins; see ../non-finite.ts. */
export function noteNonFinite(row: i32): void {
  const mark = ROW_MASK + 1 - row;
  for (let seen = atomic.load<i32>(movement.nonFinite); seen < mark; seen = atomic.load<i32>(movement.nonFinite)) {
    atomic.cmpxchg<i32>(movement.nonFinite, seen, mark);
  }
}
