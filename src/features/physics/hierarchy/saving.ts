// The hierarchy is stored as its link columns. The engine follows links without looking, so those in a file must be
// shown to form a forest before they go in.
import { ROW_MASK } from '../../../core/kernels/constants.ts';
import { Child, Parent, ScreenTransform, WorldTransform } from './components.ts';
import type { StoredComponents } from '../../../core/files/stored.ts';

/** Whether walking down from the roots meets every child exactly once, with all links and matrices in place. */
export function linksFormForest(handles: Int32Array, stored: StoredComponents): boolean {
  if (![Parent, Child, WorldTransform].some(stored.isPresent)) return true;
  const [isParent, isChild, hasMatrix, isOnScreen] = [Parent, Child, WorldTransform, ScreenTransform].map(
    stored.members,
  );
  const [first, last] = ['firstChild', 'lastChild'].map((field) => stored.column(Parent, field));
  const [parents, next, previous] = ['parent', 'nextSibling', 'previousSibling'].map((field) =>
    stored.column(Child, field),
  );

  const pending: number[] = [];
  let unmet = 0;
  for (let row = 0; row < handles.length; row++) {
    if (hasMatrix(row) !== ((isParent(row) || isChild(row)) && !isOnScreen(row))) return false;
    if (isChild(row)) unmet++;
    else if (isParent(row)) pending.push(row);
  }
  // A child is met only under its own parent and after its own previous sibling, so none is met twice.
  for (let parent = pending.pop(); parent !== undefined; parent = pending.pop()) {
    let before = 0;
    for (let child = first[parent]; child !== 0; child = next[child & ROW_MASK]) {
      const row = child & ROW_MASK;
      if (handles[row] !== child || !isChild(row)) return false;
      if (parents[row] !== handles[parent] || previous[row] !== before) return false;
      if (isParent(row)) pending.push(row);
      before = child;
      unmet--;
    }
    if (before === 0 || last[parent] !== before) return false;
  }
  return unmet === 0;
}
