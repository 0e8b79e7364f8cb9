// The game's frames as the kernels find them: a hash table by id, with the cells numbered in the order of listing.
import { FIRST_PICTURE_CELL, FRAME_WORDS } from './kernels/format.ts';
import type { Heap } from '../../core/memory/heap.ts';
import type { LayoutPlan } from '../../core/memory/layout.ts';
import { frameId, type Frames } from './frames.ts';

export function reserveFrameTable(plan: LayoutPlan, frames: Frames = {}): void {
  let entries = 1;
  while (entries <= 2 * Object.keys(frames).length) entries *= 2;
  plan.constant('view.frameTableMask', entries - 1);
  plan.reserve('view.frameTable', entries * FRAME_WORDS * 4);
}

export function fillFrameTable(heap: Heap, frames: Frames = {}): void {
  const words = heap.view(Int32Array, 'view.frameTable');
  const floats = heap.view(Float32Array, 'view.frameTable');
  const mask = heap.layout.constants['view.frameTableMask'];
  let cell = FIRST_PICTURE_CELL;
  for (const [name, { width, height, count = 1 }] of Object.entries(frames)) {
    let index = frameId(name) & mask;
    while (words[index * FRAME_WORDS] !== 0) index = (index + 1) & mask;
    words.set([frameId(name), cell, count], index * FRAME_WORDS);
    floats.set([width, height], index * FRAME_WORDS + 3);
    cell += count;
  }
}
