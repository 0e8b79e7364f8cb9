import { Animation, Camera, ScrollingBackground, Sprite, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { worldOf } from '../support/worlds.ts';

const frames = { tile: { width: 50, height: 20 }, blast: { width: 8, height: 8, count: 4 } };

test.each([
  [{ speed: 250 * 60 }, -50],
  [{ speed: -250 * 60 }, -50],
  [{ speed: -60 }, -99],
  [{ speed: 100 * 60 }, 0],
  [{ speed: 1e6 * 60 + 30 * 60 }, -30],
  [{ speed: 250 * 60, repeat: false }, -250],
  [{ speed: 70 * 60, horizontal: false }, -10],
])('a background of 100 × 60 with %j has the offset %d after a tick, and keeps its base', async (scrolling, offset) => {
  const world = await worldOf({ frames });
  const base = { x: 7, y: 9, scaleX: -2, scaleY: 3 };
  const layer = world.spawn(Transform(base), Sprite({ frame: 'tile' }), ScrollingBackground(scrolling));
  world.step();
  const found = world.get(layer, ScrollingBackground).offset;
  // A whole period may round to just short of one, which looks the same.
  expect(offset === 0 && found < -99 ? found + 100 : found).toBeCloseTo(offset, 0);
  expect(world.get(layer, Transform)).toMatchObject(base);
});

test('a repeating offset stays above minus its period and at most 0', async () => {
  const world = await worldOf({ frames });
  const speeds = [1e-9, 0.1, 59.9, 3000, 12_345.678, 1e20].flatMap((speed) => [speed, -speed]);
  for (const speed of speeds) world.spawn(Transform(), Sprite({ frame: 'tile' }), ScrollingBackground({ speed }));
  const offsets = world.columns(ScrollingBackground).offset.subarray(0, speeds.length);
  for (let tick = 0; tick < 300; tick++) {
    world.step();
    expect(offsets.filter((offset) => !(offset > -50 && offset <= 0))).toHaveLength(0);
  }
});

test('an animation loops either way, stays on its last cell, or destroys its entity', async () => {
  const world = await worldOf({ frames, tickRate: 8 });
  const [forward, backward, once, brief] = [{}, { fps: -8 }, { loop: false }, { destroy: true }].map((animation) =>
    world.spawn(Sprite({ frame: 'blast' }), Animation({ fps: 8, ...animation })),
  );
  world.step(3);
  expect(world.isAlive(brief)).toBe(true);
  world.step();
  expect(world.isAlive(brief)).toBe(false);
  world.step();
  expect([forward, backward, once].map((entity) => world.get(entity, Animation).cell)).toEqual([1, 3, 3]);
});

test('a camera reaches what it follows at once, or trails it, and stays when that dies', async () => {
  const world = await worldOf();
  const target = world.spawn(Transform({ x: 100, y: -40 }));
  const [tight, loose] = [0, 0.5].map((smoothing) => world.spawn(Camera({ follow: target, smoothing })));
  world.step(30);
  world.destroy(target);
  world.step(30);
  expect(world.get(tight, Transform)).toMatchObject({ x: 100, y: -40 });
  expect(world.get(loose, Transform).x / 100).toBeCloseTo(1 - 1 / Math.E, 1);
});
