// The slow, obvious answer: Dijkstra over every cell of the map, with steps in 16 directions.
import FlatQueue from 'flatqueue';

export const costOf = (letter = '#') => (letter === '#' ? Infinity : letter === '.' ? 1 : Number(letter) || 40);

const STEPS = [-2, -1, 0, 1, 2]
  .flatMap((dx) => [-2, -1, 0, 1, 2].map((dy) => [dx, dy]))
  .filter(([dx, dy]) => Math.abs(dx) === 1 || Math.abs(dy) === 1);

/** The cost, in cells, for a square of `span` cells to go from each cell to `goal`. A square is named by its top left cell. */
export function costsTo(lines: string[], [goalX, goalY], span = 1) {
  const [width, height] = [lines[0].length, lines.length];
  const worstIn = (left, top, right, bottom, costAt) => {
    let worst = 0;
    for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) worst = Math.max(worst, costAt(x, y));
    return worst;
  };
  const squares = Float64Array.from({ length: width * height }, (_, cell) => {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    return worstIn(x, y, x + span - 1, y + span - 1, (x, y) => costOf(lines[y]?.[x]));
  });
  const costAt = (x, y) => (x >= 0 && y >= 0 && x < width && y < height ? squares[y * width + x] : Infinity);
  const costs = new Float64Array(width * height).fill(Infinity);
  const queue = new FlatQueue<number>();
  costs[goalY * width + goalX] = 0;
  for (let cell = goalY * width + goalX; cell !== undefined; cell = queue.pop()) {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    for (const [dx, dy] of STEPS) {
      const [toX, toY] = [x + dx, y + dy];
      const worst = worstIn(Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY), costAt);
      const rate = dx && dy ? worst : (costAt(x, y) + costAt(toX, toY)) / 2;
      const cost = costs[cell] + rate * Math.sqrt(dx * dx + dy * dy);
      if (cost < costs[toY * width + toX]) queue.push(toY * width + toX, (costs[toY * width + toX] = cost));
    }
  }
  return { costAt, from: (x, y) => costs[y * width + x] };
}
