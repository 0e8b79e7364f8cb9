// Random World operations, legal and not, against a plain-object model. After each, everything that can be read must
// agree, which also shows that a refused call changed nothing. All numbers are small integers or binary fractions, so
// float32 holds them exactly.
import fc from 'fast-check';
import { childOf, createWorld, defineComponent, defineGame, definePrefab, defineSystem } from 'shoal-engine';
import { intField, NO_ENTITY, Transform, Velocity } from 'shoal-engine';
import { expect, test } from 'vitest';
import { Model, Refusal } from './model.ts';

const CAPACITY = 16;
const TICK_RATE = 64;

const Fuse = defineComponent('Fuse', { ticks: intField(2) });
const Marked = defineComponent('Marked');
const Cargo = defineComponent('Cargo', { weight: 7, crates: intField(1) });
// These put Cargo in the second word of the masks.
const padding = Array.from({ length: 32 }, (_, i) => defineComponent(`Padding${i}`));
const COMPONENTS = { Transform, Velocity, Fuse, Marked, Cargo };
const DEFAULTS = {
  Transform: { x: 0, y: 0, z: 0, rotation: 0, rotationX: 0, rotationY: 0, scaleX: 1, scaleY: 1, scaleZ: 1 },
  Velocity: { x: 0, y: 0, z: 0, spin: 0 },
  Fuse: { ticks: 2 },
  Marked: {},
  Cargo: { weight: 7, crates: 1 },
};

const Crate = definePrefab('Crate', { parts: [Transform({ x: 3 }), Cargo()] });
const Cart = definePrefab('Cart', {
  parts: [Transform()],
  children: { front: Crate, back: Crate(Transform({ x: -3 })) },
});

const burn = defineSystem({
  name: 'burn',
  writes: { fuse: Fuse },
  run(rows, { fuse }, tick) {
    for (const row of rows) if (--fuse.ticks[row] <= 0) tick.commands.destroy(tick.entityAt(row));
  },
});
const game = defineGame({ tickRate: TICK_RATE, systems: [burn], components: [Marked, ...padding, Cargo] });

const small = fc.integer({ min: -20, max: 20 });
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const part = fc.oneof(
  fc.tuple(fc.constant('Transform'), some({ x: small, y: small, scaleX: fc.constantFrom(1, -1) })),
  fc.tuple(fc.constant('Velocity'), some({ x: small, y: small })),
  fc.tuple(fc.constant('Fuse'), some({ ticks: fc.integer({ min: 1, max: 9 }) })),
  fc.tuple(fc.constant('Marked'), fc.constant({})),
  fc.tuple(fc.constant('Cargo'), some({ weight: small, crates: small })),
);
const parts = fc.array(part, { maxLength: 3 });
const name = fc.constantFrom(...Object.keys(COMPONENTS));
/** Stands for one of the handles that have been given out, mostly a live one. */
const entity = fc.record({ pick: fc.nat(), mayBeDead: fc.nat(7).map((n) => n === 7) });
const made = (list) => list.map(([name, values]) => COMPONENTS[name](values));

/** For each operation: how often, its arguments, and the call on the world. The model has a method of the same name. */
const OPERATIONS = {
  spawn: [6, [parts], (world, list) => [world.spawn(Transform(), ...made(list))]],
  spawnMany: [1, [fc.nat(5), parts], (world, count, list) => [...world.spawnMany(count, ...made(list))]],
  spawnChild: [3, [entity, parts], (world, parent, list) => [world.spawn(Transform(), childOf(parent), ...made(list))]],
  spawnCart: [
    1,
    [parts],
    (world, list) => {
      const cart = world.spawn(Cart(...made(list)));
      return [cart, world.childNamed(cart, 'front'), world.childNamed(cart, 'back')];
    },
  ],
  destroy: [2, [entity], (world, target) => world.destroy(target)],
  add: [3, [entity, parts], (world, target, list) => world.add(target, ...made(list))],
  remove: [2, [entity, name], (world, target, name) => world.remove(target, COMPONENTS[name])],
  set: [3, [entity, part], (world, target, [name, values]) => world.set(target, COMPONENTS[name], values)],
  setBadly: [1, [entity], (world, target) => world.set(target, Transform, { x: 99, y: 1e39 })],
  teleport: [1, [entity, small, small], (world, target, x, y) => world.teleport(target, { x, y })],
  addChild: [4, [entity, entity], (world, parent, child) => world.addChild(parent, child)],
  adopt: [
    4,
    [entity, entity, fc.boolean()],
    (world, parent, child, keepWorld) => world.adopt(parent, child, { keepWorld }),
  ],
  detach: [2, [entity, fc.boolean()], (world, child, keepWorld) => world.detach(child, { keepWorld })],
  removeChild: [1, [entity, entity], (world, parent, child) => world.removeChild(parent, child)],
  step: [3, [], (world) => world.step()],
  clear: [1, [fc.nat(3)], (world, chance) => void (chance === 0 && world.clear())],
  save: [1, [], (world) => void saves.set(world, world.save())],
  load: [1, [], (world) => void (saves.has(world) && world.load(saves.get(world)))],
};
const saves = new WeakMap();

