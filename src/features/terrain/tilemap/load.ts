// `map.load`: a level's cells, looks and objects. All is worked out and checked before the world changes.
import { checkFinite, checkFlag, checkKeys, refuse } from '../../../core/checks.ts';
import { NO_ENTITY, NO_ROW, type Entity } from '../../../core/entities/handles.ts';
import { ShoalError, warn } from '../../../core/errors.ts';
import { checkTint } from '../../drawing/view/components.ts';
import { hierarchyPlugin } from '../../physics/hierarchy/index.ts';
import { checkedBlueprint } from '../../physics/hierarchy/prefab.ts';
import { BLEND_MODES, looksOf, wallArt, type Art, type LayerArt } from './art.ts';
import { checkFits, install } from './install.ts';
import { hashOfName, notOrthogonal, STACKED, TILES, VALUES, type LayerShape } from './grid.ts';
import { Ground, groundGrid } from './ground.ts';
import { pathOf, type Level, type LevelLayer, type LevelObject } from './level.ts';
import { FIRST_LAYER } from './memory.ts';
import { spawnsOf, type ObjectRules } from './objects.ts';
import { layersNamed, resolveRules, type CellRule, type CostRule } from './rules.ts';
import type { MapShape, MapState } from './state.ts';

/** What `map.load` takes. */
export interface LoadMapOptions {
  /** The cells that any of these rules chooses are walls. */
  walls?: CellRule | readonly CellRule[];
  /** Where several choose a cell, the last counts. */
  costs?: CostRule | readonly CostRule[];
  /** Makes the grid of walls and costs this much finer than the tiles. The default is 1. */
  subdivide?: 1 | 2 | 4;
  /**
   * The parts for each type of object, or a function that gives them, or null to spawn nothing. They come after a
   * `Transform` at the object's centre and, if it shows a tile, a `Sprite`. Other tile objects are drawn as scenery.
   */
  objects?: ObjectRules;
  /** By a layer's name or path. Any other layer is one above the layer before it, and by default the top one is at −1. */
  zIndex?: Readonly<Record<string, number>>;
  /** Draws the walls in this colour, over the layers. */
  wallColor?: number;
  /** Blends neighbouring texels. By default pictures stay crisp, as pixel art should. */
  smooth?: boolean;
}

/** What `map.load` made. */
export interface LoadedMap {
  /** The map's own entity. */
  entity: Entity;
  spawned: Map<LevelObject, Entity>;
}

export function loadLevel(state: MapState, level: Level, options: LoadMapOptions): LoadedMap {
  checkKeys('map.load', options, ['walls', 'costs', 'subdivide', 'objects', 'zIndex', 'wallColor', 'smooth']);
  checkLevel(level);
  const { shape, cells } = planesOf(state, level, options);
  const depths = depthsOf(level, options.zIndex);
  const { parts, pictures } = spawnsOf(level, options.objects, depths);
  if (pictures.length > state.limits.maxPictures) {
    const detail = `this level's objects show ${pictures.length} different tiles, and "maxPictures" is ${state.limits.maxPictures}.`;
    throw new ShoalError('LEVEL_LIMIT', `${detail} Raise it in tilemap.`);
  }
  const { edits, context } = state.simulation;
  const blueprints = [...parts].map(([object, own]) => [object, checkedBlueprint(context.table, own)] as const);
  edits.requireRoomFor(blueprints.reduce((sum, [, { size }]) => sum + size, Number(state.entity === NO_ENTITY)));

  const grids = level.layers.filter((layer) => 'cells' in layer);
  const drawn = level.layers.flatMap((layer, i) =>
    artOf(layer, depths[i], FIRST_LAYER + grids.indexOf(layer as never), parts),
  );
  if (options.wallColor !== undefined)
    drawn.push(wallArt(checkTint('"wallColor"', options.wallColor), depths.at(-1) ?? -1));
  const { orientation, x, y, renderOrder, parallaxOriginX, parallaxOriginY, tilesets } = level;
  const art: Art = {
    orientation,
    x,
    y,
    renderOrder,
    parallaxOriginX,
    parallaxOriginY,
    tilesets: tilesets.map(looksOf),
    isOnDisk: level.isOnDisk,
    layers: drawn,
    pictures,
    smooth: checkFlag('"smooth"', options.smooth ?? false),
  };

  const entity = install(state, shape, art, cells);
  const links = state.simulation.get(hierarchyPlugin);
  const spawned = blueprints.map(([object, blueprint]): [LevelObject, Entity] => {
    const parentRow = blueprint.parent === undefined ? NO_ROW : context.table.rowOf(blueprint.parent);
    return [object, links.build(blueprint, NO_ROW, parentRow)];
  });
  return { entity, spawned: new Map(spawned) };
}

