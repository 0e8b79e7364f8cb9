// What each client gets when the game has views, against what a plain look at the server's world says it should.
import { Camera, childOf, defineEvent, defineGame, Despawned, ForEveryone, ForOwner, intField } from 'shoal-engine';
import { LeftView, NO_ENTITY, Owner, recipientField, Replicated, ScreenTransform, Sprite } from 'shoal-engine';
import { Transform, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { Boom, declaration, describeWorld, find, Health, Score, Tag } from './fixtures/arena.ts';
import { DELAYED, eventsOf, LOSSY, openNetwork, PERFECT, seeded } from './network.ts';

const Whisper = defineEvent('Whisper', { to: recipientField(), word: intField() });
const Splash = defineEvent('Splash', { x: 0, y: 0 });
const VIEW = { width: 960, height: 480 };
/** The manual promises everything within the margin, and nothing small that is beyond a third of the longer side. */
const [MARGIN, FAR] = [60, 320];

const gameWith = (view) =>
  defineGame({
    ...declaration,
    bounds: { minX: -9000, minY: -9000, maxX: 9000, maxY: 9000 },
    components: [ForEveryone, ForOwner],
    events: [LeftView, Despawned],
    replicate: { ...declaration.replicate, events: [Boom, Whisper, Splash], view },
  });
const game = gameWith({ ...VIEW, events: [Splash] });

const idsOf = ({ world }) =>
  Array.from(world.query({ all: [Tag] }), (row) => world.columns(Tag).id[row]).sort((a, b) => a - b);

/** Two clients, whose players stand at 0, 0 and 5000, 0. */
async function open(chosen = game, conditions = PERFECT) {
  const network = await openNetwork(chosen, { world: { capacity: 4096 } });
  const { world } = network;
  const [near, far] = [await network.join(conditions), await network.join(conditions)];
  const move = (id, x, y = 0) => world.teleport(find(world, id), { x, y });
  const put = (id, x, y, ...parts) => world.spawn(Tag({ id }), Transform({ x, y }), Replicated(), ...parts);
  move(-1, 0);
  move(-2, 5000);
  const settle = () => network.run(conditions === LOSSY ? 120 : 45);
  settle();
  return { network, world, near, far, move, put, settle };
}

function listen(member, ...types) {
  const heard = [];
  member.onStep = () => {
    for (const type of types) heard.push(...eventsOf(member.world, type).map((event) => ({ [type.name]: event })));
  };
  return heard;
}

describe('a client gets', () => {
  test('what is in its view, what has no place, and what is marked for it', async () => {
    const { world, near, far, put, settle } = await open();
    put(1, 480 + MARGIN, -240 - MARGIN);
    put(2, 480 + FAR, 0);
    put(3, 5000, 240 + FAR);
    put(4, 9e6, 0, ForEveryone());
    put(5, 0, 0, ForOwner(), Owner({ client: 2 }));
    put(6, 0, 0, ForOwner());
    world.spawn(Tag({ id: 7 }), Replicated());
    put(8, 9000, 9000, ScreenTransform());
    const secret = world.spawn(
      Tag({ id: 9 }),
      Transform(),
      ForOwner(),
      childOf(put(10, 0, 0, Owner({ client: 1 }), ForEveryone())),
    );
    world.spawn(Tag({ id: 11 }), Transform(), childOf(secret));
    settle();
    expect(idsOf(near)).toEqual([-1, 1, 4, 7, 8, 9, 10, 11]);
    expect(idsOf(far)).toEqual([-2, 4, 5, 7, 8, 10]);

    world.set(find(world, 10), Owner, { client: 2 });
    world.remove(find(world, 5), ForOwner);
    settle();
    expect(idsOf(near)).toEqual([-1, 1, 4, 5, 7, 8, 10]);
    expect(idsOf(far)).toEqual([-2, 4, 7, 8, 9, 10, 11]);
  });

  test('what reaches into its view from afar: a large sprite, a scaled one, and a tree', async () => {
    const { world, near, far, put, settle } = await open();
    put(1, -3000, 0, Sprite({ width: 5200, height: 10 }));
    world.set(put(2, -2000, 0, Sprite({ width: 10, height: 10, anchorX: 0 })), Transform, { scaleX: 160 });
    world.spawn(Tag({ id: 4 }), Transform({ y: 1500 }), childOf(put(3, 0, -1500)));
    put(5, -3000, 0, Sprite({ width: 100, height: 100 }));
    settle();
    expect([idsOf(near), idsOf(far)]).toEqual([[-1, 1, 2, 3, 4], [-2]]);
  });

  test('what is around its own camera, and still its player; and keeps its view between lives', async () => {
    const { world, near, far, put, settle } = await open();
    put(1, 300, 0);
    put(2, 0, 3000);
    const camera = put(3, 0, 3000, Camera(), Owner({ client: 1 }));
    settle();
    expect([idsOf(near), idsOf(far)]).toEqual([[-1, 2, 3], [-2]]);
    world.destroy(camera);
    settle();
    world.destroy(find(world, -1));
    settle();
    expect(idsOf(near)).toEqual([1]);
  });

  test.each([PERFECT, LOSSY])('the events that are for it, or in its view, once each (%j)', async (conditions) => {
    const { world, near, far, settle } = await open(game, conditions);
    const heard = [near, far].map((member) => listen(member, Whisper, Splash));
    for (const to of [2, 0, 7]) world.emit(Whisper({ to, word: to }));
    for (const x of [400, 2500, 5100]) world.emit(Splash({ x }));
    settle();
    expect(heard).toEqual([
      [{ Whisper: { to: 0, word: 0 } }, { Splash: { x: 400, y: 0 } }],
      [{ Whisper: { to: 2, word: 2 } }, { Whisper: { to: 0, word: 0 } }, { Splash: { x: 5100, y: 0 } }],
    ]);
  });

  test("everything but another's secrets, in a game with no view", async () => {
    const { world, near, far, put, settle } = await open(gameWith(undefined));
    const heard = listen(near, Whisper);
    put(1, 0, 0, ForOwner(), Owner({ client: 2 }));
    world.emit(Whisper({ to: 2 }));
    settle();
    expect([idsOf(near), idsOf(far), heard]).toEqual([[-2, -1], [-2, -1, 1], []]);
  });
});

test('leaving the view is told apart from dying', async () => {
  const { world, near, move, put, settle } = await open();
  [1, 2, 3].forEach((id) => put(id, 30 * id, 7));
  const unseen = put(4, 3000, 0);
  settle();
  const [leaver, victim, withdrawn] = [1, 2, 3].map((id) => find(near.world, id));
  const heard = listen(near, LeftView, Despawned);
  move(1, 3000);
  world.destroy(find(world, 2));
  world.destroy(unseen);
  world.remove(find(world, 3), Replicated);
  settle();
  expect(heard).toHaveLength(3);
  expect(heard).toEqual(
    expect.arrayContaining([
      { LeftView: { entity: leaver } },
      { LeftView: { entity: withdrawn } },
      { Despawned: { entity: victim, x: 60, y: 7 } },
    ]),
  );
});

test.each(['an entity', 'the player'])(
  'nothing flickers when %s sways at any distance from the edge',
  async (swayer) => {
    const { network, world, near, put } = await open();
    const entities = Array.from({ length: 100 }, (_, i) => put(i + 1, 480 + i * 4, 0));
    const { x } = world.columns(Transform);
    const swaying = (swayer === 'the player' ? [find(world, -1)] : entities).map((entity) => world.rowOf(entity));
    const homes = swaying.map((row) => x[row]);
    const sway = (tick) => swaying.forEach((row, i) => (x[row] = homes[i] + (tick % 12 < 6 ? -35 : 35)));
    network.run(36, sway);
    const [before, heard] = [idsOf(near), listen(near, LeftView)];
    network.run(120, sway);
    expect([idsOf(near), heard]).toEqual([before, []]);
    expect(before.length).toBeGreaterThan(10);
    expect(before.length).toBeLessThan(90);
  },
);

test('each of 70 clients has its own view, and one that takes a freed place starts afresh', async () => {
  const network = await openNetwork(game, { maxClients: 70 });
  const { world, members } = network;
  const spread = () => {
    network.until(() => members.every(({ client, error }) => client.ready || error));
    for (const client of network.server.clients) {
      world.teleport(find(world, -client), { x: 2000 * (client % 9) - 8000, y: 2000 * Math.floor(client / 9) - 8000 });
    }
    network.run(20);
  };
  for (let client = 1; client <= 71; client++) {
    const at = { x: 2000 * (client % 9) - 8000, y: 2000 * Math.floor(client / 9) - 8000 };
    world.spawn(Tag({ id: client }), Transform(at), Replicated());
  }
  for (let i = 0; i < 70; i++) await network.add(PERFECT, game, { capacity: 256 });
  spread();
  network.server.kick(40);
  await network.add(PERFECT, game, { capacity: 256 });
  spread();
  const present = members.filter(({ error }) => !error);
  expect(present.map(idsOf)).toEqual(present.map(({ client: { number } }) => [-number, number]));
  expect(present).toHaveLength(70);
});

test('a field that names an entity follows it out of the view and back', async () => {
  const { world, near, move, put, settle } = await open();
  const target = put(1, 3000, 0);
  put(2, 0, 0, Health({ target }));
  world.resource(Score).leader = target;
  const named = () => [near.world.get(find(near.world, 2), Health).target, near.world.resource(Score).leader];
  for (const x of [3000, 0, 3000, 0]) {
    move(1, x);
    settle();
    const local = find(near.world, 1);
    expect([local === NO_ENTITY, named()]).toEqual([x > 0, [local, local]]);
  }
});

test('what is out of view costs a client no bytes, and nor does what is at rest', async () => {
  const { network, near, put, settle } = await open();
  const bytesInASecond = () => (settle(), (near.down.sent = []), network.run(60), near.down.bytes);
  network.run(130);
  const alone = bytesInASecond();
  for (let id = 1; id <= 200; id++) put(id, id % 2 ? id : 3000, 0, Sprite(), Velocity({ y: id % 2 ? 0 : 50 }));
  expect(bytesInASecond()).toBe(alone);
  expect(near.world.count).toBe(101);
});

test.each([
  [1, PERFECT],
  [2, DELAYED],
  [3, LOSSY],
])('through random changes, each client has its part of the world (seed %i, %j)', async (seed, conditions) => {
  const { network, world, near, far, move, put, settle } = await open(game, conditions);
  const random = seeded(seed);
  const below = (count) => Math.floor(random() * count);
  const place = () => below(2400) - 1200;
  const any = () => find(world, 1 + below(lastId));
  const isAbove = (entity, other) =>
    other !== NO_ENTITY && (entity === other || isAbove(entity, world.parentOf(other)));
  const toggle = (entity, part, component) =>
    world.has(entity, component) ? world.remove(entity, component) : world.add(entity, part);
  let lastId = 0;
  const changes = [
    ...Array(3).fill(() => put(++lastId, place(), place(), Sprite(), Health({ target: any() }))),
    (entity) => world.spawn(Tag({ id: ++lastId }), Transform({ x: 5 }), childOf(entity)),
    (entity) => world.destroy(entity),
    (entity) => world.parentOf(entity) || world.teleport(entity, { x: place(), y: place() }),
    (entity) => world.parentOf(entity) || world.add(entity, Velocity({ x: place(), y: place() })),
    (entity) => (world.columns(Health).points[world.rowOf(entity)] = below(100)),
    (entity, other = any()) =>
      other &&
      !isAbove(entity, other) &&
      (world.remove(entity, Velocity), world.adopt(other, entity), world.teleport(entity, { x: 5, y: 0 })),
    (entity) => world.parentOf(entity) && world.detach(entity),
    (entity) => toggle(entity, ForOwner(), ForOwner),
    (entity) => world.add(entity, Owner({ client: 1 + below(2) })),
    (entity) => below(4) || toggle(entity, ForEveryone(), ForEveryone),
    (entity) => world.parentOf(entity) || toggle(entity, Replicated(), Replicated),
    () => below(6) || move(-1 - below(2), place(), place()),
  ];

  const lineOf = (entity) => (entity === NO_ENTITY ? [] : [entity, ...lineOf(world.parentOf(entity))]);
  const ownerOf = (entity) =>
    lineOf(entity)
      .map((each) => world.has(each, Owner) && world.get(each, Owner).client)
      .find(Boolean);
  const counts = { must: 0, mustNot: 0 };
  function check(member) {
    const client = member.client.number;
    const centre = world.get(find(world, -client), Transform);
    const [ours, theirs] = [describeWorld(member.world).entities, describeWorld(world).entities];
    const all = Object.keys(theirs).map((id) => find(world, Number(id)));
    const rootOf = (entity) => lineOf(entity).findLast((each) => world.has(each, Replicated));
    const marked = all.filter((entity) => world.has(entity, ForEveryone)).map(rootOf);
    for (const entity of all) {
      const { id } = world.get(entity, Tag);
      const root = rootOf(entity);
      const isAllowed = root && lineOf(entity).every((each) => !world.has(each, ForOwner) || ownerOf(each) === client);
      const { x, y } = world.worldPosition(entity);
      const beyond = Math.max(Math.abs(x - centre.x) - VIEW.width / 2, Math.abs(y - centre.y) - VIEW.height / 2);
      const isAnywhere = isAllowed && (lineOf(root).some((each) => world.has(each, ForOwner)) || marked.includes(root));
      if (!isAllowed || (!isAnywhere && beyond > FAR + 150))
        expect(ours[id], `${id} ${counts.mustNot++}`).toBeUndefined();
      else if (isAnywhere || beyond <= MARGIN) expect(ours[id], `${id} ${counts.must++}`).toBeDefined();
      if (!ours[id] || (entity === root && world.parentOf(root))) continue;
      if (theirs[id].Health && !ours[theirs[id].Health.target]) theirs[id].Health.target = null;
      expect(ours[id]).toEqual(theirs[id]);
    }
    expect(Object.keys(ours).filter((id) => !theirs[id])).toEqual([]);
  }

  for (let round = 0; round < 4; round++) {
    if (round === 3) world.reset();
    network.run(2);
    network.run(90, (tick) => {
      if (tick % 20 === 0)
        for (const member of [near, far]) member.input = { moveX: below(3) - 1, moveY: below(3) - 1 };
      for (let i = 0; i < 4; i++) {
        const [entity, index] = [any(), below(changes.length)];
        if (entity !== NO_ENTITY || index < 3) changes[index](entity);
      }
    });
    near.input = far.input = {};
    for (const row of world.query({ all: [Velocity] })) world.remove(world.entityAt(row), Velocity);
    settle();
    expect([near.error, far.error]).toEqual([undefined, undefined]);
    [near, far].forEach(check);
  }
  expect(Math.min(counts.must, counts.mustNot)).toBeGreaterThan(50);
});

test.each([
  ['no view', defineGame(declaration)],
  ['a view', game],
])("with %s, a departed player's kept camera is nobody's until it is given away", async (_, chosen) => {
  const { network, world, far, move, settle } = await open(chosen);
  move(-2, 10);
  const kept = find(world, -1);
  world.spawn(Tag({ id: 1 }), Camera({ priority: 9 }), childOf(kept));
  network.run();
  network.server.kick(1);
  world.remove(kept, Owner);
  const late = await network.join();
  settle();
  const camerasOf = (member) => member.world.query({ all: [Camera] }).length;
  expect([idsOf(far), camerasOf(far), camerasOf(late)]).toEqual([[-3, -2, -1, 1], 0, 0]);
  world.add(find(world, 1), Owner({ client: 2 }));
  settle();
  expect([camerasOf(far), camerasOf(late)]).toEqual([1, 0]);
});

test.each([
  [{ width: 100 }, /view\.height must be a finite/],
  [{ width: 0, height: 1 }, /view\.width must be above 0/],
  [{ ...VIEW, margin: -1 }, /view\.margin/],
  [{ ...VIEW, radius: 1 }, /no option "radius"/],
  [{ ...VIEW, events: [Boom] }, /events\[0\] must be one of replicate\.events, with the fields x and y/],
])('a view is refused (%#)', (view, message) => {
  expect(() => gameWith(view)).toThrow(shoalError('INVALID_ARGUMENT', message));
});
