import fc from 'fast-check';
import * as shoal from 'shoal-engine';
import { Camera, CameraLimits, CameraShake, CameraSnap, cameraEffects, childOf, Flash, flashes } from 'shoal-engine';
import { HealthBar, healthBars, Lifetime, lifetimes, SortByY, Sprite, Transform, ySorting } from 'shoal-engine';
import { Minimap, MinimapDot, minimaps, ScreenTransform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { shoalError, worldOf } from '../support/worlds.ts';
import { openLead } from './support.ts';

const Health = shoal.defineComponent('Health', { points: 100, hearts: shoal.intField(3), by: shoal.entityField() });
/** Listed first, this pushes the plugins' bits out of the first word of a mask. */
const crowding = {
  ...shoal.definePlugin({ name: 'crowding' }),
  isFeature: true,
  components: Array.from({ length: 20 }, (_, i) => shoal.defineComponent(`Tag${i}`)),
};

test.each([0.05, 1, 120])('a lifetime of %f seconds ends after exactly that many ticks', async (seconds) => {
  const world = await worldOf({ plugins: [crowding, lifetimes] }, { capacity: 8 });
  const [mortal, other] = [world.spawn(Transform(), Lifetime({ seconds })), world.spawn(Transform())];
  const child = world.spawn(Transform(), childOf(mortal));
  for (let tick = 1; tick < Math.round(seconds * 60); tick++) world.step();
  expect(world.rowOf(mortal)).toBe(0);
  world.step();
  expect([mortal, child, other].map((entity) => world.rowOf(entity))).toEqual([-1, -1, 1]);
});

test('a fade dims an entity, its children and its bar, and leaves Sprite.alpha alone', async () => {
  const { world, sprites } = await openLead({ plugins: [crowding, lifetimes, healthBars(Health, 'points')] });
  const parts = [Sprite({ alpha: 0.8 }), Lifetime({ seconds: 1, fade: 0.5 }), Health(), HealthBar()];
  const entity = world.spawn(Transform(), ...parts);
  world.spawn(Transform(), Sprite(), childOf(entity));
  world.spawn(Transform(), Sprite(), Lifetime({ seconds: 1 }));
  expect(sprites(30).map(({ alpha }) => alpha)).toEqual([204, 255, 255, 255]);
  expect(sprites(18).map(({ alpha }) => alpha)).toEqual([82, 102, 255, 102]);
  expect(world.get(entity, Sprite).alpha).toBeCloseTo(0.8);
});

test('a flash lasts its time in frames, can be set again, and waits while the world is paused', async () => {
  const { world, sprites } = await openLead({ plugins: [crowding, flashes] });
  const entity = world.spawn(Transform(), Sprite({ tint: 5 }), Flash({ seconds: 0.05 }));
  expect([0, 1, 1, 1].map((ticks) => sprites(ticks)[0].tint)).toEqual([0xffffff, 0xffffff, 0xffffff, 5]);
  world.add(entity, Flash({ tint: 9 }));
  world.paused = true;
  expect(sprites(20)[0].tint).toBe(9);
});

test.each(['down', 'up'])('with y %s, sprites and bars are in the order that a plain sort gives', async (yAxis) => {
  const plugins = [crowding, ySorting, healthBars(Health, 'points')];
  const { lead, world, sprites } = await openLead({ plugins }, { capacity: 10_000, view: { yAxis } });
  const group = fc.record({
    count: fc.oneof({ arbitrary: fc.integer({ min: 1, max: 5 }), weight: 9 }, fc.integer({ min: 1000, max: 3000 })),
    zIndex: fc.constantFrom(0, 0, 1, -2.5),
    offset: fc.constantFrom(0, 0, 7, undefined),
    barred: fc.boolean(),
  });
  const property = fc.property(fc.array(group, { minLength: 20, maxLength: 60 }), (groups) => {
    const all = groups.flatMap((each) => Array(each.count).fill(each)).slice(0, 10_000);
    const own = all.map((each, row) => ({ ...each, tint: row, y: ((row * 37) % 601) / 4 - 75 }));
    lead.reset({});
    for (const { y, zIndex, tint, offset, barred } of own) {
      const entity = world.spawn(Transform({ y }), Sprite({ zIndex, tint }), Health());
      if (offset !== undefined) world.add(entity, SortByY({ offset }));
      if (barred) world.add(entity, HealthBar({ tint: 100_000 + tint }));
    }
    const bars = own.filter(({ barred }) => barred).map((each) => ({ ...each, tint: 100_000 + each.tint }));
    const feet = ({ y, offset }) => (offset === undefined ? -1e9 : (y + offset) * (yAxis === 'up' ? -1 : 1));
    const expected = [...own, ...bars].sort((a, b) => a.zIndex - b.zIndex || feet(a) - feet(b));
    expect(
      sprites()
        .map(({ tint }) => tint)
        .join(),
    ).toBe(expected.map(({ tint }) => tint).join());
  });
  fc.assert(property, { seed: 3, numRuns: 8, endOnFailure: true });
});

test('a child is sorted by the y of its parent', async () => {
  const { world, sprites } = await openLead({ plugins: [ySorting] });
  const knight = world.spawn(Transform({ y: 10 }), Sprite({ tint: 1 }), SortByY());
  world.spawn(Transform({ y: -50 }), Sprite({ tint: 2 }), childOf(knight));
  world.spawn(Transform({ y: 0 }), Sprite({ tint: 3 }), SortByY());
  expect(sprites().map(({ tint }) => tint)).toEqual([3, 1, 2]);
});

test('a bar shows a share of its field, and glides unless its entity has jumped', async () => {
  const { world, sprites } = await openLead({ plugins: [healthBars(Health, 'hearts')] });
  const bar = HealthBar({ max: 4, width: 40, above: 10, hideWhenFull: true });
  const entity = world.spawn(Transform({ rotation: 1, scaleX: 3 }), Health(), bar);
  world.spawn(Transform(), bar);
  world.spawn(Transform({ x: 900 }), Health(), bar);
  expect(sprites()).toMatchObject([{ x: 0, y: -10, width: 40, fullness: expect.closeTo(0.75, 3), glides: false }]);
  world.set(entity, Transform, { x: 5 });
  world.set(entity, Health, { hearts: -2 });
  expect(sprites(1)).toMatchObject([{ x: 5, width: 40, fullness: 0, glides: true }]);
  world.teleport(entity, { x: 50, y: 0 });
  expect(sprites(1)).toMatchObject([{ x: 50, glides: false }]);
  world.set(entity, Health, { hearts: 9 });
  expect(sprites(1)).toEqual([]);
});

test('healthBars refuses what is not a number of a component', () => {
  expect(() => healthBars('Health', 'points')).toThrow(shoalError('INVALID_ARGUMENT', /a component/));
  expect(() => healthBars(Health, 'hp')).toThrow(shoalError('UNKNOWN_FIELD', /points, hearts/));
  expect(() => healthBars(Health, 'by')).toThrow(shoalError('INVALID_ARGUMENT', /a number/));
});

test('a camera with CameraSnap is on its target from the first frame, and trails it after that', async () => {
  const { world, shot } = await openLead({ plugins: [cameraEffects] });
  const hero = world.spawn(Transform({ x: 1000, y: 500 }));
  const camera = world.spawn(Camera({ follow: hero, smoothing: 1 }), CameraSnap());
  expect(shot()).toMatchObject({ x: 1000, y: 500 });
  expect(shot(1)).toMatchObject({ x: 1000, y: 500, from: { x: 1000 } });
  world.teleport(hero, { x: 2000, y: 500 });
  expect(shot(1).x).toBeCloseTo(1000 + 1000 / 61, 2);
  world.add(camera, CameraSnap());
  expect(shot(1)).toMatchObject({ x: 2000, from: { x: 2000 } });
});

test('limits keep the edges of the view inside, and centre a view that is larger', async () => {
  const { world, shot } = await openLead({ plugins: [cameraEffects] });
  const camera = world.spawn(Camera({ zoom: 2 }), CameraLimits({ minX: 0, maxX: 400, maxY: -100 }));
  expect(shot()).toMatchObject({ x: 50, y: -150 });
  world.set(camera, Transform, { x: 900, y: -5000 });
  expect(shot()).toMatchObject({ x: 350, y: -5000 });
  world.set(camera, Camera, { zoom: 0.25 });
  expect(shot().x).toBe(200);
});

test('a shake at the limits moves the view only inward', async () => {
  const { world, shot } = await openLead({ plugins: [cameraEffects] });
  world.spawn(Camera(), CameraLimits({ minX: 0 }), CameraShake({ strength: 40 }));
  const path = Array.from({ length: 15 }, () => shot(1).x);
  expect([Math.min(...path), Math.max(...path) > 110]).toEqual([100, true]);
});

test("a smoothed view glides on in every tick once it has the next room's limits, and never jumps when they widen", async () => {
  const { world, shot } = await openLead({ plugins: [cameraEffects] });
  const follow = world.spawn(Transform({ x: 390 }));
  const camera = world.spawn(Camera({ follow, smoothing: 0.5 }), CameraSnap(), CameraLimits({ minX: 0, maxX: 400 }));
  expect(shot(5).x).toBe(300);
  world.set(camera, CameraLimits, { maxX: 800 });
  expect(shot(1).x).toBeCloseTo(300 + 90 / 31);

  world.teleport(follow, { x: 600, y: 0 });
  world.set(camera, CameraLimits, { minX: 400 });
  expect(shot(1).x).toBe(500);
  for (let ticks = 1; ticks < 20; ticks++) expect(shot(1).x).toBeCloseTo(600 - 100 * (30 / 31) ** ticks);
});

test('a shake swings both ways within its falling strength, ends, and does not move the camera', async () => {
  const { world, shot } = await openLead({ plugins: [cameraEffects] });
  const camera = world.spawn(Camera({ zoom: 2 }), CameraShake({ strength: 20, seconds: 0.5 }));
  const shots = Array.from({ length: 32 }, () => shot(1));
  for (const axis of ['x', 'y']) {
    const path = shots.map((each) => each[axis]);
    path.forEach((at, tick) =>
      expect(Math.abs(at)).toBeLessThanOrEqual(Math.max(10 * (1 - (tick + 1) / 30), 0) + 1e-4),
    );
    expect(Math.min(Math.max(...path), -Math.min(...path))).toBeGreaterThan(3);
  }
  expect(world.get(camera, Transform)).toMatchObject({ x: 0, y: 0 });
});

test('a minimap’s outline of the view lies over the plain dots, whatever their rows', async () => {
  const { world, sprites } = await openLead({ plugins: [minimaps] }, { capacity: 20_000 });
  world.spawn(Transform(), MinimapDot({ tint: 1 }));
  world.spawn(ScreenTransform({ x: 60, y: 60 }), Sprite({ width: 100, tint: 7 }), Minimap({ viewTint: 9 }));
  world.spawnMany(17_000, Transform());
  world.spawn(Transform(), MinimapDot({ tint: 3, zIndex: 1 }));
  world.spawn(Transform(), MinimapDot({ tint: 2 }));
  expect(sprites().map(({ tint }) => tint)).toEqual([7, 1, 2, 9, 3]);
});

test('a minimap follows an entity, leaves out what is beyond its edge, and hides with its sprite', async () => {
  const { world, sprites } = await openLead({ plugins: [minimaps] }, { view: { yAxis: 'up' } });
  const hero = world.spawn(Transform({ x: 5000, y: 0 }), MinimapDot({ tint: 1, zIndex: 1 }));
  world.spawn(Transform({ x: 5100, y: 200 }), MinimapDot({ tint: 2 }));
  world.spawn(Transform({ x: 5600 }), MinimapDot({ tint: 3 }));
  const panel = [ScreenTransform({ x: 60, y: 60 }), Sprite({ width: 100, tint: 7 })];
  const map = world.spawn(...panel, Minimap({ follow: hero, zoom: 0.1 }));
  expect(sprites()).toMatchObject([{ tint: 7 }, { tint: 2, x: 70, y: 40 }, { tint: 1, x: 60, y: 60 }]);
  world.set(map, Sprite, { alpha: 0 });
  expect(sprites()).toEqual([]);
});
