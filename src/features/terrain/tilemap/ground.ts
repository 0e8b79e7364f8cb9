// Which of a level's cells are walls, and what they cost, by the game's rules.
import { checkInteger, checkKeys, refuse } from '../../../core/checks.ts';
import { describe, ShoalError } from '../../../core/errors.ts';
import { detailsOf, TILE_MASK, type Level, type TileLayer, type ValueLayer } from './level.ts';
import type { MapShape } from './state.ts';

/** Chooses the cells that meet all of its conditions. */
export interface CellRule {
  /** Cells that are not empty in the layers of this name. Of an IntGrid, its values count and its tiles do not. */
  layer?: string;
  /** Tiles that have this property, unless it is false, 0 or empty. */
  property?: string;
  /** Tiles of this class. */
  type?: string;
  /** These values of an IntGrid, by number or name. */
  values?: readonly (number | string)[];
  /** Tiles that have a collision shape. The whole cell counts. */
  shapes?: true;
}

/** Gives cells a cost for navigation. */
export interface CostRule extends CellRule {
  /** From 1 to 255. The default is the value of the rule's `property`. */
  cost?: number;
}

type Layer = TileLayer | ValueLayer;
export type GroundGrid = Omit<MapShape, 'layers' | 'isometric'>;

const RULE_KEYS = ['layer', 'property', 'type', 'values', 'shapes'];

/** A rule, resolved for one layer: what it makes of a cell, or 0. */
export interface Painter {
  layer: Layer;
  valueOf(cell: number): number;
}

export function paintersOf(
  level: Level,
  option: 'walls' | 'costs',
  rules: CostRule | readonly CostRule[] = [],
): Painter[] {
  return [rules].flat().flatMap((rule) => {
    checkKeys(`a rule in "${option}"`, rule, option === 'costs' ? [...RULE_KEYS, 'cost'] : RULE_KEYS);
    const { property, type, values, shapes } = rule;
    if (!RULE_KEYS.some((key) => rule[key as keyof CellRule]))
      refuse(`a rule in "${option}"`, `one with ${RULE_KEYS.join(' or ')}`, rule);
    if (values !== undefined && !Array.isArray(values)) refuse('"values"', 'an array', values);
    const asksOfTile = Boolean(property || type || shapes);
    const layers = layersOf(level, rule.layer, values ? 'values' : asksOfTile ? 'tiles' : undefined);
    for (const name of values?.filter((value) => typeof value === 'string') ?? []) {
      const names = layers.flatMap((layer) => Object.values((layer as ValueLayer).names));
      if (!names.includes(name)) throw unknownName('IntGrid value', name, names);
    }
    return layers.map((layer) => ({
      layer,
      valueOf(cell) {
        const details = asksOfTile ? detailsOf(level.tilesets, cell) : undefined;
        const typed =
          property && details && Object.hasOwn(details.properties, property) ? details.properties[property] : undefined;
        // A new property in Tiled is text, and early versions had nothing else.
        const given = typeof typed === 'string' && /^\s*\d+\s*$/.test(typed) ? Number(typed) : typed;
        if (property && (!given || given === 'false')) return 0;
        if ((type && details?.type !== type) || (shapes && !details?.shapes.length)) return 0;
        if (values && !values.includes(cell) && !values.includes((layer as ValueLayer).names[cell])) return 0;
        return option === 'walls'
          ? 1
          : checkInteger(`the cost of cells in "${layer.name}"`, rule.cost ?? given, 1, 255);
      },
    }));
  });
}

export function unknownName(what: string, name: unknown, names: readonly string[]): ShoalError {
  const known = [...new Set(names)].join(', ') || 'none';
  return new ShoalError('INVALID_ARGUMENT', `the level has no ${what} named ${describe(name)}. It has: ${known}.`);
}

function layersOf(level: Level, name: string | undefined, kind: Layer['kind'] | undefined): Layer[] {
  const grids = level.layers.filter((layer): layer is Layer => 'cells' in layer && layer.kind === (kind ?? layer.kind));
  if (name === undefined) return grids;
  const named = grids.filter((layer) => layer.name === name);
  if (named.length === 0)
    throw unknownName(
      `layer of ${kind ?? 'cells'}`,
      name,
      grids.map((layer) => layer.name),
    );
  const values = named.filter((layer) => layer.kind === 'values');
  return values.length > 0 ? values : named;
}

/** The walls lie where the editor shows them: on the finest grid among the layers that have any, with its offset. */
export function groundGrid(level: Level, walls: readonly Painter[]): GroundGrid {
  const gridOf = (
    { width, height, tileWidth, tileHeight }: Level | Layer,
    offsetX: number,
    offsetY: number,
  ): GroundGrid => ({
    ...{ width, height, tileWidth, tileHeight },
    ...{ x: level.x + offsetX, y: level.y + offsetY },
  });
  const [finest] = walls
    .filter((painter) => painter.layer.cells.some(remembering(painter)))
    .map(({ layer }) => layer)
    .sort((a, b) => a.tileWidth - b.tileWidth);
  return finest ? gridOf(finest, finest.offsetX, finest.offsetY) : gridOf(level, 0, 0);
}

function remembering({ layer, valueOf }: Painter): (cell: number) => number {
  const known = new Map<number, number>();
  let [last, lastValue] = [0, 0];
  return (cell) => {
    if (cell === 0) return 0;
    if (cell === last) return lastValue;
    const key = layer.kind === 'tiles' ? cell & TILE_MASK : cell;
    if (!known.has(key)) known.set(key, valueOf(key));
    last = cell;
    return (lastValue = known.get(key)!);
  };
}

/** Each cell takes what lies at its middle, the later painter winning. */
export function paint(level: Level, grid: GroundGrid, painters: readonly Painter[], background: number): Uint8Array {
  const plane = new Uint8Array(grid.width * grid.height).fill(background);
  for (const painter of painters) {
    const { cells, width, height, tileWidth, tileHeight, offsetX, offsetY } = painter.layer;
    const valueOf = remembering(painter);
    for (let y = 0; y < grid.height; y++) {
      const line = Math.floor((grid.y + (y + 0.5) * grid.tileHeight - level.y - offsetY) / tileHeight);
      for (let x = 0; line >= 0 && line < height && x < grid.width; x++) {
        const column = Math.floor((grid.x + (x + 0.5) * grid.tileWidth - level.x - offsetX) / tileWidth);
        const value = column >= 0 && column < width ? valueOf(cells[line * width + column]) : 0;
        if (value !== 0) plane[y * grid.width + x] = value;
      }
    }
  }
  return plane;
}
