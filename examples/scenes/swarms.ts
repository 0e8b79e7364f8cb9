// The scenes that have no systems of their own: things that drift and collide.
import { box, Confine, Transform, type Part, type World } from 'shoal-engine';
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
    return { game: { setup }, limits: { capacity: entities } };
  },
};
