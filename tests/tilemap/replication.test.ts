import { defineGame, defineSerialSystem, Joined, NO_ENTITY, Owner, PlayerInput } from 'shoal-engine';
import { Replicated, tilemap, Transform } from 'shoal-engine';
import { loadTiled } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { LOSSY, openNetwork, seeded } from '../net/network.ts';

const map = tilemap({ maxWidth: 512, maxHeight: 512, maxLayers: 1 });
const game = defineGame({
  plugins: [map],
  setup: (world) => void map.create(world, { width: 40, height: 30, tileSize: 8 }),
});

function cellsOf(world) {
  const { width, height, x, y, tileWidth } = map.info(world);
  const read = (i) =>
    [map.isWall, map.cost, (from, x, y) => map.tile(from, 0, x, y)].map((of) =>
      of(world, i % width, Math.floor(i / width)),
    );
  return [x, y, tileWidth, ...Array.from({ length: width * height }, (_, i) => read(i))].join();
}

test('early and late joiners follow the map over a lossy link, through edits, a new level and its end', async () => {
  const network = await openNetwork(game);
  const { world } = network;
  const random = seeded(3);
  const edit = () => {
    const [x, y] = [Math.floor(random() * 40), Math.floor(random() * 30)];
    map.setWall(world, x, y, random() < 0.7);
    map.setCost(world, x, y, 1 + y);
    map.setTile(world, 0, x, y, Math.floor(random() * 2 ** 32));
  };
  const members = [await network.join(LOSSY)];
  network.run(50, edit);
  members.push(await network.join(LOSSY));
  network.run(50, edit);
  const settled = () => (network.run(90), members.map((member) => member.error ?? cellsOf(member.world)));
  expect(settled()).toEqual([cellsOf(world), cellsOf(world)]);

  map.load(world, await loadTiled(new URL('../levels/fixtures/keep.tmx', import.meta.url)), {
    walls: { shapes: true },
  });
  expect(settled()).toEqual([cellsOf(world), cellsOf(world)]);
  const { tilesets } = members[0].world.simulation.get(map).art;
  expect([tilesets[0].image, tilesets[1].tiles[5].image]).toEqual(['fixtures/ground.png', 'fixtures/art/chest.png']);

  world.clear();
  settled();
  expect(members.map((member) => [map.entity(member.world), member.world.count])).toEqual([
    [NO_ENTITY, 0],
    [NO_ENTITY, 0],
  ]);
});

test('an open map and a change to it take few bytes', async () => {
  const network = await openNetwork(game);
  map.create(network.world, { width: 512, height: 512, tileSize: 8 });
  const { down, world } = await network.join();
  expect([map.info(world).width, down.bytes < 2000]).toEqual([512, true]);
  const before = down.bytes;
  map.setWall(network.world, 500, 500, true);
  network.until(() => map.isWall(world, 500, 500));
  expect(down.bytes - before).toBeLessThan(300);
});

test('a predicted system can neither change the map nor, by spawning, lose it', async () => {
  const run = (world) => {
    for (const row of world.query({ all: [PlayerInput] })) {
      if (!world.simulation.isClient) continue;
      guesses++;
      map.setWall(world, row, 0, true);
      world.spawn();
    }
  };
  const join = (world) => {
    const { count, client } = world.events(Joined);
    for (let i = 0; i < count; i++) world.spawn(Transform(), PlayerInput(), Owner({ client: client[i] }), Replicated());
  };
  let guesses = 0;
  const systems = [
    defineSerialSystem({ name: 'join', run: join }),
    defineSerialSystem({ name: 'guess', predicted: true, run }),
  ];
  const network = await openNetwork(defineGame({ plugins: [map], setup: game.setup, systems }));
  const { world } = await network.join();
  network.run(10);
  expect(guesses).toBeGreaterThan(0);
  expect(cellsOf(world)).toBe(cellsOf(network.world));
});
