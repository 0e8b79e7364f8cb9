// Brings the page's picture of the fog nearer to what a team sees, sixteen cells at a time.
import { getInt, setInt } from '../../../../core/kernels/rows';
import { fog, vision } from '../../../../generated/layout';
import { ITEM_STAMPS, SHADE_EXPLORED, SHADE_SEEN, STAMP_CELLS } from './format';
import { sightGrid, teamsSeeing } from './grid';

/** A byte of all ones for each of sixteen bits that is set. */
// @inline
function spread(bits: usize): v128 {
  const bytes = i8x16.swizzle(v128.load16_splat(bits), i64x2(0, 0x0101010101010101));
  const places = i64x2.splat(<i64>0x8040201008040201);
  return i8x16.eq(v128.and(bytes, places), places);
}

/** Each shade changes by at most `step`. A team that does not exist has seen nothing. */
export function shadeFog(item: i32, stampCount: i32, team: i32, step: i32): void {
  const exists = team < vision.teams;
  const seen = sightGrid().lineIn(vision.seen, exists ? team : 0, 0);
  const explored = sightGrid().lineIn(vision.explored, exists ? team : 0, 0);
  const seenShade = i8x16.splat(exists ? <i8>SHADE_SEEN : 0);
  const exploredShade = i8x16.splat(exists ? <i8>SHADE_EXPLORED : 0);
  const steps = i8x16.splat(<i8>step);
  for (let stamp = item * ITEM_STAMPS, last = min(stamp + ITEM_STAMPS, stampCount); stamp < last; stamp++) {
    let changes = i8x16.splat(0);
    for (let cell = stamp * STAMP_CELLS, end = cell + STAMP_CELLS; cell < end; cell += 16) {
      const bits = <usize>(cell >> 3);
      const wanted = v128.or(
        v128.and(spread(seen + bits), seenShade),
        v128.and(spread(explored + bits), exploredShade),
      );
      const before = v128.load(fog.shades + cell);
      const after = i8x16.min_u(i8x16.max_u(wanted, i8x16.sub_sat_u(before, steps)), i8x16.add_sat_u(before, steps));
      v128.store(fog.shades + cell, after);
      changes = v128.or(changes, v128.xor(before, after));
    }
    if (v128.any_true(changes)) setInt(fog.stamps, stamp, getInt(fog.stamps, stamp) + 1);
  }
}

/** For the page, which hears of an event some ticks late: a point is hidden only once the fog has closed over it. */
export function hidesPoint(x: f64, y: f64): bool {
  const grid = sightGrid();
  const team = load<i32>(fog.viewer) - 1;
  if (team < 0 || teamsSeeing(1 << team, x, y) != 0) return false;
  if ((grid.columnAt(x) | grid.lineAt(y)) < 0) return true;
  return load<u8>(fog.shades + <usize>(8 * grid.lineBytes * grid.lineAt(y) + grid.columnAt(x))) <= <u8>SHADE_EXPLORED;
}
