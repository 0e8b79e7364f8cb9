import { Child, childOf, defineSystem, NO_ENTITY, Parent, ScreenTransform, Static } from 'shoal-engine';
import { Transform, WorldTransform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { captureWarnings, shoalError, worldOf } from '../support/worlds.ts';

function expectRefusal(world, attempt, error) {
  const before = world.hash();
  expect(attempt).toThrow(error);
  expect(world.hash()).toBe(before);
}

const linksOf = (world, entity) => [Parent, Child, WorldTransform].filter((each) => world.has(entity, each));

test('three addChild calls give three children in that order, and any of them can leave', async () => {
  const world = await worldOf();
  for (const leaver of [0, 1, 2]) {
    const [parent, late, ...children] = world.spawnMany(5, Transform());
    for (const child of children) world.addChild(parent, child);
    expect(world.childrenOf(parent)).toEqual(children);
    const [left] = children.splice(leaver, 1);
    world.detach(left);
    world.addChild(parent, late);
    expect(world.childrenOf(parent)).toEqual([...children, late]);
    expect(world.get(children[1], Child)).toEqual({ parent, previousSibling: children[0], nextSibling: late });
    expect(world.get(parent, Parent)).toEqual({ firstChild: children[0], lastChild: late });
    expect([world.isAlive(left), world.parentOf(left)]).toEqual([true, NO_ENTITY]);
  }
});

test('the link components come and go as they are needed, and cannot be written', async () => {
  const world = await worldOf();
  const [parent, child] = world.spawnMany(2, Transform());
  world.addChild(parent, child);
  expect(linksOf(world, parent)).toEqual([Parent, WorldTransform]);
  expect(linksOf(world, child)).toEqual([Child, WorldTransform]);
  expectRefusal(world, () => world.set(child, Child, { parent: child }), shoalError('READ_ONLY'));
  expectRefusal(world, () => world.remove(child, WorldTransform), shoalError('READ_ONLY'));
  expectRefusal(world, () => world.spawn(Parent()), shoalError('READ_ONLY'));
  world.detach(child);
  expect([...linksOf(world, parent), ...linksOf(world, child)]).toEqual([]);
});

test('addChild needs a root, and adopt moves a child with its local values', async () => {
  const world = await worldOf();
  const [first, second] = [100, 200].map((x) => world.spawn(Transform({ x })));
  const child = world.spawn(Transform({ x: 5 }), childOf(first));
  expectRefusal(world, () => world.addChild(second, child), shoalError('INVALID_LINK', /adopt/));
  expectRefusal(world, () => world.add(child, Transform(), childOf(second)), shoalError('INVALID_LINK', /adopt/));
  world.adopt(second, child);
  expect([world.childrenOf(first), world.parentOf(child)]).toEqual([[], second]);
  expect(world.worldPosition(child)).toEqual({ x: 205, y: 0, z: 0 });
});

test('removeChild and destroy take the subtree and nothing else', async () => {
  const world = await worldOf();
  const root = world.spawn();
  const [a, b] = world.spawnMany(2, childOf(root));
  for (const child of world.spawnMany(3, childOf(a))) world.spawnMany(2, childOf(child));
  world.spawn(childOf(b));
  expectRefusal(world, () => world.removeChild(b, a), shoalError('INVALID_LINK', /not a child/));
  world.removeChild(root, a);
  expect([world.count, world.childrenOf(root)]).toEqual([3, [b]]);
  world.destroy(root);
  expect(world.count).toBe(0);
});

test('a loop, a dead entity and a misspelt option are refused', async () => {
  const world = await worldOf();
  const [top, dead] = world.spawnMany(2);
  const bottom = world.spawn(childOf(world.spawn(childOf(top))));
  world.destroy(dead);
  expectRefusal(world, () => world.addChild(bottom, top), shoalError('INVALID_LINK', /loop/));
  expectRefusal(world, () => world.adopt(bottom, bottom), shoalError('INVALID_LINK', /loop/));
  expectRefusal(world, () => world.add(top, Transform(), childOf(bottom)), shoalError('INVALID_LINK', /loop/));
  expectRefusal(world, () => world.addChild(top, dead), shoalError('DEAD_ENTITY'));
  expectRefusal(world, () => world.spawn(childOf(dead)), shoalError('DEAD_ENTITY'));
  expectRefusal(world, () => world.detach(bottom, { keepworld: true }), shoalError('INVALID_ARGUMENT', /keepWorld/));
});

test('a chain 10,000 deep composes and is destroyed', async () => {
  const world = await worldOf({}, { capacity: 10_000 });
  const root = world.spawn(Transform({ x: 1 }));
  let tip = root;
  while (world.count < 10_000) tip = world.spawn(Transform({ x: 1 }), childOf(tip));
  world.set(root, Transform, { y: 7 });
  expect(world.worldPosition(tip)).toEqual({ x: 10_000, y: 7, z: 0 });
  world.set(root, Transform, { y: 8 });
  world.step();
  expect(world.columns(WorldTransform).y[world.rowOf(tip)]).toBe(8);
  world.destroy(root);
  expect(world.count).toBe(0);
});

test('a Static never ends up under a parent that is not static', async () => {
  const world = await worldOf();
  const [loose, wall] = [world.spawn(), world.spawn(Static())];
  const [rider, brick] = [world.spawn(childOf(loose)), world.spawn(Static(), childOf(wall))];
  const refusal = shoalError('INVALID_LINK', /Static/);
  expectRefusal(world, () => world.addChild(loose, wall), refusal);
  expectRefusal(world, () => world.adopt(loose, brick), refusal);
  expectRefusal(world, () => world.spawn(Static(), childOf(loose)), refusal);
  expectRefusal(world, () => world.add(rider, Static()), refusal);
  expectRefusal(world, () => world.remove(wall, Static), refusal);
});

test('an entity on the screen can be a child or a parent, and never has a WorldTransform', async () => {
  const world = await worldOf();
  const ship = world.spawn(Transform({ x: 50 }));
  const bar = world.spawn(ScreenTransform(), childOf(ship));
  const pip = world.spawn(ScreenTransform(), childOf(bar));
  const marker = world.spawn(Transform({ x: 3 }), childOf(bar));
  world.step();
  expect([linksOf(world, bar), linksOf(world, pip)]).toEqual([[Parent, Child], [Child]]);
  expect(world.worldPosition(marker).x).toBe(3);
  expectRefusal(world, () => world.add(ship, ScreenTransform()), shoalError('INVALID_LINK', /WorldTransform/));
  world.remove(bar, ScreenTransform);
  expect(world.columns(WorldTransform).x[world.rowOf(marker)]).toBe(53);
  world.destroy(ship);
  expect(world.count).toBe(0);
});

test.each([
  [-1, 1],
  [1, -1],
  [-2, -3],
])('detaching with keepWorld from a parent scaled (%i, %i) gives that scale and no turn', async (scaleX, scaleY) => {
  const world = await worldOf();
  const child = world.spawn(Transform({ x: 5, z: 9 }), childOf(world.spawn(Transform({ scaleX, scaleY }))));
  world.detach(child, { keepWorld: true });
  expect(world.get(child, Transform)).toMatchObject({ x: 5 * scaleX, y: 0, z: 9, scaleX, scaleY, rotation: 0 });
});

test("keepWorld refuses a parent of scale 0, but keeps a child's own", async () => {
  const world = await worldOf();
  const [flat, turned] = [world.spawn(Transform({ scaleY: 0 })), world.spawn(Transform({ rotation: 1 }))];
  const [inside, outside] = [world.spawn(Transform(), childOf(flat)), world.spawn(Transform({ scaleX: 0 }))];
  const refusal = shoalError('INVALID_LINK', /scale of 0/);
  expectRefusal(world, () => world.adopt(flat, outside, { keepWorld: true }), refusal);
  expectRefusal(world, () => world.detach(inside, { keepWorld: true }), refusal);
  world.adopt(turned, outside, { keepWorld: true });
  expect(world.get(outside, Transform)).toMatchObject({ scaleX: 0, scaleY: 1, rotation: -1 });
});

test('distanceTo and lookAt work in world space', async () => {
  const world = await worldOf();
  const hull = world.spawn(Transform({ x: 10, rotation: Math.PI / 2, scaleX: 2, scaleY: -3 }));
  const turret = world.spawn(Transform({ x: 2 }), childOf(hull));
  const target = world.spawn(Transform({ x: 13, y: 8, z: 99 }));
  expect(world.distanceTo(turret, target)).toBeCloseTo(5, 5);
  world.lookAt(turret, 13, 8);
  const { xx, xy } = world.get(turret, WorldTransform);
  expect(Math.atan2(xy, xx)).toBeCloseTo(Math.atan2(4, 3), 5);
  world.lookAt(target, 13, 0);
  world.lookAt(target, 13, 8);
  expect(world.get(target, Transform).rotation).toBeCloseTo(-Math.PI / 2, 6);
  expectRefusal(world, () => world.lookAt(target, NaN, 0), shoalError('INVALID_ARGUMENT'));
});

/** Runs `queue(commands, entity)` once, for a root at x = 100. */
async function afterCommands(queue) {
  const run = (rows, _, tick) => queue(tick.commands, tick.entityAt(rows[0]));
  const world = await worldOf({ systems: [defineSystem({ name: 'queue', run })] });
  const root = world.spawn(Transform({ x: 100 }));
  world.step();
  return { world, root };
}

test('commands link, move, detach and remove entities by their provisional handles', async () => {
  const { world, root } = await afterCommands((commands, root) => {
    const [arm, hand, loose, doomed] = [1, 2, 3, 4].map((x) => commands.spawn(Transform({ x })));
    commands.addChild(root, arm);
    commands.adopt(arm, hand, { keepWorld: true });
    commands.add(loose, childOf(arm));
    commands.detach(loose, { keepWorld: true });
    commands.addChild(hand, doomed);
    commands.spawn(childOf(doomed));
    commands.removeChild(hand, doomed);
    commands.spawn(Transform(), childOf(doomed));
    commands.adopt(doomed, arm);
  });
  const entities = [...world.query()].map((row) => world.entityAt(row));
  expect(entities.map((entity) => world.worldPosition(entity).x)).toEqual([100, 101, 2, 104]);
  expect(entities.map((entity) => world.parentOf(entity))).toEqual([NO_ENTITY, root, entities[1], NO_ENTITY]);
});

test('a queued link that breaks a rule is dropped with one warning, and later commands still apply', async () => {
  const warnings = captureWarnings();
  const { world, root } = await afterCommands((commands, root) => {
    commands.addChild(commands.spawn(childOf(root)), root);
    commands.destroy(commands.spawn(Static(), childOf(root)));
    commands.set(root, Transform, { x: 1 });
  });
  expect([world.count, world.parentOf(root), world.get(root, Transform).x]).toEqual([2, NO_ENTITY, 1]);
  expect(warnings).toEqual([expect.stringMatching(/dropped.*loop/)]);
});
