// The game of horde.ts, with the plugins `tilemap` and `navigation` in place of its static boxes and its own flow field.
import { Goal, Navigate, navigation, tilemap, Transform } from 'shoal-engine';
import { AGILITY, buildHorde, centreOf, TILE, WALKING_SPEED, WALL, type Terrain } from './horde.ts';
import type { Scene } from './scene.ts';

function withPlugins(across: number): Terrain {
  const map = tilemap({ maxWidth: across, maxHeight: across, maxLayers: 1, layer: WALL });
  return {
    plugins: [map, navigation(map)],
    walker: [Navigate({ speed: WALKING_SPEED, agility: AGILITY })],
    build(world, { walls, goals }) {
      map.create(world, { width: across, height: across, tileSize: TILE, wallColor: 0x24405c });
      for (const tile of walls) map.setWall(world, tile % across, Math.floor(tile / across), true);
      for (const tile of goals) world.spawn(Transform(centreOf(tile, across)), Goal());
    },
  };
}

export const siege: Scene = {
  description: 'The game of horde, on a tile map and the built-in flow fields.',
  build: (entities) => buildHorde(entities, withPlugins),
};
