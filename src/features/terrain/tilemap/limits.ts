// How large a map can be. An option that is given bounds what it names; by default only the numbers of cells are bounded.
import { checkInteger, checkKeys, refuse } from '../../../core/checks.ts';
import { formatCount } from '../../../core/errors.ts';
import { ALL_LAYERS, LAYER_SET } from '../../physics/collision/components.ts';
import { STACKED } from './grid.ts';
import { MAX_LAYERS, type TilemapLimits } from './memory.ts';
import type { MapShape } from './state.ts';

/** What `tilemap` takes. The world's memory is laid out from these. */
export interface TilemapOptions {
  /** The largest grid of walls, in cells. By default it can have any shape, with as many cells as 512 × 512. */
  maxWidth?: number;
  maxHeight?: number;
  /** Layers of tiles and of values. By default there can be 256, with as many cells together as 8 of the largest. */
  maxLayers?: number;
  /** How many different tiles a level's spawned objects can show. The default is 64. */
  maxPictures?: number;
  /** The collision layers that the walls are in, by default 1, and those that they meet, by default all. */
  layer?: number;
  mask?: number;
}

const DEFAULT_CELLS = 512 * 512;
const DEFAULT_SIDE = 8192;
/** What a side counts for in the area, if only the other is given. */
const USUAL_SIDE = 256;
const USUAL_LAYERS = 8;
/** So that a small level's stacked tiles fit without a higher `maxLayers`. */
const SPARE_CELLS = 2 ** 18;

export function limitsOf(options: TilemapOptions): TilemapLimits {
  checkKeys('tilemap', options, ['maxWidth', 'maxHeight', 'maxLayers', 'maxPictures', 'layer', 'mask']);
  const maxWidth = checkInteger('"maxWidth"', options.maxWidth ?? DEFAULT_SIDE, 1, 2 ** 15);
  const maxHeight = checkInteger('"maxHeight"', options.maxHeight ?? DEFAULT_SIDE, 1, 2 ** 15);
  const maxLayers = checkInteger('"maxLayers"', options.maxLayers ?? MAX_LAYERS, 1, MAX_LAYERS);
  const givenArea = (options.maxWidth ?? USUAL_SIDE) * (options.maxHeight ?? USUAL_SIDE);
  const maxCells = Math.min(Math.max(givenArea, DEFAULT_CELLS), maxWidth * maxHeight);
  return {
    maxWidth,
    maxHeight,
    maxCells,
    askedCells: givenArea,
    maxLayers,
    maxLayerCells: maxCells * (options.maxLayers ?? USUAL_LAYERS) + SPARE_CELLS,
    maxPictures: checkInteger('"maxPictures"', options.maxPictures ?? 64, 0, 4096),
    layer: checkLayers('"layer"', options.layer ?? 1),
    mask: checkLayers('"mask"', options.mask ?? ALL_LAYERS),
  };
}

function checkLayers(name: string, bits: number): number {
  return Number.isInteger(bits) && LAYER_SET.accepts(bits) ? bits : refuse(name, LAYER_SET.expected, bits);
}

/** The options that a map of this shape needs, in words, or undefined if it fits. */
export function unmetNeeds(limits: TilemapLimits, { width, height, layers }: MapShape): string | undefined {
  const need = (option: string, value: number): string => `"${option}" of ${formatCount(value)}`;
  const needOver = (option: 'maxWidth' | 'maxHeight' | 'maxLayers', value: number): string =>
    `${need(option, value)}, not ${formatCount(limits[option])}`;
  if (width * height > limits.maxCells && limits.maxCells < limits.maxWidth * limits.maxHeight)
    return `${need('maxWidth', width)} and ${need('maxHeight', height)}`;
  if (width > limits.maxWidth) return needOver('maxWidth', width);
  if (height > limits.maxHeight) return needOver('maxHeight', height);
  const named = layers.filter(([, kind]) => kind !== STACKED).length;
  if (named > limits.maxLayers) return needOver('maxLayers', named);
  if (layers.length > MAX_LAYERS) return needOver('maxLayers', layers.length);
  const cells = layers.reduce((sum, shape) => sum + shape[2] * shape[3], 0);
  if (cells <= limits.maxLayerCells) return undefined;
  return need('maxLayers', Math.max(named, Math.ceil((cells - SPARE_CELLS) / limits.maxCells)));
}
