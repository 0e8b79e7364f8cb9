// Fields in a snapshot. Loading works each copy out again, the unfinished one as far as it had come.
import { ShoalError } from '../../../core/errors.ts';
import type { FileReader } from '../../../core/files/file.ts';
import type { Install } from '../../../core/files/matching.ts';
import type { StateWriter } from '../../../core/files/state-writer.ts';
import type { StoredWorld } from '../../../core/files/stored.ts';
import { readShape } from '../tilemap/saving.ts';
import { Goal, Navigate } from './components.ts';
import { costCountOf, WHOLE_BUDGET, type Copy, type Goals } from './flow-field.ts';
import type { Navigator } from './navigator.ts';

const WHAT = 'flow field';

type SavedCopy = Pick<Copy, 'revision' | 'goals' | 'costs' | 'ticks'>;

export function saveFields({ fields, isNewMap }: Navigator, out: StateWriter): object {
  const save = (copy?: Copy): object | null =>
    copy
      ? { revision: copy.revision, ticks: copy.ticks, goals: out.add(copy.goals), costs: out.add(copy.costs) }
      : null;
  const lastGoals = fields.map(({ lastGoals: { entities, points } }) => ({
    entities: out.add(Uint32Array.from(entities)),
    points: out.add(Float32Array.from(points)),
  }));
  return { navigation: { isNewMap, lastGoals, fields: fields.map(({ shown, next }) => [save(shown), save(next)]) } };
}

function readGoals(file: FileReader, stored: unknown): Goals {
  const record = file.record(stored, WHAT);
  const entities = [...file.sectionOf(Uint32Array, record.entities, WHAT)];
  return { entities, points: [...file.sectionOf(Float32Array, record.points, WHAT, 2 * entities.length)] };
}

/** How many fields the snapshot's goals and walkers need. The game that saved it had `saved` fields. */
function fieldsNamed({ file, components }: StoredWorld, saved: number): number {
  let needed = 0;
  for (const component of [Goal, Navigate].filter((component) => components.isPresent(component))) {
    const has = components.members(component);
    components.column(component, 'field').forEach((number, row) => {
      if (!has(row)) return;
      if (number < 0 || number >= saved) file.damaged(`column ${component.name}.field`);
      needed = Math.max(needed, number + 1);
    });
  }
  return needed;
}

function readCopy(file: FileReader, stored: unknown, maxGoals: number): SavedCopy {
  const record = file.record(stored, WHAT);
  const map = file.record(file.record(file.manifest.tilemap, WHAT).map, WHAT);
  const shape = readShape(file, map.shape);
  const costs = file.sectionOf(Uint8Array, record.costs, WHAT, costCountOf(shape));
  const goals = file.sectionOf(Float32Array, record.goals, WHAT).slice();
  const isSound = shape.width * shape.height > 0 && !costs.includes(0) && goals.length % 2 === 0;
  if (!isSound || !goals.every(Number.isFinite)) file.damaged(WHAT);
  if (goals.length > 2 * maxGoals) {
    throw new ShoalError('CAPACITY', `this snapshot has a field with ${goals.length / 2} goals. Raise "capacity".`);
  }
  const revision = file.int(record.revision, WHAT, -(2 ** 31), 2 ** 31 - 1);
  return { revision, goals, costs, ticks: file.int(record.ticks, WHAT, 0, 2 ** 20) };
}

export function readFields(navigator: Navigator, stored: StoredWorld): Install | void {
  const { file } = stored;
  const { fields, kernels, map, memory } = navigator;
  if (file.manifest.navigation === undefined) return void fieldsNamed(stored, fields.length);
  const record = file.record(file.manifest.navigation, WHAT);
  const isNewMap = file.flag(record.isNewMap, WHAT);
  const saved = file
    .list(record.fields, WHAT)
    .map((copies) =>
      file.list(copies, WHAT).map((copy) => (copy === null ? null : readCopy(file, copy, memory.maxGoals))),
    );
  const lastGoals = file.list(record.lastGoals ?? [], WHAT).map((goals) => readGoals(file, goals));
  if (fieldsNamed(stored, saved.length) > fields.length || saved.slice(fields.length).flat().some(Boolean)) {
    throw new ShoalError(
      'GAME_MISMATCH',
      `this snapshot has ${saved.length} flow fields. Raise "fields" in navigation.`,
    );
  }

  return () => {
    fields.forEach((field, number) => {
      const [shown, next] = saved[number] ?? [];
      field.lastGoals = lastGoals[number] ?? field.lastGoals;
      if (shown) {
        const copy = field.begin(map.shape, shown, shown.costs);
        kernels.advanceField(copy.index, WHOLE_BUDGET);
        copy.ticks = shown.ticks;
        field.show();
      }
      if (!next) return;
      const copy = field.begin(map.shape, next, next.costs);
      for (; copy.ticks < next.ticks; copy.ticks++) kernels.advanceField(copy.index, copy.budget);
    });
    navigator.isNewMap = isNewMap;
  };
}
