// Spatial queries, as any thread makes them. This checks the arguments and passes them to the kernels through the
// thread's own scratch, so that a query need not allocate.
import { checkFinite, checkKeys, checkNotNegative, refuse } from '../../../core/checks.ts';
import type { ComponentPart, Part } from '../../../core/definitions/component.ts';
import { NO_ENTITY, NO_ROW, type Entities, type Entity, type Row } from '../../../core/entities/handles.ts';
import type { Table } from '../../../core/entities/table.ts';
import { ShoalError } from '../../../core/errors.ts';
import * as format from './kernels/format.ts';
import type { ThreadContext } from '../../../core/context.ts';
import { collisionKernels, type CollisionKernels } from '../../../generated/collision.ts';
import type { Positions } from '../hierarchy/positions.ts';
import { ALL_LAYERS, Collider, LAYER_SET, shapeValues } from './components.ts';
import { collisionMemory, orientedMemory, queriesMemory } from './memory.ts';
import { NeighbourLists } from './neighbour-lists.ts';
import { describeHit, HitSorter, type HitList, type RayHit, type RayHits } from './ray-hits.ts';

/** Where a query looks, and what it may find. */
export interface PointQuery {
  x: number;
  y: number;
  z?: number;
  /** The layers to look in. The default is all. The colliders' own masks do not matter. */
  mask?: number;
  /** An entity to pass over, such as the one that is looking. */
  ignore?: Entity;
}

/** A search around a point, up to `maxDistance` world units. The default is no limit. */
export interface NearestQuery extends PointQuery {
  maxDistance?: number;
}

/** A ray. Its direction need not be a unit vector, but cannot be zero. */
export interface RayQuery extends NearestQuery {
  dx: number;
  dy: number;
  dz?: number;
  /** Casts a circle, or in 3D a sphere, of this radius along the ray. The default is 0. */
  radius?: number;
}

type OutRows = Uint32Array | Int32Array;

const POINT_KEYS = ['x', 'y', 'z', 'mask', 'ignore'];
const NEAREST_KEYS = [...POINT_KEYS, 'maxDistance'];
const RAY_KEYS = [...NEAREST_KEYS, 'dx', 'dy', 'dz', 'radius'];
const [WIDTH, RADIUS, OFFSET_X] = ['width', 'radius', 'offsetX'].map((field) => Collider.list.indexOf(field));

function checkMask(mask: unknown): number {
  const isBits = typeof mask === 'number' && (mask >>> 0 === mask || (mask | 0) === mask);
  return isBits && LAYER_SET.accepts(mask) ? mask & ALL_LAYERS : refuse('"mask"', LAYER_SET.expected, mask);
}

function checkOutRows(outRows: unknown): OutRows {
  const isRows = outRows instanceof Uint32Array || outRows instanceof Int32Array;
  return isRows ? outRows : refuse('outRows', 'a Uint32Array', outRows);
}

/** Walls that are in no index, as a tile map's. Each function continues the current query, and returns a row or −1. */
interface GridQueries {
  castRay(): number;
  findNearest(): number;
  findOverlap(mask: number, ignoredRow: number): number;
}

export class SpatialQueries {
  grid: GridQueries | undefined;
  /** True with oriented colliders, where a shape with both a radius and sides is a rounded box. */
  readonly roundsBoxes: boolean;
  private readonly numbers: Float64Array;
  private readonly sorted: Uint32Array;
  private readonly unsorted: Uint32Array;
  private readonly header: Int32Array;
  private readonly table: Table;
  private readonly dimensions: number;
  private readonly kernels: CollisionKernels;
  private readonly neighbours: NeighbourLists;
  private sorter: HitSorter | undefined;
  private mask = 0;
  private ignoredRow = NO_ROW;

