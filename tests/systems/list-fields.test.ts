import { defineComponent, defineEvent, defineGame, defineResource, defineSerialSystem } from 'shoal-engine';
import { defineSystem, entityListField, intField, textField, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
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
