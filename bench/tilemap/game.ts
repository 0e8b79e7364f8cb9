// Solid movers in one walled corner of a map. Only the map's size differs between worlds.
import { Camera, circle, defineGame, defineSerialSystem, Solid, Sprite } from 'shoal-engine';
import { tilemap, Transform, Velocity, type Game } from 'shoal-engine';

export const TILE_SIZE = 16;
export const MOVERS = 10_000;
/** The side of the corner, in cells. */
const PEN = 128;

export interface MapParams {
  /** The URL of a picture of four tiles. */
  image: string;
}

export function walledCorner(side: number): Game<MapParams> {
  const map = tilemap({ maxWidth: side, maxHeight: side, maxLayers: 2 });
  const edit = defineSerialSystem({
    name: 'edit',
    run(world) {
      const cell = 2 + ((8 * world.tick) % (PEN - 8));
      map.setWall(world, cell, 2, !map.isWall(world, cell, 2));
      map.setTile(world, 'ground', cell, PEN / 2, 1 + (world.tick % 4));
    },
  });
  return defineGame<MapParams>({
    plugins: [map],
    systems: [edit],
    setup(world, { image }) {
      const layers = ['ground', 'walls'];
      map.create(world, { width: side, height: side, tileSize: TILE_SIZE, layers, tilesets: [{ image }] });
      const isEdge = (cell: number): boolean => cell % PEN === 0 || cell % PEN === PEN - 1;
      for (let y = 0; y < side; y++) {
        for (let x = 0; x < side; x++) {
          const isWall = isEdge(x) || isEdge(y) || (x % 8 === 4 && y % 8 === 4);
          map.setWall(world, x, y, isWall);
          map.setTile(world, 'ground', x, y, 1 + ((x + y) % 3));
          map.setTile(world, 'walls', x, y, isWall ? 4 : 0);
        }
      }
      const place = (): number => (2 + world.random() * (PEN - 4)) * TILE_SIZE;
      const speed = (): number => 200 * world.random() - 100;
      for (let i = 0; i < MOVERS; i++) {
        const body = [circle({ radius: 3 }), Solid({ bounce: 1 }), Sprite()];
        world.spawn(Transform({ x: place(), y: place() }), Velocity({ x: speed(), y: speed() }), ...body);
      }
      world.spawn(Transform({ x: (PEN * TILE_SIZE) / 2, y: (PEN * TILE_SIZE) / 2 }), Camera());
    },
  });
}