  constructor(context: ThreadContext) {
    const { heap, table, schema } = context;
    [this.table, this.dimensions] = [table, schema.game.dimensions];
    ({ numbers: this.numbers, sorted: this.sorted } = heap.get(queriesMemory));
    ({ candidates: this.unsorted, header: this.header } = heap.get(collisionMemory));
    this.kernels = heap.kernelsOf(collisionKernels);
    this.neighbours = new NeighbourLists(context);
    this.roundsBoxes = heap.get(orientedMemory).isOn === 1;
  }

  /** The indexes that the running parallel system searches. */
  get systemIndexes(): number {
    return this.header[format.HEADER_SEARCHED];
  }

  /** Fills `hit` and returns it, or returns null. */
  raycast(indexes: number, query: RayQuery, hit: RayHit): RayHit | null {
    this.aimRay('raycast', query);
    let row = this.kernels.castRay(indexes, this.mask, this.ignoredRow);
    if (this.grid) row = this.grid.castRay();
    return row < 0 ? null : describeHit(hit, this.table.handles[row], this.numbers);
  }

  /** Fills `hits` and returns it. */
  raycastAll(indexes: number, query: RayQuery, hits: HitList): RayHits {
    const { kernels, numbers, table } = this;
    this.aimRay('raycastAll', query);
    const count = kernels.listRayHits(indexes, this.mask, this.ignoredRow);
    const gridRow = this.grid ? this.grid.castRay() : NO_ROW;
    const sorter = (this.sorter ??= new HitSorter()).begin(count + 1);
    if (gridRow >= 0) sorter.add(gridRow, numbers);
    for (let i = 0; i < count; i++) sorter.add(kernels.measureRayHit(i), numbers);
    return sorter.sortInto(hits, table.handles, numbers);
  }

  nearest(indexes: number, query: NearestQuery): Entity {
    this.begin(checkKeys('nearest', query, NEAREST_KEYS), query.maxDistance);
    let row = this.kernels.findNearest(indexes, this.mask, this.ignoredRow);
    if (this.grid) row = this.grid.findNearest();
    return row < 0 ? NO_ENTITY : this.table.handles[row];
  }

  overlap(indexes: number, query: PointQuery, shape: Part | undefined): Entities {
    this.aimShape(query, shape);
    const count = this.findOverlaps(indexes);
    return this.foundRows(count)
      .slice(0, count)
      .map((row) => this.table.handles[row]) as Entities;
  }

  overlapInto(indexes: number, query: PointQuery, shape: Part | undefined, outRows: OutRows): number {
    this.aimShape(query, shape);
    return this.copyRows(this.findOverlaps(indexes), outRows);
  }

  within(indexes: number, positions: Positions, row: Row, radius: number, mask: number, outRows: OutRows): number {
    return this.copyRows(this.findWithin(indexes, positions, row, radius, mask), outRows);
  }

  /** `within` for a parallel system, whose answer may have been listed ahead. */
  neighboursOf(positions: Positions, row: Row, radius: number, mask: number, outRows: OutRows): number {
    const touchesGrid = this.grid && this.aimAround(positions, row, radius, mask) && this.gridRow() >= 0;
    const listed = touchesGrid ? -1 : this.neighbours.read(row, radius, mask, checkOutRows(outRows));
    const count = listed >= 0 ? listed : this.findWithin(this.systemIndexes, positions, row, radius, mask);
    this.neighbours.note(radius, mask, count);
    return listed >= 0 ? listed : this.copyRows(count, outRows);
  }

  private findWithin(indexes: number, positions: Positions, row: Row, radius: number, mask: number): number {
    return this.aimAround(positions, row, radius, mask) ? this.findOverlaps(indexes) : 0;
  }

  /** Sets up a query around a row, and returns whether the row's position is finite. */
  private aimAround(positions: Positions, row: Row, radius: number, mask: number): boolean {
    const { numbers } = this;
    if (row >>> 0 !== row || row >= this.table.capacity) refuse('the first argument of within', 'a row', row);
    this.aimAt(positions.of(row, 0), positions.of(row, 1), positions.of(row, 2));
    numbers[format.QUERY_VECTOR_X] = numbers[format.QUERY_VECTOR_Y] = numbers[format.QUERY_VECTOR_Z] = 0;
    numbers[format.QUERY_DISTANCE] = checkNotNegative('the radius', radius);
    this.mask = checkMask(mask);
    this.ignoredRow = row;
    return Number.isFinite(numbers[format.QUERY_X] + numbers[format.QUERY_Y] + numbers[format.QUERY_Z]);
  }

