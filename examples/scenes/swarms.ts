// The scenes of things that only drift and collide.
import { box, Confine, defineSystem, Transform, Velocity, type Part, type System, type World } from 'shoal-engine';
import { scattered, SPACING, squareFor, swarmShape, type Scene, type SceneSetup } from './scene.ts';

function bouncing(
  entities: number,
  partsOf: (world: World, row: number) => Part[],
  bounds = squareFor(entities),
): SceneSetup {
  const setup = (world: World): void => {
    for (let row = 0; row < entities; row++)
      world.spawn(...scattered(world, bounds), Confine.bounce(), ...partsOf(world, row));
  };
  return { game: { bounds, setup, dimensions: bounds.maxZ ? 3 : 2 }, limits: { capacity: entities } };
}

export const swarm: Scene = {
  description: 'Circles and boxes that bounce around a square, with about 0.47 contacts each.',
  build: (entities) => bouncing(entities, (world, row) => [swarmShape(world, row)]),
};

export const drift: Scene = {
  description: 'The swarm without colliders: movement alone.',
  build: (entities) => bouncing(entities, () => []),
};

export const mixed: Scene = {
  description:
    'The swarm with every 100th collider 10 times larger, every 10,000th 100 times, and one that covers it all.',
  build(entities) {
    const side = squareFor(entities).maxX;
    return bouncing(entities, (world, row) => {
      // Twice the world's size, so that it covers the world wherever it drifts.
      if (row === 0) return [Transform({ x: side / 2, y: side / 2 }), box({ width: 2 * side, height: 2 * side })];
      return [swarmShape(world, row, row % 10_000 === 0 ? 100 : row % 100 === 0 ? 10 : 1)];
    });
  },
};

export const volume: Scene = {
  description: 'Spheres and boxes in a cube: the third axis.',
  build(entities) {
    const side = SPACING * Math.cbrt(entities);
    const bounds = { minX: 0, minY: 0, minZ: 0, maxX: side, maxY: side, maxZ: side };
    return bouncing(entities, (world, row) => [swarmShape(world, row, 1, 3)], bounds);
  },
};

const ISLANDS_ACROSS = 4;
const ISLAND_DISTANCE = 30_000;

/** `Confine` knows one box, so this turns each drifter back at the shore of the island that it is nearest to. */
function shoresOf(side: number): System {
  const turn = (rows: Iterable<number>, at: ArrayLike<number>, velocity: Float32Array): void => {
    for (const row of rows) {
      const fromFirst = at[row] - side / 2;
      const offset = fromFirst - ISLAND_DISTANCE * Math.floor(fromFirst / ISLAND_DISTANCE + 0.5);
      if (Math.abs(offset) > side / 2 && offset * velocity[row] > 0) velocity[row] = -velocity[row];
    }
  };
  return defineSystem({
    name: 'shores',
    reads: { at: Transform },
    writes: { velocity: Velocity },
    run(rows, { at, velocity }) {
      turn(rows, at.x, velocity.x);
      turn(rows, at.y, velocity.y);
    },
  });
}

export const islands: Scene = {
  description: 'The swarm cut into 16 squares, 30,000 units apart, with no bounds.',
  build(entities) {
    const side = squareFor(entities).maxX / ISLANDS_ACROSS;
    const setup = (world: World): void => {
      for (let row = 0; row < entities; row++) {
        const [minX, minY] = [0, 0].map(() => Math.floor(world.random() * ISLANDS_ACROSS) * ISLAND_DISTANCE);
        world.spawn(...scattered(world, { minX, minY, maxX: minX + side, maxY: minY + side }), swarmShape(world, row));
      }
    };
    return { game: { setup, systems: [shoresOf(side)] }, limits: { capacity: entities } };
  },
};
