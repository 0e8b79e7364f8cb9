import { circle, Confine, defineSystem, Transform, Velocity, type Rows, type World } from 'shoal-engine';
import { scattered, squareFor, TOP_SPEED, type Scene } from './scene.ts';

export const SIGHT = 24;
export const BOID_RADIUS = 2;
const BOID_LAYER = 1;
// How strongly a boid matches its neighbours' heading, closes on them and keeps its distance, per second.
export const ALIGNMENT = 2;
export const COHESION = 1;
export const SEPARATION = 600;

/** Scratch space: nothing in it outlasts a row. */
const neighbours = new Uint32Array(64) as Rows;

const steer = defineSystem({
  name: 'steer',
  reads: { position: Transform },
  writes: { velocity: Velocity },
  lookup: { heading: Velocity },
  run(rows, { position, velocity, heading }, tick) {
    for (const row of rows) {
      const count = tick.within(row, SIGHT, BOID_LAYER, neighbours);
      let pullX = 0;
      let pullY = 0;
      for (let i = 0; i < count; i++) {
        const other = neighbours[i];
        const dx = position.x[other] - position.x[row];
        const dy = position.y[other] - position.y[row];
        const attraction = COHESION / count - SEPARATION / (dx * dx + dy * dy + 1);
        pullX += dx * attraction + ((heading.x[other] - heading.x[row]) * ALIGNMENT) / count;
        pullY += dy * attraction + ((heading.y[other] - heading.y[row]) * ALIGNMENT) / count;
      }
      const x = heading.x[row] + pullX * tick.dt;
      const y = heading.y[row] + pullY * tick.dt;
      const scale = TOP_SPEED / Math.max(Math.sqrt(x * x + y * y), 1);
      velocity.x[row] = x * scale;
      velocity.y[row] = y * scale;
    }
  },
});

export const flock: Scene = {
  description: 'Boids: a user system reads the neighbours within 24 units.',
  build(entities) {
    const bounds = squareFor(entities);
    const setup = (world: World): void => {
      // With an empty mask they can be found by queries, and make no contacts.
      const body = [circle({ radius: BOID_RADIUS, layer: BOID_LAYER, mask: 0 }), Confine.bounce()];
      for (let i = 0; i < entities; i++) world.spawn(...scattered(world, bounds), ...body);
    };
    return { game: { bounds, systems: [steer], setup }, limits: { capacity: entities } };
  },
};
