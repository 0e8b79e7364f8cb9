import { CHUNK_ROWS } from '../../../../core/kernels/constants';
import { getFloat, getInt } from '../../../../core/kernels/rows';
import { entities, has, masksOf, Material, packing, shading } from '../../../../generated/layout';
import { halves } from '../../view/kernels/shared';

/** Counted from 1, and 0 for one that the plugin does not have. */
function materialOf(row: i32): i32 {
  const id = getInt(Material.name, row);
  for (let i = 0; i < shading.materialCount; i++) if (id == 0 || getInt(shading.ids, i) == id) return i + 1;
  atomic.store<i32>(shading.unknown, row + 1);
  return 0;
}

/** A work item is `CHUNK_ROWS` records of a frame that is in order. The frames are given by their indexes. */
export function packMaterials(item: i32, recordCount: i32, frame: i32, previousFrame: i32): void {
  const materials = shading.materials + frame * shading.recordsInFrame;
  const previous = shading.materials + previousFrame * shading.recordsInFrame;
  const numbers = shading.numbers + ((<usize>(frame * shading.recordsInFrame)) << 3);
  const rows = packing.rows;
  const masks = masksOf.Material;
  const names = Material.name;
  const a = Material.a;
  const b = Material.b;
  const c = Material.c;
  const d = Material.d;
  let name = 0;
  let named = 1;
  let changes = 0;
  for (let record = item * CHUNK_ROWS, end = min(record + CHUNK_ROWS, recordCount); record < end; record++) {
    const row = getInt(rows, record);
    let material = 0;
    if (row < entities.rowStride && getInt(masks, row) & has.Material) {
      if (getInt(names, row) != name) {
        name = getInt(names, row);
        named = materialOf(row);
      }
      material = named;
      const four = halves(f32x4(getFloat(a, row), getFloat(b, row), getFloat(c, row), getFloat(d, row)));
      v128.store64_lane(numbers + ((<usize>record) << 3), i16x8.narrow_i32x4_u(four, four), 0);
    }
    changes |= material ^ load<u8>(previous + record);
    store<u8>(materials + record, material);
  }
  if (changes != 0) atomic.store<i32>(shading.changed, 1);
}
