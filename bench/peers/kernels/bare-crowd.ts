// The least that a crowd of solid circles among wall tiles needs, as an AssemblyScript kernel for one thread: move,
// sort by cell, find the pairs, part them in four passes, and push out of the tiles.
//
// It is a yardstick, and cuts every corner that an engine cannot: one size of cell, a bounded world, no layers, no
// contacts to read, walls that a push can cross, and no care that two of the four pairs in a vector share a body.

/** bench/peers/bare-crowd.ts supplies these. Every array has four bytes an element unless it says otherwise. */
declare namespace crowd {
  const count: i32;
  const x: usize;
  const y: usize;
  const vx: usize;
  const vy: usize;
  const radius: usize;
  const cellOf: usize;
  /** The same in the order of the cells, and each one's index in the first order. */
  const sortedX: usize;
  const sortedY: usize;
  const sortedRadius: usize;
  const sortedCell: usize;
  const source: usize;
  /** x, y, vx and vy together, in that order too. */
  const bodies: usize;
  /** The grid has a border of empty cells. After the sort, this has where each cell ends. */
  const cellEnds: usize;
  const cellsAcross: i32;
  const cellWidth: f32;
  const seekers: usize;
  const targets: usize;
  /** For each set of four lanes, their offsets packed to the front. */
  const laneOffsets: usize;
  /** A byte for each tile, with a border of one. */
  const walls: usize;
  const tilesAcross: i32;
  const tileWidth: f32;
  const dt: f32;
}

// Indexes are kept as byte offsets into the arrays of four-byte elements.

// @inline
function gather(array: usize, a: usize, b: usize, c: usize, d: usize): v128 {
  const two = v128.load32_lane(array + b, v128.load32_zero(array + a), 1);
  return v128.load32_lane(array + d, v128.load32_lane(array + c, two, 2), 3);
}

// @inline
function low(a: v128, b: v128): v128 {
  return i32x4.shuffle(a, b, 0, 4, 1, 5);
}

// @inline
function high(a: v128, b: v128): v128 {
  return i32x4.shuffle(a, b, 2, 6, 3, 7);
}

// @inline
function fronts(a: v128, b: v128): v128 {
  return i64x2.shuffle(a, b, 0, 2);
}

// @inline
function backs(a: v128, b: v128): v128 {
  return i64x2.shuffle(a, b, 1, 3);
}

/** Moves four walkers on one axis, and returns their cells on it. */
// @inline
function advance(position: usize, velocity: usize): v128 {
  const moved = f32x4.add(v128.load(position), f32x4.mul(v128.load(velocity), f32x4.splat(crowd.dt)));
  v128.store(position, moved);
  return i32x4.add(i32x4.trunc_sat_f32x4_s(f32x4.mul(moved, f32x4.splat(<f32>1 / crowd.cellWidth))), i32x4.splat(1));
}

export function sort(): void {
  const bytes = <usize>(crowd.count << 2);
  const ends = crowd.cellEnds;
  const cellOf = crowd.cellOf;
  const source = crowd.source;
  const tableBytes = <usize>((crowd.cellsAcross * crowd.cellsAcross) << 2);
  for (let i: usize = 0; i < bytes; i += 16) {
    const line = i32x4.mul(advance(crowd.y + i, crowd.vy + i), i32x4.splat(crowd.cellsAcross));
    v128.store(cellOf + i, i32x4.shl(i32x4.add(line, advance(crowd.x + i, crowd.vx + i)), 2));
  }
  memory.fill(ends, 0, tableBytes);
  for (let i: usize = 0; i < bytes; i += 4) {
    const cell = ends + load<usize>(cellOf + i);
    store<i32>(cell, load<i32>(cell) + 4);
  }
  for (let cell = ends, total = 0; cell < ends + tableBytes; cell += 4) {
    const members = load<i32>(cell);
    store<i32>(cell, total);
    total += members;
  }
  for (let i: usize = 0; i < bytes; i += 4) {
    const cell = ends + load<usize>(cellOf + i);
    const place = load<usize>(cell);
    store<usize>(source + place, i);
    store<usize>(cell, place + 4);
  }
  for (let i: usize = 0; i < bytes; i += 16) {
    const a = load<usize>(source + i),
      b = load<usize>(source + i, 4),
      c = load<usize>(source + i, 8),
      d = load<usize>(source + i, 12);
    const x = gather(crowd.x, a, b, c, d),
      y = gather(crowd.y, a, b, c, d);
    const vx = gather(crowd.vx, a, b, c, d),
      vy = gather(crowd.vy, a, b, c, d);
    v128.store(crowd.sortedX + i, x);
    v128.store(crowd.sortedY + i, y);
    v128.store(crowd.sortedRadius + i, gather(crowd.radius, a, b, c, d));
    v128.store(crowd.sortedCell + i, gather(cellOf, a, b, c, d));
    const four = crowd.bodies + (i << 2);
    v128.store(four, fronts(low(x, y), low(vx, vy)));
    v128.store(four, backs(low(x, y), low(vx, vy)), 16);
    v128.store(four, fronts(high(x, y), high(vx, vy)), 32);
    v128.store(four, backs(high(x, y), high(vx, vy)), 48);
  }
}

