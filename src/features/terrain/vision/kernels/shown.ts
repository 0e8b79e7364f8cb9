// Which teams may be shown each row. A work item is a chunk of rows, whether or not any of them has `Sight`.
import { CHUNK_ROWS, ROW_MASK } from '../../../../core/kernels/constants';
import { getInt } from '../../../../core/kernels/rows';
import { Child, entities, has, masksOf, packing, Sight, vision } from '../../../../generated/layout';
import { worldX, worldY } from '../../../physics/hierarchy/kernels/positions';
import { EVERYONE } from './format';
import { teamsWith } from './grid';

/** Those of the teams `asked` that may be shown a row. Every `Sight` on it or above it must allow that. */
// @inline
function teamsShown(row: i32, asked: i32): i32 {
  while (true) {
    if (getInt(masksOf.Sight, row) & has.Sight) {
      const team = getInt(Sight.team, row);
      const own = <u32>team < <u32>vision.teams ? asked & (1 << team) : 0;
      if (asked != own) asked = own | teamsWith(vision.seen, asked ^ own, worldX(row), worldY(row));
    }
    if ((getInt(entities.masks, row) & has.Child) == 0) break;
    row = getInt(Child.parent, row) & ROW_MASK;
  }
  return asked;
}

export function listShown(item: i32, rowCount: i32): void {
  for (let row = item * CHUNK_ROWS, end = min(row + CHUNK_ROWS, rowCount); row < end; row++) {
    store<u16>(vision.shownTo + 2 * <usize>row, teamsShown(row, EVERYONE));
  }
}

/** `viewer` is a set of one team. */
export function hideUnseen(item: i32, rowCount: i32, viewer: i32): void {
  for (let row = item * CHUNK_ROWS, end = min(row + CHUNK_ROWS, rowCount); row < end; row++) {
    store<bool>(packing.hidden + <usize>row, teamsShown(row, viewer) == 0);
  }
}
