// Lays out a field that suits the size of the armies: a meadow, woods, and the ring of stones that they fight for.
import { Animation, circle, cos, Material, Minimap, MinimapDot, ScreenTransform, sin, Solid } from 'shoal-engine';
import { Sight, SortByY, Sprite, Static, Transform, type Part, type World } from 'shoal-engine';
import { NEUTRAL } from '../effects.ts';
import { FEET, PICTURES } from '../pictures.ts';
import { Battle, CELL, lengthOf, map, NOBODY } from './battle.ts';

/** In view units. */
const MINIMAP = { width: 192, height: 128, margin: 8, rim: 3, patch: 4 };
const STONES = 14;

export const ringRadius = (height: number): number => 0.12 * height;
/** From the middle of the field to each army's front. */
export const frontOf = (width: number): number => 400 + 0.06 * width;

function scenery(world: World, frame: 'tree' | 'stone', x: number, y: number): Part[] {
  const cell = Math.floor(world.random() * PICTURES[frame].count);
  const width = PICTURES[frame].width * (0.8 + 0.35 * world.random());
  return [Transform({ x, y }), Sprite({ frame, width, anchorY: FEET }), Animation({ fps: 0, cell }), SortByY()];
}

/** Woods edge the field, and stand between the armies. Each has a twin across the middle, so that no side is favoured. */
function plantWoods(world: World, width: number, height: number): void {
  for (let i = 0; i < height / 700; i++) {
    const radius = 56 + 50 * world.random();
    const x = (2 * world.random() - 1) * (frontOf(width) - 2 * radius);
    const y = ringRadius(height) + 2 * radius + world.random() * 0.3 * height;
    for (const side of [-1, 1])
      map.fillWalls(world, { x: width / 2 + side * x, y: height / 2 + side * y, radius }, true);
  }
  for (let y = 0; y < height / CELL; y++) {
    for (let x = 0; x < width / CELL; x++) {
      if (Math.min(x, y, width / CELL - 1 - x, height / CELL - 1 - y) < 2) map.setWall(world, x, y, true);
      if (!map.isWall(world, x, y) || (x + y) % 2 === 1) continue;
      const [treeX, treeY] = [x, y].map((cell) => (cell + 0.2 + 0.6 * world.random()) * CELL);
      world.spawn(
        ...scenery(world, 'tree', treeX, treeY),
        MinimapDot({ tint: 0x14291a, size: lengthOf(2, 9000 / width), zIndex: 1 }),
      );
    }
  }
}

function addMinimap(world: World, fieldWidth: number, fieldHeight: number): void {
  const { width, height, margin, rim, patch } = MINIMAP;
  const corner = ScreenTransform({ anchor: 'top-right', x: -margin - width / 2, y: margin + height / 2 });
  const shown = Minimap({ x: fieldWidth / 2, y: fieldHeight / 2, zoom: width / fieldWidth });
  world.spawn(corner, Sprite({ width: width + 2 * rim, height: height + 2 * rim, tint: 0x141a22, zIndex: -1 }));
  world.spawn(corner, Sprite({ width, height, tint: 0x24342a }), shown);
  // The minimap's fog. These patches of grass belong to no team, so each side has only those that it sees.
  const grass = [MinimapDot({ tint: 0x4c7036, size: 1.1 * patch }), Sight({ team: NOBODY, range: 0 })];
  const step = (patch * fieldWidth) / width;
  for (let y = step / 2; y < fieldHeight; y += step) {
    for (let x = step / 2; x < fieldWidth; x += step) world.spawn(Transform({ x, y }), ...grass);
  }
}

export function layField(world: World, size: number): void {
  const half = Math.round((700 + 28 * Math.sqrt(size)) / CELL / 2);
  const [width, height] = [3 * half * CELL, 2 * half * CELL];
  const [x, y, radius] = [width / 2, height / 2, ringRadius(height)];
  map.create(world, { width: 3 * half, height: 2 * half, tileSize: CELL });
  world.spawn(Transform({ x, y }), Sprite({ width, height, zIndex: -0.9 }), Material({ name: 'meadow', a: radius }));
  plantWoods(world, width, height);
  for (let i = 0.5; i < STONES; i++) {
    const angle = (2 * Math.PI * i) / STONES;
    const stone = scenery(world, 'stone', x + radius * cos(angle), y + radius * sin(angle));
    world.spawn(...stone, circle({ radius: 8 }), Solid(), Static(), MinimapDot({ tint: 0xe8e2cc, size: 2, zIndex: 3 }));
  }
  const cloth = [Sprite({ frame: 'flag', width: 96, anchorY: FEET }), Animation({ fps: 8 }), Material({ a: NEUTRAL })];
  const flag = world.spawn(Transform({ x, y }), ...cloth, SortByY());
  addMinimap(world, width, height);
  Object.assign(world.resource(Battle), { width, height, flag });
}
