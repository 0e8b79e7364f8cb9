// Awkward worlds from a seed: sizes from 0 to giant, clusters, lines, far outliers, layers, statics and churn.
import fc from 'fast-check';
import { box, Collider, sphere, Static, Transform, Velocity } from 'shoal-engine';

const between = (random, low, high) => low + random() * (high - low);
const pick = (random, options) => options[Math.floor(random() * options.length)];

const LAYOUTS = {
  even: (random, side) => [0, 0, 0].map(() => between(random, -side, side)),
  clusters: (random, side) => [0, 0, 0].map(() => pick(random, [-4096, 30_000]) + random() * side),
  line: (random, side, i) => [i * 5, 7, 0],
  diagonal: (random, side, i) => [i * 4, -i * 4, i],
  outliers: (random, side) =>
    [0, 0, 0].map(() => (random() < 0.03 ? pick(random, [1e30, -1e12, 3e6]) : random() * side)),
  lattice: (random, side) => [0, 0, 0].map(() => 8 * Math.floor((random() * side) / 8)),
};
const SIZES = {
  alike: (random) => between(random, 2, 6),
  exact: () => 4,
  spread: (random) => 2 ** between(random, -4, 6),
  extremes: (random) => (random() < 0.02 ? pick(random, [300, 1e6, 1e30]) : pick(random, [0, 0.001, 5, 12])),
};
const FILTERS = {
  all: () => ({}),
  teams: (random) => pick(random, [{ layer: 1, mask: 2 }, { layer: 2, mask: ~2 }, { layer: 0x8000 }]),
  any: (random) => ({ layer: 1 << Math.floor(random() * 5), mask: Math.floor(random() * 32) }),
};

export const recipes = fc.record({
  seed: fc.integer(),
  dimensions: fc.constantFrom(2, 3),
  count: fc.constantFrom(12, 150, 300),
  layout: fc.constantFrom(...Object.keys(LAYOUTS)),
  sizes: fc.constantFrom(...Object.keys(SIZES)),
  filters: fc.constantFrom(...Object.keys(FILTERS)),
  staticShare: fc.constantFrom(0, 0.4),
  turnedShare: fc.constantFrom(0, 0.3),
});

/** Makes and changes colliders by a recipe, with the world's own random numbers. */
export function builderFor(world, recipe) {
  const random = () => world.random();
  const side = 7 * recipe.count ** (1 / recipe.dimensions);
  let made = 0;
  const place = () => {
    const [x, y, z] = LAYOUTS[recipe.layout](random, side, made++ % recipe.count);
    return { x, y, z };
  };
  const shape = (options = {}) => {
    const size = () => SIZES[recipe.sizes](random);
    const common = { ...FILTERS[recipe.filters](random), events: random() < 0.4, ...options };
    if (random() < 0.5) return sphere({ radius: size(), ...common });
    return box({ width: 2 * size(), height: 2 * size(), depth: 2 * size(), ...common });
  };
  const three = (names, low, high) => Object.fromEntries(names.map((name) => [name, between(random, low, high)]));

  const spawn = (options = {}, speed = 90) => {
    const parts = [Transform(place()), shape(options)];
    if (random() < recipe.turnedShare) {
      parts.push(
        Transform({
          ...three(['rotation', 'rotationX', 'rotationY'], -7, 7),
          ...three(['scaleX', 'scaleY', 'scaleZ'], -2, 2),
        }),
      );
      if (random() < 0.5) parts.push(Collider(three(['offsetX', 'offsetY', 'offsetZ'], -9, 9)));
    }
    if (random() < recipe.staticShare) parts.push(Static());
    else if (recipe.layout !== 'lattice') parts.push(Velocity(three(['x', 'y', 'z'], -speed, speed)));
    return world.spawn(...parts);
  };

  const churn = (share) => {
    for (const row of world.query()) {
      if (random() >= share) continue;
      const entity = world.entityAt(row);
      pick(random, [
        () => (world.destroy(entity), spawn()),
        () => world.set(entity, Transform, place()),
        () => world.add(entity, shape()),
        () => world.remove(entity, Collider),
        () => (world.has(entity, Static) ? world.remove(entity, Static) : world.add(entity, Static())),
      ])();
    }
  };
  return { random, place, shape, spawn, churn };
}
