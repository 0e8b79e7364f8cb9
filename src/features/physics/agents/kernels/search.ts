// Finds the agents' pairs in collision's moving index, each pair once, and adds its pushes to the sums of both.
//
// A group's cells are cut into an even number of stripes. A pair that starts in one stripe ends there or in the next,
// so the even stripes share no agent and are searched at once, and then the odd ones. Pairs across groups use atomics.
import { getInt } from '../../../../core/kernels/rows';
import { agents } from '../../../../generated/layout';
import { MAX_BATCH, MOVING_INDEX } from '../../collision/kernels/format';
import { firstGroupOf, groupAt } from '../../collision/kernels/group';
import { pairWithin, runPairTask } from '../../collision/kernels/pairs';
import { partCandidates } from './overlaps';

/** Whether other threads may add to the same sums as this one. */
let isShared = false;

@unmanaged
class Parter {
  // @inline
  heedsFilters(): bool {
    return false;
  }

  // @inline
  test(end: usize, firstSeeker: i32, firstTarget: i32): bool {
    partCandidates(end, firstSeeker, firstTarget, isShared);
    return true;
  }
}

/** An agent at the edge of a stripe is fetched twice, so stripes are no thinner than many threads need. */
const LEAST_MEMBERS = 512;
const MOST_STRIPES = 192;

export function stripesOfEachParity(id: i32): i32 {
  const group = groupAt(id);
  // A pair reaches a line of cells and one more.
  const fitting = (group.cellMask + 1) / (group.rowStep + 2);
  return max(min(min((group.end - group.start) / LEAST_MEMBERS, MOST_STRIPES), fitting) / 2, 1);
}

/** The work items are the stripes of one `parity`, group after group. */
export function partStripe(item: i32, parity: i32): void {
  isShared = false;
  let index = 0;
  while (item >= getInt(agents.stripes, index)) item -= getInt(agents.stripes, index++);
  const group = groupAt(firstGroupOf(MOVING_INDEX) + index);
  const cells = <i64>group.cellMask + 1;
  const stripes = 2 * getInt(agents.stripes, index);
  const stripe = 2 * item + parity;
  const end = getInt(group.cells, <i32>((cells * (stripe + 1)) / stripes));
  for (let first = getInt(group.cells, <i32>((cells * stripe) / stripes)); first < end; first += MAX_BATCH) {
    pairWithin<Parter>(group, first, min(first + MAX_BATCH, end));
  }
}

export function partGroups(item: i32, taskCount: i32): void {
  isShared = true;
  runPairTask<Parter>(item, taskCount);
}
