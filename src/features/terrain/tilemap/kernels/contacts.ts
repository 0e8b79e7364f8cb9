// The walls' contacts with the colliders that can move. One collider's lie side by side, in order of time, and the
// sorts that follow keep that order. Beside them, `hits` notes the cell of each.
import { ROW_MASK } from '../../../../core/kernels/constants';
import { getInt, setFloat, setInt } from '../../../../core/kernels/rows';
import { contacts, game, hits } from '../../../../generated/layout';
import { RECORD_FILTER, RECORD_TAG, TAG_BENT, TAG_EVENTS, TAG_SOLID } from '../../../physics/collision/kernels/format';
import { TAG_SWEPT } from '../../../physics/collision/kernels/format';
import { endOf, endTimeOf } from '../../../physics/collision/kernels/legs';
import { filtersMeet, highHalves, highLanes, lowHalves, lowLanes } from '../../../physics/collision/kernels/memory';
import { recordAt } from '../../../physics/collision/kernels/memory';
import { claim } from '../../../physics/collision/kernels/narrow';
import { readSlot } from '../../../physics/collision/kernels/shape';
import { xOf, yOf } from '../../../physics/movement/kernels/vectors';
import { lanesNearGrid, WallGrid, wallGrid } from '../../../physics/walls/kernels/grid';
import { countFaces, dropRepeats, faceAt } from './face-list';
import { addFacesAlong, addFacesAt, beginShape } from './faces';
import { SLOTS_PER_ITEM } from './format';

/** A leg ends on the wall that turned it, or a rounding short of that, so it is followed a little further. */
const OVERRUN: f64 = 1.0001;

function findFaces(grid: WallGrid, slot: i32, tag: i32): void {
  const shape = readSlot(slot);
  beginShape(shape);
  let x = <f64>xOf(shape.centre) - xOf(shape.path);
  let y = <f64>yOf(shape.centre) - yOf(shape.path);
  addFacesAt(grid, x, y);
  if ((tag & TAG_SWEPT) == 0) return;
  const atStart = countFaces();
  if ((tag & TAG_BENT) == 0) addFacesAlong(grid, x, y, xOf(shape.path), yOf(shape.path), 0, 1);
  for (let leg = 0, since: f32 = 0; tag & TAG_BENT && since < 1; since = endTimeOf(tag & ROW_MASK, leg++)) {
    const end = endOf(tag & ROW_MASK, leg);
    const dx = f32x4.extract_lane(end, 0) - x;
    const dy = f32x4.extract_lane(end, 1) - y;
    const until = endTimeOf(tag & ROW_MASK, leg);
    addFacesAlong(grid, x, y, dx * OVERRUN, dy * OVERRUN, since, min<f64>(since + (until - since) * OVERRUN, 1));
    x += dx;
    y += dy;
  }
  dropRepeats(atStart);
}

function publish(grid: WallGrid, tag: i32): void {
  const row = tag & ROW_MASK;
  const tags = tag & (TAG_EVENTS | TAG_SOLID | TAG_SWEPT);
  const first = claim(countFaces(), tags);
  if (first < 0) return;
  const firstHit = atomic.add<i32>(hits.count, countFaces());
  setInt(hits.firstOfRow, row, firstHit);
  // A contact's normal points from its lower row to its higher.
  const sign: f32 = row < grid.row ? -1 : 1;
  for (let i = 0; i < countFaces(); i++) {
    const face = faceAt(i);
    // The pair begins and ends once, however many faces it has.
    setInt(contacts.rowA, first + i, min(row, grid.row) | (i == 0 ? tags : tags & ~TAG_EVENTS));
    setInt(contacts.rowB, first + i, max(row, grid.row));
    setFloat(contacts.normalX, first + i, face.normalX * sign + 0);
    setFloat(contacts.normalY, first + i, face.normalY * sign + 0);
    if (game.dimensions == 3) setFloat(contacts.normalZ, first + i, 0);
    setFloat(contacts.depth, first + i, face.depth);
    setFloat(contacts.time, first + i, face.time);
    setInt(hits.rows, firstHit + i, row);
    setInt(hits.cells, firstHit + i, face.cell);
  }
}

export function findWallContacts(item: i32, firstSlot: i32, endSlot: i32): void {
  const grid = wallGrid();
  const start = firstSlot + item * SLOTS_PER_ITEM;
  const end = min(start + SLOTS_PER_ITEM, endSlot);
  for (let four = start; four < end; four += 4) {
    // A record starts with its bounds: x, y and their half extents.
    const a = v128.load(recordAt(four));
    const b = v128.load(recordAt(four + 1));
    const c = v128.load(recordAt(four + 2));
    const d = v128.load(recordAt(four + 3));
    const x = lowHalves(lowLanes(a, b), lowLanes(c, d));
    const y = highHalves(lowLanes(a, b), lowLanes(c, d));
    const halfX = lowHalves(highLanes(a, b), highLanes(c, d));
    const halfY = highHalves(highLanes(a, b), highLanes(c, d));
    const inRange = (1 << min(end - four, 4)) - 1;
    for (let lanes = lanesNearGrid(grid, x, y, halfX, halfY) & inRange; lanes != 0; lanes &= lanes - 1) {
      const slot = four + ctz(lanes);
      const tag = getInt(recordAt(slot), RECORD_TAG);
      if (!filtersMeet(getInt(recordAt(slot), RECORD_FILTER), grid.filter) || (tag & ROW_MASK) == grid.row) continue;
      findFaces(grid, slot, tag);
      if (countFaces() > 0) publish(grid, tag);
    }
  }
}
