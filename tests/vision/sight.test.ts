import { childOf, Sight, tilemap, Transform, vision } from 'shoal-engine';
import { expect, test } from 'vitest';
import { visibilityOf } from '../../src/features/gameplay/replication/visibility.ts';
import { Reader, Writer } from '../../src/net/wire/bytes.ts';
import { openWorld, shoalError, workerFor, worldOf } from '../support/worlds.ts';
import patrols, * as patrolled from './fixtures/patrols.ts';
import { answersOf, seenBy, viewersOf } from './twin.ts';

async function field(options = {}, size = { width: 40, height: 30, tileSize: 16 }, limits = {}) {
  const map = tilemap();
  const fog = vision(map, options);
  const world = await worldOf({ plugins: [fog] }, limits);
  map.create(world, size);
  const below = (limit) => Math.floor(limit * world.random());
  const watch = (x, y, team, range, ...parts) => world.spawn(Transform({ x, y }), Sight({ team, range }), ...parts);
  return { map, fog, world, below, watch, seen: (team) => answersOf(fog.sees, world, map, team) };
}

test.each([false, true])('what is seen and explored equals a slow twin (walls: %s)', async (walls) => {
  const { map, fog, world, below, watch, seen } = await field({ walls });
  let [seenCells, unseenCells] = [0, 0];
  for (let round = 0; round < 14; round++) {
    const [width, height, tileHeight] = [[1, 30, 64, 70, 130][below(5)], 1 + below(24), [16, 10][below(2)]];
    world.clear();
    map.create(world, { width, height, tileSize: 16, x: -5, y: 3 });
    // Only a level can have cells that are not square.
    const state = world.simulation.get(map.feature);
    state.replace(state.entity, { ...state.shape, tileHeight }, state.art, []);
    const ever = [[], []];
    for (let change = 0; change < 2; change++) {
      for (let i = below((width * height) / 16); i > 0; i--) map.setWall(world, below(width), below(height), true);
      for (const row of world.query({ all: [Sight] })) world.destroy(world.entityAt(row));
      for (let i = 0; i < 6; i++)
        watch(below(16 * width + 40) - 20, below(tileHeight * height), below(4) - 1, [0, 3, 80, 250, 1e30][below(5)]);
      world.step();
      for (const team of [0, 1]) {
        const expected = seenBy(viewersOf(world, map, team), world, map, walls);
        expect(seen(team)).toEqual(expected);
        ever[team] = expected.map((is, i) => is || !!ever[team][i]);
        expect(answersOf(fog.explored, world, map, team)).toEqual(ever[team]);
        seenCells += expected.filter(Boolean).length;
        unseenCells += expected.filter((is) => !is).length;
      }
    }
  }
  expect(Math.min(seenCells, unseenCells)).toBeGreaterThan(3000);
});

test.each([false, true])(
  'a crowd is up to date in 15 ticks, and sees what its edge sees (walls: %s)',
  async (walls) => {
    const size = { width: 70, height: 50, tileSize: 16 };
    const { map, world, below, watch, seen } = await field({ walls }, size, { capacity: 10_000 });
    for (let i = 0; i < 40; i++) map.setWall(world, below(70), below(50), true);
    const crowd = Array.from({ length: 9000 }, () => watch(0, 0, 0, 100));
    world.step(4);
    for (const entity of crowd) world.set(entity, Transform, { x: 400 + below(300), y: 300 + below(300) });
    world.step(15);
    const viewers = [...new Map(viewersOf(world, map, 0).map((each) => [each.x + 70 * each.y, each]))];
    const cells = new Set(viewers.map(([cell]) => cell));
    const isInner = ([cell, { x, y }]) =>
      [1, -1, 70, -70].every((by) => cells.has(cell + by)) && !map.isWall(world, x, y);
    // Among walls, a viewer in the middle of a crowd stands only for its own cell.
    const counted = viewers.map((entry) => (walls && isInner(entry) ? { ...entry[1], range: 1 } : entry[1]));
    expect(seen(0)).toEqual(seenBy(counted, world, map, walls));
  },
);

test('sight does not pass between walls that touch at a corner, and passes once one is gone', async () => {
  const { map, fog, world, watch } = await field({ walls: true });
  for (let i = 0; i <= 10; i++) map.setWall(world, i, 10 - i, true);
  watch(40, 56, 0, 400);
  world.step();
  const beyond = () => answersOf(fog.sees, world, map, 0).filter((is, i) => is && (i % 40) + Math.floor(i / 40) > 10);
  expect(beyond()).toEqual([]);
  map.setWall(world, 5, 5, false);
  map.setWall(world, 4, 6, false);
  world.step();
  expect(beyond().length).toBeGreaterThan(20);
});

test('sight is a circle in the world on an isometric map, and is worked out in a paused game too', async () => {
  const { map, fog, world, watch } = await field({ walls: true });
  const state = world.simulation.get(map.feature);
  state.replace(state.entity, { ...state.shape, tileHeight: 8, isometric: true }, state.art, []);
  const [x, y] = [map.centerX(world, 5, 25), map.centerY(world, 5, 25)];
  watch(x, y, 0, 60);
  world.paused = true;
  world.step();
  const seesAt = (by) => [fog.sees(world, 0, x + by, y), fog.sees(world, 0, x, y - by)];
  expect([x < 0, ...seesAt(40), ...seesAt(80)]).toEqual([true, true, true, false, false]);
});

