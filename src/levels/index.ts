// The entry `shoal-engine/levels`: reads the files of Tiled and LDtk, in a page and in Node.
export { loadLdtk, type LdtkOptions } from './ldtk/project.ts';
export { loadTiled, type TiledOptions } from './tiled/map.ts';
export type { LoadLevelOptions } from './files.ts';
export type {
  ImageLayer,
  Level,
  LevelLayer,
  LevelNeighbour,
  LevelObject,
  LevelProperties,
  LevelValue,
  ObjectLayer,
  TileDetails,
  TileLayer,
  Tileset,
  ValueLayer,
  WorldPlace,
} from '../features/terrain/tilemap/level.ts';
