import { defineGame } from 'shoal-engine';
import { onTestFinished } from 'vitest';
import { Heap } from '../../src/core/memory/heap.ts';
import { createAttachment } from '../../src/core/plan.ts';
import {
  FrameBuffers,
  LAST_SHOT,
  readShot,
  RECORD_COUNT,
  SHOT,
} from '../../src/features/drawing/view/frame-buffers.ts';
import { BAR_STEPS, CELL_MASK, SKEW_SHIFT } from '../../src/features/drawing/view/kernels/format.ts';
import { viewportOf } from '../../src/features/drawing/view/projection.ts';
import { createContext } from '../../src/world/assemble.ts';
import { schemaOf } from '../../src/world/schema.ts';
import { settingsOf } from '../../src/world/settings.ts';
import { Lead } from '../../workers/lead.ts';

function spritesOf({ header, poses, looks }) {
  const [centres, sizes] = [poses, looks].map((words) => new Float32Array(words.buffer, words.byteOffset));
  return Array.from({ length: header[RECORD_COUNT] }, (_, i) => ({
    x: centres[4 * i],
    y: centres[4 * i + 1],
    glides: poses[4 * i + 2] !== 0,
    angle: poses[4 * i + 3] & 0xffff,
    width: sizes[4 * i],
    tint: looks[4 * i + 2] & 0xffffff,
    cell: looks[4 * i + 3] & CELL_MASK,
    /** Of a bar. */
    fullness: (looks[4 * i + 3] >>> SKEW_SHIFT) / BAR_STEPS,
    alpha: looks[4 * i + 2] >>> 24,
  }));
}

/** A lead on this thread with a view of 200 × 200, and what its frames hold. */
export async function openLead(declaration, { capacity = 256, view = {}, rules = undefined } = {}) {
  let world;
  const game = defineGame({ ...declaration, setup: (given) => void (world = given) });
  const [schema, settings] = [schemaOf(game), settingsOf({ capacity, rules })];
  const heap = await Heap.attach(await createAttachment(schema, settings, true), 0);
  const lead = new Lead(await createContext(heap, schema, settings), () => {});
  onTestFinished(() => lead.dispose());
  lead.view({ viewport: viewportOf(view, 200, 200), shot: null, drawing: true, debug: false });
  lead.reset({});
  const buffers = new FrameBuffers(heap, 'page');
  const after = (ticks) => (lead.step(ticks), buffers.take(), buffers.current);
  return {
    lead,
    heap,
    world,
    after,
    sprites: (ticks = 0) => spritesOf(after(ticks)),
    shot(ticks = 0) {
      const frame = after(ticks);
      return { ...readShot(frame, SHOT), from: readShot(frame, LAST_SHOT) };
    },
  };
}