  private aimAt(x: number, y: number, z: number): void {
    this.numbers[format.QUERY_X] = x;
    this.numbers[format.QUERY_Y] = y;
    this.numbers[format.QUERY_Z] = z;
  }

  private begin(query: PointQuery, maxDistance = Infinity): void {
    this.aimAt(checkFinite('"x"', query.x), checkFinite('"y"', query.y), this.checkDepth('"z"', query.z));
    if (!(typeof maxDistance === 'number' && maxDistance >= 0)) refuse('"maxDistance"', '0 or more', maxDistance);
    this.numbers[format.QUERY_DISTANCE] = maxDistance;
    this.mask = checkMask(query.mask ?? ALL_LAYERS);
    const ignore = query.ignore ?? NO_ENTITY;
    if (typeof ignore !== 'number') refuse('"ignore"', 'one entity', ignore);
    this.ignoredRow = this.table.rowOf(ignore);
  }

  /** A z is optional, and a 2D game ignores it. */
  private checkDepth(name: string, value = 0): number {
    checkFinite(name, value);
    return this.dimensions === 3 ? value : 0;
  }

  private aimRay(name: string, query: RayQuery): void {
    const { numbers } = this;
    this.begin(checkKeys(name, query, RAY_KEYS), query.maxDistance);
    const dx = checkFinite('"dx"', query.dx);
    const dy = checkFinite('"dy"', query.dy);
    const dz = this.checkDepth('"dz"', query.dz);
    const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
    if (length === 0) throw new ShoalError('INVALID_ARGUMENT', "a ray's direction cannot be zero.");
    numbers[format.QUERY_VECTOR_X] = dx / length;
    numbers[format.QUERY_VECTOR_Y] = dy / length;
    numbers[format.QUERY_VECTOR_Z] = dz / length;
    numbers[format.QUERY_THICKNESS] = checkNotNegative('"radius"', query.radius ?? 0);
  }

  private aimShape(query: PointQuery, shape: Part | undefined): void {
    const { numbers } = this;
    this.begin(checkKeys('overlap', query, POINT_KEYS), 0);
    numbers[format.QUERY_VECTOR_X] = numbers[format.QUERY_VECTOR_Y] = numbers[format.QUERY_VECTOR_Z] = 0;
    if (shape === undefined) return;
    const values = shapeValues(shape);
    // This refuses the shape of a plugin that the game lacks.
    this.table.slotOf((shape as ComponentPart).component);
    numbers[format.QUERY_DISTANCE] = values[RADIUS] || 0;
    for (let axis = 0; axis < this.dimensions; axis++) {
      numbers[format.QUERY_X + axis] += values[OFFSET_X + axis] || 0;
      if (!values[RADIUS] || this.roundsBoxes) numbers[format.QUERY_VECTOR_X + axis] = values[WIDTH + axis] / 2 || 0;
    }
  }

  private findOverlaps(indexes: number): number {
    return this.kernels.findOverlaps(indexes, this.mask, this.ignoredRow, this.gridRow());
  }

  private gridRow(): number {
    return this.grid ? this.grid.findOverlap(this.mask, this.ignoredRow) : NO_ROW;
  }

  /** An array that starts with the `count` rows that were just found, in order. */
  private foundRows(count: number): Uint32Array {
    return count <= format.MAX_SORTED ? this.sorted : this.unsorted.subarray(0, count).sort();
  }

  private copyRows(count: number, outRows: OutRows): number {
    const written = Math.min(count, checkOutRows(outRows).length);
    const found = this.foundRows(count);
    for (let i = 0; i < written; i++) outRows[i] = found[i];
    return written;
  }
}
