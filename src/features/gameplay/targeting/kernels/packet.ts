// Neighbours have nearly the same answer, so up to sixteen seekers from one leaf, or a few in a row, go through the tree
// as a packet. Each starts from its last target, which is most often still the nearest.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { Deep, Flat, isDeep } from '../../../../core/kernels/dimensions';
import { at, getFloat, getFour, getInt, setFloat, setFour, setInt } from '../../../../core/kernels/rows';
import { entities, game, Target, targets } from '../../../../generated/layout';
import { packLanes } from '../../../physics/collision/kernels/lanes';
import { highHalves, highLanes, lowHalves, lowLanes } from '../../../physics/collision/kernels/memory';
import { ITEM_LEAVES, LANES, NOT_A_CIRCLE } from './format';
import { LAYERS } from './node';
import { BEST, COLUMN, DISTANCE, MASK, NEAREST, PLACE, ROW, X, Y, Z } from './packet-columns';
import { bitsOf, distanceTo, laneAt, searchTogether } from './packet-search';
import { searchAlone } from './search';

/** A packet's seekers are from at most this many leaves in a row. */
const MAX_SPAN = 4;

// @inline
function seekerAt(places: usize, i: i32): v128 {
  return getFour(targets.seekers, 4 * getInt(places, i));
}

/** Takes the seekers at `count` places from `targets.seekers`. The list is readable for sixteen. */
// @inline
function fillPacket<D>(packet: usize, places: usize, count: i32): void {
  for (let i = 0; i < LANES; i += 4) {
    const a = seekerAt(places, i);
    const b = seekerAt(places, i + 1);
    const c = seekerAt(places, i + 2);
    const d = seekerAt(places, i + 3);
    const isUsed = i32x4.gt_s(i32x4.splat(count - i), i32x4(0, 1, 2, 3));
    setFour(packet + X, i, lowHalves(lowLanes(a, b), lowLanes(c, d)));
    setFour(packet + Y, i, highHalves(lowLanes(a, b), lowLanes(c, d)));
    setFour(packet + NEAREST, i, lowHalves(highLanes(a, b), highLanes(c, d)));
    setFour(packet + MASK, i, v128.and(highHalves(highLanes(a, b), highLanes(c, d)), isUsed));
    setFour(packet + PLACE, i, getFour(places, i));
  }
  if (isDeep<D>())
    for (let i = 0; i < count; i++) setFloat(packet + Z, i, getFloat(targets.seekerDepths, getInt(places, i)));
}

/**
 * Any circle that a seeker may find is a safe start, so no result depends on the last target. These loops read memory at
 * random. They are short and have no branches, so that many of those loads are under way at once.
 */
// @inline
function startFromLastTargets<D>(packet: usize, count: i32, places: i32, rowCount: i32): void {
  const end = at(packet, count);
  for (let seeker = packet; seeker < end; seeker += 4) {
    const row = getInt(targets.rows, load<i32>(seeker, PLACE));
    store<i32>(seeker, row, ROW);
    store<i32>(seeker, getInt(Target.entity, row), BEST);
  }
  for (let seeker = packet; seeker < end; seeker += 4) {
    const entity = load<i32>(seeker, BEST);
    const row = min(entity & ROW_MASK, rowCount - 1);
    const place = getInt(targets.placeOfRow, row);
    const isThere =
      (<i32>(entity != 0)) & (<i32>(entity == getInt(entities.handles, row))) & (<i32>(<u32>place < <u32>places));
    store<i32>(seeker, select(place, load<i32>(seeker, PLACE), isThere), BEST);
  }
  for (let i = 0; i < count; i++) {
    const seeker = at(packet, i);
    const place = load<i32>(seeker, BEST);
    const circle = laneAt(place);
    const distance = distanceTo<D>(seeker, circle);
    const range: f64 = load<f32>(seeker, NEAREST);
    const layers = load<i32>(circle, LAYERS);
    const isSought = (<i32>((layers & load<i32>(seeker, MASK)) != 0)) & (<i32>(layers < NOT_A_CIRCLE));
    const counts = isSought & (<i32>(place != load<i32>(seeker, PLACE))) & (<i32>(distance <= range));
    const nearest = reinterpret<f64>(select(reinterpret<i64>(distance), reinterpret<i64>(range), counts));
    store<i32>(seeker, select(place, -1, counts), BEST);
    store<f64>(at(packet, 2 * i), nearest, DISTANCE);
    store<f32>(seeker, <f32>nearest, NEAREST);
  }
}

// @inline
function writeTargets<D>(packet: usize, count: i32, dismissed: i32): void {
  for (let i = 0; i < count; i++) {
    const row = getInt(packet + ROW, i);
    const place = getInt(packet + BEST, i);
    const isFound = ~place >> 31;
    const entity = getInt(entities.handles, getInt(targets.rows, place & isFound) & isFound);
    // A collider that was destroyed since the pass is still in the tree.
    dismissed |= (isFound & (<i32>(entity == 0))) << i;
    setInt(Target.entity, row, entity & isFound);
    setInt(Target.distance, row, reinterpret<i32>(<f32>load<f64>(at(packet, 2 * i), DISTANCE)) & isFound);
  }
  for (; dismissed != 0; dismissed &= dismissed - 1) searchAlone<D>(getInt(packet + ROW, ctz(dismissed)));
}

function searchPacket<D>(seeking: usize, count: i32, places: i32, rowCount: i32): void {
  const packet = targets.packet;
  fillPacket<D>(packet, seeking, count);
  startFromLastTargets<D>(packet, count, places, rowCount);
  writeTargets<D>(packet, count, searchTogether<D>(count));
}

/** Searches for the seekers that seekers.ts has left in one work item's leaves. */
export function searchPackets(item: i32, leaves: i32, rowCount: i32): void {
  const places = targets.seekingPlaces;
  let end = places;
  for (let leaf = item * ITEM_LEAVES, last = min(leaf + ITEM_LEAVES, leaves); leaf < last; leaf++) {
    const flags = targets.isSeeking + <usize>leaf * LANES;
    const lanes = i8x16.bitmask(v128.load(flags));
    if (lanes == 0) continue;
    v128.store(flags, i32x4.splat(0));
    for (let i = 0; i < LANES; i += 4) {
      end = packLanes(end, i32x4.add(i32x4.splat(leaf * LANES + i), i32x4(0, 1, 2, 3)), (lanes >> i) & 15);
    }
  }
  memory.fill(end, 0, COLUMN);
  for (let next = places; next < end;) {
    // A packet takes whole leaves, so that a crowd in which everyone seeks has one packet to a leaf.
    const firstLeaf = load<i32>(next) / LANES;
    const most = min(<i32>((end - next) >> 2), LANES);
    const cut = most == LANES && at(next, LANES) < end ? getInt(next, LANES) & -LANES : i32.MAX_VALUE;
    const limit = i32x4.splat(min((firstLeaf + MAX_SPAN) * LANES, cut));
    const isBelow = bitsOf(
      i32x4.lt_s(v128.load(next), limit),
      i32x4.lt_s(v128.load(next, 16), limit),
      i32x4.lt_s(v128.load(next, 32), limit),
      i32x4.lt_s(v128.load(next, 48), limit),
    );
    const count = min(ctz(~isBelow), most);
    if (game.dimensions == 3) searchPacket<Deep>(next, count, leaves * LANES, rowCount);
    else searchPacket<Flat>(next, count, leaves * LANES, rowCount);
    next = at(next, count);
  }
}
