// The scenes in which solids push each other.
import { box, circle, Confine, defineSystem, Solid, Static, Transform, Velocity, type World } from 'shoal-engine';
import { scattered, squareFor, swarmShape, TOP_SPEED, type Scene } from './scene.ts';

const TILE = 16;
const MOVERS = 1000;

export const tiles: Scene = {
  description: "Static 16×16 boxes in a quarter of a grid's cells, and 1,000 solid movers among them.",
  build(entities) {
    const across = Math.ceil(Math.sqrt(4 * entities));
    const bounds = { minX: 0, minY: 0, maxX: across * TILE, maxY: across * TILE };
    const centreOf = (cell: number): { x: number; y: number } => ({
      x: ((cell % across) + 0.5) * TILE,
      y: (Math.floor(cell / across) + 0.5) * TILE,
    });

    const setup = (world: World): void => {
      const open: number[] = [];
      for (let cell = 0, left = entities; cell < across * across; cell++) {
        if (world.random() * (across * across - cell) >= left) {
          open.push(cell);
          continue;
        }
        world.spawn(Transform(centreOf(cell)), box({ width: TILE, height: TILE }), Solid(), Static());
        left--;
      }
      for (let i = 0; i < MOVERS; i++) {
        const start = Transform(centreOf(open[Math.floor(world.random() * open.length)]));
        world.spawn(...scattered(world, bounds), start, swarmShape(world, i), Solid({ bounce: 1 }), Confine.bounce());
      }
    };
    return { game: { bounds, setup }, limits: { capacity: entities + MOVERS } };
  },
};

export const crowd: Scene = {
  description: 'Solid circles of radius 4 that a user system steers to the centre.',
  build(entities) {
    const bounds = squareFor(entities);
    const centre = bounds.maxX / 2;

    const gather = defineSystem({
      name: 'gather',
      reads: { transform: Transform },
      writes: { velocity: Velocity },
      run(rows, { transform, velocity }) {
        for (const row of rows) {
          const dx = centre - transform.x[row];
          const dy = centre - transform.y[row];
          const scale = TOP_SPEED / Math.max(Math.sqrt(dx * dx + dy * dy), 1);
          velocity.x[row] = dx * scale;
          velocity.y[row] = dy * scale;
        }
      },
    });

    const setup = (world: World): void => {
      const body = [circle({ radius: 4 }), Solid(), Confine.bounce()];
      for (let i = 0; i < entities; i++) world.spawn(...scattered(world, bounds), ...body);
    };
    return { game: { bounds, systems: [gather], setup }, limits: { capacity: entities, maxContacts: 5 * entities } };
  },
};
