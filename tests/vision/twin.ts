// Sight worked out the slow way: for each viewer and each cell, every wall is tested against the line between them.
import { Sight, Transform } from 'shoal-engine';

/** Whether the line from 0, 0 to a cell touches another cell's square. It doubles all numbers, to keep them whole. */
function touches(toX, toY, x, y) {
  const isBeside = Math.abs(2 * x - toX) > Math.abs(toX) + 1 || Math.abs(2 * y - toY) > Math.abs(toY) + 1;
  return !isBeside && 2 * Math.abs(toX * y - toY * x) <= Math.abs(toX) + Math.abs(toY);
}

export function cellsOf({ width, height }) {
  return Array.from({ length: width * height }, (_, i) => ({ x: i % width, y: Math.floor(i / width) }));
}

/** The cell and the range of each of a team's viewers that is on the map. */
export function viewersOf(world, map, team) {
  const { width, height } = map.info(world);
  return Array.from(world.query({ all: [Sight] }), (row) => world.entityAt(row))
    .map((entity) => ({ ...world.get(entity, Sight), at: world.get(entity, Transform) }))
    .map(({ at, ...sight }) => ({ ...sight, x: map.cellX(world, at.x, at.y), y: map.cellY(world, at.x, at.y) }))
    .filter((viewer) => viewer.team === team && viewer.range > 0)
    .filter(({ x, y }) => x >= 0 && y >= 0 && x < width && y < height);
}

/** For each cell, whether one of the viewers sees it. */
export function seenBy(viewers, world, map, wallsBlock) {
  const info = map.info(world);
  const cells = cellsOf(info);
  const isWall = ({ x, y }) => wallsBlock && map.isWall(world, x, y);
  const walls = cells.filter(isWall);
  const sees = (viewer, cell) => {
    const [x, y] = [cell.x - viewer.x, cell.y - viewer.y];
    if ((x * info.tileWidth) ** 2 + (y * info.tileHeight) ** 2 >= viewer.range ** 2) return false;
    return isWall(viewer) || !walls.some((wall) => touches(x, y, wall.x - viewer.x, wall.y - viewer.y));
  };
  let seen = cells.map((cell) => viewers.some((viewer) => sees(viewer, cell)));
  const isNextToSeen = ({ x, y }) =>
    [-1, 0, 1].some((dy) =>
      [x - 1, x, x + 1].some((at) => at >= 0 && at < info.width && seen[(y + dy) * info.width + at]),
    );
  for (let depth = 0; depth < 2; depth++)
    seen = cells.map((cell, i) => seen[i] || (isWall(cell) && isNextToSeen(cell)));
  return seen;
}

/** For each cell, what `sees` or `explored` says of its middle. */
export function answersOf(ask, world, map, team) {
  return cellsOf(map.info(world)).map(({ x, y }) =>
    ask(world, team, map.centerX(world, x, y), map.centerY(world, x, y)),
  );
}
