// Clients advance animations and backgrounds by themselves, so those fields are sent only when the game has written them.
import type { Simulation } from '../../../core/simulation.ts';
import { Animation, ScrollingBackground } from '../../../features/drawing/view/components.ts';
import { viewPlugin } from '../../../features/drawing/view/index.ts';
import { ChangeFinder } from './change-finder.ts';

export const SELF_RUNNING = [
  { component: Animation, field: 'cell', rate: 'fps' },
  { component: ScrollingBackground, field: 'offset', rate: 'speed' },
];

/** Returns a byte for each row, which is set when the game writes such a field there. Its reader clears it. */
export function watchSelfRunning(simulation: Simulation): Uint8Array {
  const { table } = simulation.context;
  const wasSet = new Uint8Array(table.rowStride);
  // In a pause nothing advances, but `set` and `add` are still heard.
  const changes = SELF_RUNNING.map(({ component }) => component);
  simulation.store.watch({ changes, changed: (row) => void (wasSet[row] = 1) });

  // Whatever has changed between one advance and the next is a write to a column.
  const finder = new ChangeFinder(table);
  for (const { component, field } of SELF_RUNNING) {
    const slot = table.slotOf(component);
    finder.watch(slot, [(slot.columns as Record<string, Float32Array>)[field]], 1);
  }
  simulation.get(viewPlugin).watchers.push({
    beforeAdvance() {
      finder.marks.fill(0, 0, table.rowCount);
      if (finder.compare(table.rowCount)) for (const row of finder.marked(table.rowCount)) wasSet[row] = 1;
    },
    afterAdvance: () => void finder.compare(table.rowCount),
  });
  return wasSet;
}
