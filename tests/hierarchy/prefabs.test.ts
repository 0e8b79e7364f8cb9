import { childOf, defineComponent, definePrefab, defineSystem, NO_ENTITY, Static } from 'shoal-engine';
import { Transform, WorldTransform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { captureWarnings, shoalError, worldOf } from '../support/worlds.ts';

const Health = defineComponent('Health', { points: 100, armour: 0 });
const Barrel = definePrefab('Barrel', { parts: [Transform({ x: 2 })] });
const Turret = definePrefab('Turret', {
  parts: [Transform({ y: 1 }), Health({ points: 30, armour: 4 })],
  children: { barrel: Barrel },
});
const Boss = definePrefab('Boss', {
  parts: [Transform()],
  children: { left: Turret(Transform({ x: -40 })), right: Turret(Transform({ x: 40 }), Health({ points: 60 })) },
});
const components = [Health];

function expectBoss(world, boss, x) {
  const [left, right] = ['left', 'right'].map((name) => world.childNamed(boss, name));
  expect(world.childrenOf(boss)).toEqual([left, right]);
  expect(world.get(left, Health)).toEqual({ points: 30, armour: 4 });
  expect(world.get(right, Health)).toEqual({ points: 60, armour: 4 });
  const matrix = world.columns(WorldTransform);
  const barrel = world.rowOf(world.childNamed(right, 'barrel'));
  expect([matrix.x[barrel], matrix.y[barrel]]).toEqual([x + 42, 1]);
}

test('spawn, spawnMany and add build the whole tree, with overrides merged by field', async () => {
  const world = await worldOf({ components });
  const plain = world.spawn();
  world.add(plain, Boss(), Transform({ x: 500 }));
  const bosses = [plain, world.spawn(Boss(Transform({ x: 500 }))), ...world.spawnMany(2, Boss(Transform({ x: 500 })))];
  for (const boss of bosses) expectBoss(world, boss, 500);
  expect(world.count).toBe(20);
  world.destroy(bosses[1]);
  expect(world.count).toBe(15);
});

test('childNamed answers per instance, and forgets a child that dies or leaves', async () => {
  const world = await worldOf({ components });
  const [first, second] = world.spawnMany(2, Boss());
  world.destroy(world.childNamed(first, 'left'));
  world.adopt(first, world.childNamed(second, 'left'));
  world.adopt(first, world.childNamed(first, 'right'));
  const found = (boss) => ['left', 'right', 'barrel'].filter((name) => world.childNamed(boss, name) !== NO_ENTITY);
  expect([found(first), found(second)]).toEqual([['right'], ['right']]);
});

test('a prefab can build on another, and replace its children by name', async () => {
  const Elite = definePrefab('Elite', { parts: [Boss(), Health()], children: { left: Barrel, tail: Barrel } });
  const world = await worldOf({ components });
  const elite = world.spawn(Elite());
  expect(world.childrenOf(elite).map((child) => world.get(child, Transform).x)).toEqual([2, 40, 2]);
});

test('prefabs nest 10,000 deep', async () => {
  let Link = Barrel;
  for (let i = 1; i < 10_000; i++)
    Link = definePrefab('Link', { parts: [Transform({ x: 2 })], children: { next: Link } });
  const world = await worldOf({}, { capacity: 10_000 });
  world.spawn(Link());
  expect(world.columns(WorldTransform).x[9999]).toBe(20_000);
});

test('a prefab that half fits, has an unlisted component or a loose Static spawns nothing', async () => {
  const world = await worldOf({ components }, { capacity: 10 });
  const entity = world.spawn();
  const holding = (part) => definePrefab('Holder', { parts: [Health()], children: { held: Barrel(part) } })();
  const before = world.hash();
  expect(() => world.spawnMany(2, Boss())).toThrow(shoalError('CAPACITY'));
  expect(() => world.spawn(holding(defineComponent('Stray')()))).toThrow(shoalError('NOT_LISTED', /Stray/));
  expect(() => world.add(entity, holding(Static()))).toThrow(shoalError('INVALID_LINK', /Static/));
  expect(() => world.spawn(holding(childOf(entity)))).toThrow(shoalError('INVALID_DEFINITION', /childOf/));
  expect(() => world.spawn(Boss)).toThrow(shoalError('INVALID_ARGUMENT', /Boss\(\)/));
  expect(world.hash()).toBe(before);
  world.spawnMany(5);
  expect(() => world.spawn(Boss())).toThrow(shoalError('CAPACITY'));
  world.add(entity, Boss());
  expect(world.count).toBe(10);
});

test('a prefab that contains itself is refused, by name', async () => {
  const Egg = definePrefab('Egg', {
    parts: [],
    children: {
      get chick() {
        return Hen();
      },
    },
  });
  const Hen = definePrefab('Hen', { parts: [], children: { egg: Egg } });
  const world = await worldOf();
  expect(() => world.spawn(Hen())).toThrow(shoalError('INVALID_DEFINITION', /Egg contains itself/));
  expect(() => definePrefab('Odd', { parts: [], children: { lost: undefined } })).toThrow(/"lost" of Odd/);
  expect(world.count).toBe(0);
});

test('a queued prefab is spawned whole, or dropped whole', async () => {
  const warnings = captureWarnings();
  const summon = defineSystem({
    name: 'summon',
    run(rows, _, { commands }) {
      const base = commands.spawn(Transform({ x: 7 }));
      commands.add(commands.spawn(), Boss(childOf(base)));
      commands.set(commands.spawn(Boss(childOf(base))), Transform, { x: 1 });
      commands.destroy(commands.spawn(Boss()));
    },
  });
  const world = await worldOf({ components, systems: [summon] }, { capacity: 14 });
  world.spawn();
  world.step();
  world.childrenOf(world.entityAt(1)).forEach((boss, i) => expectBoss(world, boss, 7 + i));
  expect([world.count, world.stats().droppedSpawns, warnings.length]).toEqual([12, 1, 1]);
});
