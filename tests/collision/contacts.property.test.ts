import fc from 'fast-check';
import { createWorld, defineGame, Velocity } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { watchPhases } from '../support/phases.ts';
import { openWorld, workerFor } from '../support/worlds.ts';
import { reportingGame, reportsOf } from './fixtures/reporting.ts';
import { builderFor, recipes } from './random-worlds.ts';
import { firstTouch, gapBetween, listContacts, listPairs, mayMeet, moved, norm, shapesOf, slackFor } from './twin.ts';

/** Room for two reports of every contact. */
const LIMITS = { maxEvents: 400_000, maxCommandBytes: 2 ** 24 };

/** A ball around all that a shape can have touched during the tick, with room for rounding. */
function ballAround(shape) {
  const { centre, radius, half, path = [0, 0, 0] } = shape;
  const [x, y, z = 0] = centre.map((value, axis) => value - path[axis] / 2);
  return { x, y, z, reach: (radius ?? norm(half)) + norm(path) / 2 + 2 * slackFor(shape, shape) };
}

/** Compares two lists of lists, and shows only the first that differs. */
function expectSameLists(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const wrong = expected.findIndex((list, i) => list.some((value, k) => value !== actual[i][k]));
  expect(actual[wrong]).toEqual(expected[wrong]);
}

