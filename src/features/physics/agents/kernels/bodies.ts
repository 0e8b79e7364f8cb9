// The first phase, before the index is built: every moving collider gets its body, and walls stop the long steps.
// A step that is shorter than the agent's radius cannot take its centre past a wall, so that one waits for the pushes.
import { BLOCK_ROWS, SLICE_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, finiteLanes, getFloat, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { sliceStart } from '../../../../core/kernels/rows';
import { compareBlock } from '../../../../core/kernels/select';
import { Agent, AgentPush, agents, Collider, entities, has, masksOf } from '../../../../generated/layout';
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { pathOf, positionOf, setPath } from '../../movement/kernels/columns';
import { markArrival, pathsX, pathsY } from '../../movement/kernels/paths';
import { dots, scaled } from '../../movement/kernels/vectors';
import { confineAfterPush } from '../../walls/kernels/rows';
import { BODY_MASS, BODY_SUMS, DRIVE_BITS, HEADER_AGENT_LAYERS, HEADER_ANY_STOPPED, HEADER_MISUSED } from './format';
import { HEADER_SOLID_LAYERS, IMMOVABLE, MAX_MASS, MIN_MASS, MIN_RADIUS, NO_LAYER } from './format';
import { agentLanes, bodyOf, radiiOf } from './rows';
import { travel } from './travel';
import { LEAST_STEP } from './tuning';

// @inline
function orOfLanes(words: v128): i32 {
  const pairs = v128.or(words, i32x4.shuffle(words, words, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) | i32x4.extract_lane(pairs, 1);
}

// @inline
function raise(word: i32, bits: i32): void {
  if (bits & ~getInt(agents.header, word)) atomic.or<i32>(at(agents.header, word), bits);
}

function noteMisuse(row: i32): void {
  const word = at(agents.header, HEADER_MISUSED);
  for (let seen = atomic.load<i32>(word); seen <= row; seen = atomic.load<i32>(word))
    atomic.cmpxchg<i32>(word, seen, row + 1);
}

/** Leaves the row where the walls let its step end, with the path that it really took. */
function stopAtWalls(row: i32): void {
  const step = pathOf(row);
  const end = positionOf(row);
  travel(row, step, f32x4.splat(0));
  if (i32x4.all_true(f32x4.eq(positionOf(row), end))) return;
  setPath(row, f32x4.add(step, f32x4.sub(positionOf(row), end)));
  confineAfterPush(row);
  markArrival(row);
  raise(HEADER_ANY_STOPPED, 1);
}

/** The OR of the layers of a block's rows that have all of `bits` in the plane `masks`, and are not static. */
function layersOf(block: i32, masks: usize, bits: i32): i32 {
  const zero = i32x4.splat(0);
  let union = zero;
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const lanes = v128.and(
      matchFour(getFour(masks, row), bits, 0),
      matchFour(getFour(entities.masks, row), has.Collider, has.Static),
    );
    const layers = v128.and(getFour(Collider.layer, row), i32x4.splat(0xffff));
    union = v128.or(union, v128.and(v128.or(layers, i32x4.shl(i32x4.eq(layers, zero), ctz(NO_LAYER))), lanes));
  }
  return orOfLanes(union);
}

/** A velocity that eases towards 0 gets so small that its square is subnormal, and processors multiply those slowly. */
// @inline
function flushTinyToZero(steps: v128, radius: v128): v128 {
  return v128.and(steps, f32x4.gt(f32x4.abs(steps), scaled(radius, 1e-7)));
}

/** Writes the bodies of a block's rows, and returns a bit for each that is unusual: its step is long, or it has no size. */
function makeBlock(block: i32): u64 {
  const zero = f32x4.splat(0);
  let unusual: u64 = 0;
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const radius = radiiOf(row);
    const hasAgent = agentLanes(row);
    const isAgent = v128.and(hasAgent, f32x4.gt(radius, f32x4.splat(<f32>MIN_RADIUS)));
    let x = flushTinyToZero(pathsX(row), radius);
    let y = flushTinyToZero(pathsY(row), radius);
    const length = v128.and(dots(x, y, x, y), isAgent);
    const size = f32x4.mul(radius, radius);
    const isUnusual = v128.or(f32x4.gt(length, size), v128.andnot(hasAgent, isAgent));
    unusual |= (<u64>i32x4.bitmask(isUnusual)) << (row - block);
    const moves = v128.and(f32x4.gt(length, scaled(size, LEAST_STEP * LEAST_STEP)), finiteLanes(length));
    x = v128.and(x, moves);
    y = v128.and(y, moves);

    let mass = f32x4.pmin(f32x4.splat(<f32>MAX_MASS), f32x4.pmax(f32x4.splat(<f32>MIN_MASS), getFour(Agent.mass, row)));
    mass = v128.and(v128.bitselect(getFour(AgentPush.drive, row), mass, i32x4.splat(DRIVE_BITS)), isAgent);
    const team = v128.and(getFour(Agent.team, row), isAgent);
    const body = bodyOf(row);
    v128.store(body, lowHalves(lowLanes(x, y), lowLanes(mass, team)));
    v128.store(body, zero, BODY_SUMS);
    v128.store(body, highHalves(lowLanes(x, y), lowLanes(mass, team)), 32);
    v128.store(body, zero, 32 + BODY_SUMS);
    v128.store(body, lowHalves(highLanes(x, y), highLanes(mass, team)), 64);
    v128.store(body, zero, 64 + BODY_SUMS);
    v128.store(body, highHalves(highLanes(x, y), highLanes(mass, team)), 96);
    v128.store(body, zero, 96 + BODY_SUMS);
  }
  return unusual;
}

export function makeBodies(item: i32, rowCount: i32): void {
  const start = sliceStart(item);
  for (let block = start; block < min(start + SLICE_ROWS, rowCount); block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Collider)) continue;
    const masks = at(entities.masks, block);
    const members = compareBlock(at(masksOf.Agent, block), has.Agent, has.Agent);
    const misused = members & ~compareBlock(masks, has.Solid | has.Static | has.Child, 0);
    if (misused != 0) return noteMisuse(block + <i32>ctz(misused));
    if (members == 0 && compareBlock(masks, has.Collider | has.Static, has.Collider) == 0) continue;

    for (let rows = makeBlock(block); rows != 0; rows &= rows - 1) {
      const row = block + <i32>ctz(rows);
      if (getFloat(Collider.radius, row) > 0) stopAtWalls(row);
      else return noteMisuse(row);
    }
    if (members != 0) raise(HEADER_AGENT_LAYERS, layersOf(block, masksOf.Agent, has.Agent));
    const solids = blockMayHave(block, has.Solid) ? compareBlock(masks, has.Solid | has.Static, has.Solid) : 0;
    if (solids != 0) raise(HEADER_SOLID_LAYERS, layersOf(block, entities.masks, has.Solid));
    for (let rows = solids; rows != 0; rows &= rows - 1)
      store<i32>(bodyOf(block + <i32>ctz(rows)), reinterpret<i32>(<f32>IMMOVABLE) & ~DRIVE_BITS, BODY_MASS);
  }
}
