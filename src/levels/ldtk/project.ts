// One level of an LDtk project as a Level, with its top left corner at the world's origin.
import { checkKeys, refuse } from '../../core/checks.ts';
import { describe, ShoalError } from '../../core/errors.ts';
import type { Level, WorldPlace } from '../../features/terrain/tilemap/level.ts';
import { Fields } from '../fields.ts';
import { LevelFile, type LoadLevelOptions } from '../files.ts';
import { fieldsOf } from './entities.ts';
import { backgroundOf, readLayer, type Definitions } from './layers.ts';
import { Tilesets } from './tilesets.ts';
import { placeOf } from './world.ts';

/** Options of `loadLdtk`. */
export interface LdtkOptions extends LoadLevelOptions {
  /** The level's name, its `iid`, or its place in the project counted from 0. Default: the first. */
  level?: string | number;
  /** The name or `iid` of the world to look in. Default: all of them. */
  world?: string;
}

/** Reads one level of an LDtk project. `source` is the `.ldtk` file's URL, or in Node also its path. */
export async function loadLdtk(source: string | URL, options: LdtkOptions = {}): Promise<Level> {
  const file = LevelFile.at(source, checkKeys('loadLdtk', options, ['level', 'world', 'maxBytes']));
  const text = await file.text();
  if (text.trimStart().startsWith('<')) file.damaged('it is XML, not an LDtk project. For a Tiled map, use loadTiled');
  const project = Fields.ofJson(text, file);
  if (project.has('layerInstances')) project.fail('is one level of a project. Load the .ldtk file, and name the level');
  if (!project.has('defs')) project.fail('is not an LDtk project. For a Tiled map, use loadTiled');

  const chosen = chooseLevel(project, options);
  let { level } = chosen;
  if (!level.has('layerInstances')) {
    const separate = file.sibling(level.text('externalRelPath'));
    level = Fields.ofJson(await separate.text(), separate);
    if (!level.has('layerInstances')) level.wrong('layerInstances', 'a list');
  }

  const instances = level.list('layerInstances').reverse();
  const definitions = definitionsOf(project.child('defs'));
  const tilesets = new Tilesets(project.child('defs'));
  const layers = instances.flatMap((instance) => readLayer(instance, definitions, tilesets));
  const tileSize = commonestGrid(instances) ?? project.integer('defaultGridSize', 1, 16);
  const [width, height] = [level.integer('pxWid', 0), level.integer('pxHei', 0)];
  return {
    type: level.text('identifier'),
    orientation: 'orthogonal',
    width: Math.ceil(width / tileSize),
    height: Math.ceil(height / tileSize),
    tileWidth: tileSize,
    tileHeight: tileSize,
    x: 0,
    y: 0,
    renderOrder: 'right-down',
    stagger: null,
    world: chosen.place,
    parallaxOriginX: width / 2,
    parallaxOriginY: height / 2,
    background: level.color('__bgColor')?.rgb ?? null,
    properties: fieldsOf(level),
    tilesets: tilesets.all,
    layers: [...backgroundOf(level, project), ...layers],
  };
}

function definitionsOf(defs: Fields): Definitions {
  const byUid = new Map([...defs.list('entities'), ...defs.list('layers')].map((each) => [each.raw.uid, each]));
  return (uid) => byUid.get(uid) ?? new Fields({}, defs.file);
}

function chooseLevel(project: Fields, { level = 0, world }: LdtkOptions): { level: Fields; place: WorldPlace } {
  if (typeof level !== 'string' && !Number.isInteger(level)) refuse('"level"', 'a name or a whole number', level);
  const worlds = project.array('worlds').length > 0 ? project.list('worlds') : [project.over({ identifier: 'World' })];
  const searched = world === undefined ? worlds : [choose(worlds, 'world', world)];
  const levels = searched.map((one) => one.list('levels'));
  const chosen = choose(levels.flat(), 'level', level);
  const home = levels.findIndex((list) => list.includes(chosen));
  return { level: chosen, place: placeOf(chosen, levels[home], searched[home]) };

  function choose(candidates: Fields[], kind: string, wanted: string | number): Fields {
    const found = candidates.filter(({ raw }, i) => [raw.identifier, raw.iid, i].includes(wanted));
    if (found.length === 1) return found[0];
    const names = candidates.slice(0, 30).map((candidate) => candidate.text('identifier'));
    const problem =
      found.length > 1
        ? `a ${kind} ${describe(wanted)} in several worlds. Choose one with "world"`
        : `no ${kind} ${describe(wanted)}. It has: ${names.join(', ') || 'none'}`;
    throw new ShoalError('INVALID_ARGUMENT', `${project.file.name} has ${problem}.`);
  }
}

/** Each layer has a grid of its own. The level takes the grid that most layers of cells use. */
function commonestGrid(instances: readonly Fields[]): number | undefined {
  const counts = new Map<number, number>();
  for (const layer of instances.filter(({ raw }) => raw.__type !== 'Entities')) {
    const size = layer.integer('__gridSize', 1);
    counts.set(size, (counts.get(size) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
