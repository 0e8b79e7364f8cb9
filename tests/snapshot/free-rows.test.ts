import { circle, defineComponent, defineSystem, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';

const ROWS = 20_000;

test.each([200, 2])(
  'with one survivor in %i, a snapshot has what is alive and 8 bytes at most for a free row',
  async (every) => {
    const [thinned, small, loaded] = await Promise.all([0, 1, 2].map(() => worldOf({}, { capacity: ROWS })));
    const parts = (i) => [
      Transform({ x: 20 * i, y: i }),
      Velocity({ x: i % 7, y: i % 5 }),
      circle({ radius: 1 + (i % 3) }),
    ];
    const entities = Array.from({ length: ROWS }, (_, i) => thinned.spawn(...parts(i)));
    thinned.step();
    entities.forEach((entity, i) => (i % every === 0 ? small.spawn(...parts(i)) : thinned.destroy(entity)));
    for (const world of [thinned, small]) world.step();

    const bytes = thinned.save();
    expect(bytes.length).toBeLessThanOrEqual(small.save().length + 8 * (ROWS - thinned.count));
    loaded.load(bytes);
    for (const world of [thinned, loaded]) {
      world.spawnMany(3, ...parts(0));
      world.step();
    }
    expect([loaded.hash(), loaded.contacts.count]).toEqual([thinned.hash(), 6]);
  },
);

test('a new entity shows nothing of the last one in its row, whether or not the world was saved', async () => {
  const Health = defineComponent('Health', { points: 5 });
  const spawner = defineSystem({ name: 'spawner', with: [Velocity], run: (_, __, tick) => tick.commands.spawn() });
  for (const saves of [false, true]) {
    const world = await worldOf({ components: [Health], systems: [spawner] }, { capacity: 4 });
    const old = world.spawnMany(4, Health());
    world.remove(old[0], Health);
    for (const entity of old) world.destroy(entity);
    if (saves) world.save();
    world.spawn(Velocity());
    world.spawnMany(2, Transform());
    world.step();
    expect([world.count, ...world.columns(Health).points]).toEqual([4, 0, 0, 0, 0]);
  }
});
