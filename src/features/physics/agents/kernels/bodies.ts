// The first phase, before the index is built: every moving collider gets its body, and walls stop the long steps.
// A step that is shorter than the agent's radius cannot take its centre past a wall, so that one waits for the pushes.
import { BLOCK_ROWS, SYSTEM_CHUNK_ROWS } from '../../../../core/kernels/constants';
import { at, blockMayHave, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { Agent, agents, Collider, entities, has, masksOf, movement } from '../../../../generated/layout';
import { highHalves, highLanes, lowHalves, lowLanes } from '../../collision/kernels/memory';
import { lanesWithPaths, markArrival } from '../../movement/kernels/paths';
import { pathOf, positionOf, setPath } from '../../movement/kernels/columns';
import { confineAfterPush } from '../../walls/kernels/rows';
import { BODY_SUMS, HEADER_AGENT_LAYERS, HEADER_ANY_STOPPED, HEADER_MISUSED, HEADER_SOLID_LAYERS } from './format';
import { IMMOVABLE, MAX_MASS, MIN_MASS, NO_LAYER } from './format';
import { bodyOf, dot } from './lanes';
import { agentLanes, radiiOf } from './rows';
import { travel } from './travel';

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

/** Returns a bit for each row of the block whose step is long. */
function makeBlock(block: i32): u64 {
  const zero = f32x4.splat(0);
  let agentLayers = zero;
  let solidLayers = zero;
  let long: u64 = 0;
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const radius = radiiOf(row);
    const isAgent = v128.and(agentLanes(row), f32x4.gt(radius, zero));
    const isSolid = matchFour(getFour(entities.masks, row), has.Collider | has.Solid, has.Static);
    let layers = v128.and(getFour(Collider.layer, row), i32x4.splat(0xffff));
    layers = v128.or(layers, v128.and(i32x4.eq(layers, zero), i32x4.splat(NO_LAYER)));
    agentLayers = v128.or(agentLayers, v128.and(layers, isAgent));
    solidLayers = v128.or(solidLayers, v128.and(layers, isSolid));

    const hasStep = v128.and(isAgent, lanesWithPaths(row));
    const x = v128.and(getFour(movement.movedX, row), hasStep);
    const y = v128.and(getFour(movement.movedY, row), hasStep);
    long |= (<u64>i32x4.bitmask(f32x4.gt(dot(x, y, x, y), f32x4.mul(radius, radius)))) << (row - block);
    let mass = f32x4.pmin(f32x4.pmax(f32x4.splat(<f32>MIN_MASS), getFour(Agent.mass, row)), f32x4.splat(<f32>MAX_MASS));
    const wasPushed = f32x4.ne(v128.or(getFour(Agent.pushX, row), getFour(Agent.pushY, row)), zero);
    mass = v128.or(mass, i32x4.shl(wasPushed, 31));
    mass = v128.or(v128.and(mass, isAgent), v128.and(f32x4.splat(<f32>IMMOVABLE), isSolid));
    const team = getFour(Agent.team, row);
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
  raise(HEADER_AGENT_LAYERS, orOfLanes(agentLayers));
  raise(HEADER_SOLID_LAYERS, orOfLanes(solidLayers));
  return long;
}

/** An agent that is a solid, a static, a child, or not a circle. */
function checkBlock(block: i32): void {
  for (let row = block; row < block + BLOCK_ROWS; row += 4) {
    const masks = getFour(entities.masks, row);
    const isBox = v128.andnot(
      matchFour(masks, has.Collider, 0),
      f32x4.gt(getFour(Collider.radius, row), f32x4.splat(0)),
    );
    const isPlain = v128.andnot(matchFour(masks, 0, has.Solid | has.Static | has.Child), isBox);
    const lanes = i32x4.bitmask(v128.andnot(matchFour(getFour(masksOf.Agent, row), has.Agent, 0), isPlain));
    if (lanes != 0) noteMisuse(row + 31 - clz(lanes));
  }
}

export function makeBodies(item: i32, rowCount: i32): void {
  const start = getInt(entities.chunks, item) * SYSTEM_CHUNK_ROWS;
  for (let block = start; block < min(start + SYSTEM_CHUNK_ROWS, rowCount); block += BLOCK_ROWS) {
    if (!blockMayHave(block, has.Collider)) continue;
    checkBlock(block);
    for (let rows = makeBlock(block); rows != 0; rows &= rows - 1) stopAtWalls(block + <i32>ctz(rows));
  }
}