test('a row is shown to its own team and where a team sees, and a child never without its parent', async () => {
  const { world, watch } = await field({ teams: 3 });
  const scout = watch(100, 100, 0, 64);
  const [near, far, neutral] = [watch(140, 100, 1, 0), watch(500, 100, 1, 0), watch(100, 140, -1, 0)];
  const flag = world.spawn(Transform({ x: -400 }), childOf(far));
  const lookout = watch(300, 300, 2, 20, childOf(scout));
  const tree = world.spawn(Transform({ x: 600 }));
  world.step();
  const visibility = visibilityOf(world.simulation);
  const shownTo = visibility.shownTo();
  const sets = [scout, near, far, neutral, flag, lookout, tree].map((entity) => shownTo[world.rowOf(entity)]);
  expect(sets).toEqual([0b001, 0b011, 0b010, 0b001, 0b010, 0, 0xffff]);
  expect([visibility.teamsSeeing(400, 400), visibility.teamsSeeing(300, 300)]).toEqual([0b100, 0]);
});

test('a game has one hash at any thread count and capacity, and after a load in the middle of the map', async () => {
  const worker = workerFor(new URL('./fixtures/patrols-worker.ts', import.meta.url));
  const one = await openWorld(patrols, { capacity: 10_000 });
  const three = await openWorld(patrols, { capacity: 20_000, threads: 3, worker });
  const loaded = await openWorld(patrols, { capacity: 10_000 });
  for (const world of [one, three]) world.step(8);
  loaded.step(3);
  loaded.load(one.save());
  expect(loaded.hash()).toBe(one.hash());
  for (const world of [one, three, loaded]) world.step(12);
  expect([three.hash(), loaded.hash()]).toEqual([one.hash(), one.hash()]);
});

test("a feed gives a client its own team's fog and no other's, and a damaged one is refused", async () => {
  const [server, client] = [
    await openWorld(patrols, { capacity: 10_000 }),
    await openWorld(patrols, { capacity: 10_000 }),
  ];
  const { map, fog } = patrolled;
  const feed = visibilityOf(server.simulation).feed();
  const refuse = (problem) => {
    throw new Error(problem);
  };
  const receive = (bytes) => visibilityOf(client.simulation).receive(new Reader(bytes), refuse);
  const next = (team) => {
    const out = new Writer();
    feed.write(out, team);
    return out.take();
  };
  const planesOf = (world, team) => [fog.sees, fog.explored].flatMap((ask) => answersOf(ask, world, map, team)).join();
  for (const team of [1, 1, 2]) {
    server.step(3);
    receive(next(team));
    expect(planesOf(client, team) === planesOf(server, team)).toBe(true);
    expect(planesOf(client, 3 - team)).not.toContain('true');
  }
  expect(next(2)).toHaveLength(0);
  expect(() => receive(Uint8Array.of(0, 255, 255, 7, 1, 1))).toThrow(/fog of war/);
  expect(() => receive(Uint8Array.of(1, ...new Uint8Array(Float32Array.of(9000, 9000, 0, 0, 1, 1).buffer)))).toThrow(
    /fog of war/,
  );
});

test('a new map and a reset forget what was explored, and a save needs enough teams', async () => {
  const { map, fog, world, watch } = await field({ teams: 3 });
  const scout = watch(100, 100, 2, 50);
  world.step();
  world.destroy(scout);
  world.step();
  expect([fog.sees(world, 2, 100, 100), fog.explored(world, 2, 100, 100)]).toEqual([false, true]);
  const [saved, more, fewer] = [world.save(), await field({ teams: 4 }), await field()];
  more.world.load(saved);
  expect(more.fog.explored(more.world, 2, 100, 100)).toBe(true);
  expect(() => fewer.world.load(saved)).toThrow(shoalError('GAME_MISMATCH', /3 teams/));
  map.create(world, { width: 40, height: 30, tileSize: 16 });
  more.world.reset();
  expect([fog.explored(world, 2, 100, 100), more.fog.explored(more.world, 2, 100, 100)]).toEqual([false, false]);
});

test('mistakes are refused by name', async () => {
  const { map, fog, world } = await field();
  expect(() => vision({})).toThrow(shoalError('INVALID_ARGUMENT', /what tilemap returns/));
  expect(() => vision(map, { teams: 16 })).toThrow(shoalError('INVALID_ARGUMENT', /"teams"/));
  expect(() => vision(map, { wall: true })).toThrow(shoalError('INVALID_ARGUMENT', /no option "wall"/));
  expect(() => vision(map, { exploredAlpha: 2 })).toThrow(shoalError('INVALID_ARGUMENT', /"exploredAlpha"/));
  expect(() => fog.sees(world, 2, 0, 0)).toThrow(shoalError('INVALID_ARGUMENT', /team .* 0 to 1/));
  expect(() => fog.sees(world, 0, NaN, 0)).toThrow(shoalError('INVALID_ARGUMENT', /x must be/));
  const without = await worldOf();
  expect(() => fog.sees(without, 0, 0, 0)).toThrow(shoalError('NOT_LISTED', /vision/));
});
