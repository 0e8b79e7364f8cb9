import fc from 'fast-check';
import { collision, defineEvent, defineSerialSystem, defineSystem, intField } from 'shoal-engine';
import { expect, test } from 'vitest';
import { captureWarnings, shoalError, worldOf } from '../support/worlds.ts';

const Ping = defineEvent('Ping', { id: intField(), strength: 2 });
const events = [Ping];

const listener = (name, heard, options) =>
  defineSerialSystem({ name, ...options, run: (world) => void heard.push(...world.events(Ping).id) });

test('each system and the caller see each event exactly once and in order, whoever emits and whenever it pauses', async () => {
  const tickOf = fc.record({ outside: fc.nat(2), serial: fc.nat(2), parallel: fc.nat(2), paused: fc.boolean() });
  let plan;
  let sent;
  const emit = (count, to) => Array.from({ length: count }, () => to.emit(Ping({ id: sent++ })));
  const heard = { early: [], late: [], menu: [], parallel: [], caller: [] };
  const systems = [
    listener('early', heard.early),
    defineSerialSystem({ name: 'shout', whilePaused: true, run: (world) => emit(plan.serial, world) }),
    defineSystem({
      name: 'echo',
      run(rows, _, tick) {
        emit(plan.parallel, tick.commands);
        heard.parallel.push(...tick.events(Ping).id);
      },
    }),
    listener('late', heard.late, { after: [collision] }),
    listener('menu', heard.menu, { whilePaused: true }),
  ];
  const world = await worldOf({ events, systems, setup: (world) => world.spawn() }, { maxEvents: 256 });

  const holds = (ticks) => {
    world.reset();
    sent = 0;
    for (const list of Object.values(heard)) list.length = 0;
    for (plan of [...ticks, { outside: 0, serial: 0, parallel: 0, paused: false }]) {
      world.paused = plan.paused;
      emit(plan.outside, world);
      world.step();
      heard.caller.push(...world.events(Ping).id);
    }
    for (const list of Object.values(heard)) expect(list).toEqual([...Array(sent).keys()]);
  };
  fc.assert(fc.property(fc.array(tickOf, { maxLength: 25, size: 'max' }), holds), { seed: 1, numRuns: 100 });
});

test("a system sees an earlier one's event in that tick, and a later one's in the next", async () => {
  const [before, after] = [[], []];
  const shout = defineSerialSystem({ name: 'shout', run: (world) => world.emit(Ping({ id: world.tick })) });
  const world = await worldOf({ events, systems: [listener('before', before), shout, listener('after', after)] });
  world.step(3);
  expect([before, after]).toEqual([
    [0, 1],
    [0, 1, 2],
  ]);
  expect(world.events(Ping)).toEqual({ count: 1, id: Int32Array.of(2), strength: Float32Array.of(2) });
});

test('`when` sees the events of its turn, and a skipped turn leaves no backlog', async () => {
  const heard = [];
  const when = (world) => world.events(Ping).id[0] % 3 === 0;
  const world = await worldOf({ events, systems: [listener('choosy', heard, { when })] }, { maxEvents: 2 });
  for (let id = 0; id < 10; id++) {
    world.emit(Ping({ id }));
    world.step();
  }
  expect(heard).toEqual([0, 3, 6, 9]);
});

test('a pause longer than the log can hold warns once, and does not end in an error', async () => {
  const warnings = captureWarnings();
  const [held, menu] = [[], []];
  const systems = [listener('held', held), listener('menu', menu, { whilePaused: true })];
  const world = await worldOf({ events, systems }, { maxEvents: 16 });
  world.paused = true;
  for (let id = 0; id < 100; id++) {
    world.emit(Ping({ id }));
    world.step();
  }
  world.paused = false;
  world.step();
  expect([menu.length, held.at(-1), warnings.length]).toEqual([100, 99, 1]);
});

test('too many events, an unlisted type and an uncalled one are refused by name', async () => {
  const world = await worldOf({ events }, { maxEvents: 1 });
  world.emit(Ping());
  expect(() => world.emit(Ping())).toThrow(shoalError('EVENT_LIMIT', /Ping.*"maxEvents"/));
  expect(() => world.emit(defineEvent('Stray')())).toThrow(shoalError('NOT_LISTED', /Stray.*"events"/));
  expect(() => world.emit(Ping)).toThrow(shoalError('INVALID_ARGUMENT', /Call its type/));
});

test('the limit is on one tick: a full tick of events fits in every tick, wherever they come from', async () => {
  const [before, after] = [[], []];
  const emit = (world, count) => Array.from({ length: count }, () => world.emit(Ping({ id: world.tick })));
  const shout = defineSerialSystem({ name: 'shout', run: (world) => void emit(world, world.tick % 2 ? 3 : 10) });
  const systems = [listener('before', before), shout, listener('after', after)];
  const world = await worldOf({ events, systems }, { maxEvents: 10 });
  for (let tick = 0; tick < 6; tick++) {
    emit(world, tick % 2 ? 7 : 0);
    world.load(world.save());
    world.step();
  }
  expect([before.length, after.length]).toEqual([57, 60]);
  emit(world, 1);
  expect(() => world.step()).toThrow(shoalError('EVENT_LIMIT'));
});

test('a pause loses no event while no more than the limit wait', async () => {
  const warnings = captureWarnings();
  const held = [];
  const world = await worldOf({ events, systems: [listener('held', held)] }, { maxEvents: 16 });
  world.paused = true;
  for (let id = 0; id < 32; id++) {
    world.emit(Ping({ id }));
    if (id < 16) world.step(2);
  }
  world.paused = false;
  world.step();
  expect([held, warnings]).toEqual([Array.from({ length: 32 }, (_, id) => id), []]);
});
