// A flow field on a square of tiles, by a breadth-first search from the goals.

const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** Gives each open tile a unit vector toward a neighbour that is one step nearer to a goal. */
export function fillFlowField(
  field: { flowX: Float32Array; flowY: Float32Array },
  across: number,
  openTiles: Int32Array,
  goals: number[],
): void {
  const isOpen = new Uint8Array(across * across);
  for (const tile of openTiles) isOpen[tile] = 1;
  const neighbourOf = (tile: number, [dx, dy]: number[]): number => {
    const [x, y] = [(tile % across) + dx, Math.floor(tile / across) + dy];
    return x >= 0 && x < across && y >= 0 && y < across && isOpen[y * across + x] ? y * across + x : tile;
  };

  const isReached = new Uint8Array(across * across);
  const queue = [...goals];
  for (const goal of goals) isReached[goal] = 1;
  for (const tile of queue) {
    for (const side of SIDES) {
      const next = neighbourOf(tile, side);
      if (isReached[next]) continue;
      isReached[next] = 1;
      field.flowX[next] = -side[0];
      field.flowY[next] = -side[1];
      queue.push(next);
    }
  }
}
