// A game's names are its own: none can be mistaken for one of the engine's, or for another of the game's.
import { circle, defineComponent, defineSystem, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';

test.each(['findPairs', 'moveChunk', 'copy positions', 'constructor', '__proto__'])(
  'a system named %s replaces nothing',
  async (name) => {
    let seen = 0;
    const world = await worldOf({
      systems: [defineSystem({ name, with: [Velocity], run: (rows) => (seen += rows.length) })],
    });
    const pair = [0, 5].map((x) => world.spawn(Transform({ x }), Velocity({ y: 60 }), circle({ radius: 4 })));
    world.step();
    expect([seen, world.contacts.count, ...pair.map((entity) => world.get(entity, Transform).y)]).toEqual([2, 1, 1, 1]);
  },
);

test('names with dots get columns and shadows of their own', async () => {
  const [First, Second] = [defineComponent('A.b', { c: 1 }), defineComponent('A', { 'b.c': 2 })];
  const swap = defineSystem({
    name: 'swap',
    writes: { first: First, second: Second },
    lookup: { oldFirst: First, oldSecond: Second },
    run([row], { first, second, oldFirst, oldSecond }) {
      [first.c[row], second['b.c'][row]] = [oldSecond['b.c'][row], oldFirst.c[row]];
    },
  });
  const world = await worldOf({ systems: [swap] });
  const entity = world.spawn(First(), Second());
  world.step();
  expect([world.get(entity, First), world.get(entity, Second)]).toEqual([{ c: 2 }, { 'b.c': 1 }]);
});

test("a component may have the name of one of the engine's regions", async () => {
  const Shadowing = defineComponent('movement', { jumped: 7, anyMoved: 7 });
  const world = await worldOf({ components: [Shadowing] });
  const entity = world.spawn(Shadowing(), Transform(), Velocity({ x: 60 }), circle({ radius: 1, fast: true }));
  world.teleport(entity, { x: 5, y: 0 });
  world.step();
  expect([world.get(entity, Shadowing), world.get(entity, Transform).x]).toEqual([{ jumped: 7, anyMoved: 7 }, 6]);
});