/** Visits every pair that is within reach. No other may have a contact. */
function eachPair(shapes, contacts, visit) {
  const found = new Map(contacts.map((contact) => [contact.a * 1e6 + contact.b, contact]));
  expect([...found.keys()].join()).toBe(
    contacts
      .map(({ a, b }) => a * 1e6 + b)
      .sort((a, b) => a - b)
      .join(),
  );
  const faults = [];
  const balls = shapes.map(ballAround);
  const [x, y, z, reach] = ['x', 'y', 'z', 'reach'].map((name) => Float64Array.from(balls, (ball) => ball[name]));
  for (let i = 0; i < shapes.length; i++) {
    for (let j = i + 1; j < shapes.length; j++) {
      if ((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 + (z[i] - z[j]) ** 2 > (reach[i] + reach[j]) ** 2) continue;
      const [a, b] = [shapes[i], shapes[j]];
      if (!mayMeet(a, b)) continue;
      const contact = found.get(a.row * 1e6 + b.row);
      found.delete(a.row * 1e6 + b.row);
      const fault = visit(a, b, contact);
      if (fault) faults.push({ fault, a, b, contact });
    }
  }
  expect(faults.slice(0, 1)).toEqual([]);
  expect([...found.values()]).toEqual([]);
}

function faultIn(a, b, contact, isExact) {
  const gap = gapBetween(a, b);
  const slack = slackFor(a, b);
  if (!contact) return gap < -slack || (isExact && gap <= 0) ? 'missed' : undefined;
  if (gap > slack) return 'not touching';
  if (Math.abs(contact.depth + gap) > slack) return 'wrong depth';
  if (!(Math.abs(norm(contact.normal) - 1) < 1e-5)) return 'not a unit normal';
  if (Math.abs(gapBetween(a, moved(b, contact.normal, contact.depth))) > 4 * slack)
    return 'the normal does not part them';
}

/** Fills a world of the reporting game by a recipe, and checks three ticks of churn. Returns how many contacts it saw. */
function checkChurn(world, recipe, step = () => world.step()): number {
  let contactsSeen = 0;
  const builder = builderFor(world, recipe);
  for (let i = 0; i < recipe.count; i++) builder.spawn();
  const isExact = recipe.layout === 'lattice' && recipe.sizes === 'exact' && recipe.turnedShare === 0;

  let [before, eventsBefore] = [new Set(), []];
  for (let tick = 0; tick < 3; tick++) {
    step();
    const shapes = shapesOf(world, recipe.dimensions);
    const contacts = listContacts(world);
    contactsSeen += contacts.length;
    eachPair(shapes, contacts, (a, b, contact) => faultIn(a, b, contact, isExact));

    const keyOf = ({ a, b }) => `${world.entityAt(a)},${world.entityAt(b)}`;
    const sides = contacts.flatMap((contact) => [
      [contact.a, contact.b, ...contact.normal, contact.depth, !before.has(keyOf(contact))],
      [contact.b, contact.a, ...contact.normal.map((value) => 0 - value), contact.depth, !before.has(keyOf(contact))],
    ]);
    expectSameLists(
      reportsOf(world),
      sides.sort((p, q) => p[0] - q[0] || p[1] - q[1]),
    );

    const withEvents = new Set(shapes.filter((shape) => shape.events).map((shape) => shape.row));
    const events = contacts.filter(({ a, b }) => withEvents.has(a) || withEvents.has(b)).map(keyOf);
    const without = (pairs, others) => ((set) => pairs.filter((pair) => !set.has(pair)))(new Set(others));
    expect(listPairs(world.began).join(' ')).toBe(without(events, eventsBefore).join(' '));
    expect(listPairs(world.ended).join(' ')).toBe(without(eventsBefore, events).join(' '));
    [before, eventsBefore] = [new Set(contacts.map(keyOf)), events];
    builder.churn(0.2);
  }
  return contactsSeen;
}

/** Runs a tick and checks it. Returns how many hits came partway through it. */
function checkSweeps(world, recipe): number {
  let sweptHits = 0;
  world.step();
  const pathOf = ({ entity, fast, isStatic }) => {
    const { x, y, z } =
      fast && !isStatic && world.has(entity, Velocity) ? world.get(entity, Velocity) : { x: 0, y: 0, z: 0 };
    return [x / 60, y / 60, z / 60].slice(0, recipe.dimensions);
  };
  const shapes = shapesOf(world, recipe.dimensions).map((shape) => ({ ...shape, path: pathOf(shape) }));
  eachPair(shapes, listContacts(world), (a, b, contact) => {
    const slack = slackFor(a, b) + 1e-4;
    const gapAt = (time) => gapBetween(moved(a, a.path, time - 1), moved(b, b.path, time - 1));
    if (!contact && gapAt(1) > norm(a.path) + norm(b.path)) return undefined;
    const surely = firstTouch(gapAt, 1, -slack);
    if (!contact) return surely <= 1 ? 'missed' : undefined;
    if (contact.time < firstTouch(gapAt, 1, slack) - 1e-6 || contact.time > surely + 1e-6) return 'wrong time';
    if (contact.time === 0) return undefined;
    sweptHits++;
    const parted = gapBetween(
      moved(a, a.path, contact.time - 1),
      moved(moved(b, b.path, contact.time - 1), contact.normal),
    );
    return Math.abs(parted - 1) > 4 * slack || contact.depth !== 0 ? 'wrong normal' : undefined;
  });
  return sweptHits;
}

test('contacts, per-row contacts and events equal brute force, tick after tick of churn', async () => {
  let contactsSeen = 0;
  await fc.assert(
    fc.asyncProperty(recipes, async (recipe) => {
      const options = { capacity: recipe.count * 1.5, seed: recipe.seed, ...LIMITS };
      const world = await createWorld(reportingGame(recipe.dimensions), options);
      contactsSeen += checkChurn(world, recipe);
      await world.dispose();
    }),
    { seed: 1, numRuns: Number(process.env.SHOAL_RUNS ?? 100), endOnFailure: true },
  );
  expect(contactsSeen).toBeGreaterThan(20_000);
});

test('fast colliders meet what their paths touch, at the first moment that they do', async () => {
  let sweptHits = 0;
  await fc.assert(
    fc.asyncProperty(recipes, async (recipe) => {
      const world = await createWorld(defineGame({ dimensions: recipe.dimensions }), {
        capacity: 100,
        seed: recipe.seed,
      });
      const builder = builderFor(world, {
        ...recipe,
        count: 60,
        sizes: recipe.sizes === 'extremes' ? 'alike' : recipe.sizes,
      });
      for (let i = 0; i < 60; i++) builder.spawn({ fast: i % 3 === 0 }, i % 3 === 0 ? 4000 : 90);
      sweptHits += checkSweeps(world, recipe);
      await world.dispose();
    }),
    { seed: 2, numRuns: Number(process.env.SHOAL_RUNS ?? 60), endOnFailure: true },
  );
  expect(sweptHits).toBeGreaterThan(500);
});

describe('in worlds that span many chunks of rows and parts of the index, on three threads', () => {
  const PLAIN = {
    count: 5000,
    dimensions: 2,
    layout: 'even',
    sizes: 'alike',
    filters: 'all',
    staticShare: 0,
    turnedShare: 0,
  };

  function openLarge({ count, dimensions }) {
    const worker = workerFor(new URL(`./fixtures/reporting-worker.ts?dimensions=${dimensions}`, import.meta.url));
    return openWorld(reportingGame(dimensions), { capacity: count * 1.5, threads: 3, worker, ...LIMITS });
  }

  test.for([
    { sizes: 'spread', filters: 'any', turnedShare: 0.3 },
    { layout: 'lattice', sizes: 'exact', staticShare: 0.4 },
    { layout: 'outliers', filters: 'teams', staticShare: 0.4 },
    { layout: 'line' },
    { layout: 'clusters', dimensions: 3, turnedShare: 0.3 },
  ])('contacts equal brute force for %j', async (changes) => {
    const recipe = { ...PLAIN, ...changes };
    const world = await openLarge(recipe);
    const ticks = [];
    expect(checkChurn(world, recipe, () => ticks.push(watchPhases(world, 1)))).toBeGreaterThan(recipe.count);
    expect(ticks.flatMap(({ forked }) => forked)).toEqual(expect.arrayContaining(['findPairs', 'report']));
  });

  test.for([2, 3])('fast colliders meet what their paths touch in %iD', async (dimensions) => {
    const recipe = { ...PLAIN, dimensions, staticShare: 0.4 };
    const world = await openLarge(recipe);
    const builder = builderFor(world, recipe);
    for (let i = 0; i < recipe.count; i++) builder.spawn({ fast: i % 40 === 0 }, i % 40 === 0 ? 4000 : 90);
    expect(checkSweeps(world, recipe)).toBeGreaterThan(50);
  });
});
