// Collision saves the bounds of the shapes that its latest pass saw. This adds the forms of those that turn.
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import { floatsOf, wordsOf } from '../../../core/memory/words.ts';
import type { Collision } from '../collision/collision.ts';
import { FORM_NUMBERS } from '../collision/kernels/format.ts';
import { orientedMemory } from '../collision/memory.ts';
import { listOrientedRows, markOrientedRows } from '../collision/state.ts';

const WHAT = 'list of oriented colliders';

export function saveForms(collision: Collision, out: StateWriter): object {
  const rows = listOrientedRows(collision);
  const byRow = wordsOf(collision.heap.get(orientedMemory).forms);
  const forms = new Int32Array(rows.length * FORM_NUMBERS);
  rows.forEach((row, i) => forms.set(byRow.subarray(row * FORM_NUMBERS, (row + 1) * FORM_NUMBERS), i * FORM_NUMBERS));
  return { oriented: [out.add(rows), out.add(forms)] };
}

export function readForms(collision: Collision, { file, handles }: StoredWorld): Install | void {
  if (file.manifest.oriented === undefined) return;
  const sections = file.list(file.manifest.oriented, WHAT);
  const rows = file.sectionOf(Int32Array, sections[0], WHAT);
  const forms = floatsOf(file.sectionOf(Int32Array, sections[1], WHAT, rows.length * FORM_NUMBERS));
  if (rows.some((row) => row < 0 || row >= handles.length) || !forms.every(Number.isFinite)) file.damaged(WHAT);
  return () => {
    const byRow = collision.heap.get(orientedMemory).forms;
    rows.forEach((row, i) => byRow.set(forms.subarray(i * FORM_NUMBERS, (i + 1) * FORM_NUMBERS), row * FORM_NUMBERS));
    markOrientedRows(collision, rows);
  };
}
