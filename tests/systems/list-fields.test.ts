import { defineComponent, defineEvent, defineGame, defineResource, defineSerialSystem } from 'shoal-engine';
import { defineSystem, entityListField, intField, numberListField, textField, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { Reader, Writer } from '../../src/net/wire/bytes.ts';
import { Shape } from '../../src/net/wire/shape.ts';
import { eventsOf, seeded } from '../net/network.ts';
import { captureWarnings, openWorld, shoalError, worldOf } from '../support/worlds.ts';

const Order = defineEvent('Order', { units: entityListField(), serial: intField(), note: textField(20) });
const plain = ({ units, ...rest }) => ({ units: [...units], ...rest });

function listening(heard, more = []) {
  const listen = defineSerialSystem({ name: 'listen', run: (world) => void heard.push(...eventsOf(world, Order)) });
  return defineGame({ events: [Order], systems: [listen, ...more] });
}

test('lists and texts reach a system as they were given, through pauses, snapshots and a replay', async () => {
  const [heard, replayed, given] = [[], [], []];
  const world = await openWorld(listening(heard), { record: true });
  const random = seeded(1);
  const below = (count) => Math.floor(random() * count);
  for (let tick = 0; tick < 200; tick++) {
    for (let left = below(3); left > 0; left--) {
      const units = Array.from({ length: below(4) ** 4 }, () => below(2 ** 32));
      given.push({ units, serial: given.length, note: ['', 'é 🐟 <b>', '\ud83d', `n${tick}`][below(4)] });
      world.emit(Order(given.at(-1)));
    }
    if (random() < 0.2) world.paused = !world.paused && tick < 190;
    if (tick === 195) world.paused = false;
    if (random() < 0.1) world.load(world.save());
    world.step();
  }
  expect(heard.map(plain)).toEqual(given);
  (await openWorld(listening(replayed), { replay: world.recording() })).step(200);
  expect(replayed.map(plain)).toEqual(given);
});

test.each([false, true])('a parallel system reads and emits them, with what it spawns (check: %s)', async (check) => {
  const heard = [];
  const answer = defineSystem({
    name: 'answer',
    reads: { at: Transform },
    run(_, __, tick) {
      const { count, units, note, serial } = tick.events(Order);
      if (count === 0 || serial[0] > 0) return;
      tick.commands.emit(Order({ units: [units[0][0], tick.commands.spawn()], note: `re: ${note[0]}`, serial: 1 }));
    },
  });
  const world = await openWorld(listening(heard, [answer]), { check });
  const unit = world.spawn(Transform());
  world.emit(Order({ units: Uint32Array.of(unit), note: 'go' }));
  world.emit(Order());
  world.step(2);
  expect(heard.map(plain)).toEqual([
    { units: [unit], serial: 0, note: 'go' },
    { units: [], serial: 0, note: '' },
    { units: [unit, world.entityAt(1)], serial: 1, note: 're: go' },
  ]);
});

const Route = defineEvent('Route', { points: numberListField(6), units: entityListField(2) });

test('a list of numbers passes through a command, a snapshot and a replay as float32', async () => {
  const echo = defineSystem({
    name: 'echo',
    reads: { at: Transform },
    run(_, __, tick) {
      const { count, points } = tick.events(Route);
      if (count > 0 && points[0].length > 2) tick.commands.emit(Route({ points: points[0].subarray(0, 2) }));
    },
  });
  const game = defineGame({ events: [Route], systems: [echo], setup: (world) => void world.spawn(Transform()) });
  const points = [-0.1, 1, -0, 3e38, 1e-45];
  const world = await openWorld(game, { record: true });
  world.emit(Route({ points, units: [7] }));
  const loaded = await openWorld(game);
  loaded.load(world.save());
  world.step();
  const replayed = await openWorld(game, { replay: world.recording() });
  for (const other of [loaded, replayed]) other.step();
  for (const each of [world, loaded, replayed]) {
    expect(each.events(Route).points).toEqual([Float32Array.from(points), Float32Array.of(-0.1, 1)]);
    expect(each.events(Route).units[0]).toEqual(Uint32Array.of(7));
  }
  expect(() => Route({ points: [1, NaN] })).toThrow(shoalError('INVALID_VALUE', /Route.points .* NaN at 1/));
  expect(() => Route({ points: new Float64Array(7) })).toThrow(shoalError('INVALID_VALUE', /numberListField/));
});

test('a list of numbers crosses the wire, and one that is not finite is refused', () => {
  const shape = new Shape(Route.list);
  const { values } = Route({ points: [0.5, -2e20], units: [9] });
  const sent = (words) => {
    const out = new Writer();
    shape.write(out, words);
    return shape.valuesOf(shape.read(new Reader(out.take())));
  };
  expect(sent(shape.wordsOf(values))).toEqual(values);
  expect(() => sent([1, 0, 0xffc00000])).toThrow(/not finite/);
});

test('what does not fit is refused by name', async () => {
  expect(() => Order({ note: 'x'.repeat(21) })).toThrow(shoalError('INVALID_VALUE', /Order.note .* 21, .* 20/));
  expect(() => Order({ note: 7 })).toThrow(shoalError('INVALID_VALUE', /Order.note must be a string/));
  expect(() => Order({ units: 'all' })).toThrow(shoalError('INVALID_VALUE', /array of entities/));
  expect(() => Order({ units: [1, -1] })).toThrow(shoalError('INVALID_VALUE', /has -1 at 1/));
  expect(() => entityListField(65_537)).toThrow(shoalError('INVALID_ARGUMENT', /65,536/));
  for (const define of [defineComponent, defineResource])
    expect(() => define('Name', { text: textField() })).toThrow(shoalError('INVALID_DEFINITION', /Only an event/));

  const world = await worldOf({ events: [Order] });
  world.emit(Order({ note: 'a long note' }));
  const shorter = await worldOf({ events: [defineEvent('Order', { ...Order.fields, note: textField(4) })] });
  expect(() => shorter.load(world.save())).toThrow(shoalError('EVENT_LIMIT', /Order.note/));
});

test('a tick holds a million entities in a list field, and a pause drops the oldest beyond that', async () => {
  const [heard, warnings] = [[], captureWarnings()];
  const world = await openWorld(listening(heard));
  const order = (serial) => Order({ serial, units: new Uint32Array(10_000).fill(serial) });
  world.paused = true;
  for (let serial = 0; serial < 104; serial++) world.emit(order(serial));
  expect(() => world.emit(order(0))).toThrow(shoalError('EVENT_LIMIT', /1,048,576 .* Order.units/));
  world.step();
  for (let serial = 104; serial < 110; serial++) world.emit(order(serial));
  world.step();
  world.paused = false;
  world.step();
  expect(heard.map(({ units }) => units[9999])).toEqual(Array.from({ length: 104 }, (_, i) => i + 6));
  expect(warnings).toEqual([expect.stringMatching(/miss the oldest Order/)]);
});
