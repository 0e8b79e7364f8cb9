// Slow, obvious answers to what navigation works out. Points are in cells.

const isWall = (lines, column, line) => (lines[line]?.[column] ?? '#') === '#';

/** Whether a segment passes through the inside of a box. */
export function crosses([ax, ay], [bx, by], left, top, right, bottom) {
  let [enter, leave] = [0, 1];
  for (const [from, by_, low, high] of [
    [ax, bx - ax, left, right],
    [ay, by - ay, top, bottom],
  ]) {
    if (by_ === 0 && (from <= low || from >= high)) return false;
    if (by_ === 0) continue;
    const times = [(low - from) / by_, (high - from) / by_];
    [enter, leave] = [Math.max(enter, Math.min(...times)), Math.min(leave, Math.max(...times))];
  }
  return enter < leave;
}

export function sees(lines, a, b, margin) {
  for (let line = Math.floor(Math.min(a[1], b[1]) - margin); line <= Math.max(a[1], b[1]) + margin; line++) {
    for (let column = Math.floor(Math.min(a[0], b[0]) - margin); column <= Math.max(a[0], b[0]) + margin; column++) {
      const box = [column - margin, line - margin, column + 1 + margin, line + 1 + margin] as const;
      if (isWall(lines, column, line) && crosses(a, b, ...box)) return false;
    }
  }
  return true;
}

/** The length of the shortest way from any point to the nearest goal: Dijkstra over the walls' corners that see each other. */
export function shortestWays(lines, goals) {
  // Walls are a hair larger, which shuts the gap between two that touch at a corner.
  const HAIR = 1e-6;
  const points = [...goals];
  for (let line = 1; line < lines.length; line++) {
    for (let column = 1; column < lines[0].length; column++) {
      const walls = [0, 1, 2, 3].filter((i) => isWall(lines, column - (i & 1), line - (i >> 1)));
      if (walls.length === 1)
        points.push([column + (walls[0] & 1 ? 2 : -2) * HAIR, line + (walls[0] & 2 ? 2 : -2) * HAIR]);
    }
  }
  const distances = points.map((_, i) => (i < goals.length ? 0 : Infinity));
  const by = (i, to, best) => {
    const distance = distances[i] + Math.hypot(points[i][0] - to[0], points[i][1] - to[1]);
    return distance < best && sees(lines, points[i], to, HAIR) ? distance : best;
  };
  for (const waiting = new Set(points.keys()); waiting.size > 0;) {
    const next = [...waiting].reduce((a, b) => (distances[b] < distances[a] ? b : a));
    waiting.delete(next);
    for (const other of waiting) distances[other] = by(next, points[other], distances[other]);
  }
  return (to) => points.reduce((best, _, i) => by(i, to, best), Infinity);
}

/** The cells from which a square of `span` cells, given by its top left one, can slide to one that holds `goal`. */
export function reachable(lines, goal, span = 1) {
  const offsets = Array.from({ length: span * span }, (_, i) => [i % span, Math.floor(i / span)]);
  const fits = ([x, y]) => offsets.every(([dx, dy]) => !isWall(lines, x + dx, y + dy));
  const found = new Map();
  const visit = (cell) => fits(cell) && !found.has(`${cell}`) && found.set(`${cell}`, cell);
  for (const [dx, dy] of offsets) visit([goal[0] - dx, goal[1] - dy]);
  for (const [x, y] of found.values())
    [
      [x - 1, y],
      [x + 1, y],
      [x, y - 1],
      [x, y + 1],
    ].forEach(visit);
  return found;
}
