// The passes over one set of pairs.
import { solids } from '../../../generated/layout';
import { relaxAny, surveyJams } from './relax';
import { relaxCircles } from './relax-circles';
import { setAt, sortPairs } from './strips';

/** The other pairs get more passes, since a wall's support rises through a pile by about one box a pass. */
const CIRCLE_PASSES = 2;
const OTHERS_PER_CIRCLE_PASS = 2;

/** A loop this short has many cache misses under way at once, where a pass would wait for them a few at a time. */
function fetchBodies(pair: usize, end: usize): void {
  let unused = 0;
  for (; pair < end; pair += 8) unused |= load<i32>(load<usize>(pair)) | load<i32>(load<usize>(pair, 4));
  store<i32>(solids.counters, unused);
}

/** A work item is one of every second set from `firstSet` on. It does all passes while the bodies are in its cache. */
export function solvePairs(item: i32, firstSet: i32, blocks: i32): void {
  sortPairs(firstSet + 2 * item, blocks);
  const set = setAt(firstSet + 2 * item);
  fetchBodies(set.circles, set.end);
  surveyJams(set.circles, set.end);
  for (let pass = 0; pass < CIRCLE_PASSES; pass++) {
    relaxCircles(set.circles, set.others);
    for (let i = 0; i < OTHERS_PER_CIRCLE_PASS; i++) relaxAny(set.others, set.end);
  }
}
