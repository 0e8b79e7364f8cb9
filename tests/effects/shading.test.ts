// The lead's side of lights, materials and decals. tests/browser/shading.test.ts has their pixels.
import { childOf, decals, dissolve, Light, lights, Material, materials, outline, ShadowCaster } from 'shoal-engine';
import { box, circle, defineSerialSystem, frameId, Sprite, teamColors, Transform } from 'shoal-engine';
import { expect, test, vi } from 'vitest';
import { FIRST, NEXT, stampsMemory } from '../../src/features/drawing/decals/memory.ts';
import { CASTER_COUNT, LIGHT_COUNT, lightingMemory } from '../../src/features/drawing/lights/memory.ts';
import { partOf } from '../../src/features/drawing/view/frame-buffers.ts';
import { shoalError, worldOf } from '../support/worlds.ts';
import { openLead } from './support.ts';

const glsl = 'vec4 shade(vec4 texel, Sprite sprite) { return texel; }';

test('a frame has the lights that reach the view and the casters among them, which glide with their parents', async () => {
  const { world, heap, after } = await openLead({ plugins: [lights()] });
  const parent = world.spawn(Transform({ x: -400 }));
  world.spawn(childOf(parent), Light({ radius: 400, spread: 1, angle: 0.25 }));
  for (const light of [{ radius: 100 }, { radius: 900, intensity: 0 }])
    world.spawn(Transform({ x: 400 }), Light(light));
  for (const x of [-500, -300, 0, 300]) world.spawn(Transform({ x }), ShadowCaster());
  after(1);
  world.set(parent, Transform, { x: -390, rotation: 1 });
  const { index } = after(1);
  const memory = heap.get(lightingMemory);
  const header = partOf(memory.headers, index);
  expect([header[LIGHT_COUNT], header[CASTER_COUNT]]).toEqual([1, 2]);
  const record = new Float32Array(memory.lights.buffer, partOf(memory.lights, index).byteOffset, 7);
  expect([...record]).toEqual([-390, 0, 1.25, 0, 10, 0, 1].map((value) => expect.closeTo(value, 4)));
});

test('a caster with no size has the scale and the offset of its collider', async () => {
  const { world, heap, after } = await openLead({ plugins: [lights()] });
  world.spawn(Light());
  world.spawn(Transform({ x: 10, scaleX: -2, scaleY: 3 }), box({ width: 4, height: 6, offsetX: 5 }), ShadowCaster());
  world.spawn(childOf(world.spawn(Transform({ scaleX: 2 }))), circle({ radius: 5 }), ShadowCaster());
  const { buffer, byteOffset } = partOf(heap.get(lightingMemory).casters, after(1).index);
  const words = new Float32Array(buffer, byteOffset, 32);
  const shapeAt = (record) => [0, 8, 9, 10].map((word) => words[16 * record + word]);
  expect([0, 1].map(shapeAt)).toEqual([
    [0, 8, 18, 0],
    [0, 20, 20, 1],
  ]);
});

test('lights beyond what a frame has room for are left out, with one warning', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const { world, heap, after } = await openLead({ plugins: [lights()] }, { capacity: 5000 });
  world.spawnMany(5000, Light());
  after(1);
  expect(partOf(heap.get(lightingMemory).headers, after(1).index)[LIGHT_COUNT]).toBe(4096);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('5,000 lights are in view')]]);
  warn.mockRestore();
});

test('stamps are in neither the hash nor a snapshot, and only the latest that have not faded are kept', async () => {
  const marks = decals({ brief: { seconds: 0.5 }, lasting: {} }, { maxStamps: 2048 });
  const rain = defineSerialSystem({
    name: 'rain',
    when: ({ tick }) => tick < 10,
    run: (world) => marks.stamp(world, 'brief', 0, 0),
  });
  const game = { plugins: [marks], systems: [rain] };
  const [{ world, heap, after }, headless] = [await openLead(game), await worldOf(game, { capacity: 256 })];
  const keptAfter = (ticks) => {
    const header = partOf(heap.get(stampsMemory).headers, after(ticks).index);
    return header[NEXT] - header[FIRST];
  };
  expect(keptAfter(10)).toBe(10);
  headless.step(10);
  expect([world.hash(), world.save()]).toEqual([headless.hash(), headless.save()]);
  world.paused = true;
  expect(keptAfter(100)).toBe(10);
  world.paused = false;
  expect(keptAfter(30)).toBe(0);
  for (let i = 0; i < 5000; i++) marks.stamp(world, 'lasting', i, 0);
  expect(keptAfter(1000)).toBe(2048);
  marks.wipe(world);
  expect(keptAfter(0)).toBe(0);
  for (let i = 0; i < 5; i++) marks.stamp(world, 'lasting', i, 0);
  world.clear();
  marks.stamp(world, 'lasting', 0, 0);
  expect(keptAfter(0)).toBe(1);
});

test('a material or a decal that the game does not have is named', async () => {
  const marks = decals({ blood: {} });
  const { world, after } = await openLead({ plugins: [materials({ water: { glsl } }), marks] });
  expect(() => marks.stamp(world, 'blod', 0, 0)).toThrow(shoalError('NOT_LISTED', /"blod".*blood/));
  const headless = await worldOf({ plugins: [materials({ water: { glsl } })] });
  expect(() => headless.spawn(Material({ name: 'watre' }))).toThrow(shoalError('NOT_LISTED', /"watre".*water/));
  const pond = world.spawn(Transform(), Sprite(), Material({ name: 'water' }));
  world.set(pond, Material, { a: 1 });
  world.columns(Material).name[world.rowOf(pond)] = frameId('watre');
  expect(() => after(0)).toThrow(shoalError('NOT_LISTED', /"watre".*water/));
  await expect(worldOf({ plugins: [decals({ a: { frame: 'splat' } })] })).rejects.toThrow(/"a" shows "splat"/);
});

test.each([
  [() => lights({ map: {} }), /"map"/],
  [() => lights({ resolution: 0 }), /"resolution"/],
  [() => materials({}), /number of materials/],
  [() => materials({ a: glsl }), /the material "a" must be an object/],
  [() => materials({ a: { glsl: 'void main() {}' } }), /defines shade/],
  [() => materials({ a: { glsl, uniforms: { wind: [1] } } }), /"wind" must be a list of 2 to 4/],
  [() => materials({ a: { glsl, uniforms: { 'a b': 1 } } }), /a uniform's name/],
  [() => materials({ a: [...'wxyz'].map((mask) => teamColors([0], { mask })) }), /textures must be at most 3/],
  [() => teamColors(['red']), /a colour/],
  [() => outline({ number: 'e' }), /"number"/],
  [() => dissolve({ grain: 0 }), /"grain"/],
  [() => decals({ a: { fade: 1 } }), /fade of the decal "a" must be given with "seconds"/],
  [() => decals({ a: { size: [] } }), /size/],
  [() => decals({}, { maxStamps: 0 }), /"maxStamps"/],
])('bad options are refused with their cause (%#)', (make, message) => {
  expect(make).toThrow(shoalError('INVALID_ARGUMENT', message));
});
