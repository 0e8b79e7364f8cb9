import fc from 'fast-check';
import { collision, createWorld, defineGame, defineSystem, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { builderFor, recipes } from './random-worlds.ts';
import { firstTouch, gapBetween, listContacts, listPairs, mayMeet, moved, norm, shapesOf, slackFor } from './twin.ts';

function eachPair(shapes, contacts, visit) {
  const found = new Map(contacts.map((contact) => [contact.a * 1e6 + contact.b, contact]));
  expect([...found.keys()]).toEqual(contacts.map(({ a, b }) => a * 1e6 + b).sort((a, b) => a - b));
  const faults = [];
  for (let i = 0; i < shapes.length; i++) {
    for (let j = i + 1; j < shapes.length; j++) {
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

test('contacts, per-row contacts and events equal brute force, tick after tick of churn', async () => {
  let contactsSeen = 0;
  await fc.assert(
    fc.asyncProperty(recipes, async (recipe) => {
      let byRow = [];
      const record = defineSystem({
        name: 'record',
        after: [collision],
        contacts: true,
        run(rows, _, tick) {
          for (const row of rows) {
            for (let i = 0; i < tick.contactCount(row); i++) {
              const normal = [tick.contactNormalX(row, i), tick.contactNormalY(row, i), tick.contactNormalZ(row, i)];
              byRow.push(
                [row, tick.contactRow(row, i), ...normal, tick.contactDepth(row, i), tick.contactBegan(row, i)].join(),
              );
            }
          }
        },
      });
      const game = defineGame({ dimensions: recipe.dimensions, systems: [record] });
      const world = await createWorld(game, { capacity: recipe.count * 1.5, seed: recipe.seed });
      const builder = builderFor(world, recipe);
      for (let i = 0; i < recipe.count; i++) builder.spawn();
      const isExact = recipe.layout === 'lattice' && recipe.sizes === 'exact' && recipe.turnedShare === 0;

      let [before, eventsBefore] = [new Set(), []];
      for (let tick = 0; tick < 3; tick++) {
        byRow = [];
        world.step();
        const shapes = shapesOf(world, recipe.dimensions);
        const contacts = listContacts(world);
        contactsSeen += contacts.length;
        eachPair(shapes, contacts, (a, b, contact) => faultIn(a, b, contact, isExact));

        const keyOf = ({ a, b }) => `${world.entityAt(a)},${world.entityAt(b)}`;
        const sides = contacts.flatMap((contact) => [
          [contact.a, contact.b, ...contact.normal, contact.depth, !before.has(keyOf(contact))],
          [
            contact.b,
            contact.a,
            ...contact.normal.map((value) => 0 - value),
            contact.depth,
            !before.has(keyOf(contact)),
          ],
        ]);
        expect(byRow.join('\n')).toBe(sides.sort((p, q) => p[0] - q[0] || p[1] - q[1]).join('\n'));

        const withEvents = new Set(shapes.filter((shape) => shape.events).map((shape) => shape.row));
        const events = contacts.filter(({ a, b }) => withEvents.has(a) || withEvents.has(b)).map(keyOf);
        const without = (pairs, others) => ((set) => pairs.filter((pair) => !set.has(pair)))(new Set(others));
        expect(listPairs(world.began).join(' ')).toBe(without(events, eventsBefore).join(' '));
        expect(listPairs(world.ended).join(' ')).toBe(without(eventsBefore, events).join(' '));
        [before, eventsBefore] = [new Set(contacts.map(keyOf)), events];
        builder.churn(0.2);
      }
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
      await world.dispose();
    }),
    { seed: 2, numRuns: Number(process.env.SHOAL_RUNS ?? 60), endOnFailure: true },
  );
  expect(sweptHits).toBeGreaterThan(500);
});
