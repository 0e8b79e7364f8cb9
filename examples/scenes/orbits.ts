// Trees of 13: a spinning hub, three planets around it, and three moons around each of those.
import { Confine, cos, definePrefab, sin, Transform, Velocity, type Part, type Prefab, type World } from 'shoal-engine';
import { scattered, squareFor, uniform, type Scene } from './scene.ts';

export const TREE_SIZE = 13;
/** Radians a second. */
const TOP_SPIN = 3;

function threeAround(satellite: Prefab, distance: number): Record<string, Part> {
  const [first, second, third] = [0, 1, 2].map((i) => {
    const rotation = (i * 2 * Math.PI) / 3;
    return satellite(Transform({ x: distance * cos(rotation), y: distance * sin(rotation), rotation }));
  });
  return { first, second, third };
}

const Moon = definePrefab('Moon', { parts: [] });
const Planet = definePrefab('Planet', { parts: [], children: threeAround(Moon, 7) });
const Hub = definePrefab('Hub', { parts: [Confine.bounce()], children: threeAround(Planet, 20) });

export const orbits: Scene = {
  description: 'Spinning hubs, each with 3 children that each have 3 children: hierarchy composition.',
  build(entities) {
    const hubs = Math.max(Math.floor(entities / TREE_SIZE), 1);
    const bounds = squareFor(entities);
    const setup = (world: World): void => {
      for (let i = 0; i < hubs; i++) {
        world.spawn(Hub(...scattered(world, bounds), Velocity({ spin: uniform(world, -TOP_SPIN, TOP_SPIN) })));
      }
    };
    return { game: { bounds, setup }, limits: { capacity: Math.max(entities, TREE_SIZE) } };
  },
};