/** Lists the walkers from `first` up to `end` that touch the seeker. Returns the new length of the list. */
// @inline
function scan(seeker: usize, first: usize, end: usize, length: usize): usize {
  const x = v128.load32_splat(crowd.sortedX + seeker);
  const y = v128.load32_splat(crowd.sortedY + seeker);
  const radius = v128.load32_splat(crowd.sortedRadius + seeker);
  do {
    const dx = f32x4.sub(v128.load(crowd.sortedX + first), x);
    const dy = f32x4.sub(v128.load(crowd.sortedY + first), y);
    const reach = f32x4.add(v128.load(crowd.sortedRadius + first), radius);
    const touches = f32x4.le(f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dy, dy)), f32x4.mul(reach, reach));
    const lanes = i32x4.bitmask(touches) & ~(-1 << min((<i32>(end - first)) >> 2, 4));
    v128.store(crowd.targets + length, i32x4.add(v128.load(crowd.laneOffsets + (lanes << 4)), i32x4.splat(<i32>first)));
    v128.store(crowd.seekers + length, i32x4.splat(<i32>seeker));
    length += popcnt(lanes) << 2;
    first += 16;
  } while (first < end);
  return length;
}

/** Each walker looks at the rest of its cell and the next, and at the three cells below. Returns how many pairs touch. */
export function findPairs(): i32 {
  let length: usize = 0;
  for (let seeker: usize = 0; seeker < <usize>(crowd.count << 2); seeker += 4) {
    const cell = crowd.cellEnds + load<usize>(crowd.sortedCell + seeker);
    const below = cell + (crowd.cellsAcross << 2);
    length = scan(seeker, seeker + 4, load<usize>(cell, 4), length);
    length = scan(seeker, load<usize>(below - 8), load<usize>(below, 4), length);
  }
  return <i32>(length >> 2);
}

// @inline
function offsetOf(bodies: usize, a: usize, b: usize): v128 {
  return f32x4.sub(v128.load(bodies + (b << 2)), v128.load(bodies + (a << 2)));
}

// @inline
function part(bodies: usize, a: usize, b: usize, change: v128, shareOfA: v128): void {
  const forA = f32x4.mul(change, shareOfA);
  v128.store(bodies + (a << 2), f32x4.sub(v128.load(bodies + (a << 2)), forA));
  v128.store(bodies + (b << 2), f32x4.add(v128.load(bodies + (b << 2)), f32x4.sub(change, forA)));
}

