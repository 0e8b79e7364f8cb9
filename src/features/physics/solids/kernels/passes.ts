// The passes over one set of pairs.
import { prefetch } from '../../../../core/kernels/prefetch';
import { getInt } from '../../../../core/kernels/rows';
import { runsOf } from './body';
import { SPANNING_SET } from './format';
import { relaxAny, surveyJams } from './relax';
import { relaxCircles, surveyCircles } from './relax-circles';
import { setAt, sortPairs } from './strips';

/** The other pairs get more passes, since a wall's support rises through a pile by about one box a pass. */
const CIRCLE_PASSES = 2;
const OTHERS_PER_CIRCLE_PASS = 2;
/** A strip is prefetched only if its set has more than eight pairs for each run of bodies. */
const FETCHED_BYTES_PER_RUN = 64;

/** Brings a strip's bodies into the cache run by run, where a pass would wait for them a few at a time. */
function fetchStrip(strip: i32, chunks: i32): void {
  for (let item = 0; item < chunks; item++) prefetch(getInt(runsOf(item), strip), getInt(runsOf(item), strip + 1));
}

/** Solves the set `firstSet + 2 × item`. One thread does all of its passes, while the bodies are in the cache. */
export function solvePairs(item: i32, firstSet: i32, blocks: i32, chunks: i32): void {
  sortPairs(firstSet + 2 * item, blocks);
  const set = setAt(firstSet + 2 * item);
  if (firstSet != SPANNING_SET && <i32>(set.end - set.circles) > FETCHED_BYTES_PER_RUN * chunks)
    fetchStrip(firstSet + 2 * item, chunks);
  surveyCircles(set.circles, set.others);
  surveyJams(set.others, set.end);
  for (let pass = 0; pass < CIRCLE_PASSES; pass++) {
    relaxCircles(set.circles, set.others);
    for (let i = 0; i < OTHERS_PER_CIRCLE_PASS; i++) relaxAny(set.others, set.end);
  }
}
