import fc from 'fast-check';
import { childOf, collision, defineSerialSystem, defineSystem, hierarchy, movement } from 'shoal-engine';
import { Child, Transform, Velocity, WorldTransform } from 'shoal-engine';
import { Object3D } from 'three';
import { describe, expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';

// pixi reads `navigator` as it loads, and Node 20 has none.
globalThis.navigator ??= { userAgent: '' };
const { Container } = await import('pixi.js');

const evenly = (low, high) => fc.noBias(fc.nat()).map((n) => Math.fround(low + (n / 2 ** 31) * (high - low)));
const [place, angle] = [evenly(-50, 50), evenly(-20, 20)];
const scale = fc.oneof(evenly(0.5, 1.5), evenly(-1.5, -0.5));
const pose = fc.record({
  ...{ x: place, y: place, z: place, rotation: angle, rotationX: angle, rotationY: angle },
  ...{ scaleX: scale, scaleY: scale, scaleZ: scale },
});
/** Each node's parent is an earlier node, and `order` shuffles them over the rows. */
const forests = fc.array(fc.record({ pose, parent: fc.nat(), order: fc.nat() }), {
  minLength: 2,
  maxLength: 30,
  size: 'max',
});

function plant(world, nodes) {
  world.reset();
  const entities = [];
  for (const node of [...nodes].sort((a, b) => a.order - b.order)) {
    entities[nodes.indexOf(node)] = world.spawn(Transform(node.pose));
  }
  const parents = nodes.map((node, i) => (i === 1 ? 0 : (node.parent % (i + 1)) - 1));
  parents.forEach((parent, i) => parent >= 0 && world.addChild(entities[parent], entities[i]));
  return { entities, parents };
}

/** Straight from the columns, since `get` would compose it afresh. */
function composed(world, entity, fields = Object.keys(WorldTransform.fields)) {
  return fields.map((field) => world.columns(WorldTransform)[field][world.rowOf(entity)]);
}

function expectNear(actual, expected, tolerance = 2e-5) {
  const error = Math.max(...actual.map((value, i) => Math.abs(value - expected[i])));
  expect(error).toBeLessThan(tolerance * Math.max(50, ...expected.map(Math.abs)));
}

const twins = {
  2: {
    make: ({ x, y, rotation, scaleX, scaleY }) => new Container({ x, y, rotation, scale: { x: scaleX, y: scaleY } }),
    link: (parent, child) => parent.addChild(child),
    matrixOf(container) {
      const { a, b, c, d, tx, ty } = container.getGlobalTransform();
      return [tx, ty, 0, a, b, 0, c, d, 0, 0, 0, 1];
    },
  },
  3: {
    make(values) {
      const object = new Object3D();
      object.position.set(values.x, values.y, values.z);
      object.rotation.set(values.rotationX, values.rotationY, values.rotation);
      object.scale.set(values.scaleX, values.scaleY, values.scaleZ);
      return object;
    },
    link: (parent, child) => parent.add(child),
    matrixOf(object) {
      object.updateWorldMatrix(true, false);
      return [12, 13, 14, 0, 1, 2, 4, 5, 6, 8, 9, 10].map((i) => object.matrixWorld.elements[i]);
    },
  },
};

describe.each([2, 3])('in %i dimensions', (dimensions) => {
  test(`random trees compose as in ${dimensions === 2 ? 'pixi' : 'three.js'}`, async () => {
    const world = await worldOf({ dimensions });
    const { make, link, matrixOf } = twins[dimensions];
    const holds = (nodes) => {
      const { entities, parents } = plant(world, nodes);
      const objects = nodes.map((node) => make(node.pose));
      parents.forEach((parent, i) => parent >= 0 && link(objects[parent], objects[i]));
      const linked = entities.filter((entity) => world.has(entity, WorldTransform));
      const whenLinked = linked.map((entity) => composed(world, entity));
      world.step();
      expect(linked.map((entity) => composed(world, entity))).toEqual(whenLinked);
      linked.forEach((entity, i) => {
        const expected = matrixOf(objects[entities.indexOf(entity)]);
        expectNear(whenLinked[i].slice(0, 3), expected.slice(0, 3));
        expectNear(whenLinked[i].slice(3), expected.slice(3), 1e-6);
      });
    };
    fc.assert(fc.property(forests, holds), { seed: 1, numRuns: 60 });
  });

  test('keepWorld keeps the position, the x axis and the volume under any new parent', async () => {
    const world = await worldOf({ dimensions });
    const volumeOf = ({ xx, xy, xz, yx, yy, yz, zx, zy, zz }) =>
      xx * (yy * zz - yz * zy) + xy * (yz * zx - yx * zz) + xz * (yx * zy - yy * zx);
    const holds = (a, b, own, detaches) => {
      world.reset();
      const [from, to] = [a, b].map((values) => world.spawn(Transform(values)));
      const entity = world.spawn(Transform(own), childOf(from));
      world.spawn(childOf(entity));
      const before = world.get(entity, WorldTransform);
      if (detaches) world.detach(entity, { keepWorld: true });
      else world.adopt(to, entity, { keepWorld: true });
      const after = world.get(entity, WorldTransform);
      const [is, was] = [after, before].map((matrix) => Object.values(matrix));
      if (detaches) expect(is.slice(0, 3)).toEqual(was.slice(0, 3));
      expectNear(is.slice(0, 3), was.slice(0, 3));
      expectNear([...is.slice(3, 6), volumeOf(after)], [...was.slice(3, 6), volumeOf(before)], 1e-6);
    };
    fc.assert(fc.property(pose, pose, pose, fc.boolean(), holds), { seed: 1, numRuns: 200 });
  });
});

test.each([
  ['one wide tree', () => 0],
  ['a deep chain', (i) => i - 1],
  ['a bushy tree', (i) => (i - 1) >> 2],
])('%s scattered over many chunks composes exactly, on three threads', async (_, parentOf) => {
  const count = 30_000;
  const world = await worldOf({}, { capacity: count, threads: 3 });
  const entities = [...world.spawnMany(count, Transform(), Velocity({ x: 60 }))];
  const shuffled = entities.map((_, i) => entities[(i * 7919 + 12_345) % count]);
  const depths = [1];
  for (let i = count - 1; i > 0; i--) world.addChild(shuffled[parentOf(i)], shuffled[i]);
  for (let i = 1; i < count; i++) depths[i] = depths[parentOf(i)] + 1;
  world.step(2);
  const { x } = world.columns(WorldTransform);
  expect(shuffled.filter((entity, i) => x[world.rowOf(entity)] !== 2 * depths[i])).toEqual([]);
});

test('a root scaled (2, 1) with a child turned π/2 puts a grandchild at (10, 0) at (0, 10)', async () => {
  const world = await worldOf();
  const root = world.spawn(Transform({ scaleX: 2 }));
  const child = world.spawn(Transform({ rotation: Math.PI / 2 }), childOf(root));
  const grandchild = world.spawn(Transform({ x: 10 }), childOf(child));
  expectNear(composed(world, grandchild, ['x', 'y']), [0, 10], 1e-7);
});

test('an entity with no Transform passes its parent on, whatever its row last held', async () => {
  const world = await worldOf();
  const middle = world.spawn(Transform({ x: 100, scaleX: 7 }), childOf(world.spawn(Transform({ x: 1 }))));
  const leaf = world.spawn(Transform({ x: 2 }), childOf(middle));
  world.remove(middle, Transform);
  world.step();
  expect(composed(world, leaf, ['x'])).toEqual([3]);
});

describe('a child at offset 5 of a parent moved to 10', () => {
  const movers = {
    set: (order) =>
      defineSerialSystem({ name: 'move', ...order, run: (w) => w.set(w.entityAt(0), Transform, { x: 10 }) }),
    'a raw write': (order) =>
      defineSerialSystem({ name: 'move', ...order, run: (world) => void (world.columns(Transform).x[0] = 10) }),
    'a parallel system': (order) =>
      defineSystem({
        name: 'move',
        ...order,
        writes: { transform: Transform },
        without: [Child],
        run: (rows, { transform }) => void (transform.x[rows[0]] = 10),
      }),
  };
  const orders = [
    [{ before: [movement] }, 15],
    [{ after: [hierarchy], before: [collision] }, 15],
    [{ after: [collision] }, 5],
  ];

  test.each(Object.keys(movers))('by %s is at 15 in that tick, wherever the system runs', async (how) => {
    for (const [order, atCollision] of orders) {
      let seen;
      const look = defineSystem({
        name: 'look',
        after: [collision],
        with: [Child],
        run: (rows, _, tick) => void (seen = tick.worldX(rows[0])),
      });
      const world = await worldOf({ systems: [look, movers[how](order)] });
      const child = world.spawn(Transform({ x: 5 }), childOf(world.spawn(Transform())));
      world.step();
      expect([seen, ...composed(world, child, ['x'])]).toEqual([atCollision, 15]);
    }
  });
});

test('composing between ticks changes neither the hash nor what a later tick reads', async () => {
  const copy = defineSystem({
    name: 'copy',
    with: [Child],
    writes: { velocity: Velocity },
    run(rows, { velocity }, tick) {
      for (const row of rows) velocity.y[row] = tick.worldX(row);
    },
  });
  const histories = [];
  for (const looks of [false, true]) {
    const world = await worldOf({ systems: [copy] });
    const parent = world.spawn(Transform());
    const child = world.spawn(Transform({ x: 5 }), Velocity(), childOf(parent));
    const history = [];
    for (const move of [() => world.set(parent, Transform, { x: 10 }), () => (world.columns(Transform).x[0] = 20)]) {
      move();
      if (looks) world.simulation.freshness.refreshAll();
      if (looks) expect(composed(world, child, ['x'])).toEqual([world.get(parent, Transform).x + 5]);
      history.push(world.hash());
      world.step();
      history.push(world.hash(), world.get(child, Velocity).y);
    }
    histories.push(history);
  }
  expect(histories[1]).toEqual(histories[0]);
  expect([histories[0][2], histories[0][5]]).toEqual([15, 25]);
});

test('a world with no links never runs the kernel', async () => {
  const world = await worldOf();
  const [parent, child] = world.spawnMany(2, Transform(), Velocity());
  expect(JSON.stringify(world.profile())).not.toContain('composeChunk');
  world.addChild(parent, child);
  world.step();
  expect(JSON.stringify(world.profile())).toContain('composeChunk');
});

test('worldPosition is right after any edit, whatever was asked before it', async () => {
  const world = await worldOf({}, { capacity: 200 });
  const property = fc.property(
    fc.array(fc.tuple(fc.nat(5), fc.nat(), fc.nat()), { size: 'max', maxLength: 40 }),
    (edits) => {
      world.reset();
      // Longer than the stretch that a new link composes at once.
      for (let i = 0, last; i < 150; i++)
        last = world.spawn(Transform({ x: 1 }), Velocity({ x: 60 }), ...(last ? [childOf(last)] : []));
      const sumAbove = (entity) => (entity ? world.get(entity, Transform).x + sumAbove(world.parentOf(entity)) : 0);
      const isBelow = (entity, root) => entity === root || (entity !== 0 && isBelow(world.parentOf(entity), root));
      for (const [kind, ...picks] of edits) {
        const rows = world.query();
        const [a, b] = picks.map((pick) => world.entityAt(rows[pick % rows.length]));
        if (kind === 0) world.set(a, Transform, { x: picks[1] % 9 });
        if (kind === 1 && !isBelow(a, b)) world.adopt(a, b);
        if (kind === 1 && isBelow(a, b)) expect(() => world.adopt(a, b)).toThrow(/loop/);
        if (kind === 2) world.detach(a);
        if (kind === 3) world.step();
        if (kind === 4) world.spawn(Transform({ x: 2 }), childOf(a));
        if (kind === 5 && world.parentOf(a)) world.destroy(a);
        for (const entity of [b, world.entityAt(rows.at(-1))].filter((each) => world.isAlive(each))) {
          expect(world.worldPosition(entity).x).toBe(sumAbove(entity));
        }
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
