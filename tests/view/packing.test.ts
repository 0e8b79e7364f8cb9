import fc from 'fast-check';
import { defineGame, ScreenTransform, Sprite, Transform } from 'shoal-engine';
import { expect, onTestFinished, test } from 'vitest';
import { CELL_MASK, FIRST_PICTURE_CELL } from '../../src/features/drawing/view/kernels/format.ts';
import { Heap } from '../../src/core/memory/heap.ts';
import { FrameBuffers, LOOKS_SINCE, RECORD_COUNT } from '../../src/features/drawing/view/frame-buffers.ts';
import { viewportOf } from '../../src/features/drawing/view/projection.ts';
import { createAttachment } from '../../src/core/plan.ts';
import { schemaOf } from '../../src/world/schema.ts';
import { settingsOf } from '../../src/world/settings.ts';
import { createContext } from '../../src/world/assemble.ts';
import { Lead } from '../../workers/lead.ts';

const FRAMES = { wide: { width: 30, height: 10 }, tall: { width: 4, height: 12 } };
const game = defineGame({ frames: FRAMES, setup: (world, { fill }) => fill(world) });

/** A lead on this thread that looks at ±100 around the origin, and the page's side of its frames. */
async function openLead() {
  const [schema, settings] = [schemaOf(game), settingsOf({ capacity: 20_000 })];
  const heap = await Heap.attach(await createAttachment(schema, settings, true), 0);
  const lead = new Lead(await createContext(heap, schema, settings), () => {});
  onTestFinished(() => lead.dispose());
  lead.view({ viewport: viewportOf({}, 200, 200), shot: null, drawing: true, debug: false });
  const buffers = new FrameBuffers(heap, 'page');
  const take = () => (buffers.take(), buffers.current);
  return { lead, take };
}

function recordsOf({ header, poses, looks }) {
  const [centres, sizes] = [poses, looks].map((words) => new Float32Array(words.buffer, words.byteOffset));
  return Array.from({ length: header[RECORD_COUNT] }, (_, i) =>
    [centres[4 * i], sizes[4 * i], sizes[4 * i + 1], looks[4 * i + 2] & 0xffffff, looks[4 * i + 3] & CELL_MASK].join(),
  );
}

/** Rows that are alike, as a swarm's are. `outside` of every five are far from the view. */
const group = fc.record({
  count: fc.oneof({ arbitrary: fc.integer({ min: 1, max: 9 }), weight: 9 }, fc.integer({ min: 10, max: 3000 })),
  layer: fc.constantFrom('world', 'world', 'world', 'back', 'front', 'none'),
  frame: fc.constantFrom('', 'wide', 'tall'),
  width: fc.constantFrom(0, 0, 6),
  zIndex: fc.oneof(fc.constantFrom(0, -0, 1), fc.float({ noNaN: true, noDefaultInfinity: true })),
  outside: fc.integer({ min: 0, max: 5 }),
});

test('a frame holds the visible sprites by layer, zIndex and row, as a plain filter and sort give them', async () => {
  const { lead, take } = await openLead();
  const property = fc.property(fc.array(group, { minLength: 1, maxLength: 60, size: 'max' }), (groups) => {
    const sprites = groups
      .flatMap((each) => Array(each.count).fill(each))
      .slice(0, 20_000)
      .map((each, row) => ({ ...each, tint: row, x: (row * 7) % 5 < each.outside ? 5000 : (row % 180) - 90 }));
    lead.reset({
      fill(world) {
        for (const { layer, x, frame, width, zIndex, tint } of sprites) {
          const place = { none: [], world: [Transform({ x })] }[layer] ?? [ScreenTransform({ layer, x })];
          world.spawn(Sprite({ frame, width, zIndex, tint }), ...place);
        }
      },
    });

    const rank = ({ layer }) => ['back', 'world', 'front'].indexOf(layer);
    const expected = sprites
      .filter(({ layer, x }) => layer !== 'none' && (layer !== 'world' || x < 5000))
      .sort((a, b) => rank(a) - rank(b) || a.zIndex - b.zIndex)
      .map(({ x, frame, width, tint }) => {
        const own = FRAMES[frame] ?? { width: 8, height: 8 };
        const cell = frame ? FIRST_PICTURE_CELL + Object.keys(FRAMES).indexOf(frame) : 0;
        return [x, width || own.width, (own.height * (width || own.width)) / own.width, tint, cell].join();
      });
    expect(recordsOf(take())).toEqual(expected);
  });
  fc.assert(property, { seed: 11, numRuns: 30 });
});

test('a frame says when its looks last changed, also if the page skipped that frame', async () => {
  const { lead, take } = await openLead();
  let world;
  lead.reset({ fill: (given) => (world = given).spawnMany(20_000, Transform(), Sprite()) });
  const changesLooks = (edit) => {
    const before = take().header[LOOKS_SINCE];
    edit();
    for (let i = 0; i < 3; i++) lead.step(1);
    return take().header[LOOKS_SINCE] !== before;
  };
  const [first, last] = [world.entityAt(0), world.entityAt(19_999)];
  expect(changesLooks(() => world.set(last, Transform, { x: 5, rotation: 1 }))).toBe(false);
  expect(changesLooks(() => world.set(last, Sprite, { tint: 1 }))).toBe(true);
  expect(changesLooks(() => world.set(first, Transform, { scaleY: 2 }))).toBe(true);
  expect(changesLooks(() => world.set(first, Sprite, { zIndex: 1 }))).toBe(true);
  expect(changesLooks(() => world.set(first, Transform, { x: 5000 }))).toBe(true);
  expect(changesLooks(() => {})).toBe(false);
});
