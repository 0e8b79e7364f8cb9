// The simulation: a shark among fish. Every thread loads this file, so it uses neither the DOM nor pixi.
import { circle, collision, Confine, defineComponent, defineGame, defineResource, defineSystem } from 'shoal-engine';
import { Agent, agents, entityField, intField, particles, Player, Sprite, Transform, Velocity } from 'shoal-engine';

const FISH_COUNT = 20_000;
const [WIDTH, HEIGHT] = [1920, 1080];
/** Collision layers. A fish meets only the shark. */
const [SHARK, FISH] = [1, 2];

const Fish = defineComponent('Fish', { fright: 500 });
export const Hunt = defineResource('Hunt', { shark: entityField(), fish: intField(), eaten: intField() });
const fx = particles({ bubbles: { count: 4, speed: [20, 90], drag: 3, size: [4, 0] } });

const swim = defineSystem({
  name: 'swim',
  reads: { fish: Fish, transform: Transform },
  writes: { velocity: Velocity },
  // Called on every core, each time with some of the matching rows.
  run(rows, { fish, transform, velocity }, tick) {
    const shark = tick.rowOf(tick.resource(Hunt).shark);
    const [sharkX, sharkY] = [tick.worldX(shark), tick.worldY(shark)];
    for (const row of rows) {
      const dx = transform.x[row] - sharkX;
      const dy = transform.y[row] - sharkY;
      const squared = dx * dx + dy * dy;
      const flight = squared < 150 * 150 ? fish.fright[row] / (squared + 100) : 0;
      velocity.x[row] = velocity.x[row] * 0.98 + dx * flight + (tick.random(row) - 0.5) * 16;
      velocity.y[row] = velocity.y[row] * 0.98 + dy * flight + (tick.random(row) - 0.5) * 16;
    }
  },
});

const eat = defineSystem({
  name: 'eat',
  after: [collision],
  contacts: true,
  with: [Fish],
  run(rows, _, tick) {
    for (const row of rows) {
      if (tick.contactCount(row) === 0) continue;
      fx.burst(tick, 'bubbles', tick.worldX(row), tick.worldY(row));
      tick.commands.destroy(tick.entityAt(row));
      tick.commands.increment(Hunt, 'eaten', 1);
    }
  },
});

export default defineGame({
  bounds: { minX: 0, minY: 0, maxX: WIDTH, maxY: HEIGHT },
  plugins: [agents, fx],
  systems: [swim, eat],
  resources: [Hunt],
  setup(world) {
    const hunt = world.resource(Hunt);
    hunt.fish = FISH_COUNT;
    hunt.shark = world.spawn(
      Transform({ x: WIDTH / 2, y: HEIGHT / 2 }),
      Player({ speed: 320 }),
      circle({ radius: 22, layer: SHARK }),
      Confine.clamp(),
      Sprite({ tint: 0xff8a4c, zIndex: 1 }),
    );
    // Agents keep apart from each other.
    const fish = [Fish(), Agent(), Velocity(), circle({ radius: 2.5, layer: FISH, mask: SHARK }), Confine.bounce()];
    for (let i = 0; i < FISH_COUNT; i++) {
      const at = { x: world.random() * WIDTH, y: world.random() * HEIGHT };
      world.spawn(Transform(at), Sprite({ tint: 0x3fb8d9 }), ...fish);
    }
  },
});
