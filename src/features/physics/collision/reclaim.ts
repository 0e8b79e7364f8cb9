// A freed row is held back until the next pass, since the latest pass may refer to it. A paused world makes no pass. So
// when a paused world is full, the freed rows are removed from the latest pass's results, and then released.
import type { Simulation } from '../../../core/simulation.ts';
import type { Collision } from './collision.ts';
import { exportState, importState, listOrientedRows, markOrientedRows } from './state.ts';

export function releaseHeldRows(collision: Collision, simulation: Simulation): void {
  const { isPaused } = collision.lists;
  if (!simulation.paused && !isPaused) return;
  const { handles } = collision.table;
  const state = exportState(collision);
  for (const name in state) {
    const family = name.split('.')[0];
    state[name] = family === 'shape' ? state[name].map((word, row) => (handles[row] ? word : 0)) : state[name].slice();
  }
  for (const family of ['contact.', 'before.']) {
    const [rowA, rowB] = [state[`${family}rowA`], state[`${family}rowB`]];
    const isKept = (_: number, i: number): boolean => handles[rowA[i]] !== 0 && handles[rowB[i]] !== 0;
    for (const name in state) if (name.startsWith(family)) state[name] = state[name].filter(isKept);
  }
  const orientedRows = listOrientedRows(collision);
  importState(collision, state);
  if (simulation.context.settings.rules >= 3) markOrientedRows(collision, orientedRows);
  collision.lists.isPaused = isPaused;
  simulation.store.allocator.releaseHeld();
}
