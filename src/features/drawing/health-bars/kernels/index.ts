import { chunkEnd, chunkStart, getFloat, getInt } from '../../../../core/kernels/rows';
import { bars, has, HealthBar, masksOf } from '../../../../generated/layout';
import { addSprite, beginOwner, beginPiece, colourOf, endPiece } from '../../view/kernels/extras';
import { mayBeSeen, worldX, worldY, zIndexOf } from '../../view/kernels/extras';
import { CELL_BOX, LAYER_WORLD, LENS_DOWN } from '../../view/kernels/format';
import { lens } from '../../view/kernels/shared';

// @inline
function hasBarInView(row: i32): bool {
  if ((getInt(masksOf.HealthBar, row) & has.HealthBar) == 0) return false;
  if ((getInt(load<usize>(bars.masks), row) & load<i32>(bars.bit)) == 0) return false;
  const reachY = abs(getFloat(HealthBar.above, row)) + getFloat(HealthBar.height, row);
  return mayBeSeen(row, getFloat(HealthBar.width, row) / 2, reachY);
}

// @inline
function fullnessOf(row: i32): f32 {
  const column = load<usize>(bars.column);
  const health = load<i32>(bars.isFloat) ? getFloat(column, row) : <f32>getInt(column, row);
  const share = health / getFloat(HealthBar.max, row);
  return share > 0 ? min<f32>(share, 1) : 0;
}

function addBar(row: i32, frameNumber: i32): void {
  const x = worldX(row);
  const y = worldY(row) - getFloat(HealthBar.above, row) * lens(LENS_DOWN);
  beginOwner(row, LAYER_WORLD, zIndexOf(row) + getFloat(HealthBar.zIndex, row), bars.tracks, x, y, frameNumber);
  const fullness = fullnessOf(row);
  const width = getFloat(HealthBar.width, row);
  const height = getFloat(HealthBar.height, row);
  if (!(width * height > 0) || (fullness == 1 && getInt(HealthBar.hideWhenFull, row))) return;
  const filled = width * fullness;
  const empty = width - filled;
  if (empty > 0) addSprite(x + filled / 2, y, empty, height, colourOf(getInt(HealthBar.emptyTint, row), 1), CELL_BOX);
  if (filled > 0) addSprite(x - empty / 2, y, filled, height, colourOf(getInt(HealthBar.tint, row), 1), CELL_BOX);
}

export function packBars(item: i32, rowCount: i32, firstPiece: i32, frameNumber: i32): void {
  const start = chunkStart(item);
  const end = chunkEnd(item, rowCount);
  let count = 0;
  for (let row = start; row < end; row++) if (hasBarInView(row)) count++;
  beginPiece(2 * count);
  for (let row = start; row < end; row++) if (hasBarInView(row)) addBar(row, frameNumber);
  endPiece(firstPiece + item);
}
