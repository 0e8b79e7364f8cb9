// The latest collision pass, as the named arrays that state.ts describes and checks.
import { formatCount, ShoalError } from '../../../core/errors.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import type { KeptRows } from '../../../core/files/kept-rows.ts';
import { wordsOf } from '../../../core/memory/words.ts';
import { Static, Transform } from '../movement/components.ts';
import type { Collision } from './collision.ts';
import { Collider } from './components.ts';
import { checksumPass } from './digest.ts';
import { SAVED_STATIC } from './kernels/format.ts';
import { RECENT_SHARE } from './memory.ts';
import { checkState, exportState, importState } from './state.ts';
import type { Backlog } from './static-index.ts';

const isByRow = (name: string): boolean => name.startsWith('shape.');
const unsigned = ({ buffer, byteOffset, length }: Int32Array): Uint32Array =>
  new Uint32Array(buffer, byteOffset, length);

export function saveCollision(collision: Collision, out: StateWriter): object {
  const writePass = (rows: KeptRows): object => ({
    collision: Object.entries(exportState(collision)).map(([name, words]) => ({
      name,
      values: out.add(isByRow(name) ? unsigned(rows.pack(wordsOf(words))) : words),
    })),
  });
  return {
    ...out.sorted(writePass, () => ({ collision: checksumPass(collision, out) })),
    ...out.sorted(() => ({ statics: saveBacklog(collision, out) })),
  };
}

function saveBacklog({ statics: { backlog } }: Collision, out: StateWriter): object | undefined {
  if (!backlog) return undefined;
  const { changedRows, recentRows, settledCount, refilingCost } = backlog;
  return { changed: out.add(changedRows), recent: out.add(recentRows), settled: settledCount, cost: refilingCost };
}

export function readCollision(collision: Collision, stored: StoredWorld): Install {
  const { file, rows } = stored;
  const { rowCount } = rows;
  const what = 'collision pass';
  const arrays = Array.from(file.named(file.manifest.collision, what), ([name, { values }]) => {
    const isPacked = isByRow(name) && rows.list !== undefined;
    const words = file.sectionOf(Uint32Array, values, what, isPacked ? rows.count : undefined);
    return [name, isPacked ? unsigned(rows.unpack(wordsOf(words))) : words] as const;
  });
  const { maxContacts } = collision.options;
  for (const [name, { length }] of arrays) {
    // No capacity could hold more pairs than the rows can form, so that is damage.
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
  const backlog = readBacklog(stored, state['shape.flags'] ?? []);
  return () => {
    importState(collision, state);
    if (backlog) collision.statics.resume(backlog);
    collision.staticsVersion++;
  };
}

/** None if the file has none, or if its saved statics are not its world's. They are then all filed at the next pass. */
function readBacklog(
  { file, rows: { rowCount }, components }: StoredWorld,
  flags: ArrayLike<number>,
): Backlog | undefined {
  if (file.manifest.statics === undefined) return undefined;
  const what = 'index of statics';
  const record = file.record(file.manifest.statics, what);
  const settledCount = file.int(record.settled, what, 0, rowCount);
  const [changedRows, recentRows] = [record.changed, record.recent].map((section) => {
    const listed = file.sectionOf(Uint32Array, section, what);
    return listed.length > settledCount * RECENT_SHARE || listed.some((row) => row >= rowCount)
      ? file.damaged(what)
      : listed;
  });
  const refilingCost = file.int(record.cost, what, 0, 2 ** 31);
  const changed = new Set(changedRows);
  const needed = [Static, Transform, Collider].map(components.members);
  for (let row = 0; row < flags.length; row++) {
    if (flags[row] & SAVED_STATIC && !needed.every((has) => has(row)) && !changed.has(row)) return undefined;
  }
  return { changedRows, recentRows, settledCount, refilingCost };
}
