import fc from 'fast-check';
import { defineComponent, defineSystem, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';

const tags = (count) => Array.from({ length: count }, (_, i) => defineComponent(`Tag${i}`));

test.each([31, 32, 33, 64, 70])('each of %i component types works in all, any and none', async (count) => {
  const components = tags(count);
  const world = await worldOf({ components });
  const rows = components.map((Tag) => world.rowOf(world.spawn(Tag())));
  components.forEach((Tag, i) => {
    const other = (i + 32) % count;
    expect([...world.query({ all: [Tag] })]).toEqual([i]);
    expect([...world.query({ any: [Tag, components[other]] })]).toEqual(
      rows.filter((row) => row === i || row === other),
    );
    expect([...world.query({ none: [Tag] })]).toEqual(rows.filter((row) => row !== i));
    const { offset, bit } = world.maskBit(Tag);
    expect(rows.filter((row) => world.masks[offset + row] & bit)).toEqual([i]);
  });
});

test('queries and systems match a brute-force search, through churn', async () => {
  const components = tags(70);
  const used = [Transform, ...[0, 9, 20, 41, 69].map((i) => components[i])];
  const visited = [];
  const visit = defineSystem({
    name: 'visit',
    with: [used[1]],
    without: [used[5]],
    run: (rows) => visited.push(...rows),
  });
  const world = await worldOf({ components, systems: [visit] }, { capacity: 6000 });

  const few = fc.subarray(used, { maxLength: 2 });
  const change = fc.record({
    spawned: fc.constantFrom(1, 63, 130, 900),
    parts: fc.subarray(used),
    edit: fc.constantFrom('add', 'remove', 'destroy'),
    Tag: fc.constantFrom(...used),
    stride: fc.constantFrom(1, 2, 7, 100),
    query: fc.record({ all: few, any: few, none: few }),
  });
  const holds = (changes) => {
    world.reset();
    const model = new Map();
    const search = ({ all, any, none }) =>
      [...model]
        .filter(([, has]) => all.every((C) => has.has(C)) && !none.some((C) => has.has(C)))
        .filter(([, has]) => any.length === 0 || any.some((C) => has.has(C)))
        .map(([entity]) => world.rowOf(entity))
        .sort((a, b) => a - b);
    for (const { spawned, parts, edit, Tag, stride, query } of changes) {
      [...model].forEach(([entity, has], i) => {
        if (i % stride !== 0 || i < model.size / 3) return;
        world[edit](entity, edit === 'add' ? Tag() : Tag);
        if (edit === 'destroy') model.delete(entity);
        else has[edit === 'add' ? 'add' : 'delete'](Tag);
      });
      for (const entity of world.spawnMany(spawned, ...parts.map((C) => C()))) model.set(entity, new Set(parts));
      expect(world.query(query).join()).toBe(search(query).join());
      visited.length = 0;
      world.step();
      expect(visited.join()).toBe(search({ all: [used[1]], any: [], none: [used[5]] }).join());
    }
  };
  fc.assert(fc.property(fc.array(change, { minLength: 6, maxLength: 6 }), holds), { seed: 1, numRuns: 60 });
});

test('a system for one player among a million is given one chunk, also after a crowd of players has gone', async () => {
  const [Hero] = tags(1);
  const seen = [];
  const steer = defineSystem({ name: 'steer', with: [Hero], run: (rows) => seen.push(rows.length) });
  const world = await worldOf({ systems: [steer] }, { capacity: 1_000_000 });
  const entities = world.spawnMany(1_000_000, Hero());
  for (const entity of entities) world.remove(entity, Hero);
  world.add(entities[777_777], Hero());
  world.step();
  const spans = world.profile().threads[0].filter(({ kind, name }) => kind === 'parallel' && name === 'steer');
  expect(spans.map(({ items }) => items)).toEqual([1]);
  expect(seen).toEqual([1, 1]);
});

test('destroying the current entity while looping skips no other', async () => {
  const world = await worldOf();
  world.spawnMany(200, Transform());
  let visits = 0;
  for (const row of world.query({ all: [Transform] })) {
    world.destroy(world.entityAt(row));
    visits += world.query({ all: [Transform] }).length === 199 - row ? 1 : 0;
  }
  expect([visits, world.count]).toEqual([200, 0]);
});

test('a malformed query is refused', async () => {
  const world = await worldOf();
  expect(() => world.query({ with: [Transform] })).toThrow(shoalError('INVALID_ARGUMENT', /all, any, none/));
  expect(() => world.query({ all: Transform })).toThrow(shoalError('INVALID_ARGUMENT', /array/));
  expect(() => world.query({ all: [Transform()] })).toThrow(shoalError('INVALID_ARGUMENT', /component/));
});