/** One pass, with a pair from each quarter of the list in a vector. Mass goes by radius. */
export function relax(pairs: i32): void {
  const quarter = <usize>(pairs & -4);
  const bodies = crowd.bodies;
  const zero = f32x4.splat(0);
  for (let i: usize = 0; i < quarter; i += 4) {
    const seekers = crowd.seekers + i,
      targets = crowd.targets + i;
    const a0 = load<usize>(seekers),
      a1 = load<usize>(seekers + quarter),
      a2 = load<usize>(seekers + 2 * quarter),
      a3 = load<usize>(seekers + 3 * quarter);
    const b0 = load<usize>(targets),
      b1 = load<usize>(targets + quarter),
      b2 = load<usize>(targets + 2 * quarter),
      b3 = load<usize>(targets + 3 * quarter);
    const d0 = offsetOf(bodies, a0, b0),
      d1 = offsetOf(bodies, a1, b1),
      d2 = offsetOf(bodies, a2, b2),
      d3 = offsetOf(bodies, a3, b3);
    const dx = fronts(low(d0, d1), low(d2, d3)),
      dy = backs(low(d0, d1), low(d2, d3));
    const dvx = fronts(high(d0, d1), high(d2, d3)),
      dvy = backs(high(d0, d1), high(d2, d3));
    const radiusB = gather(crowd.sortedRadius, b0, b1, b2, b3);
    const reach = f32x4.add(gather(crowd.sortedRadius, a0, a1, a2, a3), radiusB);
    const distance = f32x4.sqrt(f32x4.add(f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dy, dy)), f32x4.splat(1e-12)));
    const inverse = f32x4.div(f32x4.splat(1), distance);
    const nx = f32x4.mul(dx, inverse),
      ny = f32x4.mul(dy, inverse);
    const depth = f32x4.pmax(zero, f32x4.sub(reach, distance));
    const closing = f32x4.pmax(zero, f32x4.neg(f32x4.add(f32x4.mul(dvx, nx), f32x4.mul(dvy, ny))));
    const pushX = f32x4.mul(nx, depth),
      pushY = f32x4.mul(ny, depth);
    const kickX = f32x4.mul(nx, closing),
      kickY = f32x4.mul(ny, closing);
    const shares = f32x4.div(radiusB, reach);
    part(bodies, a0, b0, fronts(low(pushX, pushY), low(kickX, kickY)), i32x4.shuffle(shares, shares, 0, 0, 0, 0));
    part(bodies, a1, b1, backs(low(pushX, pushY), low(kickX, kickY)), i32x4.shuffle(shares, shares, 1, 1, 1, 1));
    part(bodies, a2, b2, fronts(high(pushX, pushY), high(kickX, kickY)), i32x4.shuffle(shares, shares, 2, 2, 2, 2));
    part(bodies, a3, b3, backs(high(pushX, pushY), high(kickX, kickY)), i32x4.shuffle(shares, shares, 3, 3, 3, 3));
  }
}

// @inline
function isWall(column: i32, line: i32): i32 {
  return load<u8>(crowd.walls + line * crowd.tilesAcross + column);
}

// @inline
function outsideTile(position: f32, tile: i32): f32 {
  return position - min(max(position, <f32>(tile - 1) * crowd.tileWidth), <f32>tile * crowd.tileWidth);
}

/** Pushes each walker out of the tiles under it, and writes it back. */
export function settle(): void {
  const scale = <f32>1 / crowd.tileWidth;
  for (let i: usize = 0; i < <usize>(crowd.count << 2); i += 4) {
    const body = crowd.bodies + (i << 2);
    const radius = load<f32>(crowd.sortedRadius + i);
    let x = load<f32>(body),
      y = load<f32>(body, 4),
      vx = load<f32>(body, 8),
      vy = load<f32>(body, 12);
    const left = <i32>((x - radius) * scale + 1),
      right = <i32>((x + radius) * scale + 1);
    const top = <i32>((y - radius) * scale + 1),
      bottom = <i32>((y + radius) * scale + 1);
    if (isWall(left, top) | isWall(right, top) | isWall(left, bottom) | isWall(right, bottom)) {
      for (let line = top; line <= bottom; line++) {
        for (let column = left; column <= right; column++) {
          if (!isWall(column, line)) continue;
          const dx = outsideTile(x, column),
            dy = outsideTile(y, line);
          const distance = sqrt(dx * dx + dy * dy);
          if (distance == 0 || distance >= radius) continue;
          const nx = dx / distance,
            ny = dy / distance;
          const into = min<f32>(vx * nx + vy * ny, 0);
          x += nx * (radius - distance);
          y += ny * (radius - distance);
          vx -= nx * into;
          vy -= ny * into;
        }
      }
    }
    const walker = load<usize>(crowd.source + i);
    store<f32>(crowd.x + walker, x);
    store<f32>(crowd.y + walker, y);
    store<f32>(crowd.vx + walker, vx);
    store<f32>(crowd.vy + walker, vy);
  }
}
