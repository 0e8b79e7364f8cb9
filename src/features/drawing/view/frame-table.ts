// The game's frames as the kernels find them: a hash table by id, whose entries kernels/frame-table.ts describes.
import type { Heap } from '../../../core/memory/heap.ts';
import { floatsOf } from '../../../core/memory/words.ts';
import { cellRanges, frameId, type Frames } from './frames.ts';
import { FRAME_WORDS } from './kernels/format.ts';
import { viewMemory } from './memory.ts';

export function fillFrameTable(heap: Heap, frames: Frames = {}): void {
  const memory = heap.get(viewMemory);
  const { frameTable: words, frameTableMask: mask, correctsClips } = memory;
  const floats = floatsOf(words);
  const ranges = cellRanges(frames);
  const entryOf = (name: string): number => {
    let index = frameId(name) & mask;
    while (![0, frameId(name)].includes(words[index * FRAME_WORDS])) index = (index + 1) & mask;
    words[index * FRAME_WORDS] = frameId(name);
    return index * FRAME_WORDS;
  };

  let nextDirection = 0;
  for (const [name, frame] of Object.entries(frames)) {
    const { width, height, directions = [] } = frame;
    // A frame with directions keeps time by its first.
    const timed = directions[0] ?? name;
    const { first, count } = ranges.get(timed)!;
    const stopAfter = correctsClips ? (frame.stopAfter ?? frames[timed].stopAfter) : undefined;
    const at = entryOf(name);
    words.set([first, count, stopAfter ?? 0, nextDirection, directions.length], at + 1);
    floats.set([width, height], at + 6);
    for (const direction of directions) memory.directions[nextDirection++] = entryOf(direction);
  }

  for (const [name, { first }] of ranges) {
    const { width, height, durations = [], anchors = [], sizes = [] } = frames[name];
    memory.cellSeconds.set(durations, first);
    anchors.forEach(([x, y], i) => memory.cellShapes.set([0.5 - x, 0.5 - y], 4 * (first + i)));
    sizes.forEach(([w, h], i) => memory.cellShapes.set([w / width - 1, h / height - 1], 4 * (first + i) + 2));
  }
}