const operation = fc.oneof(
  ...Object.entries(OPERATIONS).map(([name, [weight, parameters]]) => ({
    weight,
    arbitrary: fc.tuple(fc.constant(name), ...parameters),
  })),
);

function perform(world, model, [name, ...drawn]) {
  const values = drawn.map((value) => (value?.pick === undefined ? value : model.pick(value)));
  let spawned, code;
  try {
    spawned = OPERATIONS[name][2](world, ...values);
  } catch (error) {
    if (error.name !== 'ShoalError') throw error;
    code = error.code;
  }
  let expected;
  try {
    model.nextHandles = spawned ?? [];
    model[name](...values);
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    expected = refusal.code;
  }
  expect(code, name).toBe(expected);
  return code ?? 'done';
}

/** JSON makes no difference between 0 and −0, and is far quicker than `expect` over a million comparisons. */
function expectSame(actual, expected) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) expect(actual).toEqual(expected);
}

function compare(world, model) {
  expectSame([world.count, world.tick], [model.entities.size, model.tick]);
  expectSame([...model.handles].filter((handle) => world.isAlive(handle)).sort(), [...model.entities.keys()].sort());
  for (const [handle, { components, parent, children }] of model.entities) {
    for (const [name, type] of Object.entries(COMPONENTS)) {
      expectSame(world.has(handle, type) ? world.get(handle, type) : undefined, components[name]);
    }
    expectSame([world.parentOf(handle), [...world.childrenOf(handle)]], [parent ?? NO_ENTITY, children]);
    expectSame(world.entityAt(world.rowOf(handle)), handle);
    if (!components.Transform) continue;
    const [actual, expected] = [world.worldPosition(handle), model.worldPose(handle)];
    expectSame([actual.x, actual.y], [expected.x, expected.y]);
  }
  const rows = [...world.query({ all: [Transform], any: [Cargo, Marked], none: [Fuse] })];
  const matches = [...model.entities].filter(
    ([, { components: c }]) => c.Transform && (c.Cargo || c.Marked) && !c.Fuse,
  );
  expectSame(
    rows,
    matches.map(([handle]) => world.rowOf(handle)).sort((a, b) => a - b),
  );
}

test('random operations leave a world just as they leave a plain model of it', async () => {
  const outcomes = new Set();
  const property = fc.asyncProperty(fc.array(operation, { maxLength: 120, size: 'max' }), async (operations) => {
    const world = await createWorld(game, { capacity: CAPACITY });
    const model = new Model(CAPACITY, DEFAULTS, 1 / TICK_RATE);
    for (const next of [['spawn', []], ...operations]) {
      outcomes.add(perform(world, model, next));
      compare(world, model);
    }
    await world.dispose();
  });
  await fc.assert(property, { seed: Number(process.env.SHOAL_SEED ?? 1), numRuns: 200 });
  const refusals = ['CAPACITY', 'DEAD_ENTITY', 'INVALID_LINK', 'INVALID_VALUE', 'MISSING_COMPONENT'];
  expect([...outcomes].sort()).toEqual([...refusals, 'done']);
});
