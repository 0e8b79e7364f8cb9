import { collision, defineComponent, defineEvent, defineGame, definePlugin, defineResource } from 'shoal-engine';
import { defineSerialSystem, Sprite } from 'shoal-engine';
import { expect, test } from 'vitest';
import fog from '../../examples/fog/game.ts';
import { openWorld, shoalError, worldOf } from '../support/worlds.ts';

const system = (name, options = {}) => defineSerialSystem({ name, run() {}, ...options });

test('what a plugin requires comes first and is added, and a plugin listed twice counts once', async () => {
  const log = [];
  const plugin = (name, requires = []) =>
    definePlugin({ name, requires, systems: [system(name)], setup: (_, { level }) => void log.push(name + level) });
  const base = plugin('base');
  const [left, right] = [plugin('left', [base]), plugin('right', [base])];
  const late = definePlugin({ name: 'late', systems: [system('late', { after: [collision] })] });
  const game = { plugins: [late, right, left, right], systems: [system('own')], setup: () => void log.push('game') };
  const world = await worldOf(game, { params: { level: 1 } });
  world.reset({ level: 2 });
  expect(log).toEqual(['base1', 'right1', 'left1', 'game', 'base2', 'right2', 'left2', 'game']);
  const order = ['base', 'right', 'left', 'own', 'movement', 'hierarchy', 'collision', 'late'];
  expect(world.profile().systems.map(({ name }) => name)).toEqual(['(input)', ...order, '(end of tick)']);
});

test('moving definitions into a plugin keeps the hash', async () => {
  const [Fuse, Clock, Burnt] = [
    defineComponent('Fuse', { left: 3 }),
    defineResource('Clock', { t: 0 }),
    defineEvent('Burnt'),
  ];
  const contents = {
    components: [Fuse],
    resources: [Clock],
    events: [Burnt],
    frames: { fuse: { width: 2, height: 8 } },
    systems: [defineSerialSystem({ name: 'burn', run: (world) => (world.resource(Clock).t++, world.emit(Burnt())) })],
    setup: (world) => void world.spawn(Fuse(), Sprite({ frame: 'fuse' })),
  };
  const games = [defineGame(contents), defineGame({ plugins: [definePlugin({ name: 'fuses', ...contents })] })];
  const worlds = [await openWorld(games[0]), await openWorld(games[1])];
  for (const world of worlds) world.step(2);
  expect(worlds[1].resource(Clock).t).toBe(2);
  expect(worlds[1].hash()).toBe(worlds[0].hash());
});

test("a plugin may have a default plugin's name", async () => {
  const world = await worldOf({ plugins: [definePlugin({ name: 'input', setup: (world) => void world.spawn() })] });
  expect(world.count).toBe(1);
});

const picture = (width) => ({ frames: { ship: { width, height: 1 } } });

test.each([
  ['two plugins', { plugins: [definePlugin({ name: 'a' }), definePlugin({ name: 'a' })] }, /two plugins are named "a"/],
  ['two systems', { plugins: [definePlugin({ name: 'a', systems: [system('s')] })], systems: [system('s')] }, /"s"/],
  ['two sizes of a frame', { plugins: [definePlugin({ name: 'a', ...picture(1) })], ...picture(2) }, /"ship"/],
])('%s under one name are refused', async (_, game, message) => {
  await expect(worldOf(game)).rejects.toThrow(shoalError('DUPLICATE_NAME', message));
});

test('bad declarations, and a setup that throws, name the cause', async () => {
  const maker = () => definePlugin({ name: 'made' });
  expect(() => definePlugin({})).toThrow(shoalError('INVALID_DEFINITION', /a plugin needs a name/));
  expect(() => definePlugin({ name: 'a', system: [] })).toThrow(shoalError('INVALID_ARGUMENT', /no option "system"/));
  expect(() => definePlugin({ name: 'a', requires: [undefined] })).toThrow(
    shoalError('INVALID_ARGUMENT', /requires\[0\]/),
  );
  expect(() => defineGame({ plugins: [maker] })).toThrow(
    shoalError('INVALID_ARGUMENT', /plugins\[0\].*function maker/),
  );
  const plugins = [definePlugin({ name: 'broken', setup: () => JSON.parse('{') })];
  await expect(worldOf({ plugins })).rejects.toThrow(shoalError('SYSTEM_FAILED', /plugin "broken"/));
});

test('the fog of the example clears around its scouts, and nowhere else', async () => {
  const world = await openWorld(fog, { capacity: 12_000 });
  world.step();
  const { alpha, zIndex } = world.columns(Sprite);
  const cells = world.query({ all: [Sprite] }).filter((row) => zIndex[row] === 100);
  const clear = cells.filter((row) => alpha[row] === 0).length;
  const inSightOfOne = (Math.PI * 90 ** 2) / 12.5 ** 2;
  expect(clear).toBeGreaterThan(6 * inSightOfOne);
  expect(clear).toBeLessThan(12.5 * inSightOfOne);
  expect(cells.filter((row) => alpha[row] === 1).length).toBe(cells.length - clear);
});
