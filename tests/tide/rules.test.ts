import { Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { autopilot } from '../../examples/tide/autopilot.ts';
import { build, Building, PRICES } from '../../examples/tide/rules/buildings.ts';
import { Crab } from '../../examples/tide/rules/crabs.ts';
import { CELL, Choose, COST, Health, map, Phase, Proceed, Resize, SECOND } from '../../examples/tide/rules/siege.ts';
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

  build(world, undefined, 84, 80);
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
  world.step();
  expect([siege.horde, siege.phase]).toEqual([10_000, Phase.day]);

  Object.assign(siege, { phase: Phase.dawn, ticksLeft: SECOND });
  for (const offer of [-1, 3]) world.emit(Choose({ offer }));
  world.step();
  expect([siege.phase, Math.max(...siege.ranks)]).toEqual([Phase.dawn, 0]);
});

test('an island without its objects says what it lacks', async () => {
  const bare = { ...level, layers: level.layers.filter(({ kind }) => kind !== 'objects') };
  await expect(startTide({ params: { level: bare } })).rejects.toThrow(/needs a "lighthouse" object/);
});
