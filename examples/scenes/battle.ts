// Two armies under orders, which see and fight. Each regiment marches past the rocks to its mirror place.
import { Agent, agents, circle, collision, defineComponent, defineSystem, intField, MoveTo } from 'shoal-engine';
import { NO_ENTITY, orders, Sight, Target, targeting, tilemap, Transform, vision } from 'shoal-engine';
import type { Entity, Orders, Tilemap, World } from 'shoal-engine';
import { uniform, type Scene, type SceneSetup } from './scene.ts';

export const CELL = 16;
/** The map is 512 cells across at 100,000 units, and its area goes by their number. */
const CELLS_PER_UNIT = 512 ** 2 / 100_000;
export const REGIMENT = 250;
const FILES = 16;
const SPACING = 10;
/** From one regiment to the next. */
const PITCH = 200;
/** The width of the ground between the armies, and the share of it that is rock. */
const NO_MANS_LAND = 800;
const ROCK_SHARE = 0.08;
export const SPEED = 60;
const RELOAD_TICKS = 90;
const WALL = 1;
const ARMIES = [2, 4];

export const Soldier = defineComponent('Soldier', { health: intField(100), reload: intField() });

const soldiers = ARMIES.map((layer, team) =>
  [200, 14, 14].map((range) => [
    circle({ radius: 4, layer, mask: 0 }),
    Agent({ team }),
    Sight({ team, range: 320 }),
    Target({ mask: ARMIES[1 - team], range }),
  ]),
);

const fight = defineSystem({
  name: 'fight',
  after: [collision],
  reads: { target: Target },
  writes: { soldier: Soldier, order: MoveTo },
  run(rows, { target, soldier, order }, tick) {
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const hasTarget = target.entity[row] !== NO_ENTITY;
      order.speed[row] = hasTarget ? 0 : SPEED;
      if (soldier.health[row] <= 0) tick.commands.destroy(tick.entityAt(row));
      if (!hasTarget || --soldier.reload[row] > 0) continue;
      soldier.reload[row] = RELOAD_TICKS;
      tick.commands.increment(target.entity[row], Soldier, 'health', -1);
    }
  },
});

/** Scatters rocks over a band of this many cells down the middle of the map. */
export function placeRocks(world: World, map: Tilemap, band: number): void {
  const across = map.info(world).width;
  for (let left = ROCK_SHARE * band * across; left > 0;) {
    const [width, height] = [0, 1].map(() => Math.floor(uniform(world, 2, 8)));
    const x = Math.floor((across - band) / 2 + uniform(world, 0, band - width));
    const y = Math.floor(uniform(world, 0, across - height));
    for (let i = 0; i < width * height; i++) map.setWall(world, x + (i % width), y + Math.floor(i / width), true);
    left -= width * height;
  }
}

function buildBattle(entities: number): SceneSetup & { map: Tilemap; army: Orders } {
  const across = Math.max(Math.round(Math.sqrt(CELLS_PER_UNIT * entities)), (NO_MANS_LAND + 4 * PITCH) / CELL);
  const side = across * CELL;
  const abreast = Math.floor(side / PITCH);
  const map = tilemap({ maxWidth: across, maxHeight: across, maxLayers: 1, layer: WALL });
  const army = orders(map);

  function muster(world: World, team: number, number: number, count: number): void {
    const ahead = team === 0 ? 1 : -1;
    const x = side / 2 - ahead * (NO_MANS_LAND / 2 + (Math.floor(number / abreast) + 0.5) * PITCH);
    const y = ((number % abreast) + 0.5) * (side / abreast);
    const units = Array.from({ length: count }, (_, i): Entity => {
      const [file, rank] = [i % FILES, Math.floor(i / FILES)].map((place) => (place - (FILES - 1) / 2) * SPACING);
      const soldier = Soldier({ reload: Math.floor(uniform(world, 0, RELOAD_TICKS)) });
      return world.spawn(Transform({ x: x - ahead * rank, y: y + file }), soldier, ...soldiers[team][i % 3]);
    });
    army.march(world, units, { x: side - x, y, files: FILES, spacing: SPACING, speed: SPEED });
  }

  const setup = (world: World): void => {
    map.create(world, { width: across, height: across, tileSize: CELL, wallColor: 0x24405c });
    placeRocks(world, map, NO_MANS_LAND / CELL - 8);
    [Math.ceil(entities / 2), Math.floor(entities / 2)].forEach((size, team) => {
      for (let i = 0; i * REGIMENT < size; i++) muster(world, team, i, Math.min(size - i * REGIMENT, REGIMENT));
    });
  };

  const plugins = [map, agents, army, targeting, vision(map, { teams: 2 })];
  const bounds = { minX: 0, minY: 0, maxX: side, maxY: side };
  return { map, army, game: { bounds, plugins, systems: [fight], setup }, limits: { capacity: entities + 1 } };
}

export const battle = {
  description: 'Two armies of agents march in regiments past rocks, see each other and fight.',
  build: buildBattle,
} satisfies Scene;
