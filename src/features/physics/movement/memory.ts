// Kernels import these by the same names, from generated/layout.
import { BLOCK_ROWS, CHUNK_ROWS } from '../../../core/kernels/constants.ts';
import { array, constant, defineMemory, eachChunk, eachRow, filterWords } from '../../../core/memory/regions.ts';
import type { Region } from '../../../core/memory/regions.ts';
import { UNBOUNDED, type Bounds } from './bounds.ts';

export const movementMemory = defineMemory('movement', {
  movers: filterWords,
  /** The masks of a block in which only one row is to move. */
  loneMasks: array(Int32Array, BLOCK_ROWS),
  /** One byte a row, set when it wraps or teleports, so that drawing does not interpolate. */
  jumped: array(Uint8Array, eachRow),
  /** For each word of a mask, the components whose rows walls stop. */
  stoppedByWalls: array(Int32Array, ({ maskWords }) => maskWords),
  /** The path: how far this tick took such a row, a fast collider, or a Player with any collider. */
  movedX: array(Float32Array, eachRow),
  movedY: array(Float32Array, eachRow),
  movedZ: array(Float32Array, eachRow),
  /** For a row with a path, where that ended. */
  arrivalX: array(Float32Array, eachRow),
  arrivalY: array(Float32Array, eachRow),
  arrivalZ: array(Float32Array, ({ rows, game }) => (game.dimensions === 3 ? rows : 0)),
  /** Before rules 3, a write to one axis ended the whole path, turning made none, and walls did not wrap. */
  hasOldPaths: constant('i32', ({ rules }) => Number(rules < 3)),
  /** For each chunk of rows, 1 if a row in it has a path. */
  movedChunks: array(Uint8Array, eachChunk(CHUNK_ROWS)),
  /** 0, or the lowest row that is not finite, counted down from past the last row so that kernels keep a maximum. */
  nonFinite: array(Int32Array, 1),
});

const edge = (name: keyof Bounds): Region<number> =>
  constant('f32', ({ game }) => game.bounds?.[name] ?? UNBOUNDED[name]);

/** Infinite where the game has none. */
export const boundsMemory = defineMemory('bounds', {
  minX: edge('minX'),
  minY: edge('minY'),
  minZ: edge('minZ'),
  maxX: edge('maxX'),
  maxY: edge('maxY'),
  maxZ: edge('maxZ'),
});
