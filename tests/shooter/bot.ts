// Plays the shooter through input alone. It reads the world as a player reads the screen, tries each of nine
// directions a moment ahead, and takes the one that keeps clear of harm and lines up a target.
import { Collider, Transform, Velocity, type Entity, type World } from 'shoal-engine';
import { Health } from '../../examples/shooter/rules/combat.ts';
import { Fish } from '../../examples/shooter/rules/fish.ts';
import { Gift } from '../../examples/shooter/rules/gifts.ts';
import { Layer } from '../../examples/shooter/rules/sea.ts';
import { Pilot } from '../../examples/shooter/rules/ship.ts';

const DIRECTIONS = [0, -1, 1].flatMap((x) => [0, -1, 1].map((y) => [x, y].map((n) => (x && y ? n * Math.SQRT1_2 : n))));
const SPEED = 620;

export const pilotsOf = (world: World) => Array.from(world.query({ all: [Pilot] }), (row) => world.entityAt(row));

function sightings(world: World) {
  return Array.from(world.query({ all: [Collider], none: [Fish] }), (row) => {
    const entity = world.entityAt(row);
    const { layer, radius, offsetX } = world.get(entity, Collider);
    const { x, y } = world.worldPosition(entity);
    const velocity = world.has(entity, Velocity) ? world.get(entity, Velocity) : { x: 0, y: 0 };
    const wanted = world.has(entity, Gift) ? 3 : layer === Layer.foe && world.has(entity, Health) ? 1 : 0;
    return { x: x + offsetX, y, radius, velocity, wanted, harmful: (layer & (Layer.foe | Layer.venom)) !== 0 };
  });
}

export function chooseInput(world: World, pilot: Entity) {
  const me = world.get(pilot, Transform);
  const seen = sightings(world);
  const ahead = seen.filter(({ x, wanted }) => wanted > 0 && x > me.x && x < 1900);
  const appeal = ({ x, y, wanted }) => (x - me.x + 2 * Math.abs(y - me.y)) / wanted;
  const goalY = ahead.sort((a, b) => appeal(a) - appeal(b))[0]?.y ?? 540;

  const harms = seen.filter(({ harmful }) => harmful);
  const risk = (dx: number, dy: number) => {
    let sum = 0;
    for (const seconds of [0.05, 0.15, 0.3]) {
      const [x, y] = [me.x + dx * SPEED * seconds, me.y + dy * SPEED * seconds];
      for (const thing of harms) {
        const [gapX, gapY] = [thing.x + thing.velocity.x * seconds - x, thing.y + thing.velocity.y * seconds - y];
        sum += Math.max(0, thing.radius + 75 - Math.sqrt(gapX * gapX + gapY * gapY));
      }
    }
    return sum;
  };
  const costs = DIRECTIONS.map(
    ([dx, dy]) => 4 * risk(dx, dy) + Math.abs(me.y + 30 * dy - goalY) + 0.5 * Math.abs(me.x + 30 * dx - 300),
  );
  const [moveX, moveY] = DIRECTIONS[costs.indexOf(Math.min(...costs))];
  const buttons = world.button('fire') | (risk(moveX, moveY) > 90 ? world.button('pulse') : 0);
  return { moveX, moveY, buttons };
}

export const playTick = (world: World, pilot: Entity) =>
  world.input(pilot, { sequenceId: world.tick % 65_536, ...chooseInput(world, pilot) });
