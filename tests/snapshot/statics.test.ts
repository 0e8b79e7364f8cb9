// The index of statics does not see a raw write until it files that row again. A loaded world must be as blind.
import { box, Camera, circle, Collider, defineGame, Solid, Static, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { seeded } from '../net/network.ts';
import { openWorld } from '../support/worlds.ts';

const game = defineGame({});
const stateOf = (world) => [world.hash(), world.contacts.rowA, world.contacts.rowB, world.began.entityA].join(' ');

test.each([
  ['a raw write', (world, wall) => (world.columns(Transform).y[world.rowOf(wall)] = 500)],
  ['a raw write to its shape', (world, wall) => (world.columns(Collider).mask[world.rowOf(wall)] = 0)],
  ['Camera.follow', (world, wall) => world.set(wall, Camera, { follow: world.spawn(Transform({ y: 500 })) })],
])('after %s on a static, a loaded world goes on as the saved one does', async (_, write) => {
  const [world, loaded] = [await openWorld(game), await openWorld(game)];
  const wall = world.spawn(
    Transform({ x: 50 }),
    box({ width: 9, height: 99, events: true }),
    Static(),
    Solid(),
    Camera(),
  );
  const ball = world.spawn(Transform(), Velocity({ x: 300 }), circle({ radius: 5 }), Solid());
  world.step();
  write(world, wall);
  world.step(2);
  loaded.load(world.save());
  for (let tick = 0; tick < 20; tick++) {
    for (const each of [world, loaded]) each.step();
    expect(stateOf(loaded)).toEqual(stateOf(world));
  }
  expect(world.get(ball, Transform).x).toBeLessThan(50);
});

test('among thousands of statics that change a few at a time, raw writes show at the same tick in both', async () => {
  const [world, loaded] = [await openWorld(game), await openWorld(game)];
  const random = seeded(1);
  const place = () => ({ x: random() * 900, y: random() * 900 });
  const tile = (at) => [Transform(at), box({ width: 8, height: 8, events: true }), Static(), Solid()];
  const tiles = Array.from({ length: 3000 }, () => world.spawn(...tile(place())));
  for (let i = 0; i < 600; i++) world.spawn(Transform(place()), Velocity({ x: 60 }), circle({ radius: 6 }), Solid());
  loaded.load(world.save());
  for (let tick = 0; tick < 120; tick++) {
    const [raw, set] = [0, 0].map(() => tiles[Math.floor(random() ** 4 * tiles.length)]);
    const [to, edit, reloads] = [place(), random(), random() < 0.2];
    for (const each of [world, loaded]) {
      each.columns(Transform).x[each.rowOf(raw)] = to.x;
      if (edit < 0.6) each.set(set, Transform, to);
      else if (edit < 0.7) each.destroy(each.spawn(...tile(to)));
    }
    if (reloads) loaded.load(world.save());
    for (const each of [world, loaded]) each.step();
    expect(stateOf(loaded)).toEqual(stateOf(world));
  }
  expect(Buffer.compare(loaded.save(), world.save())).toBe(0);
});
