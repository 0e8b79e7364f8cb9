// The game's frames as the kernels find them: a hash table by id, with the cells numbered in the order of listing.
import { FIRST_PICTURE_CELL, FRAME_WORDS } from './kernels/format.ts';
import type { Heap } from '../../../core/memory/heap.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import { frameId, type Frames } from './frames.ts';
import { viewMemory } from './memory.ts';

export function fillFrameTable(heap: Heap, frames: Frames = {}): void {
  const { frameTable: words, frameTableMask: mask, cellSeconds, cellShiftX, cellShiftY } = heap.get(viewMemory);
  const floats = floatsOf(words);
  let cell = FIRST_PICTURE_CELL;
  for (const [name, { width, height, count = 1, durations = [], anchors = [] }] of Object.entries(frames)) {
    let index = frameId(name) & mask;
    while (words[index * FRAME_WORDS] !== 0) index = (index + 1) & mask;
    words.set([frameId(name), cell, count], index * FRAME_WORDS);
    floats.set([width, height], index * FRAME_WORDS + 3);
    cellSeconds.set(durations, cell);
    anchors.forEach(([x, y], i) => ([cellShiftX[cell + i], cellShiftY[cell + i]] = [0.5 - x, 0.5 - y]));
    cell += count;
  }
}
