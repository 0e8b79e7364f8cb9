// The latest collision pass, as the named arrays that state.ts describes and checks.
import { formatCount, ShoalError } from '../../../core/errors.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import type { KeptRows } from '../../../core/files/kept-rows.ts';
import { wordsOf } from '../../../core/memory/words.ts';
import type { Collision } from './collision.ts';
import { checksumPass } from './digest.ts';
import { checkState, exportState, importState, unsignedOf } from './state.ts';

const isByRow = (name: string): boolean => name.startsWith('shape.');

export function saveCollision(collision: Collision, out: StateWriter): object {
  const writePass = (rows: KeptRows): object => ({
    collision: Object.entries(exportState(collision)).map(([name, words]) => ({
      name,
      values: out.add(isByRow(name) ? unsignedOf(rows.pack(wordsOf(words))) : words),
    })),
  });
  return { ...out.sorted(writePass, () => ({ collision: checksumPass(collision, out) })) };
}

export function readCollision(collision: Collision, stored: StoredWorld): Install {
  const { file, rows } = stored;
  const { rowCount } = rows;
  const what = 'collision pass';
  const arrays = Array.from(file.named(file.manifest.collision, what), ([name, { values }]) => {
    const isPacked = isByRow(name) && rows.list !== undefined;
    const words = file.sectionOf(Uint32Array, values, what, isPacked ? rows.count : undefined);
    return [name, isPacked ? unsignedOf(rows.unpack(wordsOf(words))) : words] as const;
  });
  const { maxContacts } = collision.options;
  for (const [name, { length }] of arrays) {
    // More pairs than the rows can form means a damaged file, which `checkState` reports.
    if (!name.endsWith('A') || length <= maxContacts || length > (rowCount * (rowCount - 1)) / 2) continue;
    throw new ShoalError(
      'CONTACT_LIMIT',
      `this snapshot has ${formatCount(length)} contacts; this world holds ${formatCount(maxContacts)}. ` +
        'Raise "maxContacts" in createWorld or play.',
    );
  }
  const state = Object.fromEntries(arrays);
  const fault = checkState(state, rowCount, collision.options);
  if (fault) file.refuse(`is damaged: ${fault}.`);
  return () => {
    importState(collision, state);
    collision.staticsVersion++;
  };
}
