import { array, defineDrawnMemory } from '../../../core/memory/regions.ts';
import { MAX_CASTERS, MAX_LIGHTS, RECORD_WORDS } from './kernels/format.ts';

// A frame's header.
export const LIGHT_COUNT = 0;
export const CASTER_COUNT = 1;
/** Red, green, blue and haze. */
export const AMBIENT = 2;
/** A copy of `sources`. */
export const SOURCES = 6;
/** The map's corner and the size of a cell; its width and height in cells, which are 0 with no map; and its epoch. */
export const GRID = 10;
export const GRID_SIZE = 14;
export const MAP_EPOCH = 16;
const HEADER_LENGTH = 17;

export const lightingMemory = defineDrawnMemory('lighting', {
  // Each of the three frames has a third of these three.
  headers: array(Float64Array, 3 * HEADER_LENGTH),
  lights: array(Uint32Array, 3 * MAX_LIGHTS * RECORD_WORDS),
  casters: array(Uint32Array, 3 * MAX_CASTERS * RECORD_WORDS),
  /** The least x and y, and then the greatest, of the lights in view that cast shadows. */
  sources: array(Float32Array, 4),
  /** Where each row's light and caster were in an earlier frame: x, y, the angle, and which entity and frame that was. */
  lightTracks: array(Int32Array, ({ rows }) => 4 * rows),
  casterTracks: array(Int32Array, ({ rows }) => 4 * rows),
});
