// The server's world is changed at random while clients watch over bad links. At rest, each must equal it exactly.
import { childOf, NO_ENTITY, PlayerInput, Replicated, Sprite, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import arena, { Boom, describeWorld, find, Health, Say, Score, Tag } from './fixtures/arena.ts';
import { eventsOf, LOSSY, openNetwork, PERFECT, seeded } from './network.ts';

function vandal(world, random) {
  let nextId = 1;
  const between = (min, max) => min + random() * (max - min);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const things = () => world.query({ all: [Tag], none: [PlayerInput] });
  const any = () => world.entityAt(pick(things()));
  const speed = () => pick([0.5, 5, 300]) * between(-1, 1);
  const spawn = (...parts) =>
    world.spawn(
      Tag({ id: nextId++ }),
      Replicated(),
      Transform({ x: between(0, 800) }),
      Velocity({ x: speed() }),
      ...parts,
    );
  const isAbove = (entity, below) =>
    below !== NO_ENTITY && (below === entity || isAbove(entity, world.parentOf(below)));
  const acts = [
    (entity) => spawn(Sprite(), childOf(entity)),
    (entity) => world.destroy(entity),
    (entity) => world.add(entity, Velocity({ x: speed(), y: speed(), spin: speed() / 50 })),
    (entity) => world.remove(entity, pick([Velocity, Health, Sprite])),
    (entity) => world.add(entity, Health({ points: between(0, 9), target: any() })),
    (entity) => world.add(entity, Sprite({ alpha: random() })),
    (entity) => world.set(entity, Transform, { scaleY: between(1, 2), y: between(0, 600) }),
    (entity) => world.teleport(entity, { x: between(0, 800), y: 0 }),
    (entity, parent = any()) => isAbove(entity, parent) || world.adopt(parent, entity),
    (entity) => world.parentOf(entity) && world.detach(entity),
    (entity) => (world.resource(Score).leader = entity),
    () => world.resource(Score).tiles.fill(between(0, 9), between(0, 3001), between(0, 3001)),
  ];
  return () => {
    while (things().length < 150) spawn();
    for (let i = 0; i < 3; i++) if (world.count < 190) pick(acts)(any());
  };
}

test.each([1, 2, 3, 4])(
  'with 150 ms of delay, jitter, loss and reordering, clients converge exactly (seed %i)',
  async (seed) => {
    // So small a world reuses its rows all the time.
    const network = await openNetwork(arena, { seed, world: { capacity: 200 } });
    const { world } = network;
    const random = seeded(seed);
    const change = vandal(world, random);
    const said = [];
    const sequences = [];
    let serial = 0;
    network.onStep = () => {
      said.push(...eventsOf(world, Say));
      if (find(world, -1)) sequences.push(world.get(find(world, -1), PlayerInput).sequenceId);
    };

    for (const conditions of [LOSSY, { ...LOSSY, loss: 0.3 }, PERFECT, LOSSY]) {
      const member = Object.assign(await network.add(conditions), { booms: [], words: 0 });
      member.onStep = () => member.booms.push(...member.world.events(Boom).serial);
      network.run(200, (tick) => {
        change();
        world.emit(Boom({ serial: serial++ }));
        for (const each of tick % 10 === 0 ? network.members : []) {
          each.input = { moveX: random() * 2 - 1, moveY: random() * 2 - 1, angle: random() };
          each.client.send(Say({ word: each.words++ }));
        }
      });
    }
    for (const member of network.members) member.input = {};
    for (const row of world.query({ all: [Velocity] })) world.remove(world.entityAt(row), Velocity);
    network.run(400);

    expect(network.drops).toEqual([]);
    expect(sequences.some((sequence, i) => sequence === 0 && sequences[i - 1] === 65_535)).toBe(true);
    const countFrom = (first, end) => Array.from({ length: end - first }, (_, i) => first + i);
    network.members.forEach((member, i) => {
      expect(member.world.count).toBe(world.count);
      expect(describeWorld(member.world)).toEqual(describeWorld(world));
      expect(member.booms[0] - 200 * i).toBeLessThan(120);
      expect(member.booms).toEqual(countFrom(member.booms[0], serial));
      const words = said.filter(({ from }) => from === member.client.number).map(({ word }) => word);
      expect(words).toEqual(countFrom(0, member.words));
    });
  },
);
