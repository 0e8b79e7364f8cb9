import { Animation, framesOf, Sprite, Transform } from 'shoal-engine';
import { describe, expect, test } from 'vitest';
import { openLead } from '../effects/support.ts';
import { shoalError, worldOf } from '../support/worlds.ts';

const cell = (x, more = {}) => ({
  frame: { x, y: 0, w: 10, h: 6 },
  rotated: false,
  trimmed: true,
  spriteSourceSize: { x: 3, y: 1, w: 10, h: 6 },
  sourceSize: { w: 16, h: 8 },
  ...more,
});
const asArray = ({ frames, ...rest }) => ({
  ...rest,
  frames: Object.entries(frames).map(([filename, each]) => ({ filename, ...each })),
});
const aseprite = (meta = {}) => ({
  frames: Object.fromEntries(
    [100, 300, 50, 50].map((duration, i) => [`crab ${i}.aseprite`, cell(10 * i, { duration })]),
  ),
  meta: { image: 'art\\crab.png', scale: '1', ...meta },
});

test("TexturePacker's hash and array forms give the same frames, with the original sizes and the pivots", () => {
  const hash = {
    frames: { 'run 1.png': cell(0, { pivot: { x: 0.5, y: 1 } }), 'run 2.png': cell(10), 'idle.png': cell(20) },
    animations: { run: ['run 1.png', 'run 2.png'] },
    meta: { scale: '2' },
  };
  const frames = framesOf(hash);
  expect(framesOf(asArray(hash))).toEqual(frames);
  expect(frames['idle.png']).toEqual({ width: 8, height: 4, count: 1 });
  expect(frames.run).toEqual({
    width: 8,
    height: 4,
    count: 2,
    anchors: [
      [0.5, 1],
      [0.5, 0.5],
    ],
  });
});

test.each([
  ['forward', [0.1, 0.3, 0.05]],
  ['reverse', [0.05, 0.3, 0.1]],
  ['pingpong', [0.1, 0.3, 0.05, 0.3]],
  ['pingpong_reverse', [0.05, 0.3, 0.1, 0.3]],
])("Aseprite's tag that runs %s has its cells in that order", (direction, durations) => {
  const atlas = aseprite({ frameTags: [{ name: 'walk', from: 0, to: 2, direction }] });
  for (const form of [atlas, asArray(atlas)])
    expect(framesOf(form).walk).toMatchObject({ count: durations.length, durations });
});

test('a tag keeps its frames in a file whose keys have been sorted as text', () => {
  const named = Array.from({ length: 12 }, (_, i) => [
    `crab2 ${i}.aseprite`,
    cell(10 * i, { duration: 1000 * (i + 1) }),
  ]);
  const atlas = { frames: Object.fromEntries(named.sort()), meta: { frameTags: [{ name: 'walk', from: 1, to: 3 }] } };
  expect(framesOf(atlas).walk.durations).toEqual([2, 3, 4]);
});

test("a sheet with no tags is one animation under its picture's name, anchored by its slice", () => {
  const keys = [0, 2].map((frame) => ({ frame, bounds: { x: 2 * frame, y: 4, w: 4, h: 4 }, pivot: { x: 4, y: 4 } }));
  const { anchors } = framesOf(aseprite({ slices: [{ name: 'feet', keys }] })).crab;
  expect(anchors).toEqual([0.25, 0.25, 0.5, 0.5].map((x) => [x, 1]));
});

test("TexturePacker's form for Phaser 3 gives the frames of all its sheets, each at its own scale", () => {
  const sheet = (filename, scale) => ({ image: `${filename}.png`, scale, frames: [{ filename, ...cell(0) }] });
  const [a, b] = [
    { width: 16, height: 8, count: 1 },
    { width: 32, height: 16, count: 1 },
  ];
  expect(framesOf({ textures: [sheet('a', 1)], meta: {} })).toEqual({ a });
  expect(framesOf({ textures: [sheet('a', 1), sheet('b', 0.5)], meta: {} })).toEqual({ a, b });
});

test("an animation's cells are each drawn at their own size, around their own pivots", async () => {
  const square = (w) => ({ frame: { x: 0, y: 0, w, h: w }, pivot: { x: 0.5, y: 1 } });
  const { world, sprites } = await openLead({
    frames: framesOf({ frames: { a: square(8), b: square(16) }, animations: { grow: ['a', 'b'] } }),
  });
  for (const [cell, width] of [
    [0, 0],
    [1, 0],
    [1, 24],
  ])
    world.spawn(Transform(), Sprite({ frame: 'grow', width }), Animation({ cell }));
  expect(sprites()).toMatchObject([
    { width: 8, y: -4 },
    { width: 16, y: -8 },
    { width: 48, y: -24 },
  ]);
});

test.each([
  ['{"frames": {}}', /parsed JSON/],
  [{ textures: [], meta: {} }, /no "frames", only "textures", "meta"/],
  [{ frames: { a: cell(0) }, animations: { run: [] } }, /no pictures for its animation "run"/],
  [aseprite({ frameTags: [{ name: 'a', from: 0, to: 1, repeat: 'twice' }] }), /"a" the repeat "twice"/],
  [{ frames: { a: {} } }, /"a" no "frame"/],
  [{ frames: { a: cell(0) }, animations: { run: ['b'] } }, /lacks "b", which "run" plays/],
  [aseprite({ frameTags: [{ name: 'far', from: 2, to: 4 }] }), /4 frames.*"far" runs from 2 to 4/],
  [aseprite({ frameTags: Array(2).fill({ name: 'Loop', from: 0, to: 1 }) }), /two tags named "Loop"/],
  [aseprite({ frameTags: [{ name: 'a', from: 0, to: 1, direction: 'PingPong' }] }), /"a" the direction "PingPong"/],
  [aseprite({ frameTags: [{ from: 0, to: 1 }] }), /tag with no name/],
  [{ frames: { a: cell(0, { pivot: { x: null, y: 1 } }) } }, /"a" a pivot/],
  [{ frames: { a: cell(0, { sourceSize: { w: 4 } }) } }, /"a" a "sourceSize"/],
])('a bad atlas is refused with its cause (%#)', (atlas, message) => {
  expect(() => framesOf(atlas)).toThrow(shoalError('INVALID_ARGUMENT', message));
});

describe('cells with durations', () => {
  const play = async (animation, ticks) => {
    const world = await worldOf({ frames: framesOf(aseprite()), tickRate: 40 });
    const entity = world.spawn(Transform(), Sprite({ frame: 'crab' }), Animation(animation));
    return Array.from({ length: ticks }, () => {
      world.step();
      return world.isAlive(entity) ? Math.floor(world.get(entity, Animation).cell) : 'x';
    }).join('');
  };
  // They start a little way in, so that no tick ends on the very edge of a cell.
  test('last as long as they say, and loop', async () => {
    expect(await play({ cell: 0.1 }, 24)).toBe('000111111111111223300001');
  });

  test('play faster, backwards and to their end', async () => {
    expect(await play({ cell: 0.1, fps: 24 }, 12)).toBe('011111123001');
    expect(await play({ cell: 3.9, fps: -24, loop: false }, 12)).toBe('211111100000');
    expect(await play({ cell: 0.1, fps: 48, destroy: true }, 6)).toBe('1112xx');
  });
});
