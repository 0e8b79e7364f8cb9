// Where a level lies, and which levels are next to it.
import { loadLdtk, loadTiled } from 'shoal-engine/levels';
import { expect, test } from 'vitest';
import { shoalError } from '../support/worlds.ts';
import { save, tmx } from './support.ts';

const sides = ({ world }) => Object.fromEntries(world.neighbours.map(({ name, side }) => [name, side]));
const room = (identifier, more = {}) => ({
  identifier,
  iid: `#${identifier}`,
  pxWid: 32,
  pxHei: 16,
  layerInstances: [],
  ...more,
});

test('an LDtk level has its place and its neighbours, which can be loaded by their id', async () => {
  const __neighbours = [
    { levelIid: '#Hall', dir: 'e' },
    { levelIid: '#Loft', dir: '>' },
  ];
  const levels = [
    room('Gate', { worldX: -32, worldY: 8, __neighbours }),
    room('Hall', { worldX: 0, worldY: 8 }),
    room('Loft', { worldX: -32, worldY: 0, worldDepth: 1 }),
  ];
  const path = save({ 'a.ldtk': { defs: {}, worldLayout: 'Free', levels } });
  const { world } = await loadLdtk(path);
  expect(world).toEqual({
    ...{ x: -32, y: 8, depth: 0 },
    neighbours: [
      { name: 'Hall', id: '#Hall', side: 'east', x: 0, y: 8, width: 32, height: 16 },
      { name: 'Loft', id: '#Loft', side: 'above', x: -32, y: 0, width: 32, height: 16 },
    ],
  });
  expect((await loadLdtk(path, { level: world.neighbours[1].id })).world.depth).toBe(1);
});

test("a linear world's levels follow one another", async () => {
  const levels = ['A', 'B', 'C'].map((name) => room(name, { worldX: -1, worldY: -1 }));
  const level = await loadLdtk(save({ 'a.ldtk': { defs: {}, worldLayout: 'LinearVertical', levels } }), { level: 'B' });
  expect([level.world.x, level.world.y, sides(level)]).toEqual([0, 16, { A: 'north', C: 'south' }]);
});

test("a Tiled world gives one of its maps, and takes a missing size from the map's file", async () => {
  const maps = [
    { fileName: 'a.tmx', x: 100, y: 0, width: 48, height: 32 },
    { fileName: 'west/b.tmx', x: 52, y: 16 },
    { fileName: 'c.tmx', x: 148, y: 32, width: 10, height: 10 },
    { fileName: 'far.tmx', x: 149, y: 0, width: 10, height: 10 },
  ];
  const path = save({
    'all.world': { type: 'world', maps },
    'a.tmx': tmx(''),
    'west/b.tmx': tmx('', { class: 'cave' }),
  });
  expect(sides(await loadTiled(path))).toEqual({ 'west/b.tmx': 'west', 'c.tmx': 'south-east' });
  expect(await loadTiled(path, { level: 'west/b.tmx' })).toMatchObject({ type: 'cave', x: 0, world: { x: 52, y: 16 } });
  await expect(loadTiled(path, { level: 'd.tmx' })).rejects.toThrow(
    shoalError('INVALID_ARGUMENT', /It has: a.tmx, west/),
  );
});

test("a Tiled world's patterns place the files that it is told of", async () => {
  const patterns = [{ regexp: 'x(\\d+)-y(\\d+)\\.tmx', multiplierX: 48, multiplierY: 32, offsetX: -48 }];
  const path = save({ 'all.world': { patterns }, 'x2-y1.tmx': tmx('') });
  const level = await loadTiled(path, { level: 'x2-y1.tmx', files: ['x2-y0.tmx', 'x0-y1.tmx', 'tiles.tsx'] });
  expect([level.world.x, level.world.y, sides(level)]).toEqual([48, 32, { 'x2-y0.tmx': 'north' }]);
});
