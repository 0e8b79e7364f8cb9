import {
  circle,
  collision,
  Confine,
  defineComponent,
  defineSystem,
  intField,
  Transform,
  Velocity,
  type World,
} from 'shoal-engine';
import { scattered, squareFor, TOP_SPEED, uniform, type Scene } from './scene.ts';

const TARGETS = 1000;
const BULLET_LAYER = 1;
const TARGET_LAYER = 2;
/** A fiftieth of the bullets, 2%, end each tick. */
const LIFETIME = 50;

const Bullet = defineComponent('Bullet', { ticksLeft: intField(LIFETIME) });
const bulletShape = circle({ radius: 2, layer: BULLET_LAYER, mask: TARGET_LAYER, events: true });
const bounces = Confine.bounce();
const newBullet = Bullet();

export const bullets: Scene = {
  description: 'Small circles that hit only 1,000 larger targets, with events on. 2% are replaced each tick.',
  build(entities) {
    const bounds = squareFor(entities);
    const targets = Math.min(TARGETS, Math.ceil(entities / 2));

    const replace = defineSystem({
      name: 'replace',
      after: [collision],
      writes: { bullet: Bullet },
      run(rows, { bullet }, tick) {
        for (const row of rows) {
          if (--bullet.ticksLeft[row] > 0) continue;
          tick.commands.destroy(tick.entityAt(row));
          tick.commands.spawn(
            Transform({ x: tick.random(row) * bounds.maxX, y: tick.random(row) * bounds.maxY }),
            Velocity({ x: (2 * tick.random(row) - 1) * TOP_SPEED, y: (2 * tick.random(row) - 1) * TOP_SPEED }),
            bulletShape,
            bounces,
            newBullet,
          );
        }
      },
    });

    const setup = (world: World): void => {
      for (let i = 0; i < targets; i++) {
        const shape = circle({ radius: uniform(world, 8, 24), layer: TARGET_LAYER, mask: BULLET_LAYER, events: true });
        world.spawn(...scattered(world, bounds), shape, bounces);
      }
      for (let i = targets; i < entities; i++) {
        world.spawn(...scattered(world, bounds), bulletShape, bounces, Bullet({ ticksLeft: 1 + (i % LIFETIME) }));
      }
    };
    // A destroyed bullet's row is free only after the next collision pass.
    return {
      game: { bounds, systems: [replace], setup },
      limits: { capacity: entities + Math.ceil(entities / LIFETIME) },
    };
  },
};
