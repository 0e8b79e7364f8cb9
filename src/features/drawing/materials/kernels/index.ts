// Materials are packed in two phases. The first reads the columns in order, so that the second, which follows the frame's
// order, has only two scattered reads for each sprite.
import { CHUNK_ROWS } from '../../../../core/kernels/constants';
import { chunkEnd, chunkStart, getFour, getInt, matchFour } from '../../../../core/kernels/rows';
import { entities, has, masksOf, Material, packing, shading } from '../../../../generated/layout';
import { halves } from '../../view/kernels/shared';

/** Counted from 1, and 0 for one that the plugin does not have. */
function materialOf(row: i32): i32 {
  const id = getInt(Material.name, row);
  for (let i = 0; i < shading.materialCount; i++) if (id == 0 || getInt(shading.ids, i) == id) return i + 1;
  atomic.store<i32>(shading.unknown, row + 1);
  return 0;
}

export function readMaterials(item: i32, rowCount: i32): void {
  // Neighbouring rows mostly have one material, which is then looked up once.
  let name = 0;
  let material = 1;
  for (let row = chunkStart(item), end = chunkEnd(item, rowCount); row < end; row += 4) {
    const lanes = matchFour(getFour(masksOf.Material, row), has.Material, 0);
    const shorts = i16x8.narrow_i32x4_s(lanes, lanes);
    const bytes = i32x4.extract_lane(i8x16.narrow_i16x8_s(shorts, shorts), 0);
    store<i32>(shading.rowMaterials + row, bytes & (material * 0x01010101));
    if (bytes == 0) continue;
    const others = i32x4.bitmask(v128.and(lanes, i32x4.ne(getFour(Material.name, row), i32x4.splat(name))));
    for (let left = others; left != 0; left &= left - 1) {
      name = getInt(Material.name, row + ctz(left));
      material = materialOf(row + ctz(left));
      store<u8>(shading.rowMaterials + row + ctz(left), material);
    }
    const front = v128.or(halves(getFour(Material.a, row)), i32x4.shl(halves(getFour(Material.b, row)), 16));
    const back = v128.or(halves(getFour(Material.c, row)), i32x4.shl(halves(getFour(Material.d, row)), 16));
    const numbers = shading.rowNumbers + ((<usize>row) << 3);
    v128.store(numbers, i32x4.shuffle(front, back, 0, 4, 1, 5));
    v128.store(numbers, i32x4.shuffle(front, back, 2, 6, 3, 7), 16);
  }
}

/** A work item is `CHUNK_ROWS` records of a frame that is in order. The frames are given by their indexes. */
export function gatherMaterials(item: i32, recordCount: i32, frame: i32, previousFrame: i32): void {
  const materials = shading.materials + frame * shading.recordsInFrame;
  const previous = shading.materials + previousFrame * shading.recordsInFrame;
  const numbers = shading.numbers + ((<usize>(frame * shading.recordsInFrame)) << 3);
  const rows = packing.rows;
  const rowMaterials = shading.rowMaterials;
  const rowNumbers = shading.rowNumbers;
  // An extra sprite reads the entry past the last row, which has no material.
  const none = entities.rowStride;
  let changes = 0;
  for (let record = item * CHUNK_ROWS, end = min(record + CHUNK_ROWS, recordCount); record < end; record++) {
    const row = <usize>min(getInt(rows, record), none);
    const material = load<u8>(rowMaterials + row);
    changes |= material ^ load<u8>(previous + record);
    store<u8>(materials + record, material);
    store<u64>(numbers + ((<usize>record) << 3), load<u64>(rowNumbers + (row << 3)));
  }
  if (changes != 0) atomic.store<i32>(shading.changed, 1);
}
