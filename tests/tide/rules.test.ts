import { Collider, Disconnected, Joined, Left, Light, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { autopilot } from '../../examples/tide/autopilot.ts';
import { build, Building, PRICES, TOOLS } from '../../examples/tide/rules/buildings.ts';
import { Crab } from '../../examples/tide/rules/crabs.ts';
import {
  Build,
  CELL,
  Choose,
  COST,
  Health,
  limitsFor,
  map,
  Phase,
  Proceed,
  Resize,
  Restart,
  roomIn,
  SECOND,
  Wake,
} from '../../examples/tide/rules/siege.ts';
import { level, startTide } from './support.ts';

/** The lighthouse's cell. */
const MIDDLE = 80;

async function firstDay(options = {}) {
  const { world, siege } = await startTide(options);
  world.emit(Proceed({ from: Phase.title }));
  world.step();
  return { world, siege };
}

test('a building takes pearls and dry, open land, and is paid back in full', async () => {
  const { world, siege } = await firstDay();
  const { pearls } = siege;
  expect(build(world, 'wall', 5, 5)).toBe(false);
  expect(build(world, 'wall', MIDDLE, MIDDLE)).toBe(false);
  expect(build(world, 'wall', 84, 80) && build(world, 'lens', 84, 80) && build(world, 'wall', 84, 80)).toBe(true);
  expect(siege.pearls).toBe(pearls - PRICES.lens);
  expect(build(world, 'mortar', 85, 80)).toBe(false);
  expect(world.query({ all: [Building] })).toHaveLength(1);

  build(world, 'sell', 84, 80);
  expect([siege.pearls, map.cost(world, 84, 80)]).toEqual([pearls, COST.land]);
  expect(world.query({ all: [Building] })).toHaveLength(0);
});

/** Rings the lighthouse with walls, and gives how many are left when the first crab is at the lighthouse. */
async function wallsLeft(hasGap) {
  const { world, siege } = await firstDay();
  siege.pearls = 1000;
  for (let i = -3; i <= 3; i++) {
    for (const [x, y] of [
      [i, -3],
      [i, 3],
      [-3, i],
      [3, i],
    ]) {
      if (!(hasGap && x === 3 && Math.abs(y) < 2)) build(world, 'wall', MIDDLE + x, MIDDLE + y);
    }
  }
  const built = world.query({ all: [Building] }).length;
  world.teleport(siege.keepers[0], { x: 150 * CELL, y: 150 * CELL });
  world.emit(Proceed({ from: Phase.day }));
  do world.step();
  while (siege.light === 1 && siege.phase === Phase.night);
  expect(world.get(siege.lighthouse, Health).points).toBeLessThan(world.get(siege.lighthouse, Health).max);
  return world.query({ all: [Building] }).length - built;
}

test('crabs go around a wall to its gap, and break through one that has none', async () => {
  expect(await wallsLeft(true)).toBe(0);
  expect(await wallsLeft(false)).toBeLessThan(0);
});

test('a night keeps the rules of determinism, and goes on the same after a load on other threads', async () => {
  const { world, siege } = await startTide({ seed: 3 });
  const playTick = autopilot(world);
  while (siege.slain < 30) playTick();
  const others = [await startTide({ threads: 3 }), await startTide({ check: true })];
  for (const other of others) other.world.load(world.save());
  for (const each of [world, ...others.map((other) => other.world)]) each.step(2 * SECOND);
  expect(others.map((other) => other.world.hash())).toEqual([world.hash(), world.hash()]);
  expect(world.query({ all: [Crab, Transform] })).toHaveLength(siege.living);
});

test('requests that make no sense change nothing', async () => {
  const { world, siege } = await firstDay();
  for (const event of [Resize({ horde: 7 }), Resize({ horde: 100_000 }), Proceed({ from: Phase.title })])
    world.emit(event);
  for (const tool of [-1, 99]) world.emit(Build({ tool, x: 84, y: 80 }));
  for (const x of [-1, 2 ** 31 - 1]) world.emit(Build({ tool: 0, x, y: 80 }));
  world.step();
  expect([siege.horde, siege.phase, world.query({ all: [Building] }).length]).toEqual([10_000, Phase.day, 0]);

  Object.assign(siege, { phase: Phase.dawn, ticksLeft: SECOND });
  for (const offer of [-1, 3]) world.emit(Choose({ offer }));
  world.step();
  expect([siege.phase, Math.max(...siege.ranks)]).toEqual([Phase.dawn, 0]);
});

test('buildings go up where the page points by day, and are repaired for pearls at night', async () => {
  const { world, siege } = await firstDay();
  const wall = (x) => Build({ tool: TOOLS.indexOf('wall'), x, y: MIDDLE + 3 });
  world.emit(wall(MIDDLE));
  world.emit(wall(MIDDLE + 8));
  // The keeper draws in the pearls around it first.
  world.step(SECOND);
  world.emit(Proceed({ from: Phase.day }));
  world.step();
  world.emit(wall(MIDDLE + 1));
  const walls = Array.from(world.query({ all: [Building] }), (row) => world.entityAt(row));
  for (const each of walls) world.set(each, Health, { points: 5 });
  const { pearls } = siege;
  for (let tick = 0; tick < SECOND; tick++) {
    world.inputToSlot(0, { sequenceId: tick, buttons: world.button('repair') });
    world.step();
  }
  expect(Array.from(world.query({ all: [Building] }), (row) => world.columns(Health).points[row])).toEqual([100, 5]);
  expect(pearls - siege.pearls).toBe(2);
});

test('a keeper who is overrun wakes at the lighthouse’s door, and cannot be hurt for a while', async () => {
  const { world, siege } = await firstDay();
  const [keeper] = siege.keepers;
  world.teleport(keeper, { x: 70 * CELL, y: MIDDLE * CELL });
  world.set(keeper, Health, { points: 0 });
  world.step(2);
  expect(world.get(keeper, Transform)).toMatchObject({ x: (MIDDLE + 0.5) * CELL, y: (MIDDLE + 2.5) * CELL });
  const healthAfter = (ticks) => {
    world.step(ticks);
    world.set(keeper, Health, { points: 5 });
    world.step();
    return Math.round(world.get(keeper, Health).points);
  };
  expect([healthAfter(SECOND), healthAfter(3 * SECOND)]).toEqual([25, 5]);
});

test('a horde can shrink in the night, to fewer crabs that cover as much ground', async () => {
  const { world, siege } = await firstDay(limitsFor(100_000));
  world.emit(Proceed({ from: Phase.day }));
  world.step(3 * SECOND);
  const { radius } = world.columns(Collider);
  const area = () => world.query({ all: [Crab] }).reduce((sum, row) => sum + radius[row] ** 2, 0);
  const [living, covered] = [siege.living, area()];
  world.emit(Resize({ horde: 50_000 }));
  world.step();
  world.emit(Resize({ horde: 100_000 }));
  world.step();
  expect([siege.horde, siege.living]).toEqual([50_000, world.query({ all: [Crab] }).length]);
  expect(siege.living / living).toBeCloseTo(0.5, 1);
  expect(Math.abs(area() / covered - 1)).toBeLessThan(0.12);

  const small = await startTide();
  small.world.load((await firstDay()).world.save());
  small.siege.horde = 1_000_000;
  small.world.step();
  expect(small.siege.horde).toBe(roomIn(small.world));
});

test('alone, dawn waits for a choice, and when the lighthouse falls every lamp goes out', async () => {
  const { world, siege } = await firstDay();
  Object.assign(siege, { phase: Phase.night, ticksLeft: 1 });
  world.step(50 * SECOND);
  expect(siege.phase).toBe(Phase.dawn);

  Object.assign(siege, { phase: Phase.night, ticksLeft: 50 * SECOND });
  const lit = () => world.query({ all: [Light] }).filter((row) => world.columns(Light).intensity[row] > 0).length;
  world.step(10);
  expect(lit()).toBe(3);
  world.set(siege.lighthouse, Health, { points: 0 });
  world.step(2);
  expect([siege.phase, lit()]).toEqual([Phase.lost, 0]);
});

test('in co-op a siege ends only with the vote of its last keeper, and not when one who has not voted drops', async () => {
  const { world, siege } = await firstDay({ params: { level, online: true } });
  const phaseAfter = (...events) => {
    for (const event of events) world.emit(event);
    world.step(2);
    return siege.phase;
  };
  phaseAfter(Joined({ client: 1 }), Joined({ client: 2 }), Joined({ client: 3 }));
  expect(phaseAfter(Restart({ client: 1 }), Restart({ client: 3 }))).toBe(Phase.day);
  expect(phaseAfter(Disconnected({ client: 2 }))).toBe(Phase.day);
  expect(phaseAfter(Restart({ client: 1 }))).toBe(Phase.day);
  expect(phaseAfter(Left({ client: 2 }))).toBe(Phase.day);
  // A newcomer does not take over the vote of its seat.
  phaseAfter(Joined({ client: 4 }), Left({ client: 3 }));
  phaseAfter(Joined({ client: 5 }));
  expect(phaseAfter(Restart({ client: 4 }))).toBe(Phase.day);
  expect(phaseAfter(Restart({ client: 5 }))).toBe(Phase.title);
});

test('waking from an autosave gives the whole day again, and does nothing at night', async () => {
  const { world, siege } = await firstDay();
  const left = [Phase.day, Phase.night].map((phase) => {
    Object.assign(siege, { phase, ticksLeft: 5 });
    world.emit(Wake());
    world.step();
    return siege.ticksLeft;
  });
  expect(left).toEqual([60 * SECOND - 1, 4]);
});

test('an island without its objects says what it lacks', async () => {
  const bare = { ...level, layers: level.layers.filter(({ kind }) => kind !== 'objects') };
  await expect(startTide({ params: { level: bare } })).rejects.toThrow(/needs a "lighthouse" object/);
});
