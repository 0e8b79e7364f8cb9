// A game for release 0.2.0 whose entities live for one tick, so that each row runs through all its generations.
import { defineComponent, defineGame, defineResource, defineSerialSystem, intField } from 'shoal-engine';

const Mayfly = defineComponent('Mayfly', { born: intField() });
export const Hatch = defineResource('Hatch', { size: intField() });

const hatch = defineSerialSystem({
  name: 'hatch',
  run(world) {
    for (const row of world.query({ all: [Mayfly] }).slice()) world.destroy(world.entityAt(row));
    world.spawnMany(world.resource(Hatch).size, Mayfly({ born: world.tick }));
  },
});

export const churn = defineGame<{ size: number }>({
  components: [Mayfly],
  resources: [Hatch],
  systems: [hatch],
  setup: (world, { size }) => void (world.resource(Hatch).size = size),
});
