import { ROW_BITS } from '../../../../core/kernels/constants';
import { chunkEnd, chunkStart, getFloat, getInt } from '../../../../core/kernels/rows';
import { has, masksOf, minimap, Minimap, MinimapDot } from '../../../../generated/layout';
import { worldX, worldY } from '../../../physics/hierarchy/kernels/positions';
import { addSprite, beginOwner, beginPiece, colourOf, endPiece, ownerOf } from '../../view/kernels/extras';
import { isOwnSprite, recordOf, zIndexOf } from '../../view/kernels/extras';
import { CELL_BOX, CELL_BOX_OUTLINE, CELL_DISC, LENS_DOWN, TEXEL_BYTES } from '../../view/kernels/format';
import { LENS_SHOT_X, LENS_SHOT_Y, LENS_VIEW_HEIGHT, LENS_VIEW_WIDTH, LENS_ZOOM } from '../../view/kernels/format';
import { keysEndOf, keysOf } from '../../view/kernels/order';
import { isHidden, lens } from '../../view/kernels/shared';

/** The map in this frame. Its own places are in view units from its middle. */
// @unmanaged
class Panel {
  row!: i32;
  layer!: i32;
  /** Its middle in the view. */
  x!: f32;
  y!: f32;
  halfWidth!: f32;
  halfHeight!: f32;
  /** The world point that lies there. */
  worldX!: f32;
  worldY!: f32;
  zoom!: f32;

  // @inline
  across(x: f32): f32 {
    return (x - this.worldX) * this.zoom;
  }

  // @inline
  down(y: f32): f32 {
    return (y - this.worldY) * this.zoom * lens(LENS_DOWN);
  }
}

/** Takes the panel from the record of the row's sprite, and says whether there is one: a hidden sprite has none. */
export function findPanel(row: i32, pieces: i32, middleX: f32, middleY: f32): bool {
  for (let piece = 0; piece < pieces; piece++) {
    for (let key = keysOf(piece, 0), end = keysEndOf(piece, 0); key < end; key += 8) {
      if (!isOwnSprite(key) || ownerOf(key) != row) continue;
      const panel = changetype<Panel>(minimap.panel);
      const record = recordOf(key);
      panel.row = row;
      panel.layer = <i32>(load<u64>(key) >> (32 + ROW_BITS));
      panel.x = getFloat(record, 0);
      panel.y = getFloat(record, 1);
      panel.halfWidth = abs(getFloat(record + TEXEL_BYTES, 0)) / 2;
      panel.halfHeight = abs(getFloat(record + TEXEL_BYTES, 1)) / 2;
      panel.worldX = middleX;
      panel.worldY = middleY;
      panel.zoom = getFloat(Minimap.zoom, row);
      return true;
    }
  }
  return false;
}

// @inline
function hasDotOn(panel: Panel, row: i32): bool {
  if ((getInt(masksOf.MinimapDot, row) & has.MinimapDot) == 0 || !(getFloat(MinimapDot.size, row) > 0)) return false;
  if (isHidden(row)) return false;
  return abs(panel.across(worldX(row))) <= panel.halfWidth && abs(panel.down(worldY(row))) <= panel.halfHeight;
}

function addDot(panel: Panel, row: i32, frameNumber: i32): void {
  const x = panel.x + panel.across(worldX(row));
  const y = panel.y + panel.down(worldY(row));
  const zIndex = zIndexOf(panel.row) + getFloat(MinimapDot.zIndex, row);
  const size = getFloat(MinimapDot.size, row);
  const cell = getInt(MinimapDot.round, row) ? CELL_DISC : CELL_BOX;
  beginOwner(row, panel.layer, zIndex, minimap.tracks, x, y, frameNumber);
  addSprite(x, y, size, size, colourOf(getInt(MinimapDot.tint, row), 1), cell);
}

/** Puts the outline over the dots whose `zIndex` is 0. In a tie, their rows would decide. */
const VIEW_ABOVE: f32 = 1.0 / 64;

/** The outline of what the camera sees, cut to the panel. */
function addView(panel: Panel, frameNumber: i32): void {
  const half = panel.zoom / lens(LENS_ZOOM) / 2;
  const left = max(panel.across(lens(LENS_SHOT_X)) - lens(LENS_VIEW_WIDTH) * half, -panel.halfWidth);
  const right = min(panel.across(lens(LENS_SHOT_X)) + lens(LENS_VIEW_WIDTH) * half, panel.halfWidth);
  const top = max(panel.down(lens(LENS_SHOT_Y)) - lens(LENS_VIEW_HEIGHT) * half, -panel.halfHeight);
  const bottom = min(panel.down(lens(LENS_SHOT_Y)) + lens(LENS_VIEW_HEIGHT) * half, panel.halfHeight);
  const alpha = getFloat(Minimap.viewAlpha, panel.row);
  if (!(left < right && top < bottom && alpha > 0)) return;
  const x = panel.x + (left + right) / 2;
  const y = panel.y + (top + bottom) / 2;
  beginOwner(panel.row, panel.layer, zIndexOf(panel.row) + VIEW_ABOVE, minimap.tracks, x, y, frameNumber);
  addSprite(x, y, right - left, bottom - top, colourOf(getInt(Minimap.viewTint, panel.row), alpha), CELL_BOX_OUTLINE);
}

export function packDots(item: i32, rowCount: i32, firstPiece: i32, frameNumber: i32): void {
  const panel = changetype<Panel>(minimap.panel);
  const start = chunkStart(item);
  const end = chunkEnd(item, rowCount);
  const hasPanel = start <= panel.row && panel.row < end;
  let count = <i32>hasPanel;
  for (let row = start; row < end; row++) if (hasDotOn(panel, row)) count++;
  beginPiece(count);
  for (let row = start; row < end; row++) if (hasDotOn(panel, row)) addDot(panel, row, frameNumber);
  if (hasPanel) addView(panel, frameNumber);
  endPiece(firstPiece + item);
}
