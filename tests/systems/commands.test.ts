import {
  arrayField,
  defineComponent,
  defineResource,
  defineSystem,
  entityField,
  intField,
  NO_ENTITY,
  Transform,
} from 'shoal-engine';
import { expect, test } from 'vitest';
import { captureWarnings, shoalError, worldOf } from '../support/worlds.ts';

const Actor = defineComponent('Actor', { target: entityField() });
const Health = defineComponent('Health', { points: 100, owner: entityField() });
const Score = defineResource('Score', {
  hits: intField(),
  byTeam: arrayField(Int16Array, 3),
  heat: arrayField(Float64Array, 2),
});

/** A world whose one system calls `act(commands, entity, target, tick)` for each Actor. */
function acting(act, options) {
  const run = (rows, { actor }, tick) => {
    for (const row of rows) act(tick.commands, tick.entityAt(row), actor.target[row], tick);
  };
  const systems = [defineSystem({ name: 'act', reads: { actor: Actor }, run })];
  return worldOf({ systems, components: [Health], resources: [Score] }, { capacity: 12_000, ...options });
}

test('commands apply when the system ends, in row order across chunks', async () => {
  let sawChange = false;
  const world = await acting((commands, entity, target, tick) => {
    sawChange ||= tick.has(tick.rowOf(target), Health);
    commands.add(target, Health({ owner: entity }));
    commands.spawn(Health({ owner: entity }));
  });
  const target = world.spawn();
  const actors = world.spawnMany(5000, Actor({ target }));
  world.step();
  expect([sawChange, world.get(target, Health).owner]).toEqual([false, actors.at(-1)]);
  expect(world.columns(Health).owner.slice(5001, 10_001)).toEqual(actors);
});

test('every increment counts, on a component or a resource', async () => {
  const world = await acting((commands, _, target) => {
    commands.increment(target, Health, 'points', -0.5);
    commands.increment(Score, 'hits', 2);
  });
  const target = world.spawn(Health());
  world.spawnMany(5000, Actor({ target }));
  world.step();
  expect([world.get(target, Health).points, world.resource(Score).hits]).toEqual([-2400, 10_000]);
});

test("increments add to the elements of a resource's arrays", async () => {
  const world = await acting((commands, entity, _, tick) => {
    commands.increment(Score, 'byTeam', tick.rowOf(entity) % 2 ? 2 : 0, -3);
    commands.increment(Score, 'heat', 1, 0.25);
  });
  world.spawnMany(5001, Actor());
  world.step();
  const { byTeam, heat } = world.resource(Score);
  expect([...byTeam, ...heat]).toEqual([-7503, 0, -7500, 0, 1250.25]);
});

test('a provisional handle works as a target and as a field, in its own chunk', async () => {
  const world = await acting((commands, entity) => {
    const spark = commands.spawn(Transform());
    commands.add(spark, Health({ owner: entity }));
    commands.teleport(spark, { x: 3, y: 4 });
    commands.set(entity, Actor, { target: spark });
  });
  const actors = world.spawnMany(3000, Actor());
  world.step();
  const sparks = actors.map((actor) => world.get(actor, Actor).target);
  expect(sparks.map((spark) => world.get(spark, Health).owner)).toEqual(actors);
  expect(world.worldPosition(sparks[2999])).toEqual({ x: 3, y: 4, z: 0 });
});

test('commands for an entity that has since died are dropped, and never reach its heir', async () => {
  const world = await acting(
    (commands, entity, target) => {
      commands.destroy(target);
      commands.set(entity, Actor, { target: commands.spawn(Health(), Transform()) });
      commands.set(target, Health, { points: 1 });
      commands.increment(target, Health, 'points', 1);
      commands.add(target, Actor());
      commands.teleport(target, { x: 1, y: 1 });
      commands.remove(target, Health);
      commands.destroy(target);
      commands.destroy(NO_ENTITY);
    },
    { capacity: 2 },
  );
  const actor = world.spawn(Actor({ target: world.spawn(Health()) }));
  world.step();
  const heir = world.get(actor, Actor).target;
  expect([world.rowOf(heir), world.get(heir, Health).points, world.has(heir, Actor)]).toEqual([0, 100, false]);
  expect(world.get(heir, Transform).x).toBe(0);
});

test('spawns that find the world full are dropped, counted and warned of once', async () => {
  const warnings = captureWarnings();
  const world = await acting((commands, entity) => commands.set(entity, Actor, { target: commands.spawn() }), {
    capacity: 5,
  });
  const actors = world.spawnMany(3, Actor());
  world.step(2);
  expect([world.count, world.stats().droppedSpawns, world.get(actors[0], Actor).target]).toEqual([5, 4, NO_ENTITY]);
  expect(warnings).toEqual([expect.stringMatching(/dropped.*"capacity"/)]);
});

test.each([
  [(commands) => commands.destroy(7), /entityAt/],
  [(commands, entity) => commands.set(entity, Health, { points: NaN }), /Health\.points.*NaN/],
  [(commands, entity) => commands.increment(entity, Health, 'owner', 1), /holds an entity/],
  [(commands) => commands.increment(Score, 'hits', 0.5), /whole number/],
  [(commands) => commands.increment(Score, 'byTeam', 1), /Score.byTeam is an array.*index, amount/],
  [(commands) => commands.increment(Score, 'hits', 0, 1), /Score.hits is not an array/],
  [(commands) => commands.increment(Score, 'teams', 0, 1), /fields are: hits, byTeam, heat/],
  [(commands) => commands.increment(Score, 'byTeam', 3, 1), /from 0 to 2/],
  [(commands) => commands.increment(Score, 'byTeam', 0, 0.5), /whole number/],
  [(commands) => commands.increment(Score, 'byTeam', 1, 40_000), /Score.byTeam\[1\] would be 40000/],
  [(commands, entity, _, tick) => (tick.resource(Score).hits = 1), /READ_ONLY/],
])('a mistake in a system stops the world and names the system (%#)', async (act, message) => {
  const world = await acting(act);
  world.spawn(Actor());
  expect(() => world.step()).toThrow(shoalError('SYSTEM_FAILED', message));
  expect(() => world.step()).toThrow(shoalError('SYSTEM_FAILED', /"act"/));
});
