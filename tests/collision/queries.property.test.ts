import fc from 'fast-check';
import {
  box,
  collision,
  createWorld,
  defineGame,
  defineSerialSystem,
  defineSystem,
  NO_ENTITY,
  sphere,
  Transform,
} from 'shoal-engine';
import { expect, test } from 'vitest';
import { builderFor, recipes } from './random-worlds.ts';
import { firstTouch, gapBetween, moved, norm, shapesOf, slackFor } from './twin.ts';

const hits = { overlap: 0, nearest: 0, raycast: 0, raycastAll: 0, within: 0 };

/** `asker` is a World or a Tick. */
function checkQueries(asker, world, builder, dimensions) {
  const { random } = builder;
  const shapes = shapesOf(world, dimensions);
  for (let i = 0; i < 4 && shapes.length > 0; i++) {
    const self = shapes[Math.floor(random() * shapes.length)];
    const at = builder.place();
    const query = {
      x: at.x + random(),
      y: at.y - random(),
      z: at.z,
      mask: random() < 0.5 ? 0xffff : 2,
      ignore: self.entity,
    };
    const point = { centre: [query.x, query.y, query.z].slice(0, dimensions), radius: 0 };
    const visible = shapes.filter((shape) => shape !== self && shape.layer & query.mask);

    const expectTouching = (kind, rows, probe) => {
      hits[kind] += rows.length;
      const rowsWithin = (sign) =>
        visible.filter((shape) => gapBetween(probe, shape) <= sign * slackFor(probe, shape)).map(({ row }) => row);
      expect(rowsWithin(-1).filter((row) => !rows.includes(row))).toEqual([]);
      expect(rows).toEqual(rowsWithin(1).filter((row) => rows.includes(row)));
    };
    const rowsOf = (entities) => [...entities].map((entity) => world.rowOf(entity));
    const [size, width] = [2 ** (random() * 8), random() * 30];
    expectTouching('overlap', rowsOf(asker.overlap(query)), point);
    expectTouching('overlap', rowsOf(asker.overlap(query, sphere({ radius: size }))), { ...point, radius: size });
    const slab = box({ width: 2 * width, height: 2 * size, depth: 6, offsetX: 3 });
    expectTouching('overlap', rowsOf(asker.overlap(query, slab)), {
      centre: moved(point, [3, 0, 0]).centre,
      half: [width, size, 3].slice(0, dimensions),
    });
    const out = new Uint32Array(shapes.length);
    const { x, y, z } = world.get(self.entity, Transform);
    const count = asker.within(self.row, size, query.mask, out);
    expectTouching('within', [...out.subarray(0, count)], { centre: [x, y, z].slice(0, dimensions), radius: size });

    const maxDistance = random() < 0.5 ? Infinity : size;
    // `distanceTo` takes a slack, and so gives the least and the most that the right answer can be.
    const expectFirst = (kind, entity, distanceTo) => {
      const surely = Math.min(...visible.map((shape) => distanceTo(shape, -slackFor(point, shape))));
      if (entity === NO_ENTITY) return expect(surely).toBeGreaterThanOrEqual(maxDistance);
      hits[kind]++;
      const shape = visible.find((candidate) => candidate.entity === entity);
      expect(distanceTo(shape, slackFor(point, shape))).toBeLessThanOrEqual(Math.min(surely, maxDistance));
    };
    expectFirst('nearest', asker.nearest({ ...query, maxDistance }), (shape, slack) =>
      Math.max(gapBetween(point, shape) - slack, 0),
    );

    const [dx, dy, dz] = random() < 0.3 ? [0, -3, 0] : [random() - 0.5, random() - 0.5, random() - 0.5];
    const direction = [dx, dy, dz].slice(0, dimensions).map((value, _, all) => value / norm(all));
    const radius = random() < 0.5 ? 0 : width;
    const ray = { ...query, dx, dy, dz, maxDistance, radius };
    const distanceAlong = (shape, slack) => {
      const offset = shape.centre.map((value, axis) => value - point.centre[axis]);
      const along = offset.reduce((sum, value, axis) => sum + value * direction[axis], 0);
      const aside = norm(offset.map((value, axis) => value - along * direction[axis]));
      if (aside > (shape.radius ?? norm(shape.half)) + radius + 2 * Math.abs(slack)) return Infinity;
      return firstTouch(
        (distance) => gapBetween(moved({ ...point, radius }, direction, distance), shape),
        2 * norm(offset) + (shape.radius ?? norm(shape.half)),
        slack,
      );
    };
    const hit = asker.raycast(ray);
    expectFirst('raycast', hit?.entity ?? NO_ENTITY, distanceAlong);

    const all = asker.raycastAll(ray);
    const listed = Array.from({ length: all.count }, (_, i) => ({ row: all.row[i], distance: all.distance[i] }));
    hits.raycastAll += all.count;
    expect(listed).toEqual(listed.toSorted((a, b) => a.distance - b.distance || a.row - b.row));
    expect(hit && Object.fromEntries(Object.keys(hit).map((field) => [field, all[field][0]]))).toEqual(hit);
    const distances = new Map(listed.map(({ row, distance }) => [row, distance]));
    expect(visible.filter(({ row }) => distances.has(row))).toHaveLength(all.count);
    const isRight = (shape) => {
      const [least, most] = [1, -1].map((sign) => distanceAlong(shape, sign * slackFor(point, shape)));
      const distance = distances.get(shape.row);
      return distance === undefined
        ? most >= maxDistance
        : least <= distance && distance <= Math.min(most, maxDistance);
    };
    expect(visible.filter((shape) => !isRight(shape))).toEqual([]);

    if (!(hit?.distance > 0)) continue;
    const shape = visible.find((candidate) => candidate.entity === hit.entity);
    const surface = { centre: [hit.x, hit.y, hit.z].slice(0, dimensions), radius: 0 };
    const slack = slackFor(point, shape);
    expect(Math.abs(gapBetween(surface, shape))).toBeLessThan(slack);
    expect(Math.abs(gapBetween(moved(surface, [hit.normalX, hit.normalY, hit.normalZ]), shape) - 1)).toBeLessThan(
      4 * slack,
    );
  }
}

test('queries equal brute force before the first tick, in serial and parallel systems, and between edits', async () => {
  await fc.assert(
    fc.asyncProperty(recipes, async (recipe) => {
      const { dimensions } = recipe;
      const ask = (asker) => checkQueries(asker, world, builder, dimensions);
      const systems = [
        defineSerialSystem({ name: 'serial', after: [collision], run: ask }),
        defineSystem({ name: 'parallel', after: [collision], run: (rows, columns, tick) => ask(tick) }),
      ];
      const world = await createWorld(defineGame({ dimensions, systems }), { capacity: 1000, seed: recipe.seed });
      const builder = builderFor(world, recipe);
      for (let i = 0; i < recipe.count; i++) builder.spawn();
      ask(world);
      world.step();
      ask(world);
      for (const share of [0.1, 0.9]) {
        builder.churn(share);
        ask(world);
      }
      await world.dispose();
    }),
    { seed: 3, numRuns: Number(process.env.SHOAL_RUNS ?? 80), endOnFailure: true },
  );
  for (const count of Object.values(hits)) expect(count).toBeGreaterThan(300);
});
