// Distances on a grid as a game would write them for itself: Dijkstra's algorithm with a binary heap, in typed arrays.
// It steps in eight directions, and never cuts a corner.

/** `walls` has a byte for each cell, and a border of walls, so that no step needs a check of its bounds. */
export function gridDijkstra(walls: Uint8Array, stride: number): (goal: number) => Float32Array {
  const distances = new Float32Array(walls.length);
  // A cell is pushed again when it improves, which is faster than moving it within the heap.
  const cells = new Int32Array(8 * walls.length);
  const keys = new Float32Array(8 * walls.length);
  let size = 0;

  function offer(cell: number, key: number): void {
    if (!(key < distances[cell])) return;
    distances[cell] = key;
    let at = size++;
    for (let parent = (at - 1) >> 1; at > 0 && keys[parent] > key; at = parent, parent = (at - 1) >> 1) {
      keys[at] = keys[parent];
      cells[at] = cells[parent];
    }
    keys[at] = key;
    cells[at] = cell;
  }

  function dropFirst(): void {
    const key = keys[--size];
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      keys[at] = keys[child];
      cells[at] = cells[child];
    }
    keys[at] = key;
    cells[at] = cells[size];
  }

  return (goal) => {
    distances.fill(Infinity);
    offer(goal, 0);
    while (size > 0) {
      const cell = cells[0];
      const distance = keys[0];
      dropFirst();
      if (distance > distances[cell]) continue;
      const straight = Math.fround(distance + 1);
      const slanted = Math.fround(distance + Math.SQRT2);
      const left = walls[cell - 1] === 0;
      const right = walls[cell + 1] === 0;
      if (left) offer(cell - 1, straight);
      if (right) offer(cell + 1, straight);
      for (let beside = cell - stride; beside <= cell + stride; beside += 2 * stride) {
        if (walls[beside] !== 0) continue;
        offer(beside, straight);
        if (left && walls[beside - 1] === 0) offer(beside - 1, slanted);
        if (right && walls[beside + 1] === 0) offer(beside + 1, slanted);
      }
    }
    return distances;
  };
}
