// A row indexes columns. An entity is a handle: its row in the low 22 bits, and that row's generation in the top 10.
// Generations start at 1, so 0 means "none" and a handle never works as a row by luck.
import { ROW_BITS, ROW_MASK } from '../kernels/constants.ts';

declare const brand: unique symbol;

/** A handle that stays safe to hold after its entity has been destroyed. */
export type Entity = number & { readonly [brand]: 'Entity' };
/** An index into columns, fixed for an entity's life. */
export type Row = number & { readonly [brand]: 'Row' };

/** Any number but an `Entity` or a `Row`. A float32 field would round a handle. */
export type FloatDefault = number & { readonly [brand]?: 'a plain number. To hold an entity, use entityField()' };

/** A `Uint32Array` of rows. */
export interface Rows extends Uint32Array {
  [index: number]: Row;
  [Symbol.iterator](): ArrayIterator<Row>;
}

/** A `Uint32Array` of entities. */
export interface Entities extends Uint32Array {
  [index: number]: Entity;
  [Symbol.iterator](): ArrayIterator<Entity>;
}

/** The handle that names no entity. */
export const NO_ENTITY = 0 as Entity;
export const NO_ROW = -1 as Row;
export const MAX_CAPACITY = ROW_MASK + 1;

const LAST_GENERATION = 2 ** (32 - ROW_BITS) - 1;

export function firstHandle(row: number): Entity {
  return (MAX_CAPACITY + row) as Entity;
}

export function nextHandle(entity: Entity): Entity {
  return entity >>> ROW_BITS === LAST_GENERATION ? firstHandle(entity & ROW_MASK) : ((entity + MAX_CAPACITY) as Entity);
}

/** Generation 0 is left to the stand-ins that `commands.spawn` returns. */
export function isProvisional(entity: number): boolean {
  return entity > 0 && entity < MAX_CAPACITY;
}

/** The row of a live entity, or −1 for anything else. `handles` holds each row's entity, or 0. */
export function rowIn(handles: Uint32Array, entity: number): Row {
  return entity !== 0 && handles[entity & ROW_MASK] === entity ? ((entity & ROW_MASK) as Row) : NO_ROW;
}
