import { circle, collision, defineSystem, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const ball = (x) => [Transform({ x }), circle({ radius: 4, events: true })];

test('rows that are freed during a pause can be used again in it', async () => {
  const world = await worldOf({}, { capacity: 10 });
  const entities = world.spawnMany(10, ...ball(0));
  world.step();
  world.paused = true;
  for (const entity of entities) world.destroy(entity);
  world.step(100);
  expect(world.spawnMany(10, ...ball(0))).toHaveLength(10);
  expect(() => world.spawn()).toThrow(shoalError('CAPACITY'));
});

test('such a row has none of the contacts of its last entity, and the others keep theirs', async () => {
  const seen = [];
  const look = defineSystem({
    name: 'look',
    after: [collision],
    whilePaused: true,
    contacts: true,
    with: [Transform],
    run: (rows, _, tick) => void seen.push(Array.from(rows, (row) => tick.contactCount(row))),
  });
  const world = await worldOf({ systems: [look] }, { capacity: 4 });
  const [first, second, , fourth] = [0, 6, 100, 106].map((x) => world.spawn(...ball(x)));
  world.step();
  world.paused = true;
  world.destroy(first);
  world.spawn(...ball(500));
  world.step();
  expect(seen).toEqual([
    [1, 1, 1, 1],
    [0, 0, 1, 1],
  ]);
  expect(world.entityAt(world.contacts.rowB[0])).toBe(fourth);
  world.paused = false;
  world.step();
  expect([...world.ended.entityA, ...world.ended.entityB, world.began.count]).toEqual([first, second, 0]);
});
