// What a ray reports: one hit, or all of them in order. The kernels leave each hit in the numbers of the query.
import { NO_ENTITY, type Entities, type Entity, type Rows } from '../../../core/entities/handles.ts';
import * as format from './kernels/format.ts';

/** Where a ray met a collider. From inside one, `distance` is 0 and the normal points back along the ray. */
export interface RayHit {
  entity: Entity;
  /** How far the ray, or the centre of its circle, has gone, in world units. */
  distance: number;
  /** The point that it touched, or from inside where it began. */
  x: number;
  y: number;
  z: number;
  normalX: number;
  normalY: number;
  normalZ: number;
}

/** A column for each field of `RayHit`, and for the rows. The first `count` of each are the hits, nearest first. */
export type RayHits = { readonly count: number; readonly entity: Entities; readonly row: Rows } & {
  readonly [Field in Exclude<keyof RayHit, 'entity'>]: Float64Array;
};

export type HitList = { -readonly [Field in keyof RayHits]: RayHits[Field] };

const FLOAT_FIELDS = ['distance', 'x', 'y', 'z', 'normalX', 'normalY', 'normalZ'] as const;
/** A hit is its distance and its normal, which lie side by side in a query. */
const HIT_NUMBERS = 4;

export function newHit(): RayHit {
  return { entity: NO_ENTITY, distance: 0, x: 0, y: 0, z: 0, normalX: 0, normalY: 0, normalZ: 0 };
}

export function newHitList(room = 0): HitList {
  const floats = new Float64Array(FLOAT_FIELDS.length * room);
  const columns = FLOAT_FIELDS.map((field, i) => [field, floats.subarray(i * room, (i + 1) * room)]);
  return { count: 0, entity: new Uint32Array(room), row: new Uint32Array(room), ...Object.fromEntries(columns) };
}

export function describeHit(hit: RayHit, entity: Entity, numbers: Float64Array): RayHit {
  const distance = (hit.distance = numbers[format.QUERY_DISTANCE]);
  const radius = distance > 0 ? numbers[format.QUERY_THICKNESS] : 0;
  hit.entity = entity;
  hit.normalX = numbers[format.QUERY_NORMAL_X];
  hit.normalY = numbers[format.QUERY_NORMAL_Y];
  hit.normalZ = numbers[format.QUERY_NORMAL_Z];
  hit.x = numbers[format.QUERY_X] + numbers[format.QUERY_VECTOR_X] * distance - hit.normalX * radius;
  hit.y = numbers[format.QUERY_Y] + numbers[format.QUERY_VECTOR_Y] * distance - hit.normalY * radius;
  hit.z = numbers[format.QUERY_Z] + numbers[format.QUERY_VECTOR_Z] * distance - hit.normalZ * radius;
  return hit;
}

/** Puts one ray's hits in order of distance, and then of row. */
export class HitSorter {
  private found = new Float64Array(0);
  private rows = new Uint32Array(0);
  private order = new Uint32Array(0);
  private count = 0;
  private readonly hit = newHit();

  begin(room: number): this {
    this.count = 0;
    if (room <= this.rows.length) return this;
    this.found = new Float64Array(2 * room * HIT_NUMBERS);
    this.rows = new Uint32Array(2 * room);
    this.order = new Uint32Array(2 * room);
    return this;
  }

  add(row: number, numbers: Float64Array): void {
    const next = this.count++;
    this.rows[next] = row;
    this.order[next] = next;
    for (let i = 0; i < HIT_NUMBERS; i++) this.found[next * HIT_NUMBERS + i] = numbers[format.QUERY_DISTANCE + i];
  }

  sortInto(hits: HitList, handles: Entities, numbers: Float64Array): RayHits {
    const { found, rows, count, hit } = this;
    const order = this.order.subarray(0, count).sort(this.compare);
    const room = hits.row.length;
    if (count > room) Object.assign(hits, newHitList(Math.max(count, 2 * room)));
    hits.count = count;
    for (let to = 0; to < count; to++) {
      const from = order[to];
      for (let i = 0; i < HIT_NUMBERS; i++) numbers[format.QUERY_DISTANCE + i] = found[from * HIT_NUMBERS + i];
      describeHit(hit, handles[rows[from]], numbers);
      hits.row[to] = rows[from] as Rows[number];
      hits.entity[to] = hit.entity;
      hits.distance[to] = hit.distance;
      hits.x[to] = hit.x;
      hits.y[to] = hit.y;
      hits.z[to] = hit.z;
      hits.normalX[to] = hit.normalX;
      hits.normalY[to] = hit.normalY;
      hits.normalZ[to] = hit.normalZ;
    }
    return hits;
  }

  private readonly compare = (a: number, b: number): number => {
    const ahead = this.found[a * HIT_NUMBERS] - this.found[b * HIT_NUMBERS];
    return ahead < 0 ? -1 : ahead > 0 ? 1 : this.rows[a] - this.rows[b];
  };
}