function planesOf(
  state: MapState,
  level: Level,
  { subdivide = 1, ...options }: LoadMapOptions,
): { shape: MapShape; cells: ArrayLike<number>[] } {
  if (![1, 2, 4].includes(subdivide)) refuse('"subdivide"', '1, 2 or 4', subdivide);
  const isometric = level.orientation === 'isometric';
  const grids = level.layers.filter((layer) => 'cells' in layer);
  // Under earlier rules, a layer of objects did not count even if it had the name of a layer of walls.
  const ruled = state.simulation.context.settings.rules < 3 ? { ...level, layers: grids } : level;
  const [walls, costs] = [resolveRules(ruled, 'walls', options.walls), resolveRules(ruled, 'costs', options.costs)];
  if (isometric && (walls.length + costs.length > 0 || subdivide > 1)) throw notOrthogonal();
  const grid = groundGrid(level, walls, subdivide);
  const layers = grids.map((layer): LayerShape => {
    const kind = layer.kind === 'values' ? VALUES : layer.stacked ? STACKED : TILES;
    return [hashOfName(layer.name), kind, layer.width, layer.height];
  });
  const shape = { ...grid, isometric, layers, subdivide, paths: grids.map((layer) => hashOfName(pathOf(layer))) };
  checkFits(state, shape);
  const ground = [walls, costs].map((rules, background) =>
    new Ground(level, grid, background).paint(rules, subdivide > 1),
  );
  warnOfMissedWalls(ground[0].missed);
  return { shape, cells: [...ground, ...grids].map(({ cells }) => cells) };
}

function warnOfMissedWalls(missed: readonly LevelObject[]): void {
  if (missed.length === 0) return;
  const [{ x, y }] = missed;
  warn(
    `${missed.length} of the level's wall objects, such as the one at ${x}, ${y}, cover no cell's centre and so stop ` +
      'nothing. Make them thicker, draw them as polylines, or raise "subdivide" in map.load.',
  );
}

function checkLevel(level: Level): void {
  if (!Array.isArray(level?.layers) || !Array.isArray(level.tilesets) || !(level.width > 0 && level.height > 0)) {
    refuse('the level', 'what loadTiled or loadLdtk resolves to, with at least one cell', level);
  }
  if (level.orientation !== 'orthogonal' && level.orientation !== 'isometric') {
    const detail = `this level is ${level.orientation}, and a tile map is orthogonal or isometric.`;
    throw new ShoalError('INVALID_ARGUMENT', `${detail} You can still read its layers and objects yourself.`);
  }
  for (const layer of level.layers) {
    if (!('cells' in layer) || layer.cells.length === layer.width * layer.height) continue;
    refuse(`the cells of "${layer.name}"`, `${layer.width} × ${layer.height} numbers`, layer.cells);
  }
}

function depthsOf({ layers }: Level, given: LoadMapOptions['zIndex'] = {}): number[] {
  if (typeof given !== 'object') refuse('"zIndex"', 'an object of numbers, by layer name', given);
  const depths = new Map<LevelLayer, number>();
  for (const name in given) {
    for (const layer of layersNamed(layers, name, 'layer'))
      depths.set(layer, checkFinite(`zIndex.${name}`, given[name]));
  }
  let depth = -layers.length - 1;
  return layers.map((layer) => (depth = depths.get(layer) ?? depth + 1));
}

function blendModeOf({ name, blendMode }: LevelLayer): LayerArt['blendMode'] {
  const mode = BLEND_MODES.find((known) => known === blendMode);
  if (mode === blendMode) return mode;
  return refuse(`the blend mode of the layer "${name}"`, `normal, ${BLEND_MODES.join(', ')}`, blendMode);
}

function artOf(layer: LevelLayer, zIndex: number, plane: number, spawned: Map<LevelObject, unknown>): LayerArt[] {
  if (!layer.visible || layer.kind === 'values') return [];
  const { opacity, tint, offsetX, offsetY, parallaxX, parallaxY } = layer;
  const looks = { opacity, tint, offsetX, offsetY, parallaxX, parallaxY, zIndex, blendMode: blendModeOf(layer) };
  if (layer.kind === 'tiles') {
    const { kind, width, height, tileWidth, tileHeight, anchorX, anchorY, loose } = layer;
    return [{ ...looks, kind, width, height, tileWidth, tileHeight, anchorX, anchorY, loose, plane }];
  }
  if (layer.kind === 'image') {
    const { kind, image, transparentColor, crop, scaleX, scaleY, repeatX, repeatY } = layer;
    return image ? [{ ...looks, kind, image, transparentColor, crop, scaleX, scaleY, repeatX, repeatY }] : [];
  }
  const scenery = layer.objects.filter((object) => object.shape === 'tile' && object.visible && !spawned.has(object));
  if (layer.topDown) scenery.sort((a, b) => a.anchorY - b.anchorY);
  const objects = scenery.map(({ tile, x, y, width, height, rotation, opacity }) => ({
    tile,
    x,
    y,
    width,
    height,
    rotation,
    opacity,
  }));
  return objects.length > 0 ? [{ ...looks, kind: 'objects', objects }] : [];
}
