// `map.load`: a level's cells, looks and objects. All is worked out and checked before the world changes.
import { checkFinite, checkKeys, refuse } from '../../../core/checks.ts';
import type { Part } from '../../../core/definitions/component.ts';
import { NO_ENTITY, NO_ROW, type Entity } from '../../../core/entities/handles.ts';
import { ShoalError } from '../../../core/errors.ts';
import { hierarchyPlugin } from '../../physics/hierarchy/index.ts';
import { checkedBlueprint } from '../../physics/hierarchy/prefab.ts';
import { Transform } from '../../physics/movement/components.ts';
import { Sprite } from '../../drawing/view/components.ts';
import { looksOf, pictureFrame, wallArt, type Art, type LayerArt } from './art.ts';
import { checkColor, checkFits, checkSmooth, install } from './build.ts';
import { hashOfName, notOrthogonal, STACKED, TILES, VALUES, type LayerShape } from './grid.ts';
import { groundGrid, paint, paintersOf, unknownName, type CellRule, type CostRule } from './ground.ts';
import { detailsOf, FLIP_X, FLIP_Y, TILE_MASK, tilesetOf } from './level.ts';
import type { Level, LevelLayer, LevelObject, ObjectLayer } from './level.ts';
import { FIRST_LAYER } from './memory.ts';
import type { MapShape, MapState } from './state.ts';

type Parts = Part | readonly Part[];

/** What `map.load` takes. */
export interface LoadMapOptions {
  /** The cells that any of these rules chooses are walls. */
  walls?: CellRule | readonly CellRule[];
  /** Where several choose a cell, the last counts. */
  costs?: CostRule | readonly CostRule[];
  /**
   * The parts for each type of object, or a function that gives them, or null to spawn nothing. They come after a
   * `Transform` at the object's centre and, if it shows a tile, a `Sprite`. Other tile objects are drawn as scenery.
   */
  objects?: Readonly<Record<string, Parts | ((object: LevelObject, layer: ObjectLayer) => Parts | null)>>;
  /** By layer name. Any other layer is one above the layer before it, and by default the top one is at −1. */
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
  checkKeys('map.load', options, ['walls', 'costs', 'objects', 'zIndex', 'wallColor', 'smooth']);
  checkLevel(level);
  const isometric = level.orientation === 'isometric';
  const [walls, costs] = [paintersOf(level, 'walls', options.walls), paintersOf(level, 'costs', options.costs)];
  if (isometric && walls.length + costs.length > 0) throw notOrthogonal();
  const ground = groundGrid(level, walls);
  const grids = level.layers.filter((layer) => 'cells' in layer);
  const layers = grids.map((layer): LayerShape => {
    const kind = layer.kind === 'values' ? VALUES : layer.stacked ? STACKED : TILES;
    return [hashOfName(layer.name), kind, layer.width, layer.height];
  });
  const shape: MapShape = { ...ground, isometric, layers };
  checkFits(state, shape);
  const cells = [paint(level, ground, walls, 0), paint(level, ground, costs, 1), ...grids.map((layer) => layer.cells)];

  const depths = depthsOf(level, options.zIndex);
  const pictures: number[] = [];
  const parts = partsOf(level, options.objects, depths, pictures);
  if (pictures.length > state.limits.maxPictures) {
    const detail = `this level's objects show ${pictures.length} different tiles, and "maxPictures" is ${state.limits.maxPictures}.`;
    throw new ShoalError('LEVEL_LIMIT', `${detail} Raise it in tilemap.`);
  }
  const { edits, context } = state.simulation;
  const blueprints = [...parts].map(([object, own]) => [object, checkedBlueprint(context.table, own)] as const);
  edits.requireRoomFor(blueprints.reduce((sum, [, { size }]) => sum + size, Number(state.entity === NO_ENTITY)));

  const drawn = level.layers.flatMap((layer, i) =>
    artOf(layer, depths[i], FIRST_LAYER + grids.indexOf(layer as never), parts),
  );
  if (options.wallColor !== undefined)
    drawn.push(wallArt(checkColor('"wallColor"', options.wallColor), depths.at(-1) ?? -1));
  const { orientation, x, y, renderOrder, parallaxOriginX, parallaxOriginY, tilesets } = level;
  const art: Art = {
    orientation,
    x,
    y,
    renderOrder,
    parallaxOriginX,
    parallaxOriginY,
    tilesets: tilesets.map(looksOf),
    layers: drawn,
    pictures,
    smooth: checkSmooth(options),
  };

  const entity = install(state, shape, art, cells);
  const links = state.simulation.get(hierarchyPlugin);
  const spawned = blueprints.map(([object, blueprint]): [LevelObject, Entity] => {
    const parentRow = blueprint.parent === undefined ? NO_ROW : context.table.rowOf(blueprint.parent);
    return [object, links.build(blueprint, NO_ROW, parentRow)];
  });
  return { entity, spawned: new Map(spawned) };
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
  const names = layers.map(({ name }) => name);
  if (typeof given !== 'object') refuse('"zIndex"', 'an object of numbers, by layer name', given);
  for (const name in given) if (!names.includes(name)) throw unknownName('layer', name, names);
  let depth = -layers.length - 1;
  return names.map(
    (name) => (depth = Object.hasOwn(given, name) ? checkFinite(`zIndex.${name}`, given[name]) : depth + 1),
  );
}

/** Adds to `pictures` each tile that a sprite shows. */
function partsOf(
  level: Level,
  rules: LoadMapOptions['objects'] = {},
  depths: number[],
  pictures: number[],
): Map<LevelObject, Part[]> {
  checkKeys('"objects"', rules, Object.keys(rules ?? {}));
  const parts = new Map<LevelObject, Part[]>();
  level.layers.forEach((layer, i) => {
    if (layer.kind !== 'objects') return;
    for (const object of layer.objects.filter(({ type }) => Object.hasOwn(rules, type))) {
      const rule = rules[object.type];
      const own = typeof rule === 'function' ? rule(object, layer) : rule;
      if (own === null) continue;
      const { x, y, rotation, width, height, tile } = object;
      const first = [Transform({ x, y, rotation })];
      const hasPicture =
        tile !== 0 && (detailsOf(level.tilesets, tile)?.image ?? tilesetOf(level.tilesets, tile)?.image);
      if (hasPicture && object.visible && layer.visible) {
        if (!pictures.includes(tile & TILE_MASK)) pictures.push(tile & TILE_MASK);
        const frame = pictureFrame(pictures.indexOf(tile & TILE_MASK));
        first.push(
          Transform({ scaleX: tile & FLIP_X ? -1 : 1, scaleY: tile & FLIP_Y ? -1 : 1 }),
          Sprite({ frame, width, height, tint: layer.tint, alpha: layer.opacity, zIndex: depths[i] }),
        );
      }
      parts.set(object, first.concat(own));
    }
  });
  return parts;
}

function artOf(layer: LevelLayer, zIndex: number, plane: number, spawned: Map<LevelObject, unknown>): LayerArt[] {
  if (!layer.visible || layer.kind === 'values') return [];
  const { opacity, tint, offsetX, offsetY, parallaxX, parallaxY } = layer;
  const looks = { opacity, tint, offsetX, offsetY, parallaxX, parallaxY, zIndex };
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
  const objects = scenery.map(({ tile, x, y, width, height, rotation }) => ({ tile, x, y, width, height, rotation }));
  return objects.length > 0 ? [{ ...looks, kind: 'objects', objects }] : [];
}
