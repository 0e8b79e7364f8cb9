// LDtk's layers. An IntGrid with rules gives its values and then its tiles, under one name.
import {
  FLIP_X,
  FLIP_Y,
  type GridLayer,
  type ImageLayer,
  type LayerBase,
  type LevelLayer,
  type TileLayer,
  type ValueLayer,
} from '../../features/terrain/tilemap/level.ts';
import type { Fields } from '../fields.ts';
import { readEntity } from './entities.ts';
import type { Tilesets } from './tilesets.ts';

type Grid = Omit<GridLayer, 'cells'>;

function plainLayer(name: string): LayerBase {
  const placement = { offsetX: 0, offsetY: 0, parallaxX: 1, parallaxY: 1 };
  return { name, type: '', groups: [], visible: true, opacity: 1, tint: 0xffffff, ...placement, properties: {} };
}

/** The project's definitions of layers and of entities, by their `uid`. */
export type Definitions = (uid: unknown) => Fields;

export function readLayer(layer: Fields, definitionOf: Definitions, tilesets: Tilesets): LevelLayer[] {
  const definition = definitionOf(layer.raw.layerDefUid);
  const base: LayerBase = {
    ...plainLayer(layer.text('__identifier')),
    visible: layer.flag('visible', true),
    opacity: layer.number('__opacity', 1),
    offsetX: layer.number('__pxTotalOffsetX', 0),
    offsetY: layer.number('__pxTotalOffsetY', 0),
    parallaxX: 1 - definition.number('parallaxFactorX', 0),
    parallaxY: 1 - definition.number('parallaxFactorY', 0),
  };
  const type = layer.choice('__type', ['Entities', 'IntGrid', 'Tiles', 'AutoLayer']);
  if (type === 'Entities') {
    const objects = layer
      .list('entityInstances')
      .map((entity) => readEntity(entity, definitionOf(entity.raw.defUid), base, tilesets));
    return [{ kind: 'objects', ...base, objects, topDown: false }];
  }
  const size = layer.integer('__gridSize', 1);
  const [width, height] = [layer.integer('__cWid', 0), layer.integer('__cHei', 0)];
  const grid = { ...base, width, height, tileWidth: size, tileHeight: size };
  if (type !== 'IntGrid') return readTiles(layer, grid, definition, tilesets);
  const values = readValues(layer, grid, definition);
  return layer.has('__tilesetDefUid') ? [values, ...readTiles(layer, grid, definition, tilesets)] : [values];
}

function readValues(layer: Fields, grid: Grid, definition: Fields): ValueLayer {
  const cells = layer.file.allocateCells(grid.width, grid.height);
  if (layer.has('intGridCsv') || !layer.has('intGrid')) layer.fillCells(cells, layer.array('intGridCsv'));
  // Before 0.8, only the cells in use were listed, with values from 0.
  else for (const cell of layer.list('intGrid')) cells[cell.integer('coordId', 0)] = cell.integer('v', 0) + 1;
  const named = definition
    .list('intGridValues')
    .map((value, i) => [value.number('value', i + 1), value.text('identifier', '')]);
  return { kind: 'values', ...grid, cells, names: Object.fromEntries(named.filter(([, name]) => name)) };
}

/** LDtk lists tiles bottom first, any number to a cell. A tile goes to the lowest layer above its cell's earlier tiles. */
function readTiles(layer: Fields, grid: Grid, definition: Fields, tilesets: Tilesets): TileLayer[] {
  const { width, height, tileWidth: size } = grid;
  const [anchorX, anchorY] = [definition.number('tilePivotX', 0), definition.number('tilePivotY', 0)];
  const stack: TileLayer[] = [];
  const layerAt = (depth: number): TileLayer =>
    (stack[depth] ??= {
      kind: 'tiles',
      ...grid,
      cells: layer.file.allocateCells(width, height),
      stacked: depth > 0,
      anchorX,
      anchorY,
      loose: [],
    });
  layerAt(0);
  // How many layers have something in each cell.
  const depths = layer.file.allocateCells(width, height);

  for (const entry of [...layer.list('autoLayerTiles'), ...layer.list('gridTiles')]) {
    const [[x, y], [sourceX, sourceY]] = [entry.numbers('px', 2), entry.numbers('src', 2)];
    const [flips, opacity] = [entry.integer('f', 0, 0), entry.number('a', 1)];
    const flags = (flips & 1 ? FLIP_X : 0) + (flips & 2 ? FLIP_Y : 0);
    const tile = tilesets.tileAt(layer, '__tilesetDefUid', sourceX, sourceY) + flags;
    const span = (at: number, count: number): number[] =>
      [...new Set([Math.floor(at / size), Math.ceil(at / size)])].filter((cell) => cell >= 0 && cell < count);
    const covered = span(y, height).flatMap((line) => span(x, width).map((column) => line * width + column));
    const below = Math.max(0, ...covered.map((cell) => depths[cell]));
    const fillsCell = covered.length === 1 && x % size === 0 && y % size === 0 && opacity === 1;
    const depth = fillsCell ? below : Math.max(below - 1, 0);
    if (fillsCell) layerAt(depth).cells[covered[0]] = tile;
    else layerAt(depth).loose.push({ tile, x, y, opacity });
    for (const cell of covered) depths[cell] = depth + 1;
  }
  return stack;
}

export function backgroundOf(level: Fields, project: Fields): ImageLayer[] {
  if (!level.has('bgRelPath') || !level.has('__bgPos')) return [];
  const placement = level.child('__bgPos');
  const [[offsetX, offsetY], [scaleX, scaleY]] = [placement.numbers('topLeftPx', 2), placement.numbers('scale', 2)];
  const [x, y, width, height] = placement.numbers('cropRect', 4);
  // The path starts from the project, also in a level's own file.
  const image = project.file.resolve(level.text('bgRelPath')).href;
  const picture = { image, transparentColor: null, crop: { x, y, width, height }, scaleX, scaleY };
  return [{ kind: 'image', ...plainLayer('background'), offsetX, offsetY, ...picture, repeatX: false, repeatY: false }];
}
