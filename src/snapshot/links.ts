// The hierarchy is stored as its link columns. The engine follows links without looking, so those in a file must be
// shown to form a forest before they go in.
import { ROW_MASK } from '../kernels/assembly/constants.ts';
import { Child, Parent } from '../hierarchy/components.ts';
import type { StoredComponents } from './components.ts';

/** Whether walking down from the roots meets every child exactly once, with all its links agreeing. */
export function linksFormForest(handles: Int32Array, stored: StoredComponents): boolean {
  if (!stored.isPresent(Parent) && !stored.isPresent(Child)) return true;
  const [first, last] = ['firstChild', 'lastChild'].map((field) => stored.column(Parent, field));
  const [parents, next, previous] = ['parent', 'nextSibling', 'previousSibling'].map((field) =>
    stored.column(Child, field),
  );

  const pending: number[] = [];
  let unmet = 0;
  for (let row = 0; row < handles.length; row++) {
    if (stored.has(row, Child)) unmet++;
    else if (stored.has(row, Parent)) pending.push(row);
  }
  // A child is met only under its own parent and after its own previous sibling, so none is met twice.
  for (let parent = pending.pop(); parent !== undefined; parent = pending.pop()) {
    let before = 0;
    for (let child = first[parent]; child !== 0; child = next[child & ROW_MASK]) {
      const row = child & ROW_MASK;
      if (handles[row] !== child || !stored.has(row, Child)) return false;
      if (parents[row] !== handles[parent] || previous[row] !== before) return false;
      if (stored.has(row, Parent)) pending.push(row);
      before = child;
      unmet--;
    }
    if (last[parent] !== before) return false;
  }
  return unmet === 0;
}
