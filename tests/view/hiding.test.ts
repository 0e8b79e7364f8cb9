import { defineComponent, HealthBar, healthBars, Minimap, MinimapDot, minimaps, NO_ENTITY } from 'shoal-engine';
import { particles, ScreenTransform, Sprite, Transform } from 'shoal-engine';
import { expect, test } from 'vitest';
import { defineFeature } from '../../src/core/plugins/feature.ts';
import { burstsMemory, RANGES } from '../../src/features/drawing/particles/memory.ts';
import { partOf } from '../../src/features/drawing/view/frame-buffers.ts';
import { packingMemory } from '../../src/features/drawing/view/memory.ts';
import { openLead } from '../effects/support.ts';

/** Hides the right half of the world from any viewer. */
const curtain = defineFeature({
  name: 'curtain',
  start: ({ context }) => ({ context, isDrawn: false }),
  packing: {
    hide(state, viewer) {
      const { heap, table } = state.context;
      state.isDrawn = viewer !== null;
      heap.get(packingMemory).hidden.set(table.slotOf(Transform).columns.x.map((x) => state.isDrawn && x > 0));
    },
    hides: ({ isDrawn }, x) => isDrawn && x > 0,
  },
});

test('what a plugin hides from the viewer is absent from sprites, bars, the minimap, picking and bursts', async () => {
  const [Health, fx] = [defineComponent('Health', { points: 100 }), particles({ spark: {} })];
  const { lead, heap, world, sprites } = await openLead({
    plugins: [curtain, healthBars(Health, 'points'), minimaps, fx],
  });
  world.spawn(ScreenTransform(), Sprite({ width: 20, tint: 0 }), Minimap({ viewAlpha: 0 }));
  const [left, right] = [1, 2].map((tint) =>
    world.spawn(
      Transform({ x: 100 * tint - 150 }),
      Sprite({ tint }),
      Health(),
      HealthBar({ tint }),
      MinimapDot({ tint }),
    ),
  );
  const everything = [[], [], []];
  const seenBy = (viewer) => {
    lead.view({ ...lead.packer.viewing, viewer });
    const tints = sprites().map(({ tint }) => tint);
    const bursts = () => partOf(heap.get(burstsMemory).headers, lead.packer.latest.index)[RANGES + 1];
    const before = bursts();
    for (const x of [-50, 50]) fx.burst(world, 'spark', x, 0);
    lead.step(1);
    return {
      tints: tints.sort().join(''),
      picked: lead.packer.pick({ x: 150, y: 100 }, { x: 50, y: 0 }, everything),
      boxed: [...lead.selection.between({ x: -99, y: -99 }, { x: 99, y: 99 }, everything)],
      bursts: bursts() - before,
    };
  };
  expect(seenBy(0)).toEqual({ tints: '0111', picked: NO_ENTITY, boxed: [left], bursts: 1 });
  expect(seenBy(null)).toEqual({ tints: '0111222', picked: right, boxed: [left, right], bursts: 2 });
});
