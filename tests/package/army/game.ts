// Two armies march through one gate toward each other, and stop to fight whenever they have a target.
import { Agent, agents, circle, collision, defineComponent, defineGame, defineSystem, MoveTo } from 'shoal-engine';
import { NO_ENTITY, orders, Sight, Target, targeting, tilemap, Transform, vision } from 'shoal-engine';

export const Health = defineComponent('Health', { points: 30 });
const map = tilemap({ maxWidth: 128, maxHeight: 64 });
const army = orders(map);
export const fog = vision(map, { teams: 2, walls: true });

const fight = defineSystem({
  name: 'fight',
  after: [collision],
  reads: { target: Target, health: Health },
  writes: { order: MoveTo },
  run(rows, { target, health, order }, tick) {
    for (const row of rows) {
      const enemy = target.entity[row];
      order.speed[row] = enemy === NO_ENTITY ? 120 : 0;
      if (health.points[row] <= 0) tick.commands.destroy(tick.entityAt(row));
      else if (enemy !== NO_ENTITY) tick.commands.increment(enemy, Health, 'points', -1);
    }
  },
});

export default defineGame({
  plugins: [map, agents, army, targeting, fog],
  systems: [fight],
  setup(world) {
    map.create(world, { width: 128, height: 64, tileSize: 16 });
    for (let y = 0; y < 64; y++) map.setWall(world, 64, y, y < 24 || y >= 40);
    for (const team of [0, 1]) {
      const side = team === 0 ? -1 : 1;
      const soldier = [
        circle({ radius: 4, layer: 2 << team, mask: 0 }),
        Agent({ team }),
        Health(),
        Target({ mask: 4 >> team, range: 20 }),
        Sight({ team, range: 100 }),
      ];
      const place = () => Transform({ x: 1032 + side * (200 + 500 * world.random()), y: 50 + 900 * world.random() });
      const units = Array.from({ length: 1500 }, () => world.spawn(place(), ...soldier));
      army.march(world, units, { x: 1032 - side * 600, y: 512, speed: 120 });
    }
  },
});
