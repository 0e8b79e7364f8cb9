// How the island looks. The tile map says where the ground and the rocks are, and these sprites hide its squares.
import { Animation, Material, Sprite, Transform, type World } from 'shoal-engine';
import { PICTURES, Z } from '../pictures.ts';
import { CELL, map } from './siege.ts';

export function dressIsland(world: World): void {
  const { width, height } = map.info(world);
  const size = { width: width * CELL, height: height * CELL };
  const ground = Sprite({ frame: 'terrain', ...size, anchorX: 0, anchorY: 0, zIndex: Z.ground });
  world.spawn(Transform(), ground, Material({ name: 'ground' }));

  const boulder = (x: number, y: number, size: number): void => {
    const look = Sprite({ frame: 'boulder', width: size * CELL, zIndex: Z.rock });
    const shape = Animation({ fps: 0, cell: Math.floor(world.random() * PICTURES.boulder.count) });
    world.spawn(Transform({ x: x * CELL, y: y * CELL }), look, shape);
  };
  const rock = (x: number, y: number): number => Number(map.isWall(world, x, y));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      // A smaller boulder fills each inner corner, so that a slanting ridge has no stairs.
      if (rock(x - 1, y - 1) + rock(x, y - 1) + rock(x - 1, y) + rock(x, y) === 3) boulder(x, y, 1.5);
    }
    for (let x = 0; x < width; x++) if (rock(x, y)) boulder(x + 0.5, y + 0.5, 1.9 + 0.35 * world.random());
  }
}
