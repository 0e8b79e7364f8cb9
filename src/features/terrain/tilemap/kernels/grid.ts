import { ROW_MASK } from '../../../../core/kernels/constants';
import { tilemap } from '../../../../generated/layout';
import { wallGrid } from '../../../physics/walls/kernels/grid';

/** Describes the map that is now in place as the grid of walls. */
export function shareGrid(): void {
  const grid = wallGrid();
  const collides = load<i32>(tilemap.entity) != 0 && load<i32>(tilemap.isometric) == 0;
  grid.cells = tilemap.walls;
  grid.width = collides ? load<i32>(tilemap.width) : 0;
  grid.height = collides ? load<i32>(tilemap.height) : 0;
  grid.left = load<f32>(tilemap.x);
  grid.top = load<f32>(tilemap.y);
  grid.tileWidth = load<f32>(tilemap.tileWidth);
  grid.tileHeight = load<f32>(tilemap.tileHeight);
  grid.row = load<i32>(tilemap.entity) & ROW_MASK;
  grid.filter = grid.width * grid.height > 0 ? tilemap.layer | (tilemap.mask << 16) : 0;
}
