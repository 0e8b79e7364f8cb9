// Walkers share one flow field, which leads from anywhere on a tile map to its right edge. Changing a wall is all it takes
// to send them another way.
import {
  Agent,
  agents,
  circle,
  Confine,
  defineGame,
  defineResource,
  defineSerialSystem,
  defineSystem,
  entityField,
} from 'shoal-engine';
import { Goal, intField, Navigate, navigation, PlayerInput, Sprite, tilemap, Transform } from 'shoal-engine';
import type { World } from 'shoal-engine';

export const WALKERS = 50_000;
const [COLUMNS, LINES, TILE] = [128, 72, 24];
const [WIDTH, HEIGHT] = [COLUMNS * TILE, LINES * TILE];
const TINTS = [0x45f0e0, 0x3fa9f5, 0x8f7bff, 0xff6ec7, 0xffb454];

export const map = tilemap({ maxWidth: COLUMNS, maxHeight: LINES, maxLayers: 1 });
const Pen = defineResource('Pen', { hand: entityField(), x: 0, y: 0, erases: intField() });

const tintAt = (y: number): number => TINTS[Math.floor((y / HEIGHT) * TINTS.length)];

/** Paints a line two cells wide, so that a quick stroke leaves no gaps. The outer columns stay open. */
function stroke(world: World, fromX: number, fromY: number, toX: number, toY: number, isWall: boolean): void {
  const steps = Math.ceil(Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY), 1) / (TILE / 2));
  for (let step = 0; step <= steps; step++) {
    const column = Math.round((fromX + ((toX - fromX) * step) / steps) / TILE);
    const line = Math.round((fromY + ((toY - fromY) * step) / steps) / TILE);
    for (let y = Math.max(line - 1, 0); y <= Math.min(line, LINES - 1); y++) {
      for (let x = Math.max(column - 1, 1); x <= Math.min(column, COLUMNS - 2); x++) map.setWall(world, x, y, isWall);
    }
  }
}

const draw = defineSerialSystem({
  name: 'draw',
  run(world) {
    const pen = world.resource(Pen);
    const { aimX, aimY, buttons, pressed } = world.get(pen.hand, PlayerInput);
    if (pressed) {
      const erases = map.isWall(world, map.cellX(world, aimX, aimY), map.cellY(world, aimX, aimY));
      Object.assign(pen, { x: aimX, y: aimY, erases });
    }
    if (buttons | pressed) stroke(world, pen.x, pen.y, aimX, aimY, !pen.erases);
    [pen.x, pen.y] = [aimX, aimY];
  },
});

const startOver = defineSystem({
  name: 'startOver',
  with: [Navigate],
  reads: { at: Transform },
  writes: { sprite: Sprite },
  run(rows, { at, sprite }, tick) {
    for (const row of rows) {
      if (at.x[row] < WIDTH - TILE) continue;
      const y = tick.random(row) * HEIGHT;
      tick.commands.teleport(tick.entityAt(row), { x: tick.random(row) * TILE, y });
      sprite.tint[row] = tintAt(y);
    }
  },
});

export default defineGame({
  bounds: { minX: 0, minY: 0, maxX: WIDTH, maxY: HEIGHT },
  buttons: ['draw'],
  plugins: [map, agents, navigation(map)],
  systems: [draw, startOver],
  resources: [Pen],
  setup(world) {
    map.create(world, { width: COLUMNS, height: LINES, tileSize: TILE, wallColor: 0xcfeef5 });
    stroke(world, 0.3 * WIDTH, 0.3 * HEIGHT, 0.25 * WIDTH, 0.55 * HEIGHT, true);
    stroke(world, 0.55 * WIDTH, 0.65 * HEIGHT, 0.65 * WIDTH, 0.85 * HEIGHT, true);
    stroke(world, 0.7 * WIDTH, 0.15 * HEIGHT, 0.72 * WIDTH, 0.35 * HEIGHT, true);
    for (let line = 0; line < LINES; line++) world.spawn(Transform({ x: WIDTH, y: (line + 0.5) * TILE }), Goal());
    world.resource(Pen).hand = world.spawn(PlayerInput());

    const body = [circle({ radius: 2.5, mask: 0 }), Agent(), Confine.clamp()];
    for (let i = 0; i < WALKERS; i++) {
      const at = { x: world.random() * WIDTH, y: world.random() * HEIGHT };
      const walks = Navigate({ speed: 130 + 40 * world.random() });
      world.spawn(Transform(at), Sprite({ tint: tintAt(at.y) }), walks, ...body);
    }
  },
});
